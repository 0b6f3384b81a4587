// What the three methods share. Each works in rounds: jobs play frames and list the states worth keeping, and then
// each shard takes those that hash to it, in the order of the jobs.
#pragma once

#include <memory>

#include "model/thread_pool.hpp"
#include "search/search.hpp"
#include "tree.hpp"

namespace lockstep::search {

struct Best {
    Rank rank;
    Route route;
    std::optional<Method> method;
};

/// A state that is yet to be expanded.
struct OpenState {
    const Word* state;
    NodeId node;
};

struct Candidate {
    Key key;
    Cost cost;
    NodeId parent;
    std::uint32_t depth;  ///< These two are for scattershot.
    std::uint32_t kind;
    std::uint32_t at;  ///< Where its words are among its job's.
    std::uint32_t size;
    MoveId move;
};

/// What one job found.
struct alignas(64) JobOutput {
    std::array<std::vector<Candidate>, shard_count> candidates;
    std::vector<Word> words;
    std::uint64_t steps = 0;
    std::uint64_t unmodelled = 0;

    Rank rank;  ///< The search's best, or this job's if that is better and `tail` is not empty.
    NodeId from = Tree::root;
    Route tail;

    /// Plays a move and judges the state. Nothing if no frame could follow it.
    std::optional<Cost> play(Runner& runner, NodeId node, std::span<const MoveId> moves_since, std::size_t depth);
    void add(Candidate candidate, Packed state);
};

/// What the methods of one search have in common.
struct Shared {
    Shared(Problem& given, unsigned threads);

    /// The most frames that a better route than the best can have.
    std::size_t longest() const;

    void save(RecordWriter& record) const;
    /// It adds to the problem's moves, which must be only its choices so far. Throws Error.
    void load(RecordReader& record, int format);

    Problem& problem;
    ThreadPool pool;
    Best best;
    std::uint64_t steps = 0;  ///< Frames played, before a checkpoint too.
    std::uint64_t steps_to_first_route = 0;
    std::vector<JobOutput> outputs = std::vector<JobOutput>(shard_count);
};

class Strategy {
public:
    Strategy(Shared& shared, Method method, std::uint64_t memory)
        : shared_(shared), problem_(shared.problem), method_(method), allowed_memory_(memory) {}
    Strategy(const Strategy&) = delete;
    Strategy& operator=(const Strategy&) = delete;
    virtual ~Strategy() = default;

    /// One of these two comes first.
    virtual void begin() = 0;
    virtual void load(RecordReader& record) = 0;

    /// Takes in a route that the user gave, to search onward from its states.
    virtual void follow(const Route& /*route*/) {}

    /// It works after `advance` has run out of memory, at any point of a round.
    virtual void save(RecordWriter& record) const = 0;
    /// At most what `save` needs.
    std::size_t memory_to_save() const { return tree_->memory_to_write(); }

    /// Why it can do no more, if so.
    virtual std::optional<Stop> finished() const = 0;
    /// One round.
    virtual void advance() = 0;

    /// Only breadth-first proves anything.
    virtual std::optional<Proof> proof() const { return std::nullopt; }
    /// The frames that its proof would still take, if the layers grew no more.
    virtual double steps_to_proof() const { return 0; }

    Method method() const { return method_; }
    /// In this run.
    std::uint64_t steps() const { return steps_; }

protected:
    static constexpr std::size_t frames_a_job = 1024;

    const Shared& shared() const { return shared_; }
    const Problem& problem() const { return problem_; }
    Tree& tree() { return *tree_; }
    const Tree& tree() const { return *tree_; }
    void clear_tree() { tree_ = std::make_unique<Tree>(); }
    /// `memory` is what the method holds beside the tree.
    bool is_full(std::size_t memory) const { return memory + tree_->memory() > allowed_memory_ || tree_->is_full(); }

    /// Runs the jobs, and takes any better route that they found. Returns the frames that left the model.
    std::uint64_t explore(std::size_t jobs, const std::function<void(std::size_t job, JobOutput&)>& work);

    /// Adds a route to the tree as far as play goes on, and visits each state after the start.
    void add_route(const Route& route,
                   const std::function<void(NodeId node, std::size_t depth, Runner& runner)>& visit);

    enum class Keyed { by_state, by_bin };
    struct Expansion {
        std::size_t states;
        std::uint64_t unmodelled;
    };
    /// Plays every move from a round's worth of the first states, which are all `depth` frames from the start.
    Expansion expand(std::span<const OpenState> states, std::size_t depth, Keyed keyed);

    /// A round of one job is not worth waking the pool for.
    void for_each_shard(const std::function<void(std::size_t)>& work);

    /// Calls `take(candidate, state)` for the last round's candidates for a shard.
    void collect(std::size_t shard, const KeyIndex& index, const auto& take) const {
        const std::span<const JobOutput> outputs = std::span(shared_.outputs).first(jobs_);
        for (const JobOutput& output : outputs) {
            for (const Candidate& candidate : output.candidates[shard]) {
                index.prefetch(candidate.key);
                __builtin_prefetch(&output.words[candidate.at]);
            }
        }
        for (const JobOutput& output : outputs) {
            for (const Candidate& candidate : output.candidates[shard]) {
                take(candidate, Packed(&output.words[candidate.at], candidate.size));
            }
        }
    }

private:
    void expand_some(std::span<const OpenState> states, std::size_t depth, Keyed keyed, JobOutput& output) const;

    Shared& shared_;
    const Problem& problem_;
    Method method_;
    std::uint64_t allowed_memory_;
    std::unique_ptr<Tree> tree_ = std::make_unique<Tree>();
    std::size_t jobs_ = 0;
    std::uint64_t steps_ = 0;
};

/// The sum of the shards' `memory()`.
std::size_t memory_of(const auto& shards) {
    std::size_t bytes = 0;
    for (const auto& shard : shards) {
        bytes += shard.memory();
    }
    return bytes;
}

/// For the options' file.
Checkpoint checkpoint_of(const Problem& problem);

std::unique_ptr<Strategy> breadth_first(Shared& shared, std::uint64_t memory);
std::unique_ptr<Strategy> best_first(Shared& shared, std::uint64_t memory);
std::unique_ptr<Strategy> scattershot(Shared& shared, std::uint64_t memory);

}  // namespace lockstep::search
