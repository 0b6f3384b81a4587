#include "sm64/senses.hpp"

#include <cmath>

#include "sm64/floors.hpp"

namespace lockstep::sm64 {
namespace {

/// Follows update_mario_button_inputs.
void sense_buttons(State& m, Bits<Button> held) {
    const auto pressed = [&](Button button) { return held.has(button) && !m.held.has(button); };
    m.input.set_if(pressed(Button::a), Sense::a_pressed);
    m.input.set_if(held.has(Button::a), Sense::a_held);
    if (m.squish_timer == 0) {
        m.input.set_if(pressed(Button::b), Sense::b_pressed);
        m.input.set_if(pressed(Button::z), Sense::z_pressed);
        m.input.set_if(held.has(Button::z), Sense::z_held);
    }
    m.held = held;
}

float past_dead_zone(i8 raw) {
    if (raw > -8 && raw < 8) {
        return 0;
    }
    return static_cast<float>(raw < 0 ? raw + 6 : raw - 6);
}

/// No position of the stick can trap, so plain floats serve. Follows adjust_analog_stick and
/// update_mario_joystick_inputs.
void sense_stick(Mario& m, const Input& pad) {
    float x = past_dead_zone(pad.stick_x);
    float y = past_dead_zone(pad.stick_y);
    float reach = std::sqrt(x * x + y * y);
    if (reach > 64) {
        const float scale = 64 / reach;
        x *= scale;
        y *= scale;
        reach = 64;
    }
    m.stick_reach = reach;
    m.stick_x = x;
    m.stick_y = y;
    m.camera_yaw = pad.camera_yaw;
    const float share = reach / 64;
    m.intended_mag = share * share * (m.squish_timer == 0 ? 32.0F : 8.0F);
    const bool tilted = reach > 0;
    m.intended_yaw = tilted ? yaw_of(-y, x) + pad.camera_yaw : m.face_yaw;
    m.input.set_if(tilted, Sense::stick_tilted);
}

void find_place(Mario& m) {
    static constexpr Probes probes{at_waist, at_knees};
    Surroundings around = survey(m, m.world, m.pos, probes);
    for (const SurfaceId wall : {around.upper_wall, around.lower_wall}) {
        if (wall != no_surface) {
            m.note("within reach of a wall as the frame starts, and pushed by it", wall);
        }
    }
    if (around.floor.surface == no_surface) {
        m.note("no floor here: put back where he was last drawn");
        around.pos = m.gfx_pos;
        find_floor_and_ceiling(m.world, around);
    }
    m.pos = around.pos;
    set_floor(m, around.floor);
    m.ceil = around.ceil.surface;
    m.ceil_height = around.ceil.height;
    m.water_level = m.world.find_water_level(m.pos.x, m.pos.z);
}

bool is_squeezed(const Mario& m) {
    if (!m.floor_surface().dynamic && (m.ceil == no_surface || !m.world.surface(m.ceil).dynamic)) {
        return false;
    }
    const Float gap = m.ceil_height - m.floor_height;
    return gap >= 0.0F && gap <= 150.0F;
}

/// Follows update_mario_geometry_inputs.
void sense_surroundings(Mario& m) {
    find_place(m);
    if (m.floor == no_surface) {
        trigger_warp(m, Warp::death, "out of bounds: he dies");
        return;
    }
    m.floor_yaw = m.floor_surface().yaw;
    const Float y = m.pos.y;
    m.input.set_if(y > under_water(m, 40) && floor_is_slippery(m), Sense::above_slide);
    m.input.set_if(is_squeezed(m), Sense::squished);
    m.input.set_if(y > m.floor_height + max_step_down, Sense::off_floor);
    m.input.set_if(y < under_water(m, 10), Sense::in_water);
    m.input.set_if(y < Float::from_integer(m.world.find_gas_level(m.pos.x, m.pos.z) - 100), Sense::in_gas);
}

void sense_environment(Mario& m) {
    const Environment& around = m.world.environment();
    const bool looks = around.look.first_person && has_trait(m.action, Trait::allows_first_person);
    m.input.set_if(m.influenced(Influence::first_person, looks), Sense::first_person);
    const bool shaken = around.signals.has_any(Signal::stunned, Signal::knocked_back, Signal::shockwave);
    m.input.set_if(m.influenced(Influence::signal, shaken), Sense::stomped);
}

void count_down(u8& timer) {
    if (timer > 0) {
        --timer;
    }
}

}  // namespace

void sense(Mario& m, const Input& pad) {
    m.input = {};
    sense_buttons(m, pad.buttons);
    sense_stick(m, pad);
    m.input.set_if(!m.input.has_any(Sense::stick_tilted, Sense::a_pressed), Sense::no_stick_or_jump);
    sense_surroundings(m);
    sense_environment(m);
    count_down(m.wall_kick_timer);
    count_down(m.double_jump_timer);
}

void react_to_floor(Mario& m) {
    if (m.floor == no_surface || group_of(m.action) == Group::cutscene) {
        return;
    }
    switch (m.floor_surface().type) {
        case SurfaceType::death_plane:
        case SurfaceType::vertical_wind:
            if (m.pos.y < m.floor_height + 2048.0F) {
                trigger_warp(m, Warp::floor, "less than 2048 above a death barrier");
            }
            break;
        case SurfaceType::warp: trigger_warp(m, Warp::floor, "over a warp floor"); break;
        case SurfaceType::lava:
            if (!has_trait(m.action, Trait::in_air) && !has_trait(m.action, Trait::swimming) &&
                !has_trait(m.action, Trait::riding_shell) && m.pos.y < m.floor_height + 10.0F) {
                burn(m);
                drop_into(m, Action::lava_boost, "standing on lava");
            }
            break;
        default: break;
    }
}

void recoil_from_wall(Mario& m) {
    if (!m.flags.has_any(Flag::punching, Flag::kicking, Flag::tripping)) {
        return;
    }
    m.flags.clear(Flag::punching, Flag::kicking, Flag::tripping);
    Vec3 fist = moved_along(m.pos, m.face_yaw, 50);
    const SurfaceId wall = push_out_of_walls(m, m.world, fist, {80, 5});
    if (wall == no_surface || (m.action == Action::move_punching && m.forward_vel < 0.0F)) {
        return;
    }
    m.note("struck a wall: speed -48", wall);
    if (m.action == Action::punching) {
        relabel(m, Action::move_punching, "thrown back by the wall");
    }
    set_forward_vel(m, -48);
}

}  // namespace lockstep::sm64
