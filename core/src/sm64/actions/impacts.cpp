#include "sm64/actions/impacts.hpp"

#include "sm64/floors.hpp"

namespace lockstep::sm64 {
namespace {

bool is_soft(SurfaceType type) {
    switch (type) {
        case SurfaceType::lava:
        case SurfaceType::hard:
        case SurfaceType::hard_slippery:
        case SurfaceType::hard_very_slippery:
        case SurfaceType::hard_not_slippery: return false;
        default: return true;
    }
}

}  // namespace

bool lands_in_soft_ground(const Mario& m) {
    const Surface& floor = m.floor_surface();
    return (m.terrain() == Terrain::snow || m.terrain() == Terrain::sand) && is_soft(floor.type) && !floor.dynamic &&
           m.peak_height - m.pos.y > 1000.0F && floor.normal.y >= 0.8660254F;
}

bool knocked_down_by_fall(Mario& m, Action knockdown) {
    const Float fall = m.peak_height - m.pos.y;
    if (m.floor_surface().type == SurfaceType::lava || m.vel.y >= -55.0F) {
        return false;
    }
    if (fall > 3000.0F) {
        hurt(m, 16);
        drop_into(m, knockdown, "landed from more than 3000", 4);
        return true;
    }
    if (fall > 1150.0F && !floor_is_slippery(m)) {
        hurt(m, 8);
        m.squish_timer = 30;
        m.note("hurt and squished by a fall of more than 1150", m.floor);
    }
    return false;
}

bool lands_badly(Mario& m, Action knockdown) {
    if (lands_in_soft_ground(m)) {
        drop_into(m, Action::feet_stuck_in_ground, "fell more than 1000 into snow or sand");
        return true;
    }
    return knocked_down_by_fall(m, knockdown);
}

void knock_back_from_wall(Mario& m, const char* cause) {
    stop_rising(m);
    enter(m, Action::backward_air_kb, cause);
}

void bonk(Mario& m, const char* cause) {
    if (m.forward_vel >= 38.0F) {
        knock_back_from_wall(m, cause);
        return;
    }
    stop_rising(m);
    if (m.forward_vel > 8.0F) {
        set_forward_vel(m, -8);
    }
    enter(m, Action::soft_bonk, cause);
}

void boost_off_lava_wall(Mario& m) {
    m.face_yaw = m.world.surface(m.wall).yaw;
    m.forward_vel = at_least(m.forward_vel, 24);
    burn(m);
    drop_into(m, Action::lava_boost, "hit a lava wall", 1);
}

bool slide_becomes_fall(Mario& m, Action fall, u32 argument) {
    if (++m.action_timer <= 30 || m.pos.y - m.floor_height <= 500.0F) {
        return false;
    }
    enter(m, fall, "over 30 frames in the air, and more than 500 up", argument);
    return true;
}

bool lands_after_drifting(Mario& m) {
    const AirStep result = fly(m);
    if (result == AirStep::hit_wall) {
        bounce_facing_away(m);
    } else if (result == AirStep::hit_lava_wall) {
        boost_off_lava_wall(m);
    }
    return result == AirStep::landed;
}

AirStep fly_until_wall(Mario& m, Float speed_at_wall, Grabs grabs) {
    const AirStep result = fly(m, grabs);
    if (result == AirStep::hit_wall) {
        set_forward_vel(m, speed_at_wall);
    } else if (result == AirStep::hit_lava_wall) {
        boost_off_lava_wall(m);
    }
    return result;
}

bool bounces_once(State& m) {
    if (m.action_state != 0 || m.vel.y >= 0.0F) {
        return false;
    }
    m.vel.y = -m.vel.y / 2.0F;
    m.action_state = 1;
    return true;
}

}  // namespace lockstep::sm64
