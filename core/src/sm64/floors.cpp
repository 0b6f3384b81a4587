#include "sm64/floors.hpp"

#include <array>
#include <cstddef>

namespace lockstep::sm64 {
namespace {

// The game's roundings of these cosines.
constexpr float cos_1 = 0.9998477F;
constexpr float cos_5 = 0.9961947F;
constexpr float cos_10 = 0.9848077F;
constexpr float cos_15 = 0.9659258F;
constexpr float cos_20 = 0.9396926F;
constexpr float cos_30 = 0.8660254F;
constexpr float cos_38 = 0.7880108F;

/// By Grip.
constexpr std::array<Friction, 4> frictions{{
    {cos_5, cos_10, cos_15, 5.3F, 10, 0.98F, 0.2F},
    {cos_10, cos_20, cos_20, 2.7F, 8, 0.96F, 0.7F},
    {cos_15, cos_38, cos_30, 1.7F, 7, 0.92F, 2},
    {cos_20, 0, cos_30, 0, 5, 0.92F, 3},
}};

/// On slide terrain any tilt counts, whatever the floor's type.
bool tilts_beyond(const Mario& m, float limit) {
    const Float up = m.floor_surface().normal.y;
    return up <= limit || (m.terrain() == Terrain::slide && up < cos_1);
}

/// Follows mario_update_moving_sand.
Float sand_speed(const Surface& floor) {
    const int speed_class = as_unsigned(floor.force) >> 8U;
    if (speed_class > 3) {
        halt(Exit::out_of_scope, "moving sand has a speed class above 3, so the game reads past its table");
    }
    return Float::from_integer(12 - 4 * speed_class);
}

/// Follows mario_update_windy_ground.
Float wind_speed(const State& m, Angle wind) {
    if (!has_trait(m.action, Trait::moving)) {
        return 3.2F + Float::from_integer(as_signed(m.global_timer % 4));
    }
    const Float strength = m.forward_vel > 0.0F ? m.forward_vel * 0.5F : 8.0F;
    return (roughly_aligned(m.face_yaw, wind) ? strength : -strength) * cosine(m.face_yaw - wind);
}

}  // namespace

Grip grip_of(const Mario& m) {
    const Surface& floor = m.floor_surface();
    switch (floor.type) {
        case SurfaceType::not_slippery:
        case SurfaceType::hard_not_slippery:
        case SurfaceType::floor_switch: return Grip::not_slippery;
        case SurfaceType::slippery:
        case SurfaceType::noisy_slippery:
        case SurfaceType::hard_slippery:
        case SurfaceType::no_camera_slippery: return Grip::slippery;
        case SurfaceType::very_slippery:
        case SurfaceType::ice:
        case SurfaceType::hard_very_slippery:
        case SurfaceType::noisy_very_slippery_1:
        case SurfaceType::noisy_very_slippery_2:
        case SurfaceType::noisy_very_slippery_3:
        case SurfaceType::no_camera_very_slippery: return Grip::very_slippery;
        default: break;
    }
    if (m.terrain() == Terrain::slide) {
        return Grip::very_slippery;
    }
    return m.action == Action::crawling && floor.normal.y > 0.5F ? Grip::not_slippery : Grip::normal;
}

const Friction& friction_of(Grip grip) {
    return frictions[static_cast<std::size_t>(grip)];
}

bool floor_is_slope(const Mario& m) {
    return tilts_beyond(m, friction_of(m).slope_from);
}

bool floor_is_slippery(const Mario& m) {
    return tilts_beyond(m, friction_of(m).slide_from);
}

bool floor_is_steep(const Mario& m) {
    return !faces_downhill(m) && m.floor_surface().normal.y <= friction_of(m).steep_from;
}

bool loses_footing(const Mario& m) {
    return m.senses(Sense::above_slide) &&
           (m.forward_vel <= -1.0F || m.terrain() == Terrain::slide || faces_downhill(m));
}

Float drop_behind(const Mario& m, Float distance) {
    return m.pos.y - m.world.find_floor(raised(moved_along(m.pos, m.face_yaw + half_turn, distance), 100)).height;
}

Angle slope_toward(const Mario& m, Angle yaw) {
    const auto floor_at = [&](Float distance) {
        return m.world.find_floor(raised(moved_along(m.pos, yaw, distance), 100)).height;
    };
    const Float ahead = floor_at(5) - m.pos.y;
    const Float behind = m.pos.y - floor_at(-5);
    return yaw_of(5, ahead * ahead < behind * behind ? ahead : behind);
}

bool sink_in_quicksand(Mario& m, Float rate) {
    if (has_trait(m.action, Trait::riding_shell)) {
        m.quicksand_depth = 0;
        return false;
    }
    const Float start = at_least(m.quicksand_depth, 1.1F);
    switch (m.floor_surface().type) {
        case SurfaceType::shallow_quicksand: m.quicksand_depth = at_most(start + rate, 10); return false;
        case SurfaceType::shallow_moving_quicksand: m.quicksand_depth = at_most(start + rate, 25); return false;
        case SurfaceType::quicksand:
        case SurfaceType::moving_quicksand: m.quicksand_depth = at_most(start + rate, 60); return false;
        case SurfaceType::deep_quicksand:
        case SurfaceType::deep_moving_quicksand:
            m.quicksand_depth = start + rate;
            if (m.quicksand_depth < 160.0F) {
                return false;
            }
            break;
        case SurfaceType::instant_quicksand:
        case SurfaceType::instant_moving_quicksand: break;
        default: m.quicksand_depth = 0; return false;
    }
    drop_into(m, Action::quicksand_death, "swallowed by quicksand");
    return true;
}

bool add_floor_push(Mario& m) {
    const Surface& floor = m.floor_surface();
    Float speed;
    switch (floor.type) {
        case SurfaceType::shallow_moving_quicksand:
        case SurfaceType::moving_quicksand:
        case SurfaceType::deep_moving_quicksand:
        case SurfaceType::instant_moving_quicksand: speed = sand_speed(floor); break;
        case SurfaceType::horizontal_wind: speed = wind_speed(m, push_yaw(floor)); break;
        default: return false;
    }
    m.vel = moved_along(m.vel, push_yaw(floor), speed);
    return true;
}

}  // namespace lockstep::sm64
