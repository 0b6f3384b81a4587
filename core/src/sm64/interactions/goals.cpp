// What he collects, enters and talks to. Most of these begin a cutscene, so all that matters is whether, and which.
#include "sm64/interactions/encounter.hpp"

namespace lockstep::sm64 {
namespace {

struct Cap {
    Breed breed;
    Flag flag;
    u16 frames;
};

constexpr std::array<Cap, 4> caps{{
    {Breed::normal_cap, Flag::normal_cap, 0},
    {Breed::metal_cap, Flag::metal_cap, 600},
    {Breed::wing_cap, Flag::wing_cap, 1800},
    {Breed::vanish_cap, Flag::vanish_cap, 600},
}};

Action celebration(const Encounter& touch) {
    if (touch.is(Subtype::grand_star)) {
        return Action::jumbo_star_cutscene;
    }
    if (has_trait(touch.m.action, Trait::in_air)) {
        return Action::fall_after_star_grab;
    }
    if (is_in_water(touch.m.action)) {
        return Action::star_dance_water;
    }
    return touch.is(Subtype::no_exit) ? Action::star_dance_no_exit : Action::star_dance_exit;
}

Action way_through(const Encounter& touch) {
    const bool has_stars = touch.actor.interaction == Interaction::door;
    if (touch.actor.lock == Lock::unlockable) {
        return has_stars ? Action::unlocking_star_door : Action::unlocking_key_door;
    }
    if (has_stars && touch.is(Subtype::star_door)) {
        return Action::entering_star_door;
    }
    const Angle approach = touch.actor.yaw - yaw_toward(touch.m.pos, touch.actor.position);
    return approach.magnitude() <= quarter_turn.units ? Action::pulling_door : Action::pushing_door;
}

bool asks_to_read(const Mario& m) {
    return m.senses(Sense::b_pressed) || (m.senses(Sense::a_pressed) && !m.is_japanese());
}

bool reads_sign(const Encounter& touch) {
    const Mario& m = touch.m;
    const Animation playing{m.animation.id};
    const bool at_wall =
        playing == Animation::push || playing == Animation::sidle_left || playing == Animation::sidle_right;
    if (!(has_trait(m.action, Trait::idle) || (m.action == Action::walking && at_wall)) || !asks_to_read(m)) {
        return false;
    }
    const i32 widest = m.is_japanese() ? 0x38E3 : 0x4000;
    return touch.its_aversion() <= widest && (touch.actor.yaw + half_turn - m.face_yaw).magnitude() <= widest;
}

bool talks(const Encounter& touch) {
    const Mario& m = touch.m;
    return (has_trait(m.action, Trait::idle) || m.action == Action::walking) && asks_to_read(m) &&
           touch.his_aversion() <= quarter_turn.units;
}

}  // namespace

/// Also follows interact_water_ring.
bool answer::coin(Encounter& touch) {
    touch.m.heal_counter = wrapping_add(touch.m.heal_counter, wrapping_mul(touch.actor.value, 4));
    return false;
}

bool answer::cap(Encounter& touch) {
    Mario& m = touch.m;
    const auto* const kind = std::ranges::find(caps, touch.actor.breed, &Cap::breed);
    if (kind == caps.end() || m.action == Action::getting_blown) {
        return false;
    }
    if (has_trait(m.action, Trait::idle) || m.action == Action::walking) {
        begin_cutscene(m, Action::putting_on_cap, "picked up a cap on foot");
    }
    m.flags.set(kind->flag);
    m.flags.set(Flag::cap_on_head);
    m.cap_timer = std::max(m.cap_timer, kind->frames);
    return true;
}

bool answer::star(Encounter& touch) {
    if (!touch.m.is_dead()) {
        begin_cutscene(touch.m, celebration(touch), "collected a star or a key");
    }
    return false;
}

bool answer::cage(Encounter& touch) {
    const bool in_air = has_trait(touch.m.action, Trait::in_air);
    begin_cutscene(touch.m, in_air ? Action::bbh_enter_spin : Action::bbh_enter_jump, "touched Big Boo's cage");
}

bool answer::warp(Encounter& touch) {
    Mario& m = touch.m;
    if (!touch.is(Subtype::fading_warp)) {
        begin_cutscene(m, Action::disappeared, "entered a warp");
    }
    const bool stands = m.action == Action::idle || m.action == Action::panting ||
                        m.action == Action::standing_against_wall || m.action == Action::crouching;
    if (stands && !m.just_teleported) {
        begin_cutscene(m, Action::teleport_fade_out, "stood on a teleporter");
    }
    return false;
}

/// Also follows interact_warp_door.
bool answer::door(Encounter& touch) {
    Mario& m = touch.m;
    if (m.action == Action::walking || m.action == Action::decelerating) {
        if (touch.actor.lock != Lock::shut) {
            begin_cutscene(m, way_through(touch), "walked into a door");
        }
        if (!m.door_has_spoken) {
            begin_cutscene(m, Action::reading_automatic_dialog, "walked into a locked door");
        }
    } else if (m.action == Action::idle && m.door_has_spoken && touch.actor.interaction == Interaction::door &&
               touch.actor.value == 70) {
        begin_cutscene(m, Action::entering_star_door, "the door to the endless stairs lets anyone through");
    }
    return false;
}

bool answer::text(Encounter& touch) {
    if (touch.is(Subtype::sign)) {
        if (reads_sign(touch)) {
            begin_cutscene(touch.m, Action::reading_sign, "reads a sign");
        }
    } else if (touch.is(Subtype::npc)) {
        if (talks(touch)) {
            begin_cutscene(touch.m, Action::waiting_for_dialog, "talks to it");
        }
        touch.push_out(-10);
    } else {
        touch.push_out(2);
    }
    return false;
}

}  // namespace lockstep::sm64
