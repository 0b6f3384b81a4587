// Riding a Koopa's shell, over land, lava and water.
#include "sm64/actions/actions.hpp"
#include "sm64/actions/impacts.hpp"
#include "sm64/cosmetics.hpp"
#include "sm64/ground_control.hpp"
#include "sm64/ground_step.hpp"
#include "sm64/hands.hpp"

namespace lockstep::sm64::act {
namespace {

/// Follows update_shell_speed.
void steer_shell(Mario& m) {
    if (m.floor_height < under_water(m, 0)) {
        set_floor(m, {water_surface, under_water(m, 0)});
    }
    const Float fastest = m.floor_surface().type == SurfaceType::slow ? 48.0F : 64.0F;
    steer(m, {.target = at_least(at_most(m.intended_mag * 2.0F, fastest), 24), .drag = 58, .limit = 64});
    follow_slope(m);
}

}  // namespace

Next riding_shell_ground(Mario& m) {
    if (cancelled(m, {{Sense::a_pressed, Action::riding_shell_jump}})) {
        return Next::again;
    }
    if (m.senses(Sense::z_pressed)) {
        dismount(m);
        keep_forward_vel_from(m, 24);
        return cancel_into(m, Action::crouch_slide, "Z pressed");
    }
    const Angle start_yaw = m.face_yaw;
    steer_shell(m);
    play(m, m.action_arg == 0 ? Animation::mount_shell : Animation::ride_shell);
    if (ground_step_or_fall(m, Action::riding_shell_fall) == GroundStep::hit_wall) {
        dismount(m);
        enter(m, Action::backward_ground_kb, "hit a wall");
    }
    cosmetics::lean_into_turn(m, m.face_yaw - start_yaw);
    m.gfx_pos.y += 45.0F;
    return Next::done;
}

Next riding_shell_air(Mario& m) {
    play(m, Animation::jump_on_shell);
    update_air_without_turn(m, m.world);
    if (fly_until_wall(m) == AirStep::landed) {
        enter(m, Action::riding_shell_ground, "landed", 1);
    }
    m.gfx_pos.y += 42.0F;
    return Next::done;
}

}  // namespace lockstep::sm64::act
