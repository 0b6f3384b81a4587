// The first frames back on the ground, in which he keeps his speed. The poses that follow are in poses.cpp.
#include "sm64/actions/actions.hpp"
#include "sm64/floors.hpp"
#include "sm64/ground_control.hpp"
#include "sm64/ground_step.hpp"
#include "sm64/hands.hpp"

namespace lockstep::sm64::act {
namespace {

enum class TakesA { always, with_z, never };

struct Landing {
    Action action;
    Action stop;
    Animation animation;
    Action next_jump;
    TakesA takes_a = TakesA::always;
    u8 chain_frames = 5;  ///< How long afterwards A still continues the chain of jumps.
    u16 frames = 4;
    Action if_told_to_drop = Action::none;

    bool carrying() const { return if_told_to_drop != Action::none; }
    Action fall() const { return carrying() ? Action::hold_freefall : Action::freefall; }
};

constexpr std::array<Landing, 9> landings{{
    {Action::jump_land, Action::jump_land_stop, Animation::jump_land, Action::double_jump},
    {Action::freefall_land, Action::freefall_land_stop, Animation::fall_land, Action::double_jump},
    {Action::side_flip_land, Action::side_flip_land_stop, Animation::side_flip_land, Action::double_jump},
    {Action::double_jump_land, Action::double_jump_land_stop, Animation::double_jump_land, Action::triple_jump},
    {Action::triple_jump_land, Action::triple_jump_land_stop, Animation::triple_jump_land, Action::none, TakesA::never,
     0},
    {Action::backflip_land, Action::backflip_land_stop, Animation::triple_jump_land, Action::backflip, TakesA::with_z,
     0},
    {Action::long_jump_land, Action::long_jump_land_stop, Animation::fast_long_jump_land, Action::long_jump,
     TakesA::with_z, 5, 6},
    {Action::hold_jump_land, Action::hold_jump_land_stop, Animation::carry_jump_land, Action::hold_jump, TakesA::always,
     5, 4, Action::jump_land_stop},
    {Action::hold_freefall_land, Action::hold_freefall_land_stop, Animation::carry_fall_land, Action::hold_jump,
     TakesA::always, 5, 4, Action::freefall_land_stop},
}};

/// The floor is tested before his height above it, so it acts from any distance. Follows common_landing_cancels.
bool leaves_landing(Mario& m, const Landing& landing) {
    if ((landing.carrying() && told_to_drop(m, landing.if_told_to_drop)) || slips_off_cliff(m, landing.fall())) {
        return true;
    }
    m.double_jump_timer = landing.chain_frames;
    if (loses_footing(m)) {
        (landing.carrying() ? begin_sliding_with_object : begin_sliding)(m, lost_footing);
    } else if (m.senses(Sense::first_person) || ++m.action_timer >= landing.frames) {
        enter(m, landing.stop, "the landing is over");
    } else if (m.senses(Sense::a_pressed) && landing.next_jump == Action::triple_jump) {
        enter(m, third_jump(m), "A pressed");
    } else {
        return cancelled(m, {cancel::jump(landing.next_jump), {Sense::off_floor, landing.fall()}});
    }
    return true;
}

bool sinks_on_landing(SurfaceType type) {
    return type >= SurfaceType::shallow_quicksand && type <= SurfaceType::moving_quicksand;
}

}  // namespace

/// Follows common_landing_action and the actions that call it.
Next land(Mario& m) {
    const Landing& landing = row_for(m, landings);
    if (landing.takes_a == TakesA::never || (landing.takes_a == TakesA::with_z && !m.senses(Sense::z_held))) {
        m.input.clear(Sense::a_pressed);
    }
    if (leaves_landing(m, landing)) {
        return Next::again;
    }
    if (m.senses(Sense::stick_tilted)) {
        coast(m, 0.98F);
    } else if (m.forward_vel >= 16.0F) {
        brake(m, 2);
    } else {
        m.vel.y = 0;
    }
    if (ground_step_or_fall(m, landing.fall()) == GroundStep::hit_wall) {
        forget_animation(m);  // The game starts another one here, so a wall holds the landing on its first frame.
    }
    const bool slow = landing.action == Action::long_jump_land && m.long_jump_slow;
    play(m, slow ? Animation::slow_long_jump_land : landing.animation);
    if (sinks_on_landing(m.floor_surface().type)) {
        m.quicksand_depth += Float::from_integer(4 - m.action_timer) * 3.5F - 0.5F;
    }
    return Next::done;
}

/// A hop that never leaves the ground, but lifts him a little out of the sand.
Next quicksand_jump_land(Mario& m) {
    const bool carrying = m.action == Action::hold_quicksand_jump_land;
    if (m.action_timer++ < 6) {
        m.quicksand_depth -= Float::from_integer(7 - m.action_timer) * 0.8F;
        if (m.quicksand_depth < 1.0F) {
            m.quicksand_depth = 1.1F;
        }
        play(m, carrying ? Animation::carry_jump : Animation::jump);
    } else if (m.action_timer < 13) {
        play(m, carrying ? Animation::carry_jump_land : Animation::jump_land);
    } else {
        return cancel_into(m, carrying ? Action::hold_jump_land_stop : Action::jump_land_stop, "the hop is over");
    }
    coast(m, 0.95F);
    ground_step_or_fall(m, carrying ? Action::hold_freefall : Action::freefall);
    return Next::done;
}

Next twirl_land(Mario& m) {
    m.action_state = 1;
    if (cancelled(m, {cancel::stomp, cancel::fall})) {
        return Next::again;
    }
    stand_still(m);
    play(m, Animation::twirl_land);
    if (m.yaw_vel.units > 0) {
        m.yaw_vel = Angle(toward(m.yaw_vel.units, 0, 0x400));
        m.twirl_yaw += m.yaw_vel;
    }
    if (on_last_frame(m) && m.yaw_vel.units == 0) {
        m.face_yaw += m.twirl_yaw;
        enter(m, Action::idle, "the spin ran out");
    }
    return Next::done;
}

}  // namespace lockstep::sm64::act
