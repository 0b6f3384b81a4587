// The decompilation's names of surface types, and HackerSM64's.
#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "sm64/port.hpp"

namespace lockstep::games::sm64 {

inline constexpr std::string_view surface_prefix = "SURFACE_";

/// `name` is spelt as in C: `SURFACE_BURNING`.
std::optional<port::SurfaceType> surface_type_named(std::string_view name);

/// Whether the released game has a name for it.
bool is_retail(port::SurfaceType type);

/// HackerSM64's water surfaces, which are not solid.
bool is_water_surface(std::string_view name);

/// Whether two letters at most keep an unknown name from being a known one.
bool is_misspelt_surface(std::string_view name);

/// `unknown surface type "SURFACE_ISE"; did you mean "SURFACE_ICE"?`
std::string unknown_surface(std::string_view name);

}  // namespace lockstep::games::sm64
