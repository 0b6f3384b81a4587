// The actions that the reference lacks, in the families by which a movie's frames are ranked.
#pragma once

#include "sm64/port.hpp"

namespace lockstep::games::sm64 {

/// The bits of an action's number that choose the routine which runs it.
enum class ActionGroup : u32 { stationary, moving, airborne, submerged, cutscene, automatic, object };

constexpr ActionGroup action_group(port::Action action) {
    return ActionGroup{(static_cast<u32>(action) >> 6U) & 7U};
}

/// A literal, such as `swimming`. Empty for a modelled action.
std::string_view unmodelled_family(port::Action action);

}  // namespace lockstep::games::sm64
