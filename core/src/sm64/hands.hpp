// What Mario holds, rides and uses. He knows each by its id, and the scene has the rest.
#pragma once

#include "sm64/mario.hpp"

namespace lockstep::sm64 {

/// These trap if he has none, as the game does on a null pointer, and are out of scope if the scene lacks it.
const Actor& held_actor(const Mario& m);
const Actor& used_actor(const Mario& m);

/// Out of scope if he has let go of it in this frame.
const Actor& as_in_scene(const Mario& m, const Actor& actor);

/// To Mario, a throw is the same. Follows mario_drop_held_object.
inline void drop_object(Mario& m) {
    if (m.is_holding()) [[unlikely]] {
        m.note("lets go of what he holds");
        m.dropped = std::exchange(m.held_object, no_object);
    }
}

/// What he holds is used up. It traps if that is nothing.
void lose_object(Mario& m);

/// Follows mario_stop_riding_object.
void dismount(Mario& m);

/// Follows mario_stop_riding_and_holding.
void let_go_of_all(Mario& m);

/// If his object has asked to be dropped, he drops it and enters `action`.
bool told_to_drop(Mario& m, Action action, u32 argument = 0);

/// Begins to pick up what is within his grasp, if he faces it. Follows mario_check_object_grab.
bool reaches_for_object(Mario& m);

/// Of the object that he last used, unless his hands are full. Follows mario_grab_used_object.
void take_hold(Mario& m);

}  // namespace lockstep::sm64
