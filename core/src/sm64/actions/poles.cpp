// Poles and trees.
#include "sm64/actions/actions.hpp"
#include "sm64/hands.hpp"

namespace lockstep::sm64::act {
namespace {

Float top_of(const Actor& pole) {
    return pole.hitbox.height - 100.0F;
}

void slip_off(Mario& m, const char* cause) {
    m.forward_vel = -2;
    enter(m, Action::soft_bonk, cause);
}

/// Puts him at his height on it, and returns whether he is still there. Follows set_pole_position.
bool clings(Mario& m, Float lift = 0) {
    const Actor& pole = used_actor(m);
    m.height_on_object = at_most(m.height_on_object, top_of(pole));
    m.pos = raised(raised(pole.position, m.height_on_object), lift);
    const SurfaceId upper_wall = push_out_of_walls(m, m.world, m.pos, at_waist);
    const SurfaceId lower_wall = push_out_of_walls(m, m.world, m.pos, at_knees);
    if (const Float highest = ceiling_over(m.world, m.pos, m.pos.y).height - mario_height; m.pos.y > highest) {
        m.pos.y = highest;
        m.height_on_object = highest - pole.position.y;
    }
    const Float floor = m.world.find_floor(m.pos).height;
    if (m.pos.y < floor) {
        m.pos.y = floor;
        enter(m, Action::idle, "slid down to the floor");
    } else if (m.height_on_object < -pole.hitbox.down_offset) {
        m.pos.y = pole.position.y - pole.hitbox.down_offset;
        enter(m, Action::freefall, "slid off the end of the pole");
    } else if (upper_wall != no_surface || lower_wall != no_surface) {
        if (m.pos.y > floor + 20.0F) {
            slip_off(m, "a wall pushed him off the pole");
        } else {
            enter(m, Action::idle, "a wall pushed him off the pole");
        }
    }
    m.gfx_pos = m.pos;
    return has_trait(m.action, Trait::on_pole);
}

/// The Japanese release lets him hold on with no health, and puts A before Z.
bool leaves_pole(Mario& m, bool heeds_z) {
    used_actor(m);
    const bool lets_go = heeds_z && m.senses(Sense::z_pressed);
    const bool jumps = m.senses(Sense::a_pressed);
    if ((lets_go && !jumps) || ((lets_go || m.is_dead()) && !m.is_japanese())) {
        slip_off(m, lets_go ? "Z pressed" : "no health left");
        return true;
    }
    if (jumps) {
        m.face_yaw += half_turn;
        enter(m, Action::wall_kick_air, "A pressed");
    }
    return jumps;
}

void turn_with_stick(Mario& m) {
    m.face_yaw = turned_by(m.face_yaw, -(m.stick_x * 16.0F));
}

/// A handstand's animation lifts his position too. Follows return_mario_anim_y_translation.
Float handstand_lift(const State& m) {
    constexpr std::array<float, 17> rising{50,  61,  76,  93,  107, 119, 130, 140, 148,
                                           156, 162, 167, 169, 171, 172, 173, 173};
    const i16 frame = next_animation_frame(m);
    if (frame < 0) {
        halt(Exit::out_of_scope, "a handstand with a frame below -1 reads outside the animation");
    }
    return m.action == Action::top_of_pole ? 174 : rising[std::min<std::size_t>(as_unsigned(frame), rising.size() - 1)];
}

}  // namespace

Next grab_pole_slow(Mario& m) {
    if (clings(m)) {
        play(m, Animation::grab_pole);
        if (on_last_frame(m)) {
            enter(m, Action::holding_pole, animation_ended);
        }
    }
    return Next::done;
}

Next grab_pole_fast(Mario& m) {
    m.face_yaw += Angle(m.spin_on_object);
    m.spin_on_object = wrapping_mul(m.spin_on_object, 8) / 10;
    if (!clings(m)) {
        return Next::done;
    }
    const bool swinging = m.spin_on_object > 0x800;
    play(m, swinging ? Animation::swing_onto_pole : Animation::swing_to_rest);
    if (!swinging && on_last_frame(m)) {
        m.spin_on_object = 0;
        enter(m, Action::holding_pole, animation_ended);
    }
    return Next::done;
}

Next holding_pole(Mario& m) {
    if (leaves_pole(m, true)) {
        return Next::again;
    }
    const Actor& pole = used_actor(m);
    if (m.stick_y > 16.0F && m.height_on_object < top_of(pole) - 0.4F) {
        return cancel_into(m, Action::climbing_pole, "the stick is up");
    }
    if (m.stick_y > 50.0F && pole.breed != Breed::giant_pole) {
        return cancel_into(m, Action::top_of_pole_transition, "the stick is up at the top");
    }
    if (m.stick_y < -16.0F) {
        m.spin_on_object = std::min((Float::from_integer(m.spin_on_object) - m.stick_y * 2.0F).truncated(), 0x1000);
        m.face_yaw += Angle(m.spin_on_object);
        m.height_on_object -= Float::from_integer(m.spin_on_object / 0x100);
    } else {
        m.spin_on_object = 0;
        turn_with_stick(m);
    }
    if (clings(m)) {
        play(m, Animation::hold_pole);
    }
    return Next::done;
}

Next climbing_pole(Mario& m) {
    if (leaves_pole(m, false)) {
        return Next::again;
    }
    if (m.stick_y < 8.0F) {
        return cancel_into(m, Action::holding_pole, "the stick is no longer up");
    }
    m.height_on_object += m.stick_y / 8.0F;
    m.spin_on_object = 0;
    turn_toward(m, m.camera_yaw, 0x400);
    if (clings(m)) {
        play_at_rate(m, Animation::climb_pole, animation_rate(m.stick_y / 4.0F));
    }
    return Next::done;
}

/// With argument 0 he goes up into the handstand, and otherwise down from it.
Next top_of_pole_transition(Mario& m) {
    m.spin_on_object = 0;
    if (m.action_arg == 0) {
        play(m, Animation::into_handstand);
        if (on_last_frame(m)) {
            return cancel_into(m, Action::top_of_pole, animation_ended);
        }
    } else if (play(m, Animation::out_of_handstand) == 0) {
        return cancel_into(m, Action::holding_pole, animation_ended);
    }
    clings(m, handstand_lift(m));
    return Next::done;
}

Next top_of_pole(Mario& m) {
    if (cancelled(m, {{Sense::a_pressed, Action::top_of_pole_jump}})) {
        return Next::again;
    }
    if (m.stick_y < -16.0F) {
        return cancel_into(m, Action::top_of_pole_transition, "the stick is down", 1);
    }
    turn_with_stick(m);
    play(m, Animation::handstand);
    clings(m, handstand_lift(m));
    return Next::done;
}

}  // namespace lockstep::sm64::act
