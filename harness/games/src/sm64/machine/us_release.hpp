// Where things are in the US cartridge.
#pragma once

#include "program.hpp"

namespace lockstep::games::sm64 {

/// The globals that the binding uses. The stub keeps them at the same addresses.
Symbols us_globals();

/// Those, and the routines.
Symbols us_symbols();

/// How a program's routines compare with the released ones, at the released addresses.
struct Resemblance {
    std::vector<std::string_view> same;
    std::vector<std::string_view> changed;  ///< Other bytes, but it still ends where it did.
    std::vector<std::string_view> gone;
};

Resemblance compare_with_us_release(const Program& program);

}  // namespace lockstep::games::sm64
