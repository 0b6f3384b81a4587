// Touches that hurt him.
#include "sm64/interactions/encounter.hpp"

namespace lockstep::sm64 {
namespace {

/// Returns the wedges that he loses. Follows take_damage_from_interact_object.
i32 take_damage(State& m, const Actor& actor) {
    if (m.flags.has(Flag::metal_cap)) {
        return 0;
    }
    const i32 extra = m.flags.has(Flag::cap_on_head) ? 0 : wrapping_add(actor.value, 1) / 2;
    const i32 wedges = wrapping_add(actor.value, extra);
    m.hurt_counter = wrapping_add(m.hurt_counter, wrapping_mul(wedges, 4));
    return wedges;
}

struct Knockback {
    Action backward;
    Action forward;
};

Knockback knockback_from(const State& m, const Actor& actor) {
    if (is_in_water(m.action)) {
        return {Action::backward_water_kb, Action::forward_water_kb};
    }
    const bool hard = actor.value >= 4 || wrapping_sub(m.health, 0x40 * m.hurt_counter) < 0x100;
    if (is_off_ground(m.action)) {
        return hard ? Knockback{Action::hard_backward_air_kb, Action::hard_forward_air_kb}
                    : Knockback{Action::backward_air_kb, Action::forward_air_kb};
    }
    if (hard) {
        return {Action::hard_backward_ground_kb, Action::hard_forward_ground_kb};
    }
    return actor.value >= 2 ? Knockback{Action::backward_ground_kb, Action::forward_ground_kb}
                            : Knockback{Action::soft_backward_ground_kb, Action::soft_forward_ground_kb};
}

/// His velocity is set while he faces it, so that points at it until his new action runs.
/// Follows determine_knockback_action.
bool knock_away(const Encounter& touch, i32 argument) {
    Mario& m = touch.m;
    const Knockback knockback = knockback_from(m, touch.actor);
    const bool from_front = touch.his_aversion() <= quarter_turn.units;
    m.face_yaw = yaw_toward(m.pos, touch.actor.position);
    if (is_in_water(m.action)) {
        keep_forward_vel_from(m, 28);
        m.vel.y = m.pos.y >= touch.actor.position.y ? at_least(m.vel.y, 20) : at_most(m.vel.y, 0);
    } else {
        keep_forward_vel_from(m, 16);
    }
    if (from_front) {
        m.forward_vel = -m.forward_vel;
    } else {
        m.face_yaw += half_turn;
    }
    drop_into(m, from_front ? knockback.backward : knockback.forward, "hurt by it", as_unsigned(argument));
    return true;
}

}  // namespace

bool hurts_and_knocks_back(Encounter& touch) {
    if (!touch.can_hurt()) {
        return false;
    }
    const i32 wedges = take_damage(touch.m, touch.actor);
    if (touch.is(Subtype::big_knockback)) {
        touch.m.forward_vel = 40;
    }
    return knock_away(touch, wedges);
}

bool answer::damage(Encounter& touch) {
    return hurts_and_knocks_back(touch) || touch.lingers();
}

bool answer::flame(Encounter& touch) {
    Mario& m = touch.m;
    if (!touch.can_hurt() || m.flags.has(Flag::metal_cap) || is_in_water(m.action) ||
        under_water(m, 0) - m.pos.y > 50.0F) {
        return false;
    }
    m.burn_timer = 0;
    const bool falling = has_trait(m.action, Trait::in_air) && m.vel.y <= 0.0F;
    drop_into(m, falling ? Action::burning_fall : Action::burning_jump, "set alight", 1);
    return true;
}

/// Its hurtbox does not count.
bool answer::bullet(Encounter& touch) {
    if (touch.invulnerable || touch.m.flags.has_any(Flag::vanish_cap, Flag::metal_cap)) {
        return touch.lingers();
    }
    take_damage(touch.m, touch.actor);
    return knock_away(touch, touch.actor.value);
}

bool answer::jaws(Encounter& touch) {
    if (touch.is(Subtype::eats_mario)) {
        begin_cutscene(touch.m, Action::eaten_by_bubba, "eaten");
    }
    damage(touch);
    return true;
}

bool answer::shock(Encounter& touch) {
    Mario& m = touch.m;
    if (!touch.can_hurt()) {
        return touch.lingers();
    }
    take_damage(m, touch.actor);
    if (is_in_water(m.action)) {
        drop_into(m, Action::water_shocked, "shocked");
    } else {
        drop_into(m, Action::shocked, "shocked", is_off_ground(m.action) ? 0 : 1);
    }
    return true;
}

bool answer::strong_wind(Encounter& touch) {
    Mario& m = touch.m;
    if (m.action == Action::getting_blown) {
        return false;
    }
    touch.use();
    m.face_yaw = touch.actor.yaw + half_turn;
    m.blown_gravity = 0.4F;
    m.forward_vel = -24;
    m.vel.y = 12;
    enter(m, Action::getting_blown, "caught by a gust");
    return true;
}

}  // namespace lockstep::sm64
