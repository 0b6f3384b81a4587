// Every route in order of length, less those to a state already seen. Only this method proves anything, so it compares
// whole states and never trusts a hash.
#include <bit>

#include "strategy.hpp"

namespace lockstep::search {
namespace {

struct alignas(64) SeenShard {
    KeyIndex index;
    std::deque<const Word*> states;
    Store store;
    std::vector<OpenState> next;

    /// Null if it has been seen.
    const Word* add(Key key, Packed state) {
        if (!index.add(key, [&](std::uint32_t item) { return is_same(state, states[item]); }).second) {
            return nullptr;
        }
        return states.emplace_back(store.keep(state));
    }

    /// The next layer is copied when its turn comes.
    std::size_t memory() const {
        return index.memory() + store.memory() + states.size() * sizeof(const Word*) +
               (next.capacity() + next.size()) * sizeof(OpenState);
    }
};

class BreadthFirst final : public Strategy {
public:
    BreadthFirst(Shared& shared, std::uint64_t memory) : Strategy(shared, Method::breadth_first, memory) {}

    void begin() override {
        Runner runner(problem());
        const Packed state = runner.pack();
        const Key key = key_of(state);
        layer_ = {{shards_[key.shard()].add(key, state), Tree::root}};
    }

    void load(RecordReader& record) override {
        depth_ = record.number(most_frames);
        unmodelled_ = record.number();
        divided_ = record.number(1) != 0;
        std::size_t count = 0;
        tree().read(record, problem(), [&](NodeId node, std::size_t depth, bool open, Runner& runner) {
            RecordReader::require(!open || depth == depth_ || depth == depth_ + 1);
            has_states_ = has_states_ && (++count % frames_a_job != 0 || has_room());
            const Packed state = runner.pack();
            const Key key = key_of(state);
            SeenShard& shard = shards_[key.shard()];
            const Word* kept = has_states_ ? shard.add(key, state) : nullptr;
            if (open) {
                // It is a duplicate if this run forgets more than the one that saved it.
                kept = kept == nullptr && has_states_ ? shard.store.keep(state) : kept;
                (depth == depth_ ? layer_ : shard.next).push_back({kept, node});
            }
        });
    }

    void save(RecordWriter& record) const override {
        record.number(depth_);
        record.number(unmodelled_);
        record.number(divided_ ? 1 : 0);
        std::vector<NodeId> open;
        const auto add = [&](std::span<const OpenState> states) {
            for (const OpenState& state : states) {
                open.push_back(state.node);
            }
        };
        add(std::span(layer_).subspan(expanded_));
        for (const SeenShard& shard : shards_) {
            add(shard.next);
        }
        tree().write(record, open, Tree::Keep::all);
    }

    std::optional<Stop> finished() const override {
        if (is_closed() || depth_ >= shared().longest()) {
            return Stop::proof;
        }
        return has_states_ && has_room() ? std::nullopt : std::optional(Stop::memory);
    }

    // Memory may run out at any allocation, and a proof must survive that. So a state counts as expanded only once all
    // its children are kept, and a child enters the tree only once it has a place in the next layer.
    void advance() override {
        const Expansion round = expand(std::span(layer_).subspan(expanded_), depth_, Keyed::by_state);
        for_each_shard([&](std::size_t number) {
            SeenShard& shard = shards_[number];
            collect(number, shard.index, [&](const Candidate& candidate, Packed state) {
                if (const Word* kept = shard.add(candidate.key, state)) {
                    shard.next.reserve(std::bit_ceil(shard.next.size() + 1));
                    shard.next.push_back({kept, tree().add(number, candidate.parent, candidate.move)});
                }
            });
        });
        expanded_ += round.states;
        unmodelled_ += round.unmodelled;
        if (expanded_ == layer_.size()) {
            turn_layer();
        }
    }

    std::optional<Proof> proof() const override {
        return Proof{.frames = depth_, .closed = is_closed(), .states = tree().size(), .unmodelled = unmodelled_};
    }

    double steps_to_proof() const override {
        const auto layers = static_cast<double>(shared().longest()) - static_cast<double>(depth_);
        return (layers * static_cast<double>(layer_.size()) - static_cast<double>(expanded_)) *
               static_cast<double>(problem().moves.choices());
    }

private:
    bool has_room() const { return !is_full(layer_.capacity() * sizeof(OpenState) + memory_of(shards_)); }

    /// For the next layer.
    std::size_t waiting() const {
        std::size_t count = 0;
        for (const SeenShard& shard : shards_) {
            count += shard.next.size();
        }
        return count;
    }

    bool is_closed() const { return layer_.empty() && waiting() == 0; }

    void turn_layer() {
        layer_.reserve(waiting());
        layer_.clear();
        for (SeenShard& shard : shards_) {
            layer_.insert(layer_.end(), shard.next.begin(), shard.next.end());
            shard.next.clear();
        }
        expanded_ = 0;
        ++depth_;

        // All the parts come to the same layer, and every longer shortest route passes through one of its states.
        constexpr std::size_t states_a_part = 8;
        const Part& part = problem().options.part;
        if (!divided_ && layer_.size() >= states_a_part * part.count) {
            divided_ = true;
            Runner runner(problem());
            std::erase_if(layer_, [&](const OpenState& open) {
                runner.restore(open.state);
                return !part.owns(key_of(runner.pack()).tag());
            });
        }
    }

    std::array<SeenShard, shard_count> shards_;
    std::vector<OpenState> layer_;
    std::size_t expanded_ = 0;  ///< Of the layer.
    std::size_t depth_ = 0;     ///< Of the layer.
    std::uint64_t unmodelled_ = 0;
    bool divided_ = false;    ///< It has left the other parts their states.
    bool has_states_ = true;  ///< False if a checkpoint held more than fits. Its routes are still kept and saved.
};

}  // namespace

std::unique_ptr<Strategy> breadth_first(Shared& shared, std::uint64_t memory) {
    return std::make_unique<BreadthFirst>(shared, memory);
}

}  // namespace lockstep::search
