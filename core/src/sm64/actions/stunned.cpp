// Helpless for a while: shaken, shocked, squished, or stuck in the ground.
#include "sm64/actions/actions.hpp"
#include "sm64/actions/impacts.hpp"
#include "sm64/ground_control.hpp"
#include "sm64/ground_step.hpp"

namespace lockstep::sm64::act {
namespace {

enum Squeeze : u16 { closing, flat, opening };

void vanish(Mario& m) {
    trigger_warp(m, Warp::death, "crushed");
    enter(m, Action::disappeared, "crushed");
}

void be_squeezed(Mario& m, Float gap) {
    if (m.action_state == closing) {
        m.squish_timer = 0xFF;
        if (gap < 10.1F) {
            if (m.invincible_timer == 0) {
                burn(m);  // The same damage, and metal spares him that too.
            }
            m.action_state = flat;
        }
    } else if (m.action_state == flat && gap >= 30.0F) {
        m.action_state = opening;
    } else if (m.action_state == opening && ++m.action_timer >= 15) {
        if (m.is_dead()) {
            vanish(m);
        } else if (m.hurt_counter == 0) {
            m.squish_timer = 30;
            enter(m, Action::idle, "he has recovered");
        }
    }
}

/// A steep ceiling or floor squeezes him out sideways. Null if neither is.
const Surface* wedge_of(const Mario& m) {
    if (m.ceil != no_surface && m.world.surface(m.ceil).normal.y > -0.5F) {
        return &m.world.surface(m.ceil);
    }
    return m.floor_surface().normal.y < 0.5F ? &m.floor_surface() : nullptr;
}

struct Burial {
    Action action;
    Animation animation;
    i16 comes_free;  ///< A frame of the animation.
    Action next;
};

constexpr std::array<Burial, 3> burials{{
    {Action::head_stuck_in_ground, Animation::head_stuck, 96, Action::idle},
    {Action::butt_stuck_in_ground, Animation::butt_stuck, 127, Action::ground_pound_land},
    {Action::feet_stuck_in_ground, Animation::feet_stuck, 116, Action::idle},
}};

}  // namespace

Next shockwave_bounce(Mario& m) {
    if (m.is_told(Signal::shockwave)) {
        m.hurt_counter = 4;
        return cancel_into(m, Action::shocked, "caught by a shock wave");
    }
    if (m.action_timer == 0 && m.is_told(Signal::knocked_back)) {
        m.hurt_counter = 12;
        return cancel_into(m, Action::backward_ground_kb, "Bowser landed close by");
    }
    if (++m.action_timer == 48) {
        return cancel_into(m, Action::idle, "the ground is still again");
    }
    set_forward_vel(m, 0);
    m.vel = {};
    const Float phase = sine(Angle(m.action_timer % 16 * 0x1000));
    const Float hop = phase * Float::from_integer((6 - m.action_timer / 8) * 8 + 4);
    m.pos.y = phase >= 0.0F ? hop + m.floor_height : m.floor_height - hop;
    m.gfx_pos = m.pos;
    play(m, Animation::stiff);
    return Next::done;
}

/// He has a speed, but takes no step.
Next death_exit_land(Mario& m) {
    coast(m, 0.9F);
    play(m, Animation::fall_on_back);
    if (on_last_frame(m)) {
        enter(m, Action::idle, animation_ended);
    }
    return Next::done;
}

/// The argument is 0 until he is on the ground.
Next shocked(Mario& m) {
    if (play(m, Animation::shocked) == 0) {
        ++m.action_timer;
    }
    if (m.action_arg == 0) {
        set_forward_vel(m, 0);
        m.action_arg = fly(m, Grabs::ledge) == AirStep::landed ? 1 : 0;
        return Next::done;
    }
    if (m.action_timer >= 6) {
        m.invincible_timer = invincible_after_hit;
        enter(m, m.is_dead() ? Action::electrocution : Action::idle, "the shock is over");
    }
    stop_on_floor(m);
    return Next::done;
}

/// The argument counts the frames.
Next squished(Mario& m) {
    const Float gap = m.ceil_height - m.floor_height;
    if (m.action_state == closing && gap > mario_height) {
        m.squish_timer = 0;
        return cancel_into(m, Action::idle, "there is room again");
    }
    be_squeezed(m, gap);
    if (const Surface* wedge = wedge_of(m)) {
        m.vel = {sine(wedge->yaw) * 10.0F, 0, cosine(wedge->yaw) * 10.0F};
        if (ground_step(m) == GroundStep::left_ground) {
            m.squish_timer = 0;
            enter(m, Action::idle, "squeezed out over an edge");
            return Next::done;
        }
    }
    if (m.action_arg++ > 300) {
        m.health = 0xFF;
        m.hurt_counter = 0;
        vanish(m);
    }
    stop_on_floor(m);
    play(m, Animation::stiff);
    return Next::done;
}

/// Five presses of A skip the wait. Follows stuck_in_ground_handler.
Next stuck_in_ground(Mario& m) {
    const Burial& burial = row_for(m, burials);
    const i16 frame = play(m, burial.animation);
    const i16 last_stuck = wrapping_sub(burial.comes_free, 1);
    if (m.senses(Sense::a_pressed) && ++m.action_timer >= 5 && frame < last_stuck) {
        skip_animation_to(m, last_stuck);
    }
    stop_on_floor(m);
    if (on_last_frame(m)) {
        enter(m, burial.next, animation_ended);
    }
    return Next::done;
}

}  // namespace lockstep::sm64::act
