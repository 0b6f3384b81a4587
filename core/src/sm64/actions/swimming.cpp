// Swimming, with free hands or with an object. Most functions run an action and its `hold_` twin.
#include "sm64/actions/actions.hpp"
#include "sm64/actions/impacts.hpp"
#include "sm64/cosmetics.hpp"
#include "sm64/hands.hpp"
#include "sm64/interactions/contacts.hpp"
#include "sm64/water_control.hpp"

namespace lockstep::sm64::act {
namespace {

struct Style {
    bool carrying;
    Action idle;
    Action stop;
    Action stroke;
    Action glide;
    Action kick;
    Action sink;
    Action on_b;
    Animation stopping;
    Animation stroking;
    Animation gliding;
    Animation kicking;
    Animation sinking;
};

constexpr Style free_handed{false,
                            Action::water_idle,
                            Action::water_action_end,
                            Action::breaststroke,
                            Action::swimming_end,
                            Action::flutter_kick,
                            Action::metal_water_falling,
                            Action::water_punch,
                            Animation::stop_swimming,
                            Animation::stroke,
                            Animation::glide,
                            Animation::flutter_kick,
                            Animation::fall};
constexpr Style laden{true,
                      Action::hold_water_idle,
                      Action::hold_water_action_end,
                      Action::hold_breaststroke,
                      Action::hold_swimming_end,
                      Action::hold_flutter_kick,
                      Action::hold_metal_water_falling,
                      Action::water_throw,
                      Animation::carry_stop_swimming,
                      Animation::carry_stroke,
                      Animation::carry_glide,
                      Animation::carry_flutter_kick,
                      Animation::carry_fall};

const Style& style_for(const State& m, Action Style::*role) {
    return m.action == laden.*role ? laden : free_handed;
}

bool sinks_or_drops(Mario& m, const Style& style) {
    if (m.flags.has(Flag::metal_cap)) {
        enter(m, style.sink, "metal does not swim", style.carrying ? 0 : 1);
        return true;
    }
    return style.carrying && told_to_drop(m, Action::water_idle);
}

bool strikes(Mario& m, const Style& style) {
    return cancelled(m, {{Sense::b_pressed, style.on_b}});
}

/// Follows check_water_jump.
bool leaps_out(Mario& m) {
    const bool at_surface = (m.pos.y + 1.5F).truncated() >= m.water_level - 80;
    if (!m.senses(Sense::a_pressed) || !at_surface || m.face_pitch.units < 0 || m.stick_y >= -60.0F) {
        return false;
    }
    m.pitch_vel = m.yaw_vel = {};
    enter(m, m.is_holding() ? Action::hold_water_jump : Action::water_jump, "A pressed at the surface, stick down");
    return true;
}

/// Only free hands build up strength, stroke by well-timed stroke.
void strengthen(State& m, const Style& style) {
    if (!style.carrying && m.swim_strength < 280) {
        m.swim_strength = wrapping_add(m.swim_strength, 10);
    }
}

void slacken(State& m, const Style& style) {
    if (!style.carrying) {
        m.swim_strength = weakest_stroke;
    }
}

void swim_in(Mario& m, const Style& style) {
    swim(m, style.carrying ? weakest_stroke : m.swim_strength);
}

/// Follows check_water_grab.
bool catches_object(Mario& m) {
    if (!m.contacts.kinds.has(Interaction::grabbable)) {
        return false;
    }
    const Actor& actor = as_in_scene(m, *m.contacts.actors[contact_of(m, Interaction::grabbable)]);
    if ((yaw_toward(m.pos, actor.position) - m.face_yaw).magnitude() > 0x2AAA) {
        return false;
    }
    m.used_object = actor.id;
    take_hold(m);
    return true;
}

}  // namespace

Next water_plunge(Mario& m) {
    const Style& style = m.is_holding() ? laden : free_handed;
    const Float spent_at = is_near_surface(m) ? 0.0F : -5.0F;
    std::pair then{style.stop, style.stopping};
    if (m.flags.has(Flag::metal_cap)) {
        then = {style.sink, style.sinking};
    } else if (has_trait(m.prev_action, Trait::diving) || m.senses(Sense::a_held)) {
        then = {style.kick, style.kicking};
    }
    ++m.action_timer;
    const WaterStep result = drift_in_water(m);
    cosmetics::splash(m);
    m.action_state = std::max<u16>(m.action_state, 1);
    if (result == WaterStep::hit_floor || m.vel.y >= spent_at || m.action_timer > 20) {
        enter(m, then.first, "the plunge is spent");
        m.bob.rate = {};
    }
    play(m, then.second);
    return Next::done;
}

/// Follows act_water_idle, act_water_action_end and their twins.
Next tread_water(Mario& m) {
    const Style& style = m.action == laden.idle ? laden : style_for(m, &Style::stop);
    if (sinks_or_drops(m, style) || strikes(m, style) || cancelled(m, {{Sense::a_pressed, style.stroke}})) {
        return Next::again;
    }
    const bool head_down = m.face_pitch.units < -0x1000;
    paddle(m);
    if (m.action == Action::water_idle) {
        play_at_rate(m, Animation::tread_water, head_down ? 0x30000 : 0x10000);
    } else if (m.action == Action::hold_water_idle) {
        play(m, Animation::carry_tread_water);
    } else {
        play(m, style.carrying && m.action_arg != 0 ? Animation::settle_with_catch : style.stopping);
        if (on_last_frame(m)) {
            enter(m, style.idle, animation_ended);
        }
    }
    return Next::done;
}

/// The action's state is 1 once A has been pressed too early, which starts the stroke over.
Next breaststroke(Mario& m) {
    const Style& style = style_for(m, &Style::stroke);
    if (m.action_arg == 0) {
        slacken(m, style);
    }
    if (sinks_or_drops(m, style) || (!style.carrying && strikes(m, style))) {
        return Next::again;
    }
    if (++m.action_timer == (style.carrying ? 17 : 14)) {
        return cancel_into(m, style.kick, "the stroke is over");
    }
    if (strikes(m, style) || leaps_out(m)) {
        return Next::again;
    }
    if (m.action_timer < 6) {
        m.forward_vel += 0.5F;
        if (m.action_timer >= 2 && m.senses(Sense::a_pressed)) {
            m.action_state = 1;
        }
    } else if (m.action_timer >= 9) {
        m.forward_vel += 1.5F;
    }
    if (m.action_timer == 9 && m.action_state == 1) {
        skip_animation_to(m, 0);
        m.action_state = 0;
        m.action_timer = 1;
        slacken(m, style);
    }
    if (m.action_timer == 1) {
        m.bob = {.height = Float::from_integer(m.face_pitch.units) / 256.0F + 20.0F, .rate = Angle(0x800)};
    }
    play(m, style.stroking);
    swim_in(m, style);
    return Next::done;
}

Next swimming_end(Mario& m) {
    constexpr u16 best_frame = 7;
    const Style& style = style_for(m, &Style::glide);
    if (sinks_or_drops(m, style) || (!style.carrying && strikes(m, style))) {
        return Next::again;
    }
    if (m.action_timer >= 15) {
        return cancel_into(m, style.stop, "the glide is over");
    }
    if (strikes(m, style) || leaps_out(m)) {
        return Next::again;
    }
    if (m.action_timer >= best_frame) {
        if (m.senses(Sense::a_held)) {
            if (m.action_timer == best_frame) {
                strengthen(m, style);
            }
            return cancel_into(m, style.stroke, "A is held", style.carrying ? 0 : 1);
        }
        slacken(m, style);
    }
    ++m.action_timer;
    m.forward_vel -= 0.25F;
    play(m, style.gliding);
    swim_in(m, style);
    return Next::done;
}

Next flutter_kick(Mario& m) {
    const Style& style = style_for(m, &Style::kick);
    if (sinks_or_drops(m, style) || strikes(m, style)) {
        return Next::again;
    }
    if (!m.senses(Sense::a_held)) {
        if (m.action_timer == 0) {
            strengthen(m, style);
        }
        return cancel_into(m, style.glide, "A is not held");
    }
    m.forward_vel = approach(m.forward_vel, 12.0F, 0.1F, 0.15F);
    if (!style.carrying) {
        m.action_timer = 1;
    }
    slacken(m, style);
    if (m.forward_vel < 14.0F) {
        play(m, style.kicking);
    }
    swim_in(m, style);
    return Next::done;
}

Next water_shell_swimming(Mario& m) {
    if (told_to_drop(m, Action::water_idle) || strikes(m, laden)) {
        return Next::again;
    }
    if (m.action_timer++ == 240) {
        lose_object(m);
        enter(m, Action::flutter_kick, "the shell is used up");
    }
    m.forward_vel = approach(m.forward_vel, 30.0F, 2.0F, 1.0F);
    play(m, laden.kicking);
    swim(m, 300);
    return Next::done;
}

Next water_punch(Mario& m) {
    enum Phase : u16 { reaching, missed, caught };
    constexpr std::array animations{Animation::water_reach, Animation::water_miss, Animation::water_catch};
    if (m.forward_vel < 7.0F) {
        m.forward_vel += 1.0F;
    }
    paddle(m);
    if (m.action_state > caught) {
        return Next::done;
    }
    play(m, animations[m.action_state]);
    if (!on_last_frame(m)) {
        return Next::done;
    }
    if (m.action_state == reaching) {
        m.action_state = catches_object(m) ? caught : missed;
    } else if (m.action_state == missed) {
        enter(m, Action::water_action_end, animation_ended);
    } else if (held_actor(m).breed == Breed::water_shell) {
        enter(m, Action::water_shell_swimming, "he has caught a shell");
    } else {
        enter(m, Action::hold_water_action_end, animation_ended, 1);
    }
    return Next::done;
}

Next water_throw(Mario& m) {
    paddle(m);
    play(m, Animation::water_throw);
    if (m.action_timer++ == 5) {
        drop_object(m);
    }
    if (on_last_frame(m)) {
        enter(m, Action::water_idle, animation_ended);
    }
    return Next::done;
}

Next water_jump(Mario& m) {
    const bool carrying = m.action == Action::hold_water_jump;
    if (carrying && told_to_drop(m, Action::freefall)) {
        return Next::again;
    }
    keep_forward_vel_from(m, 15);
    play(m, carrying ? Animation::carry_jump : Animation::jump);
    const AirStep result = fly_until_wall(m, 15, carrying ? Grabs::nothing : Grabs::ledge);
    if (result == AirStep::landed) {
        enter(m, carrying ? Action::hold_jump_land : Action::jump_land, "landed");
    } else if (result == AirStep::grabbed_ledge) {
        if (!m.is_japanese()) {
            play(m, Animation::hold_ledge);
        }
        enter(m, Action::ledge_grab, "grabbed a ledge");
    }
    return Next::done;
}

}  // namespace lockstep::sm64::act
