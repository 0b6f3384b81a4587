// A beam: frame by frame, the best state of each bin, and of those only the best few. Half of them are the nearest to
// the goal, and half are in the bins that it has been in least. Each pass is wider than the last.
#include <algorithm>

#include "strategy.hpp"

namespace lockstep::search {
namespace {

constexpr std::size_t first_width = 16;  // A shard.
constexpr std::size_t widening = 3;
/// A pass ends after this many frames with no new bin.
constexpr std::size_t longest_stall = 256;

struct Contender {
    Offer offer;
    const Word* state;
    std::uint32_t visits;
};

/// Of two that are as near, the one that has changed less in the world has more ways left.
bool is_nearer(const Offer& a, const Offer& b) {
    return a.cost < b.cost || (a.cost == b.cost && a.size < b.size);
}

bool by_cost(const Contender& a, const Contender& b) {
    return a.offer.cost < b.offer.cost || (a.offer.cost == b.offer.cost && a.offer.key.hash < b.offer.key.hash);
}

bool by_visits(const Contender& a, const Contender& b) {
    return a.visits != b.visits ? a.visits < b.visits : by_cost(a, b);
}

struct alignas(64) Shard {
    KeyIndex index;  ///< Of the contenders.
    std::vector<Contender> contenders;
    Store next_store;
    Store store;
    std::vector<Member> chosen;

    KeyIndex visited;
    std::vector<std::uint32_t> visits;
    bool left_some_out = false;
    bool found_a_bin = false;

    void take(const Offer& offer, Packed state) {
        const auto [item, is_new] = index.add(offer.key, KeyIndex::by_tag);
        if (is_new) {
            contenders.push_back({offer, next_store.keep(state)});
        } else if (is_nearer(offer, contenders[item].offer)) {
            contenders[item] = {offer, next_store.keep(state)};
        }
    }

    void narrow_to(std::size_t width) {
        if (contenders.size() <= width) {
            return;
        }
        left_some_out = true;
        for (Contender& contender : contenders) {
            const std::uint32_t item = visited.find(contender.offer.key, KeyIndex::by_tag);
            contender.visits = item == KeyIndex::none ? 0 : visits[item];
        }
        const auto half = contenders.begin() + static_cast<std::ptrdiff_t>(width / 2);
        const auto end = contenders.begin() + static_cast<std::ptrdiff_t>(width);
        std::nth_element(contenders.begin(), half, contenders.end(), by_cost);
        std::nth_element(half, end, contenders.end(), by_visits);
        contenders.erase(end, contenders.end());
        // The order that is left depends on the library.
        std::ranges::sort(contenders, {}, [](const Contender& contender) { return contender.offer.key.hash; });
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
               contenders.capacity() * sizeof(Contender) + 2 * chosen.capacity() * sizeof(Member) +
               visits.capacity() * sizeof(std::uint32_t);
    }
};

class BestFirst final : public Strategy {
public:
    BestFirst(Commons& commons, std::uint64_t memory) : Strategy(commons, Method::best_first, memory) {}

    void begin() override {
        layer_ = {{problem().root.data(), Tree::root}};
        expanded_ = depth_ = last_new_bin_ = 0;
        clear_tree();
        shards_ = std::vector<Shard>(shard_count);
        plant_given();
    }

    void follow(const Route& route) override {
        given_ = route;
        plant_given();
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
        std::ranges::transform(layer_, nodes.begin(), &Member::node);
        tree().write(record, nodes, Tree::Keep::marked);
    }

    std::optional<Stop> finished() const override {
        if (is_pass_over()) {
            return left_some_out() ? std::nullopt : std::optional(Stop::bins);
        }
        std::size_t memory = given_store_.memory();
        for (const Shard& shard : shards_) {
            memory += shard.memory();
        }
        return is_full(memory) ? std::optional(Stop::memory) : std::nullopt;
    }

    void advance() override {
        if (is_pass_over()) {
            width_ *= widening;
            begin();
        }
        expanded_ += expand(std::span(layer_).subspan(expanded_), depth_, Keyed::by_bin).members;
        const bool layer_is_done = expanded_ == layer_.size();
        for_each_shard([&](std::size_t number) {
            Shard& shard = shards_[number];
            collect(number, shard.index, [&](const Offer& offer, Packed state) { shard.take(offer, state); });
            if (layer_is_done) {
                choose(number);
            }
        });
        if (layer_is_done) {
            turn_layer();
        }
    }

private:
    bool left_some_out() const { return std::ranges::any_of(shards_, &Shard::left_some_out); }

    void plant_given() {
        given_states_.clear();
        given_store_.clear();
        plant(given_, [&](NodeId node, std::size_t /*depth*/, Runner& runner) {
            given_states_.push_back({given_store_.keep(runner.pack()), node});
        });
    }

    bool is_pass_over() const {
        return layer_.empty() || depth_ >= commons().longest() || depth_ > last_new_bin_ + longest_stall;
    }

    void choose(std::size_t number) {
        Shard& shard = shards_[number];
        shard.narrow_to(width_);
        shard.chosen.clear();
        for (const Contender& contender : shard.contenders) {
            shard.visit(contender.offer.key);
            shard.chosen.push_back({contender.state, tree().add(number, contender.offer.parent, contender.offer.move)});
        }
        shard.contenders.clear();
        shard.index.clear();
        std::swap(shard.store, shard.next_store);
        shard.next_store.clear();
    }

    void turn_layer() {
        ++depth_;
        expanded_ = 0;
        layer_.clear();
        for (Shard& shard : shards_) {
            layer_.insert(layer_.end(), shard.chosen.begin(), shard.chosen.end());
            last_new_bin_ = std::exchange(shard.found_a_bin, false) ? depth_ : last_new_bin_;
        }
        if (depth_ <= given_states_.size()) {
            layer_.push_back(given_states_[depth_ - 1]);
            last_new_bin_ = depth_;
        }
    }

    std::vector<Shard> shards_ = std::vector<Shard>(shard_count);
    std::vector<Member> layer_;
    Route given_;
    std::vector<Member> given_states_;  ///< Each joins the layer of its frame.
    Store given_store_;
    std::size_t width_ = first_width;
    std::size_t expanded_ = 0;
    std::size_t depth_ = 0;
    std::size_t last_new_bin_ = 0;
};

}  // namespace

std::unique_ptr<Strategy> best_first(Commons& commons, std::uint64_t memory) {
    return std::make_unique<BestFirst>(commons, memory);
}

}  // namespace lockstep::search
