// Calls that the binding makes of the game's code, outside any check.
#pragma once

#include <vector>

#include "program.hpp"

namespace lockstep::games::sm64 {

class Calls {
public:
    /// For the console's world. Throws Skipped if that rounds as the Wii does, and the program cannot be made to.
    explicit Calls(const Console& console);

    /// Other registers stay as they are.
    cpu::Result run(Console& console, cpu::Address entry, std::initializer_list<std::uint32_t> arguments,
                    std::uint64_t budget) const;

private:
    /// On the Wii, each conversion from double to float, or the branch in whose delay slot it stands.
    std::vector<cpu::Address> truncating_;
};

/// Throws Skipped if the build lacks it. `need` says what calls for it: "the world has objects".
cpu::Address required_symbol(const Symbols& symbols, std::string_view name, std::string_view need);

}  // namespace lockstep::games::sm64
