// A level as a world file has it: with every solid object, near Mario or not, as a mesh of its own in a pose.
#pragma once

#include "console.hpp"

namespace lockstep::games::sm64 {

inline constexpr Symbol current_act{"gCurrActNum", 0x8033BAC8, 0x8033A758};
inline constexpr Symbol clock_setting{"gTTCSpeedSetting", 0x80361258, 0x8035FEE8};

/// A menu is an area with terrain too, but Mario is not in it.
bool is_in_level(const cpu::Memory& ram, const Build& build);

/// The level that is loaded, between two frames, with its name. The objects are in the order in which the game updates
/// them. Throws Error if the RAM makes no sense.
MeshImport world_in(const cpu::Memory& ram, const std::shared_ptr<const Build>& build);

/// Where Mario is and which way he faces, as a world's start.
std::vector<NamedValue> place_of_mario(const cpu::Memory& ram, const Build& build);

/// `ttc-1`. Empty if he is in none, or the RAM does not say which.
std::string loaded_level_name(const cpu::Memory& ram, const Build& build);

/// `act 1, with the clock stopped`: what decides which objects the level has, and how they stand.
std::string circumstances(const cpu::Memory& ram, const Build& build);

}  // namespace lockstep::games::sm64
