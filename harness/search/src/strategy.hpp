// What the three methods share. Each works in rounds: jobs play frames and post the states worth keeping, and then
// each shard takes in its post, in the order of the jobs.
#pragma once

#include <memory>

#include "model/thread_pool.hpp"
#include "search/search.hpp"
#include "tree.hpp"

namespace lockstep::search {

struct Best {
    Standing standing;
    Route route;
    std::optional<Method> method;
};

/// A state that is kept.
struct Member {
    const Word* state;
    NodeId node;
};

struct Offer {
    Key key;
    Cost cost;
    NodeId parent;
    std::uint32_t depth;  ///< These two are for scattershot.
    std::uint32_t kind;
    std::uint32_t at;  ///< Where its words are in the outbox.
    std::uint32_t size;
    MoveId move;
};

/// What one job has to say.
struct alignas(64) Outbox {
    std::array<std::vector<Offer>, shard_count> offers;
    std::vector<Word> words;
    std::uint64_t steps = 0;
    std::uint64_t unmodelled = 0;

    Standing standing;  ///< The search's best, or this job's if that is better and `tail` is not empty.
    NodeId from = Tree::root;
    Route tail;

    /// Plays a move and judges the state. Nothing if no frame could follow it.
    std::optional<Cost> play(Runner& runner, NodeId node, std::span<const MoveId> moves_since, std::size_t depth);
    void post(Offer offer, Packed state);
};

/// What the methods of one search have in common.
struct Commons {
    Commons(const Problem& given, unsigned threads);

    /// The most frames that a better route than the best can have.
    std::size_t longest() const;

    const Problem& problem;
    ThreadPool pool;
    Best best;
    std::vector<Outbox> outboxes = std::vector<Outbox>(shard_count);
};

class Strategy {
public:
    Strategy(Commons& commons, Method method, std::uint64_t memory)
        : commons_(commons), problem_(commons.problem), method_(method), allowed_memory_(memory) {}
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

    Method method() const { return method_; }
    /// In this run.
    std::uint64_t steps() const { return steps_; }

protected:
    static constexpr std::size_t frames_a_job = 1024;

    Commons& commons() const { return commons_; }
    const Problem& problem() const { return problem_; }
    Tree& tree() { return *tree_; }
    const Tree& tree() const { return *tree_; }
    void clear_tree() { tree_ = std::make_unique<Tree>(); }
    /// `memory` is what the method holds beside the tree.
    bool is_full(std::size_t memory) const { return memory + tree_->memory() > allowed_memory_ || tree_->is_full(); }

    /// Runs the jobs, and takes any better route that they found. Returns the frames that left the model.
    std::uint64_t explore(std::size_t jobs, const std::function<void(std::size_t job, Outbox&)>& work);

    /// Adds a route to the tree as far as play goes on, and visits each state after the start.
    void plant(const Route& route, const std::function<void(NodeId node, std::size_t depth, Runner& runner)>& visit);

    enum class Keyed { by_state, by_bin };
    struct Expansion {
        std::size_t members;
        std::uint64_t unmodelled;
    };
    /// Plays every move from a round's worth of the first members, which are all `depth` frames from the start.
    Expansion expand(std::span<const Member> members, std::size_t depth, Keyed keyed);

    /// A round of one job is not worth waking the pool for.
    void for_each_shard(const std::function<void(std::size_t)>& work);

    /// Calls `take(offer, state)` for all that the last round posted to a shard.
    void collect(std::size_t shard, const KeyIndex& index, const auto& take) const {
        const std::span<const Outbox> outboxes = std::span(commons_.outboxes).first(jobs_);
        for (const Outbox& outbox : outboxes) {
            for (const Offer& offer : outbox.offers[shard]) {
                index.prefetch(offer.key);
                __builtin_prefetch(&outbox.words[offer.at]);
            }
        }
        for (const Outbox& outbox : outboxes) {
            for (const Offer& offer : outbox.offers[shard]) {
                take(offer, Packed(&outbox.words[offer.at], offer.size));
            }
        }
    }

private:
    void expand_some(std::span<const Member> members, std::size_t depth, Keyed keyed, Outbox& outbox) const;

    Commons& commons_;
    const Problem& problem_;
    Method method_;
    std::uint64_t allowed_memory_;
    std::unique_ptr<Tree> tree_ = std::make_unique<Tree>();
    std::size_t jobs_ = 0;
    std::uint64_t steps_ = 0;
};

std::unique_ptr<Strategy> best_first(Commons& commons, std::uint64_t memory);
std::unique_ptr<Strategy> scattershot(Commons& commons, std::uint64_t memory);

}  // namespace lockstep::search
