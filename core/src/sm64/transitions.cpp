// Entering actions.
#include "sm64/floors.hpp"
#include "sm64/hands.hpp"

namespace lockstep::sm64 {
namespace {

/// Follows set_mario_y_vel_based_on_fspeed.
void launch(State& m, Float speed, Float share_of_forward_vel = 0.0F) {
    m.vel.y = speed + m.forward_vel * share_of_forward_vel;
    if (m.squish_timer != 0 || m.quicksand_depth > 1.0F) {
        m.vel.y *= 0.5F;
    }
}

/// Follows set_mario_action_airborne.
void take_off(State& m, Action action, u32 argument) {
    switch (action) {
        case Action::jump:
        case Action::hold_jump:
            forget_animation(m);
            launch(m, 42, 0.25F);
            m.forward_vel *= 0.8F;
            break;
        case Action::double_jump:
            launch(m, 52, 0.25F);
            m.forward_vel *= 0.8F;
            break;
        case Action::triple_jump:
            launch(m, 69);
            m.forward_vel *= 0.8F;
            break;
        case Action::flying_triple_jump: launch(m, 82); break;
        case Action::backflip:
            forget_animation(m);
            m.forward_vel = -16;
            launch(m, 62);
            break;
        case Action::side_flip:
            launch(m, 62);
            m.forward_vel = 8;
            m.face_yaw = m.intended_yaw;
            break;
        case Action::wall_kick_air:
        case Action::top_of_pole_jump:
            launch(m, 62);
            m.forward_vel = at_least(m.forward_vel, 24);
            m.wall_kick_timer = 0;
            break;
        case Action::steep_jump:
            forget_animation(m);
            launch(m, 42, 0.25F);
            m.face_pitch = Angle(-0x2000);
            break;
        case Action::long_jump:
            forget_animation(m);
            launch(m, 30);
            m.long_jump_slow = m.forward_vel <= 16.0F;
            // Nothing limits negative speed: the backwards long jump.
            m.forward_vel = at_most(m.forward_vel * 1.5F, 48);
            break;
        case Action::lava_boost:
            m.vel.y = 84;
            if (argument == 0) {
                m.forward_vel = 0;
            }
            break;
        case Action::dive: set_forward_vel(m, at_most(m.forward_vel + 15.0F, 48)); break;
        case Action::slide_kick:
            m.vel.y = 12;
            m.forward_vel = at_least(m.forward_vel, 32);
            break;
        case Action::jump_kick: m.vel.y = 20; break;
        case Action::water_jump:
        case Action::hold_water_jump:
            if (argument == 0) {
                launch(m, 42);
            }
            break;
        case Action::riding_shell_jump: launch(m, 42, 0.25F); break;
        case Action::burning_jump:
            m.vel.y = 31.5F;
            m.forward_vel = 8;
            break;
        default: break;
    }
    m.peak_height = m.pos.y;
    m.flags.set(Flag::jump_can_be_cut);
}

/// Follows set_mario_action_moving.
void start_walking(State& m, Float share) {
    if (m.forward_vel >= 0.0F) {
        m.forward_vel = at_least(m.forward_vel, at_most(m.intended_mag, 8) * share);
    }
}

/// He loses a quarter of his speed up the slope. Follows set_steep_jump_action.
Next jump_off_steep_floor(Mario& m) {
    if (m.forward_vel > 0.0F) {
        const Angle uphill = m.floor_yaw + half_turn;
        const Float across = sine(m.face_yaw - uphill) * m.forward_vel;
        const Float up = cosine(m.face_yaw - uphill) * m.forward_vel * 0.75F;
        m.forward_vel = length(across, up);
        m.face_yaw = uphill + yaw_of(up, across);
    }
    return drop_into(m, Action::steep_jump, "A pressed on a steep floor");
}

bool too_deep_to_jump(const State& m) {
    return m.quicksand_depth >= 11.0F;
}

Action next_in_chain(const State& m) {
    if (m.double_jump_timer == 0 || m.squish_timer != 0) {
        return Action::jump;
    }
    switch (m.prev_action) {
        case Action::jump_land:
        case Action::freefall_land:
        case Action::side_flip_land_stop: return Action::double_jump;
        case Action::double_jump_land: return third_jump(m);
        default: return Action::jump;
    }
}

const char* cause_of(const Cancel& cancel) {
    switch (cancel.when) {
        case Sense::stick_tilted: return "the stick is tilted";
        case Sense::no_stick_or_jump: return "the stick is released";
        case Sense::a_pressed: return "A pressed";
        case Sense::b_pressed: return "B pressed";
        case Sense::z_pressed: return "Z pressed";
        case Sense::a_held: return cancel.when_absent ? "A is not held" : "A is held";
        case Sense::z_held: return cancel.when_absent ? "Z is not held" : "Z is held";
        case Sense::off_floor: return "more than 100 above the floor";
        case Sense::above_slide: return "the floor is too slippery";
        case Sense::squished: return "squeezed by an object";
        case Sense::in_gas: return "in poison gas";
        case Sense::first_person: return "C-up";
        case Sense::stomped: return "the ground shook";
        case Sense::in_water: break;
    }
    return "in water";
}

Next take(Mario& m, const Cancel& cancel) {
    if (cancel.drops) {
        let_go_of_all(m);
    }
    switch (cancel.via) {
        case Cancel::Via::jump: return jump_into(m, cancel.to, cause_of(cancel));
        case Cancel::Via::jump_chain: return continue_jump_chain(m);
        case Cancel::Via::slide: return begin_sliding(m, cause_of(cancel));
        case Cancel::Via::slide_with_object: return begin_sliding_with_object(m, cause_of(cancel));
        case Cancel::Via::enter: break;
    }
    return cancel_into(m, cancel.to, cause_of(cancel), cancel.argument);
}

}  // namespace

void enter(Mario& m, Action action, const char* cause, u32 argument) {
    if (group_of(action) == Group::airborne) {
        const bool hampered = m.squish_timer != 0 || m.quicksand_depth >= 1.0F;
        if (hampered && (action == Action::double_jump || action == Action::twirling)) {
            m.note("squished or in quicksand: no double jump or twirl");
            action = Action::jump;
        }
        take_off(m, action, argument);
    } else if (action == Action::walking && grip_of(m) != Grip::very_slippery) {
        start_walking(m, 1);
    } else if (action == Action::hold_walking) {
        start_walking(m, 0.5F);
    } else if (action == Action::metal_water_jump || action == Action::hold_metal_water_jump) {
        m.vel.y = 32;
    }
    m.prev_action = m.action;
    m.action_arg = argument;
    m.action_state = 0;
    m.action_timer = 0;
    relabel(m, action, cause);
}

Next drop_into(Mario& m, Action action, const char* cause, u32 argument) {
    let_go_of_all(m);
    return cancel_into(m, action, cause, argument);
}

void begin_cutscene(Mario& m, Action cutscene, const char* cause) {
    enter(m, cutscene, cause);
    halt(Exit::out_of_scope, "cutscenes are not modelled");
}

void relabel(Mario& m, Action action, const char* cause) {
    if (m.observer != nullptr) [[unlikely]] {
        m.observer->action_entered(m.action, action, m.action_arg, cause);
    }
    m.action = action;
}

Next jump_into(Mario& m, Action jump, const char* cause) {
    if (too_deep_to_jump(m)) {
        return cancel_into(m, m.is_holding() ? Action::hold_quicksand_jump_land : Action::quicksand_jump_land,
                           "A pressed deep in quicksand");
    }
    return floor_is_steep(m) ? jump_off_steep_floor(m) : cancel_into(m, jump, cause);
}

Next continue_jump_chain(Mario& m) {
    const Action jump = next_in_chain(m);
    if (!too_deep_to_jump(m)) {
        m.double_jump_timer = 0;
    }
    return jump_into(m, jump, "A pressed");
}

Action third_jump(const State& m) {
    if (m.flags.has(Flag::wing_cap)) {
        return Action::flying_triple_jump;
    }
    return m.forward_vel > 20.0F ? Action::triple_jump : Action::jump;
}

Next begin_sliding(Mario& m, const char* cause) {
    return cancel_into(m, faces_downhill(m) ? Action::butt_slide : Action::stomach_slide, cause);
}

Next begin_sliding_with_object(Mario& m, const char* cause) {
    return cancel_into(m, faces_downhill(m) ? Action::hold_butt_slide : Action::hold_stomach_slide, cause);
}

bool slips_off_cliff(Mario& m, Action fall) {
    if (m.floor_surface().normal.y >= 0.2923717F) {
        return false;
    }
    const bool forwards = faces_downhill(m);
    m.forward_vel = forwards ? 16.0F : -16.0F;
    m.face_yaw = forwards ? m.floor_yaw : m.floor_yaw + half_turn;
    enter(m, fall, "the floor is too steep to stand on");
    return true;
}

void hurt(State& m, int damage) {
    m.hurt_counter = wrapping_add(m.hurt_counter, m.flags.has(Flag::cap_on_head) ? damage : damage * 3 / 2);
}

void burn(State& m) {
    if (!m.flags.has(Flag::metal_cap)) {
        hurt(m, 12);
    }
}

void trigger_warp(Mario& m, Warp warp, const char* cause) {
    if (m.warp == Warp::none) {
        m.warp = warp;
        m.invincible_timer = -1;
        m.note(cause, m.floor);
    }
}

void mirror_facing(Mario& m) {
    if (m.wall != no_surface) {
        const Angle normal = m.world.surface(m.wall).yaw;
        m.face_yaw = normal - (m.face_yaw - normal);
    }
}

void bounce_facing_away(Mario& m) {
    mirror_facing(m);
    m.face_yaw += half_turn;
}

void bounce_backwards(Mario& m) {
    mirror_facing(m);
    set_forward_vel(m, -m.forward_vel);
}

bool cancelled(Mario& m, std::span<const Cancel> cancels) {
    for (const Cancel& cancel : cancels) {
        if (m.senses(cancel.when) != cancel.when_absent && (m.input.word & cancel.unless.word) == 0) {
            take(m, cancel);
            return true;
        }
    }
    return false;
}

}  // namespace lockstep::sm64
