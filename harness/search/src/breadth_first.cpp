#include "breadth_first.hpp"

#include <bit>

namespace lockstep::search {

const Word* BreadthFirst::Shard::add(Key key, Packed state) {
    if (!index.add(key, [&](std::uint32_t item) { return is_same(state, states[item]); }).second) {
        return nullptr;
    }
    return states.emplace_back(store.keep(state));
}

void BreadthFirst::begin() {
    Runner runner(problem());
    const Packed state = runner.pack();
    const Key key = key_of(state);
    layer_ = {{shards_[key.shard()].add(key, state), Tree::root}};
}

bool BreadthFirst::has_room() const {
    std::size_t memory = layer_.capacity() * sizeof(Member);
    for (const Shard& shard : shards_) {
        // The next layer is copied when its turn comes.
        memory += shard.index.memory() + shard.store.memory() + shard.states.size() * sizeof(const Word*) +
                  (shard.next.capacity() + shard.next.size()) * sizeof(Member);
    }
    return !is_full(memory);
}

std::size_t BreadthFirst::waiting() const {
    std::size_t members = 0;
    for (const Shard& shard : shards_) {
        members += shard.next.size();
    }
    return members;
}

bool BreadthFirst::is_closed() const {
    return layer_.empty() && waiting() == 0;
}

std::optional<Stop> BreadthFirst::finished() const {
    if (is_closed() || depth_ >= commons().longest()) {
        return Stop::proof;
    }
    return has_states_ && has_room() ? std::nullopt : std::optional(Stop::memory);
}

// Memory may run out at any allocation, and a proof must survive that. So a member counts as expanded only once all
// its children are kept, and a child enters the tree only once it has a place in the next layer.
void BreadthFirst::advance() {
    const Expansion round = expand(std::span(layer_).subspan(expanded_), depth_, Keyed::by_state);
    for_each_shard([&](std::size_t number) {
        Shard& shard = shards_[number];
        collect(number, shard.index, [&](const Offer& offer, Packed state) {
            if (const Word* kept = shard.add(offer.key, state)) {
                shard.next.reserve(std::bit_ceil(shard.next.size() + 1));
                shard.next.push_back({kept, tree().add(number, offer.parent, offer.move)});
            }
        });
    });
    expanded_ += round.members;
    unmodelled_ += round.unmodelled;
    if (expanded_ == layer_.size()) {
        turn_layer();
    }
}

void BreadthFirst::turn_layer() {
    layer_.reserve(waiting());
    layer_.clear();
    for (Shard& shard : shards_) {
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
        std::erase_if(layer_, [&](const Member& member) {
            runner.restore(member.state);
            return !part.owns(key_of(runner.pack()).tag());
        });
    }
}

Proof BreadthFirst::proof() const {
    return {.frames = depth_, .closed = is_closed(), .states = tree().size(), .unmodelled = unmodelled_};
}

double BreadthFirst::steps_to_proof() const {
    const auto layers = static_cast<double>(commons().longest()) - static_cast<double>(depth_);
    return (layers * static_cast<double>(layer_.size()) - static_cast<double>(expanded_)) *
           static_cast<double>(problem().moves.choices());
}

void BreadthFirst::save(RecordWriter& record) const {
    record.number(depth_);
    record.number(unmodelled_);
    record.number(divided_ ? 1 : 0);
    std::vector<NodeId> open;
    const auto add = [&](std::span<const Member> members) {
        for (const Member& member : members) {
            open.push_back(member.node);
        }
    };
    add(std::span(layer_).subspan(expanded_));
    for (const Shard& shard : shards_) {
        add(shard.next);
    }
    tree().write(record, open, Tree::Keep::all);
}

void BreadthFirst::load(RecordReader& record) {
    depth_ = record.number(most_frames);
    unmodelled_ = record.number();
    divided_ = record.number(1) != 0;
    std::size_t count = 0;
    tree().read(record, problem(), [&](NodeId node, std::size_t depth, bool open, Runner& runner) {
        RecordReader::require(!open || depth == depth_ || depth == depth_ + 1);
        has_states_ = has_states_ && (++count % frames_a_job != 0 || has_room());
        const Packed state = runner.pack();
        const Key key = key_of(state);
        Shard& shard = shards_[key.shard()];
        const Word* kept = has_states_ ? shard.add(key, state) : nullptr;
        if (open) {
            // It is a duplicate if this run forgets more than the one that saved it.
            kept = kept == nullptr && has_states_ ? shard.store.keep(state) : kept;
            (depth == depth_ ? layer_ : shard.next).push_back({kept, node});
        }
    });
}

}  // namespace lockstep::search
