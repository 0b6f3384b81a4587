// Keeps a state for each bin ever reached, and plays short bursts of random moves from them.
#include <algorithm>

#include "strategy.hpp"

namespace lockstep::search {
namespace {

constexpr std::size_t shortest_shot = 8;
constexpr std::size_t longest_shot = 64;
constexpr std::size_t most_elites = 16;  // Of a kind, in a shard.
constexpr std::size_t largest_tournament = 256;

struct Cell {
    Rank rank;
    Word* state;
    NodeId node;
    std::uint32_t room;  ///< In words.
};

/// Below `count`, and about as often in each doubling.
std::size_t skewed_below(std::size_t count, Random& random) {
    const std::size_t doublings = random.below(static_cast<std::size_t>(std::bit_width(count)) + 1);
    return random.below(std::min(count, std::size_t{1} << doublings));
}

/// The few cells that are nearest to the goal.
class Elites {
public:
    void consider(std::uint32_t cell, const Cost& cost) {
        if (nearest_first_.size() < most_elites || cost < nearest_first_.back().cost) {
            std::erase_if(nearest_first_, [&](const Elite& elite) { return elite.cell == cell; });
            nearest_first_.insert(std::ranges::lower_bound(nearest_first_, cost, std::less(), &Elite::cost),
                                  {cost, cell});
            nearest_first_.resize(std::min(nearest_first_.size(), most_elites));
        }
    }

    const Cost& best() const { return nearest_first_.front().cost; }
    std::uint32_t pick(Random& random) const {
        return nearest_first_[skewed_below(nearest_first_.size(), random)].cell;
    }

private:
    struct Elite {
        Cost cost;
        std::uint32_t cell;
    };

    std::vector<Elite> nearest_first_;
};

struct alignas(64) CellShard {
    KeyIndex index;
    std::deque<Cell> cells;
    Store store;
    KeyIndex kind_index;
    std::vector<Elites> kinds;

    void enrol(std::uint32_t cell, std::uint32_t kind) {
        const std::uint32_t item = kind_index.add({std::uint64_t{kind} << 32U}, KeyIndex::by_tag).first;
        kinds.resize(std::max<std::size_t>(kinds.size(), item + 1));
        kinds[item].consider(cell, cells[cell].rank.cost);
    }

    /// Any cell, a recent find, or mostly an elite of the nearest of some kinds. The overall elites alone would be
    /// stuck at the first dead end: a bonk gives Mario more backward speed than his first two long jumps.
    const Cell& pick(Random& random) const {
        switch (random.below(6)) {
            case 0: return cells[random.below(cells.size())];
            case 1: return cells[cells.size() - 1 - skewed_below(cells.size(), random)];
            default: break;
        }
        const Elites* nearest = &random.pick(kinds);
        for (std::size_t rounds = skewed_below(std::min(kinds.size(), largest_tournament), random); rounds != 0;
             --rounds) {
            const Elites& other = random.pick(kinds);
            nearest = other.best() < nearest->best() ? &other : nearest;
        }
        return cells[nearest->pick(random)];
    }

    std::size_t memory() const {
        return index.memory() + store.memory() + cells.size() * sizeof(Cell) + kind_index.memory() +
               kinds.size() * most_elites * sizeof(Cost);
    }
};

/// Holds a move for a while, or now and then mashes between two.
class RandomMoves {
public:
    RandomMoves(Random& random, std::size_t moves) : random_(random), moves_(moves) {}

    MoveId next() {
        if (left_ == 0) {
            left_ = 1 + skewed_below(32, random_);
            pair_[0] = any();
            pair_[1] = random_.one_in(4) ? any() : pair_[0];
        }
        return pair_[--left_ % 2];
    }

private:
    MoveId any() { return static_cast<MoveId>(random_.below(moves_)); }

    Random& random_;
    std::size_t moves_;
    std::size_t left_ = 0;
    std::array<MoveId, 2> pair_{};
};

class Scattershot final : public Strategy {
public:
    Scattershot(Shared& shared, std::uint64_t memory) : Strategy(shared, Method::scattershot, memory) {}

    void begin() override {
        Runner runner(problem());
        adopt(Tree::root, 0, runner);
    }

    void load(RecordReader& record) override {
        rounds_ = record.number();
        bool has_room = true;
        std::size_t adopted = 0;
        tree().read(record, problem(), [&](NodeId node, std::size_t depth, bool marked, Runner& runner) {
            if (marked && has_room) {
                adopt(node, depth, runner);
                has_room = ++adopted % frames_a_job != 0 || !is_full(memory_of(shards_));
            }
        });
    }

    void follow(const Route& route) override {
        add_route(route, [&](NodeId node, std::size_t depth, Runner& runner) { adopt(node, depth, runner); });
    }

    void save(RecordWriter& record) const override {
        record.number(rounds_);
        std::vector<NodeId> nodes;
        for (const CellShard& shard : shards_) {
            std::ranges::transform(shard.cells, std::back_inserter(nodes), &Cell::node);
        }
        tree().write(record, nodes, Tree::Keep::marked);
    }

    std::optional<Stop> finished() const override { return std::nullopt; }

    void advance() override {
        if (is_full(memory_of(shards_))) {
            start_afresh();
        }
        const std::uint64_t seed = Random::derive(problem().seed, rounds_++);
        explore(shard_count, [&](std::size_t job, JobOutput& output) {
            Random random(Random::derive(seed, job));
            Runner runner(problem());
            Route moves;
            while (output.steps < frames_a_job) {
                shoot(job, random, runner, moves, output);
            }
        });
        for_each_shard([&](std::size_t number) {
            collect(number, shards_[number].index, [&](const Candidate& candidate, Packed state) {
                if (Cell* cell = keep(candidate.key, candidate.kind, {candidate.cost, candidate.depth}, state)) {
                    cell->node = tree().add(number, candidate.parent, candidate.move);
                }
            });
        });
    }

private:
    /// A bin keeps its quickest state, unless a field's value counts for more.
    bool replaces(const Rank& found, const Rank& kept) const {
        if (problem().objective.optimises() || found.depth == kept.depth) {
            return found.beats(kept);
        }
        return found.depth < kept.depth;
    }

    /// Null if its bin has a better one.
    Cell* keep(Key bin, std::uint32_t kind, const Rank& rank, Packed state) {
        CellShard& shard = shards_[bin.shard()];
        const auto [item, is_new] = shard.index.add(bin, KeyIndex::by_tag);
        Cell& cell = is_new ? shard.cells.emplace_back() : shard.cells[item];
        if (!is_new && !replaces(rank, cell.rank)) {
            return nullptr;
        }
        if (state.size() <= cell.room) {
            std::ranges::copy(state, cell.state);
        } else {
            cell.state = shard.store.keep(state);
            cell.room = static_cast<std::uint32_t>(state.size());
        }
        cell.rank = rank;
        shard.enrol(item, kind);
        return &cell;
    }

    void adopt(NodeId node, std::size_t depth, Runner& runner) {
        const Cost cost = runner.cost();
        const Key bin = runner.bin(cost);
        const std::uint32_t kind = runner.kind();
        if (Cell* cell = keep(bin, kind, {cost, depth}, runner.pack())) {
            cell->node = node;
        }
    }

    /// Keeps only the states on the best route.
    void start_afresh() {
        shards_ = std::vector<CellShard>(shard_count);
        clear_tree();
        begin();
        follow(shared().best.route);
    }

    bool is_wanted(Key bin, const Rank& rank) const {
        const CellShard& shard = shards_[bin.shard()];
        const std::uint32_t item = shard.index.find(bin, KeyIndex::by_tag);
        return item == KeyIndex::none || replaces(rank, shard.cells[item].rank);
    }

    /// A job's moves go into the tree's shard of the same number, and only as far as they lead to something wanted.
    void shoot(std::size_t job, Random& random, Runner& runner, Route& moves, JobOutput& output) {
        const std::size_t longest = shared().longest();
        const CellShard& shard = random.pick(shards_);
        const Cell* cell = shard.cells.empty() ? nullptr : &shard.pick(random);
        const bool usable = cell != nullptr && cell->rank.depth < longest;
        runner.restore(usable ? cell->state : problem().root.data());
        NodeId node = usable ? cell->node : Tree::root;
        std::size_t depth = usable ? cell->rank.depth : 0;

        RandomMoves random_moves(random, problem().moves.choices());
        Key last_bin{};
        moves.clear();
        const std::size_t end = std::min(depth + random.between<std::size_t>(shortest_shot, longest_shot), longest);
        while (depth < end) {
            moves.push_back(random_moves.next());
            const auto cost = output.play(runner, node, moves, ++depth);
            if (!cost) {
                return;
            }
            const Key bin = runner.bin(*cost);
            const bool stays = std::exchange(last_bin, bin).hash == bin.hash && !problem().objective.optimises();
            if (!stays && is_wanted(bin, {*cost, depth})) {
                for (const MoveId move : std::span(moves).first(moves.size() - 1)) {
                    node = tree().add(job, node, move);
                }
                moves.erase(moves.begin(), moves.end() - 1);
                const std::uint32_t kind = runner.kind();
                output.add({.key = bin,
                            .cost = *cost,
                            .parent = node,
                            .depth = static_cast<std::uint32_t>(depth),
                            .kind = kind,
                            .move = moves.back()},
                           runner.pack());
            }
        }
    }

    std::vector<CellShard> shards_ = std::vector<CellShard>(shard_count);
    std::uint64_t rounds_ = 0;
};

}  // namespace

std::unique_ptr<Strategy> scattershot(Shared& shared, std::uint64_t memory) {
    return std::make_unique<Scattershot>(shared, memory);
}

}  // namespace lockstep::search
