#include "sm64/actions/gait.hpp"

#include "sm64/cosmetics.hpp"
#include "sm64/floors.hpp"
#include "sm64/ground_step.hpp"

namespace lockstep::sm64 {
namespace {

enum Gait : u16 { setting_out, tiptoe, walk, run };

/// The ranges overlap, so a gait persists a little beyond where it would begin.
Gait settled(u16 current, Float pace) {
    if (current > run) {
        halt(Exit::endless_loop, "walking with a timer above 3 never picks an animation");
    }
    if (current <= tiptoe && pace <= 8.0F) {
        return static_cast<Gait>(current);
    }
    if (pace > 22.0F || (current == run && pace >= 18.0F)) {
        return run;
    }
    return pace < 5.0F ? tiptoe : walk;
}

}  // namespace

void animate_gait(Mario& m) {
    const Float pace = at_least(at_least(m.forward_vel, m.intended_mag), 4);
    const i32 rate = animation_rate(pace / 4.0F);
    if (m.quicksand_depth > 50.0F) {
        play_at_rate(m, Animation::wade_in_sand, rate);
        m.action_timer = setting_out;
        return;
    }
    const Gait gait = settled(m.action_timer, pace);
    m.action_timer = gait;
    switch (gait) {
        case setting_out:
            play_at_rate(m, Animation::start_tiptoe, rate);
            if (animation_passes(m, 23)) {
                m.action_timer = walk;
            }
            break;
        case tiptoe: play_at_rate(m, Animation::tiptoe, animation_rate(pace)); break;
        case walk: play_at_rate(m, Animation::walk, rate); break;
        case run:
            play_at_rate(m, Animation::run, rate);
            cosmetics::lean_with_slope(m);
            break;
    }
}

void animate_gait_with_object(State& m) {
    enum Stride : u16 { slow, middling, fast };
    const Float pace = at_least(at_least(m.forward_vel, m.intended_mag), 2);
    if (m.action_timer > fast) {
        halt(Exit::endless_loop, "walking with an object and a timer above 2 never picks an animation");
    }
    if (pace > 11.0F || (m.action_timer == fast && pace >= 8.0F)) {
        m.action_timer = fast;
        play_at_rate(m, Animation::carry_run, animation_rate(pace / 2.0F));
    } else if (pace < 3.0F || (m.action_timer == slow && pace <= 6.0F)) {
        m.action_timer = slow;
        play_at_rate(m, Animation::carry_slow_walk, animation_rate(pace));
    } else {
        m.action_timer = middling;
        play_at_rate(m, Animation::carry_walk, animation_rate(pace));
    }
}

void shuffle(Mario& m, const Shuffle& style) {
    const bool on_ice = grip_of(m) == Grip::very_slippery;
    if (ground_step_or_fall(m, style.fall) == GroundStep::hit_wall) {
        if (on_ice) {
            bounce_backwards(m);
        } else {
            set_forward_vel(m, 0);
        }
    }
    if (on_ice) {
        play(m, style.on_ice);
        cosmetics::pitch_sliding_sound(m);
    } else {
        animate_steps(m, style.stepping, style.speed_per_frame);
    }
}

void push_or_sidle(Mario& m, const Vec3& start) {
    const i32 rate = animation_rate(length(m.pos.x - start.x, m.pos.z - start.z) * 2.0F);
    if (m.forward_vel > 6.0F) {
        set_forward_vel(m, 6);
    }
    m.action_timer = setting_out;
    if (m.wall == no_surface) {
        play(m, Animation::push);
        return;
    }
    const Angle normal = m.world.surface(m.wall).yaw;
    const Angle to_normal = normal - m.face_yaw;
    if (to_normal.magnitude() >= 0x71C8) {
        play(m, Animation::push);
        return;
    }
    play_at_rate(m, to_normal.units < 0 ? Animation::sidle_right : Animation::sidle_left, rate);
    m.action_state = sidling;
    m.action_arg = as_unsigned(normal.units + 0x8000);
}

}  // namespace lockstep::sm64
