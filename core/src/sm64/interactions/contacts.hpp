// Which actors Mario touches, and his answers to them.
#pragma once

#include "sm64/mario.hpp"

namespace lockstep::sm64 {

/// Before anything has moved him in this frame. Follows check_player_object_collision.
void find_contacts(Mario& m);

/// The first of that kind, which he must touch. Follows mario_get_collided_object.
std::size_t contact_of(const Mario& m, Interaction kind);

/// Returns whether his invincibility stands still for this frame.
bool answer_contacts(Mario& m);

/// Follows mario_process_interactions.
inline void interact(Mario& m) {
    const Bits<Interaction> kinds = m.contacts.kinds;
    const bool prolonged = kinds.word != 0 && answer_contacts(m);
    if (m.invincible_timer > 0 && !prolonged) {
        --m.invincible_timer;
    }
    m.door_has_spoken = m.door_has_spoken && kinds.has_any(Interaction::door, Interaction::warp_door);
    m.just_teleported = m.just_teleported && kinds.has(Interaction::warp);
}

}  // namespace lockstep::sm64
