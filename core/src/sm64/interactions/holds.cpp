// Touches by which he takes hold of something, or it of him.
#include "sm64/interactions/encounter.hpp"

namespace lockstep::sm64 {
namespace {

/// The airborne actions are numbered so that the freest come first.
bool is_airborne_before(const State& m, Action first_too_busy) {
    return id_of(m.action) >= id_of(Action::jump) && id_of(m.action) < id_of(first_too_busy);
}

/// Follows check_object_grab_mario.
bool is_seized(Encounter& touch) {
    Mario& m = touch.m;
    const bool elusive = has_trait(m.action, Trait::in_air) || has_trait(m.action, Trait::invulnerable) ||
                         has_trait(m.action, Trait::attacking);
    if ((elusive && touch.invulnerable) || touch.its_aversion() > 0x2AAA) {
        touch.push_out(-5);
        return false;
    }
    touch.use();
    m.face_yaw = touch.actor.yaw;
    enter(m, Action::grabbed, "seized by it");
    return true;
}

/// Follows able_to_grab_object.
bool can_grab(const Encounter& touch) {
    switch (touch.m.action) {
        case Action::dive:
        case Action::dive_slide: return !touch.is(Subtype::grabs_mario);
        case Action::punching:
        case Action::move_punching: return touch.m.action_arg < 2;
        default: return false;
    }
}

}  // namespace

bool answer::grabbable(Encounter& touch) {
    if (touch.is(Subtype::kickable)) {
        if (const Attack attack = attack_of(touch); attack == Attack::kick || attack == Attack::trip) {
            recoil_from(touch.m, attack);
            return false;
        }
    }
    if (touch.is(Subtype::grabs_mario) && is_seized(touch)) {
        return true;
    }
    if (can_grab(touch) && !touch.is(Subtype::not_grabbable)) {
        touch.m.within_grasp = &touch.actor;
        return true;
    }
    if (touch.actor.breed != Breed::bowser) {
        touch.push_out(-5);
    }
    return false;
}

bool answer::pole(Encounter& touch) {
    Mario& m = touch.m;
    const bool just_left_it = has_trait(m.prev_action, Trait::on_pole) && m.used_object == touch.actor.id;
    if (!is_airborne_before(m, Action::hold_jump) || just_left_it) {
        return false;
    }
    const bool swings = m.forward_vel > 10.0F;
    touch.use();
    m.vel.y = m.forward_vel = 0;
    m.height_on_object = m.pos.y - touch.actor.position.y;
    m.spin_on_object = swings ? 0x1000 : 0;  // The game adds his speed, but has just cleared it.
    if (swings) {
        level_out(m);
    }
    enter(m, swings ? Action::grab_pole_fast : Action::grab_pole_slow, "caught a pole");
    return true;
}

bool answer::hoot(Encounter& touch) {
    Mario& m = touch.m;
    if (!is_airborne_before(m, Action::shot_from_cannon) || m.global_timer - used_actor(m).released_at <= 30) {
        return false;
    }
    touch.use();
    enter(m, Action::riding_hoot, "caught Hoot's feet");
    return true;
}

bool answer::shell(Encounter& touch) {
    Mario& m = touch.m;
    if (has_trait(m.action, Trait::riding_shell)) {
        return false;
    }
    if (attack_of(touch) != Attack::from_above && m.action != Action::walking && m.action != Action::hold_walking) {
        touch.push_out(2);
        return false;
    }
    m.used_object = m.ridden_object = touch.actor.id;
    drop_object(m);
    enter(m, Action::riding_shell_ground, "got on a shell");  // Even in the air.
    return true;
}

/// In a cannon he is intangible, so this is never the one that he is in.
bool answer::cannon(Encounter& touch) {
    touch.use();
    enter(touch.m, Action::in_cannon, "dropped into a cannon");
    return true;
}

bool answer::tornado(Encounter& touch) {
    Mario& m = touch.m;
    if (m.action == Action::tornado_twirling || m.action == Action::squished) {
        return false;
    }
    touch.use();
    set_forward_vel(m, 0);
    m.spin_on_object = 0x400;
    m.height_on_object = m.pos.y - touch.actor.position.y;
    enter(m, Action::tornado_twirling, "caught by a tornado", m.action == Action::twirling ? 1 : 0);
    return true;
}

bool answer::whirlpool(Encounter& touch) {
    Mario& m = touch.m;
    if (m.action == Action::caught_in_whirlpool) {
        return false;
    }
    touch.use();
    m.forward_vel = 0;
    m.height_on_object = m.pos.y - touch.actor.position.y;
    enter(m, Action::caught_in_whirlpool, "caught by a whirlpool");
    return true;
}

bool answer::barrier(Encounter& touch) {
    touch.m.used_object = touch.actor.id;
    touch.push_out(5);
    return false;
}

}  // namespace lockstep::sm64
