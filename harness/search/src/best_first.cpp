// A beam: frame by frame, the best state of each bin, and of those only the best few. Half of them are the nearest to
// the goal, and half are in the bins that it has been in least. Each pass is wider than the last.
#include <algorithm>

#include "strategy.hpp"

namespace lockstep::search {
namespace {

constexpr std::size_t first_width = 16;  // In each shard.
constexpr std::size_t widening = 3;
/// A pass ends after this many frames with no new bin.
constexpr std::size_t longest_stall = 256;

struct BinEntry {
    Candidate candidate;
    const Word* state;
    std::uint32_t visits;
};

/// Of two that are as near, the one that has changed less in the world has more ways left.
bool is_nearer(const Candidate& a, const Candidate& b) {
    return a.cost < b.cost || (a.cost == b.cost && a.size < b.size);
}

bool by_cost(const BinEntry& a, const BinEntry& b) {
    return a.candidate.cost < b.candidate.cost ||
           (a.candidate.cost == b.candidate.cost && a.candidate.key.hash < b.candidate.key.hash);
}

bool by_visits(const BinEntry& a, const BinEntry& b) {
    return a.visits != b.visits ? a.visits < b.visits : by_cost(a, b);
}

struct alignas(64) BeamShard {
    KeyIndex index;  ///< Of the entries.
    std::vector<BinEntry> entries;
    Store next_store;
    Store store;
    std::vector<OpenState> chosen;

    KeyIndex visited;
    std::vector<std::uint32_t> visits;
    bool left_some_out = false;
    bool found_a_bin = false;

    void take(const Candidate& candidate, Packed state) {
        const auto [item, is_new] = index.add(candidate.key, KeyIndex::by_tag);
        if (is_new) {
            entries.push_back({candidate, next_store.keep(state)});
        } else if (is_nearer(candidate, entries[item].candidate)) {
            entries[item] = {candidate, next_store.keep(state)};
        }
    }

    void narrow_to(std::size_t width) {
        if (entries.size() <= width) {
            return;
        }
        left_some_out = true;
        for (BinEntry& entry : entries) {
            const std::uint32_t item = visited.find(entry.candidate.key, KeyIndex::by_tag);
            entry.visits = item == KeyIndex::none ? 0 : visits[item];
        }
        const auto half = entries.begin() + static_cast<std::ptrdiff_t>(width / 2);
        const auto end = entries.begin() + static_cast<std::ptrdiff_t>(width);
        std::nth_element(entries.begin(), half, entries.end(), by_cost);
        std::nth_element(half, end, entries.end(), by_visits);
        entries.erase(end, entries.end());
        // The order that is left depends on the library.
        std::ranges::sort(entries, {}, [](const BinEntry& entry) { return entry.candidate.key.hash; });
    }

    void visit(Key bin) {
        const auto [item, is_new] = visited.add(bin, KeyIndex::by_tag);
        if (is_new) {
            visits.push_back(0);
            found_a_bin = true;
        }
        ++visits[item];
    }

    std::size_t memory() const {
        return index.memory() + visited.memory() + store.memory() + next_store.memory() +
               entries.capacity() * sizeof(BinEntry) + 2 * chosen.capacity() * sizeof(OpenState) +
               visits.capacity() * sizeof(std::uint32_t);
    }
};

class BestFirst final : public Strategy {
public:
    BestFirst(Shared& shared, std::uint64_t memory) : Strategy(shared, Method::best_first, memory) {}

    void begin() override {
        layer_ = {{problem().root.data(), Tree::root}};
        expanded_ = depth_ = last_new_bin_ = 0;
        clear_tree();
        shards_ = std::vector<BeamShard>(shard_count);
        replay_given();
    }

    void follow(const Route& route) override {
        given_ = route;
        replay_given();
    }

    void load(RecordReader& record) override {
        width_ = record.number(UINT32_MAX);
        last_new_bin_ = depth_ = record.number(most_frames);
        shards_.front().left_some_out = record.number(1) != 0;
        tree().read(record, problem(), [&](NodeId node, std::size_t depth, bool marked, Runner& runner) {
            if (marked) {
                RecordReader::require(depth == depth_);
                layer_.push_back({shards_[node % shard_count].store.keep(runner.pack()), node});
            }
        });
    }

    void save(RecordWriter& record) const override {
        record.number(width_);
        record.number(depth_);
        record.number(left_some_out() ? 1 : 0);
        std::vector<NodeId> nodes(layer_.size());
        std::ranges::transform(layer_, nodes.begin(), &OpenState::node);
        tree().write(record, nodes, Tree::Keep::marked);
    }

    std::optional<Stop> finished() const override {
        if (is_pass_over()) {
            return left_some_out() ? std::nullopt : std::optional(Stop::bins);
        }
        return is_full(given_store_.memory() + memory_of(shards_)) ? std::optional(Stop::memory) : std::nullopt;
    }

    void advance() override {
        if (is_pass_over()) {
            width_ *= widening;
            begin();
        }
        expanded_ += expand(std::span(layer_).subspan(expanded_), depth_, Keyed::by_bin).states;
        const bool layer_is_done = expanded_ == layer_.size();
        for_each_shard([&](std::size_t number) {
            BeamShard& shard = shards_[number];
            collect(number, shard.index,
                    [&](const Candidate& candidate, Packed state) { shard.take(candidate, state); });
            if (layer_is_done) {
                choose(number);
            }
        });
        if (layer_is_done) {
            turn_layer();
        }
    }

private:
    bool left_some_out() const { return std::ranges::any_of(shards_, &BeamShard::left_some_out); }

    void replay_given() {
        given_states_.clear();
        given_store_.clear();
        add_route(given_, [&](NodeId node, std::size_t /*depth*/, Runner& runner) {
            given_states_.push_back({given_store_.keep(runner.pack()), node});
        });
    }

    bool is_pass_over() const {
        return layer_.empty() || depth_ >= shared().longest() || depth_ > last_new_bin_ + longest_stall;
    }

    void choose(std::size_t number) {
        BeamShard& shard = shards_[number];
        shard.narrow_to(width_);
        shard.chosen.clear();
        for (const BinEntry& entry : shard.entries) {
            shard.visit(entry.candidate.key);
            shard.chosen.push_back({entry.state, tree().add(number, entry.candidate.parent, entry.candidate.move)});
        }
        shard.entries.clear();
        shard.index.clear();
        std::swap(shard.store, shard.next_store);
        shard.next_store.clear();
    }

    void turn_layer() {
        ++depth_;
        expanded_ = 0;
        layer_.clear();
        for (BeamShard& shard : shards_) {
            layer_.insert(layer_.end(), shard.chosen.begin(), shard.chosen.end());
            last_new_bin_ = std::exchange(shard.found_a_bin, false) ? depth_ : last_new_bin_;
        }
        if (depth_ <= given_states_.size()) {
            layer_.push_back(given_states_[depth_ - 1]);
            last_new_bin_ = depth_;
        }
    }

    std::vector<BeamShard> shards_ = std::vector<BeamShard>(shard_count);
    std::vector<OpenState> layer_;
    Route given_;
    std::vector<OpenState> given_states_;  ///< Each joins the layer of its frame.
    Store given_store_;
    std::size_t width_ = first_width;
    std::size_t expanded_ = 0;
    std::size_t depth_ = 0;
    std::size_t last_new_bin_ = 0;
};

}  // namespace

std::unique_ptr<Strategy> best_first(Shared& shared, std::uint64_t memory) {
    return std::make_unique<BestFirst>(shared, memory);
}

}  // namespace lockstep::search
