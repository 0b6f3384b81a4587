// Finds items by their hash.
#pragma once

#include <algorithm>
#include <cstdint>
#include <utility>
#include <vector>

namespace lockstep::search {

/// Every method divides its states by hash among this many shards, and a round of work into at most as many jobs.
/// Threads take whole shards and jobs, so their number cannot change the result.
inline constexpr std::size_t shard_count = 32;

struct Key {
    std::uint64_t hash;

    std::size_t shard() const { return hash % shard_count; }
    std::uint32_t tag() const { return static_cast<std::uint32_t>(hash >> 32U); }
};

/// Numbers items from 0 as they are added. The owner keeps them, and says whether two with one tag are the same.
class KeyIndex {
public:
    static constexpr std::uint32_t none = 0xFFFFFFFF;

    /// For bins, where to take two for one does no harm.
    static bool by_tag(std::uint32_t /*item*/) { return true; }

    void prefetch(Key key) const { __builtin_prefetch(&slots_[key.tag() & (slots_.size() - 1)]); }

    std::uint32_t find(Key key, const auto& is_same) const { return slots_[place_of(key.tag(), is_same)].item; }

    /// The item's number, and whether it is new.
    std::pair<std::uint32_t, bool> add(Key key, const auto& is_same) {
        Slot& slot = slots_[place_of(key.tag(), is_same)];
        if (slot.item != none) {
            return {slot.item, false};
        }
        slot = {key.tag(), size_++};
        if (size_ > slots_.size() / 8 * 5) {
            grow();
        }
        return {size_ - 1, true};
    }

    void clear() {
        std::ranges::fill(slots_, Slot{});
        size_ = 0;
    }

    /// With what growing next will add, since all the shards grow at about the same time.
    std::size_t memory() const { return (size_ > slots_.size() / 2 ? 2 : 1) * slots_.size() * sizeof(Slot); }

private:
    struct Slot {
        std::uint32_t tag = 0;
        std::uint32_t item = none;
    };

    std::size_t place_of(std::uint32_t tag, const auto& is_same) const {
        const std::size_t last = slots_.size() - 1;
        std::size_t place = tag & last;
        while (slots_[place].item != none && !(slots_[place].tag == tag && is_same(slots_[place].item))) {
            place = (place + 1) & last;
        }
        return place;
    }

    void grow() {
        for (const Slot slot : std::exchange(slots_, std::vector<Slot>(2 * slots_.size()))) {
            if (slot.item != none) {
                slots_[place_of(slot.tag, [](std::uint32_t) { return false; })] = slot;
            }
        }
    }

    std::vector<Slot> slots_ = std::vector<Slot>(16);
    std::uint32_t size_ = 0;
};

}  // namespace lockstep::search
