// The VR4300's caches are not coherent, and what they hold when a call starts is unknown. This follows a call's stores
// and `cache` instructions far enough to tell when a result could depend on them.
#pragma once

#include <cstdint>
#include <vector>

#include "address_map.hpp"

namespace lockstep::cpu::vr4300 {

class Caches {
public:
    /// Takes memory and the caches to agree, as at the start of a call.
    void forget();

    /// Returns whether the access is sure to act as it would with no cache.
    bool access(Address address, std::uint32_t size, bool writes);
    /// Runs a `cache` instruction, and returns whether it is sure to lose nothing.
    bool operate(std::uint32_t operation, Address address);
    /// Whether a fetch might see what was there before a store.
    bool may_hide_code(Address address) const { return (lines_[address].new_code & words_at(address, 4)) != 0; }

private:
    /// A line of the data cache. The first two fields have a bit for each word.
    struct Line {
        std::uint8_t dirty : 4;     ///< Perhaps only in the data cache.
        std::uint8_t new_code : 4;  ///< Perhaps older in the instruction cache.
        bool bypassed : 1;          ///< Perhaps older in the data cache.
        bool listed : 1;
    };

    static constexpr unsigned line_bits = 4;
    static constexpr Address line_size = 1U << line_bits;

    static std::uint8_t words_at(Address address, std::uint32_t size) {
        return static_cast<std::uint8_t>((size == 8 ? 3U : 1U) << address % line_size / 4);
    }

    AddressMap<Line> lines_{architecture(Kind::vr4300).address_mask, line_bits};
    std::vector<Address> written_;
};

}  // namespace lockstep::cpu::vr4300
