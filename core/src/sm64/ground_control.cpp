#include "sm64/ground_control.hpp"

#include "sm64/floors.hpp"

namespace lockstep::sm64 {
namespace {

Float steepness(const Surface& floor) {
    return length(floor.normal.x, floor.normal.z);
}

/// Turns the slide with the stick at constant speed. The second line uses the new x, so left and right differ.
void bend_slide(State& m, Float sideways) {
    const Float tilt = m.intended_mag / 32.0F;
    const Float before = length(m.slide_vel_x, m.slide_vel_z);
    m.slide_vel_x += m.slide_vel_z * tilt * sideways * 0.05F;
    m.slide_vel_z -= m.slide_vel_x * tilt * sideways * 0.05F;
    const Float after = length(m.slide_vel_x, m.slide_vel_z);
    if (before > 0.0F && after > 0.0F) {
        m.slide_vel_x = m.slide_vel_x * before / after;
        m.slide_vel_z = m.slide_vel_z * before / after;
    }
}

/// Turns him toward the line of the slide, forwards or backwards. Exactly a quarter turn to one side stays so.
Angle straightened(Angle from_slide) {
    if (from_slide.units == -quarter_turn.units) {
        return from_slide;
    }
    const i32 backwards = from_slide.units < 0 ? -0x8000 : 0x8000;
    return Angle(toward(from_slide.units, from_slide.magnitude() > quarter_turn.units ? backwards : 0, 0x200));
}

/// Follows update_sliding_angle.
void slide_downhill(Mario& m, Float pull, Float keep) {
    const Surface& floor = m.floor_surface();
    const Float gain = pull * steepness(floor);
    set_slide_vel(m, (m.slide_vel_x + gain * sine(floor.yaw)) * keep,
                  (m.slide_vel_z + gain * cosine(floor.yaw)) * keep);
    m.vel.y = 0;
    m.slide_yaw = yaw_of(m.slide_vel_z, m.slide_vel_x);
    const Angle from_slide = straightened(m.face_yaw - m.slide_yaw);
    m.face_yaw = m.slide_yaw + from_slide;
    add_floor_push(m);

    // The cap misses this frame's velocity and forward speed.
    const Float speed = length(m.slide_vel_x, m.slide_vel_z);
    if (speed > 100.0F) {
        m.slide_vel_x = m.slide_vel_x * 100.0F / speed;
        m.slide_vel_z = m.slide_vel_z * 100.0F / speed;
    }
    m.forward_vel = from_slide.magnitude() > quarter_turn.units ? -speed : speed;
}

}  // namespace

void follow_slope(Mario& m) {
    if (floor_is_slope(m)) {
        const bool nudged = m.action == Action::soft_backward_ground_kb || m.action == Action::soft_forward_ground_kb;
        const Float pull = friction_of(nudged ? Grip::normal : grip_of(m)).slope_pull * steepness(m.floor_surface());
        m.forward_vel = faces_downhill(m) ? m.forward_vel + pull : m.forward_vel - pull;
    }
    m.slide_yaw = m.face_yaw;
    set_forward_vel(m, m.forward_vel);
    m.vel.y = 0;
    add_floor_push(m);
}

void coast(Mario& m, Float keep) {
    follow_slope(m);
    if (!floor_is_slope(m)) {
        m.forward_vel *= keep;
        if (m.forward_vel * m.forward_vel < 1.0F) {
            set_forward_vel(m, 0);
        }
    }
}

bool brake(Mario& m, Float strength) {
    m.forward_vel = toward_zero(m.forward_vel, strength * friction_of(m).braking);
    const bool stopped = m.forward_vel == 0.0F;
    follow_slope(m);
    return stopped;
}

void steer(Mario& m, Pace pace) {
    if (m.forward_vel <= 0.0F) {
        m.forward_vel += 1.1F;
    } else if (m.forward_vel <= pace.target) {
        m.forward_vel += 1.1F - m.forward_vel / pace.drag;
    } else if (m.floor_surface().normal.y >= 0.95F) {
        m.forward_vel -= 1.0F;
    }
    m.forward_vel = at_most(m.forward_vel, pace.limit);
    turn_toward_stick(m);
}

void steer_on_foot(Mario& m) {
    Float target = at_most(m.intended_mag, m.floor_surface().type == SurfaceType::slow ? 24.0F : 32.0F);
    if (m.quicksand_depth > 10.0F) {
        target = target.times_double(6.25 / m.quicksand_depth.value(), m.rounding());
    }
    steer(m, {.target = target, .drag = 43, .limit = 48});
    follow_slope(m);
}

bool slow_to_rest(Mario& m) {
    set_forward_vel(m, toward_zero(m.forward_vel, 1));
    add_floor_push(m);
    return m.forward_vel == 0.0F;
}

bool steer_slide(Mario& m, Float stop_below) {
    const Angle stick = m.intended_yaw - m.slide_yaw;
    Float forward = cosine(stick);
    // Pulling back grows with speed without bound, and can reverse and multiply it: the 10k glitch.
    if (forward < 0.0F && m.forward_vel >= 0.0F) {
        forward *= 0.5F + 0.5F * m.forward_vel / 100.0F;
    }
    const Friction& friction = friction_of(m);
    const Float keep = m.intended_mag / 32.0F * forward * 0.02F + friction.slide_keep;
    bend_slide(m, sine(stick));
    slide_downhill(m, friction.slide_pull, keep);
    if (floor_is_slope(m) || m.forward_vel * m.forward_vel >= stop_below * stop_below) {
        return false;
    }
    set_forward_vel(m, 0);
    return true;
}

void stop_at_wall(Mario& m, Action if_fast, Action if_slow) {
    if (m.forward_vel > 16.0F) {
        bounce_backwards(m);
        drop_into(m, if_fast, "hit a wall above speed 16");
    } else {
        set_forward_vel(m, 0);
        enter(m, if_slow, "stopped by a wall");
    }
}

}  // namespace lockstep::sm64
