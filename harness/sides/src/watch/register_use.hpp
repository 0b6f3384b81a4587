// The registers that watched calls depended on and changed, and what in the binding accounts for them.
#pragma once

#include "sides/watcher.hpp"
#include "watch/memory_cover.hpp"

namespace lockstep {

class RegisterUse {
public:
    /// As much of a register as code uses on its own: a byte or word of one, or a flag.
    struct Lane {
        std::uint8_t index;
        std::uint32_t mask;
        std::string_view flag;
        bool read = false;
        bool written = false;
    };

    RegisterUse(const WatchedRoutine& routine, const cpu::Registers& preserved_bits);

    void add_changes(const cpu::Registers& before, const cpu::Registers& after);
    std::span<Lane> lanes() { return lanes_; }
    /// Those that a caller could use: not the refresh counter, nor the CPU's inner state.
    const cpu::Registers& visible_bits() const { return visible_bits_; }

    std::vector<UsedPlace> places() const;

private:
    UsedPlace cover_of(const Lane& lane, bool written) const;
    std::string name_of(const Lane& lane) const;

    const WatchedRoutine& routine_;
    const cpu::Registers& preserved_bits_;
    cpu::Registers visible_bits_{};
    std::vector<Lane> lanes_;
};

}  // namespace lockstep
