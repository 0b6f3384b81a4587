// Being knocked back or thrown, in the air and on the ground.
#include <optional>

#include "sm64/actions/actions.hpp"
#include "sm64/actions/impacts.hpp"
#include "sm64/cosmetics.hpp"
#include "sm64/ground_control.hpp"
#include "sm64/ground_step.hpp"

namespace lockstep::sm64::act {
namespace {

struct Flight {
    Action action;
    Action landing;
    Action knockdown;
    Animation animation;
    std::optional<float> speed;  ///< Without one he keeps his own.
    bool can_wall_kick;
};

constexpr Action on_back = Action::hard_backward_ground_kb;
constexpr Action on_stomach = Action::hard_forward_ground_kb;

constexpr std::array<Flight, 7> flights{{
    {Action::soft_bonk, Action::freefall_land, on_back, Animation::fall, std::nullopt, true},
    {Action::backward_air_kb, Action::backward_ground_kb, on_back, Animation::knocked_backward, -16, true},
    {Action::forward_air_kb, Action::forward_ground_kb, on_stomach, Animation::knocked_forward, 16, true},
    {Action::hard_backward_air_kb, on_back, on_back, Animation::knocked_backward, -16, false},
    {Action::hard_forward_air_kb, on_stomach, on_stomach, Animation::knocked_forward, 16, false},
    {Action::thrown_backward, Action::backward_ground_kb, on_back, Animation::knocked_backward, std::nullopt, false},
    {Action::thrown_forward, Action::forward_ground_kb, on_stomach, Animation::knocked_forward, std::nullopt, false},
}};

struct Tumble {
    Action action;
    Animation animation;
    i16 skids_until;  ///< A frame of the animation, as is `dies_on`.
    Action death = Action::none;
    i16 dies_on = 0;
};

constexpr std::array<Tumble, 7> tumbles{{
    {Action::backward_ground_kb, Animation::stagger_backward, 22},
    {Action::forward_ground_kb, Animation::stagger_forward, 20},
    {Action::ground_bonk, Animation::ground_bonk, 32},
    {Action::soft_backward_ground_kb, Animation::nudged_backward, 100},
    {Action::soft_forward_ground_kb, Animation::nudged_forward, 100},
    {on_back, Animation::fall_on_back, 43, Action::death_on_back, 43},
    {on_stomach, Animation::fall_on_stomach, 21, Action::death_on_stomach, 23},
}};

/// Follows check_wall_kick.
bool kicks_late(const Mario& m) {
    return m.senses(Sense::a_pressed) && m.wall_kick_timer != 0 && m.prev_action == Action::air_hit_wall;
}

/// Follows common_air_knockback_step.
AirStep hurtle(Mario& m, const Flight& flight, bool was_thrown = false) {
    const Float speed = flight.speed.value_or(m.forward_vel.value());
    set_forward_vel(m, speed);
    const AirStep result = fly(m);
    switch (result) {
        case AirStep::none: play(m, flight.animation); break;
        case AirStep::landed:
            if (!lands_badly(m, flight.knockdown)) {
                enter(m, flight.landing, "landed", was_thrown && !m.is_japanese() ? m.hurt_counter : m.action_arg);
            }
            break;
        case AirStep::hit_wall:
            play(m, Animation::knocked_backward);
            bounce_facing_away(m);
            stop_rising(m);
            set_forward_vel(m, -speed);
            break;
        case AirStep::hit_lava_wall: boost_off_lava_wall(m); break;
        default: break;
    }
    return result;
}

}  // namespace

Next knocked_through_air(Mario& m) {
    const Flight& flight = row_for(m, flights);
    if (flight.can_wall_kick && kicks_late(m)) {
        m.face_yaw += half_turn;
        return cancel_into(m, Action::wall_kick_air, "A pressed soon after hitting a wall");
    }
    cosmetics::grunt(m);
    hurtle(m, flight);
    return Next::done;
}

/// Follows act_thrown_forward and act_thrown_backward. Any argument but 0 makes the landing a hard one.
Next thrown(Mario& m) {
    Flight flight = row_for(m, flights);
    if (m.action_arg != 0) {
        flight.landing = flight.knockdown;
    }
    hurtle(m, flight, true);
    m.forward_vel *= 0.98F;
    return Next::done;
}

/// Follows common_ground_knockback_action and the actions that call it.
Next knocked_along_ground(Mario& m) {
    const Tumble& tumble = row_for(m, tumbles);
    m.forward_vel = at_least(at_most(m.forward_vel, 32), -32);
    const i16 frame = play(m, tumble.animation);
    if (frame < tumble.skids_until) {
        coast(m, 0.9F);
    } else {
        set_forward_vel(m, m.forward_vel >= 0.0F ? 0.1F : -0.1F);
    }
    if (ground_step(m) == GroundStep::left_ground) {
        enter(m, m.forward_vel >= 0.0F ? Action::forward_air_kb : Action::backward_air_kb, ground_ended, m.action_arg);
    } else if (on_last_frame(m)) {
        if (!m.is_dead() && as_signed(m.action_arg) > 0) {
            m.invincible_timer = invincible_after_hit;
        }
        enter(m, m.is_dead() ? Action::standing_death : Action::idle, animation_ended);
    }
    if (tumble.death != Action::none && frame == tumble.dies_on && m.is_dead()) {
        enter(m, tumble.death, "no health left");
    }
    return Next::done;
}

}  // namespace lockstep::sm64::act
