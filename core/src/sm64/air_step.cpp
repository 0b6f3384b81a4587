// Moving through the air for one frame.
#include "lockstep/sm64/routines.hpp"
#include "sm64/motion.hpp"
#include "sm64/traits.hpp"

namespace lockstep::sm64 {
namespace {

using AirVerdict = Verdict<AirStep>;

struct Gravity {
    Float pull;
    Float terminal_vel;
};

constexpr Gravity usual_gravity{4.0F, -75.0F};

void fall(State& m, Gravity gravity) {
    m.vel.y = at_least(m.vel.y - gravity.pull, gravity.terminal_vel);
}

/// Follows apply_twirl_gravity.
Gravity twirl_gravity(Angle spin) {
    const Float weight = spin.units > 1024 ? 1024.0F / Float::from_integer(spin.units) : 1.0F;
    return {usual_gravity.pull * weight, usual_gravity.terminal_vel * weight};
}

/// Follows should_strengthen_gravity_for_jump_ascent.
bool jump_is_cut_short(const State& m) {
    return m.flags.has(Flag::jump_can_be_cut) && !has_trait(m.action, Trait::intangible) &&
           !has_trait(m.action, Trait::invulnerable) && !m.input.has(Sense::a_held) && m.vel.y > 20.0F &&
           has_trait(m.action, Trait::height_follows_a);
}

void flutter_down(State& m) {
    constexpr float terminal_vel = -37.5F;
    m.vel.y -= 2.0F;
    if (m.vel.y < terminal_vel) {
        m.vel.y = at_most(m.vel.y + 4.0F, terminal_vel);
    }
}

constexpr bool allows(Grabs grabs, Grabs what) {
    return (static_cast<u32>(grabs) & static_cast<u32>(what)) != 0;
}

/// Follows check_ledge_grab.
bool grab_ledge(State& m, const WorldView& world, const Vec3& intended, const Surroundings& around) {
    const Vec3& pos = around.pos;
    if (m.vel.y > 0.0F || (pos.x - intended.x) * m.vel.x + (pos.z - intended.z) * m.vel.z > 0.0F) {
        return false;
    }
    const Surface& wall = world.surface(around.lower_wall);
    const Vec3 over_ledge{pos.x - wall.normal.x * 60.0F, pos.y + mario_height, pos.z - wall.normal.z * 60.0F};
    const SurfaceHit ledge = world.find_floor(over_ledge);
    if (ledge.height - pos.y <= 100.0F) {
        return false;
    }
    m.pos = {over_ledge.x, ledge.height, over_ledge.z};
    set_floor(m, ledge);
    m.floor_yaw = world.surface(ledge.surface).yaw;
    m.face_pitch = {};
    m.face_yaw = wall.yaw + half_turn;
    return true;
}

/// Where he cannot go, only his height changes, and the floor that he already has can catch him.
AirVerdict stay_in_column(State& m, Float y, const char* if_landed, const char* if_not) {
    if (y <= m.floor_height) {
        m.pos.y = m.floor_height;
        return {AirStep::landed, if_landed};
    }
    m.pos.y = y;
    return {AirStep::hit_wall, if_not};
}

AirVerdict land(State& m, const Surroundings& around) {
    m.pos.y = around.floor.height;
    if (around.ceil.height - around.floor.height <= mario_height) {
        return {AirStep::landed, "landed without moving in: the gap is 160 or less (pedro spot)"};
    }
    m.pos.x = around.pos.x;
    m.pos.z = around.pos.z;
    set_floor(m, around.floor);
    return {AirStep::landed, "landed"};
}

AirVerdict meet_ceiling(State& m, const WorldView& world, const Surroundings& around, Grabs grabs) {
    if (m.vel.y < 0.0F) {
        return stay_in_column(m, around.pos.y, "landed on the old floor, kept back by a ceiling",
                              "hit a ceiling from the side, as if it were a wall");
    }
    m.vel.y = 0.0F;
    // This is the ceiling from the start of the frame, not the one just met: the hanging upwarp.
    if (allows(grabs, Grabs::ceiling) && m.ceil != no_surface && world.surface(m.ceil).type == SurfaceType::hangable) {
        return {AirStep::grabbed_ceiling, "grabbed the ceiling"};
    }
    return {AirStep::none, "stopped rising at a ceiling"};
}

AirVerdict meet_wall(State& m, const WorldView& world, SurfaceId id) {
    m.wall = id;
    const Surface& wall = world.surface(id);
    if (wall.type == SurfaceType::lava) {
        return {AirStep::hit_lava_wall, "hit a lava wall"};
    }
    if ((wall.yaw - m.face_yaw).magnitude() > 0x6000) {
        return {AirStep::hit_wall, "hit a wall"};
    }
    return {AirStep::none, "grazed a wall"};
}

[[gnu::always_inline]] inline AirVerdict move_into(State& m, const WorldView& world, const Vec3& intended,
                                                   const Surroundings& around, Grabs grabs) {
    m.wall = no_surface;
    if (around.floor.surface == no_surface) {
        return stay_in_column(m, around.pos.y, "landed on the old floor, kept in bounds",
                              "out of bounds, as if it were a wall");
    }
    // The floor was found from a 16-bit height, but this compares floats: overflow jumps.
    if (around.pos.y <= around.floor.height) {
        return land(m, around);
    }
    if (around.pos.y + mario_height > around.ceil.height) {
        return meet_ceiling(m, world, around, grabs);
    }
    const bool at_ledge =
        allows(grabs, Grabs::ledge) && around.upper_wall == no_surface && around.lower_wall != no_surface;
    if (at_ledge && grab_ledge(m, world, intended, around)) {
        return {AirStep::grabbed_ledge, "grabbed a ledge"};
    }
    m.pos = around.pos;
    set_floor(m, around.floor);
    if (at_ledge) {
        return {AirStep::none, "passed a ledge without grabbing it"};
    }
    const SurfaceId wall = around.upper_wall != no_surface ? around.upper_wall : around.lower_wall;
    return wall != no_surface ? meet_wall(m, world, wall) : AirVerdict{AirStep::none, "moved freely"};
}

[[gnu::always_inline]] inline AirStep quarter_step(State& m, const WorldView& world, const Vec3& intended, Grabs grabs,
                                                   Observer* observer, int quarter) {
    static constexpr Probes probes{{{150, 50}, {30, 50}}};
    Surroundings around = survey(m, world, intended, probes);
    if (has_trait(m.action, Trait::riding_shell)) [[unlikely]] {
        float_shell(world, around);
    }
    const AirVerdict verdict = move_into(m, world, intended, around, grabs);
    if (observer != nullptr) [[unlikely]] {
        observer->stepped({StepKind::air, quarter, intended, around, m.pos, verdict.branch});
    }
    return verdict.result;
}

}  // namespace

void apply_gravity(State& m) {
    if (m.action == Action::twirling && m.vel.y < 0.0F) {
        fall(m, twirl_gravity(m.yaw_vel));
    } else if (m.action == Action::shot_from_cannon) {
        fall(m, {1.0F, -75.0F});
    } else if (m.action == Action::long_jump || m.action == Action::slide_kick || m.action == Action::bbh_enter_spin) {
        fall(m, {2.0F, -75.0F});
    } else if (m.action == Action::lava_boost || m.action == Action::fall_after_star_grab) {
        fall(m, {3.2F, -65.0F});
    } else if (m.action == Action::getting_blown) {
        fall(m, {m.blown_gravity, -75.0F});
    } else if (jump_is_cut_short(m)) {
        m.vel.y /= 4.0F;
    } else if (has_trait(m.action, Trait::metal_under_water)) {
        fall(m, {1.6F, -16.0F});
    } else if (m.flags.has(Flag::wing_cap) && m.vel.y < 0.0F && m.input.has(Sense::a_held)) {
        flutter_down(m);
    } else {
        fall(m, usual_gravity);
    }
}

void apply_vertical_wind(State& m, const WorldView& world) {
    if (m.action == Action::ground_pound) {
        return;
    }
    const Float height = m.pos.y + 1500.0F;
    if (world.surface(m.floor).type != SurfaceType::vertical_wind || height <= -3000.0F || height >= 2000.0F) {
        return;
    }
    const Float limit = height >= 0.0F ? 10000.0F / (height + 200.0F) : 50.0F;
    if (m.vel.y < limit) {
        m.vel.y = at_most(m.vel.y + limit / 8.0F, limit);
    }
}

AirStep air_quarter_step(State& m, const WorldView& world, Vec3 intended, Grabs grabs, Observer* observer) {
    return quarter_step(m, world, intended, grabs, observer, 0);
}

AirStep air_step(State& m, const WorldView& world, Grabs grabs, Observer* observer) {
    AirStep result = AirStep::none;
    for (int quarter = 1; quarter <= 4; ++quarter) {
        const Vec3 intended{m.pos.x + m.vel.x / 4.0F, m.pos.y + m.vel.y / 4.0F, m.pos.z + m.vel.z / 4.0F};
        const AirStep latest = quarter_step(m, world, intended, grabs, observer, quarter);
        if (latest == AirStep::none) {
            continue;
        }
        result = latest;
        // After a wall the other quarters still run, so the hit may end up with another wall, or with none.
        if (latest != AirStep::hit_wall) {
            break;
        }
    }
    if (m.vel.y >= 0.0F) {
        m.peak_height = m.pos.y;
    }
    if (m.floor != no_surface) {
        static_cast<void>(m.floor_height < 0.0F);  // Choosing the floor's sound compares its height, and a NaN traps.
    }
    if (m.action != Action::flying) {
        apply_gravity(m);
    }
    apply_vertical_wind(m, world);
    m.gfx_pos = m.pos;
    return result;
}

}  // namespace lockstep::sm64
