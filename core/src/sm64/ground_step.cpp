#include "sm64/ground_step.hpp"

#include "sm64/cosmetics.hpp"
#include "sm64/floors.hpp"

namespace lockstep::sm64 {
namespace {

/// `against_wall` lets the remaining quarters run, and `blocked` does not.
enum class Quarter { moved, against_wall, blocked, left_ground };

/// Follows perform_ground_quarter_step.
Verdict<Quarter> move_into(Mario& m, const Surroundings& around) {
    m.wall = around.upper_wall;
    if (around.floor.surface == no_surface) {
        return {Quarter::blocked, "out of bounds, as if it were a wall"};
    }
    const bool over_drop = around.pos.y > around.floor.height + max_step_down;
    const Float y = over_drop ? around.pos.y : around.floor.height;
    if (y + mario_height >= around.ceil.height) {
        return {Quarter::blocked, "no room under a ceiling"};
    }
    m.pos = {around.pos.x, y, around.pos.z};
    set_floor(m, around.floor);
    if (over_drop) {
        return {Quarter::left_ground, "left the ground"};
    }
    if (m.wall == no_surface) {
        return {Quarter::moved, "moved freely"};
    }
    const i32 to_normal = (m.world.surface(m.wall).yaw - m.face_yaw).magnitude();
    if (to_normal >= 0x2AAA && to_normal <= 0x5555) {
        return {Quarter::moved, "grazed a wall"};
    }
    return {Quarter::against_wall, "hit a wall"};
}

Quarter quarter_step(Mario& m, int quarter) {
    const Float flatness = m.floor_surface().normal.y;
    const Vec3 intended{m.pos.x + flatness * (m.vel.x / 4.0F), m.pos.y, m.pos.z + flatness * (m.vel.z / 4.0F)};
    static constexpr Probes probes{at_knees, at_waist};
    Surroundings around = survey(m, m.world, intended, probes);
    if (has_trait(m.action, Trait::riding_shell)) [[unlikely]] {
        float_shell(m.world, around);
    }
    const Verdict<Quarter> verdict = move_into(m, around);
    if (m.observer != nullptr) [[unlikely]] {
        m.observer->stepped({StepKind::ground, quarter, intended, around, m.pos, verdict.branch});
    }
    return verdict.result;
}

}  // namespace

GroundStep ground_step(Mario& m) {
    Quarter last = Quarter::moved;
    for (int quarter = 1; quarter <= 4 && last != Quarter::blocked && last != Quarter::left_ground; ++quarter) {
        last = quarter_step(m, quarter);
    }
    m.gfx_pos = m.pos;
    switch (last) {
        case Quarter::moved: return GroundStep::moved;
        case Quarter::left_ground: return GroundStep::left_ground;
        default: return GroundStep::hit_wall;
    }
}

GroundStep ground_step_or_fall(Mario& m, Action fall) {
    const GroundStep result = ground_step(m);
    if (result == GroundStep::left_ground) {
        enter(m, fall, ground_ended);
    }
    return result;
}

void lie_on_floor(Mario& m) {
    m.pos.y = m.floor_height;
    cosmetics::tilt_to_floor(m);
}

void stand_and_play(Mario& m, Animation animation, Action next) {
    stand_still(m);
    play(m, animation);
    if (on_last_frame(m)) {
        enter(m, next, animation_ended);
    }
}

void stand_still(Mario& m) {
    set_forward_vel(m, 0);
    if (add_floor_push(m)) {
        ground_step(m);
    } else {
        snap_to_floor(m);
    }
}

}  // namespace lockstep::sm64
