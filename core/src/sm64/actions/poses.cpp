// Actions that stand still and play one animation: crouching, and the ends of landings, skids and slides.
#include "sm64/actions/actions.hpp"
#include "sm64/ground_step.hpp"
#include "sm64/hands.hpp"

namespace lockstep::sm64::act {
namespace {

using cancel::dropping;
using cancel::fall;
using cancel::plain_jump;
using cancel::punch;
using cancel::slide;
using cancel::stomp;
using cancel::unless_looking;
using cancel::walk;

constexpr Cancel backflip = cancel::jump(Action::backflip);
constexpr Cancel rise_to_look{Sense::first_person, Action::stop_crouching};

/// Follows check_common_landing_cancels.
constexpr std::array<Cancel, 7> landing_cancels(Cancel on_a) {
    return {stomp, Cancel{Sense::first_person, Action::idle}, on_a, fall, walk, slide, punch};
}

constexpr auto after_chain_jump = landing_cancels(cancel::jump_chain);
constexpr auto after_last_jump = landing_cancels(cancel::jump(Action::jump));
constexpr auto after_backflip = landing_cancels(backflip);
constexpr std::array at_wall{stomp, plain_jump, fall, walk, slide, cancel::first_person, punch};
constexpr std::array after_skid{
    stomp, fall, punch, unless_looking(plain_jump), unless_looking(walk), unless_looking(slide)};
constexpr std::array after_butt_slide{stomp, plain_jump, fall, walk, slide};
constexpr std::array after_ground_pound{dropping(stomp), fall, Cancel{Sense::above_slide, Action::butt_slide}};
constexpr std::array after_slide_kick{dropping(stomp), dropping(fall)};
constexpr std::array getting_up{stomp, fall, slide};
constexpr std::array getting_down{rise_to_look, fall, stomp, slide};
constexpr std::array half_crouched{stomp, fall, backflip, slide};
constexpr std::array crouched{
    stomp,
    backflip,
    fall,
    slide,
    rise_to_look,
    cancel::without(Sense::z_held, Action::stop_crouching),
    Cancel{Sense::stick_tilted, Action::start_crawling},
    Cancel{.when = Sense::b_pressed, .to = Action::punching, .argument = sweep_kick_argument}};

constexpr std::array rising_with_object{dropping(stomp), fall, slide};
constexpr std::array with_light_object{dropping(stomp),
                                       Cancel{Sense::a_pressed, Action::hold_jump},
                                       Cancel{Sense::off_floor, Action::hold_freefall},
                                       Cancel{Sense::stick_tilted, Action::hold_walking},
                                       cancel::slide_with_object,
                                       cancel::throw_object};
constexpr std::array with_heavy_object{dropping(stomp), dropping(fall), dropping(slide),
                                       Cancel{Sense::stick_tilted, Action::hold_heavy_walking},
                                       Cancel{Sense::b_pressed, Action::heavy_throw}};

struct Pose {
    Action action;
    std::span<const Cancel> cancels;
    Animation animation;
    Action next = Action::idle;  ///< `none` holds the pose for ever.
    bool (*is_over)(const State&) = on_last_frame;
};

constexpr std::array<Pose, 24> poses{{
    {Action::crouching, crouched, Animation::crouch, Action::none},
    {Action::start_crouching, half_crouched, Animation::start_crouch, Action::crouching, near_last_frame},
    {Action::stop_crouching, half_crouched, Animation::stop_crouch, Action::idle, near_last_frame},
    {Action::start_crawling, getting_down, Animation::start_crawl, Action::crawling, near_last_frame},
    {Action::stop_crawling, getting_up, Animation::stop_crawl, Action::crouching, near_last_frame},
    {Action::standing_against_wall, at_wall, Animation::stand_against_wall, Action::none},
    {Action::braking_stop, after_skid, Animation::skid_stop},
    {Action::butt_slide_stop, after_butt_slide, Animation::butt_slide_stop},
    {Action::stomach_slide_stop, getting_up, Animation::stomach_slide_stop},
    {Action::slide_kick_slide_stop, after_slide_kick, Animation::slide_kick_stop, Action::crouching},
    {Action::jump_land_stop, after_chain_jump, Animation::jump_land},
    {Action::double_jump_land_stop, after_chain_jump, Animation::double_jump_land},
    {Action::freefall_land_stop, after_chain_jump, Animation::fall_land},
    {Action::side_flip_land_stop, after_chain_jump, Animation::side_flip_land},
    {Action::lava_boost_land, after_chain_jump, Animation::lava_boost_land},
    {Action::triple_jump_land_stop, after_last_jump, Animation::triple_jump_land},
    {Action::backflip_land_stop, after_backflip, Animation::triple_jump_land},
    {Action::long_jump_land_stop, after_last_jump, Animation::fast_long_jump_land, Action::crouching},
    {Action::ground_pound_land, after_ground_pound, Animation::ground_pound_land, Action::butt_slide_stop},
    {Action::dive_picking_up, rising_with_object, Animation::rise_with_object, Action::hold_idle},
    {Action::hold_jump_land_stop, with_light_object, Animation::carry_jump_land, Action::hold_idle},
    {Action::hold_freefall_land_stop, with_light_object, Animation::carry_fall_land, Action::hold_idle},
    {Action::hold_butt_slide_stop, with_light_object, Animation::carry_butt_slide_stop, Action::hold_idle},
    {Action::hold_heavy_idle, with_heavy_object, Animation::heavy_idle, Action::none},
}};

}  // namespace

/// Follows the act_ routine of each action in the table.
Next hold_pose(Mario& m) {
    const Pose& pose = row_for(m, poses);
    if (cancelled(m, pose.cancels)) {
        return Next::again;
    }
    stand_still(m);
    const bool slow = m.action == Action::long_jump_land_stop && m.long_jump_slow;
    play(m, slow ? Animation::slow_long_jump_land : pose.animation);
    if (pose.next != Action::none && pose.is_over(m)) {
        enter(m, pose.next, animation_ended);
    }
    return Next::done;
}

Next pose_with_object(Mario& m) {
    return told_to_drop(m, Action::idle) ? Next::again : hold_pose(m);
}

// A press that is dropped here stays dropped for any action that follows in the same frame.

Next backflip_land_stop(Mario& m) {
    if (!m.senses(Sense::z_held) || m.animation.frame >= 6) {
        m.input.clear(Sense::a_pressed);
    }
    return hold_pose(m);
}

Next long_jump_land_stop(Mario& m) {
    m.input.clear(Sense::b_pressed);
    return hold_pose(m);
}

Next lava_boost_land(Mario& m) {
    m.input.clear(Sense::b_pressed, Sense::first_person);
    return hold_pose(m);
}

Next ground_pound_land(Mario& m) {
    m.action_state = 1;
    return hold_pose(m);
}

}  // namespace lockstep::sm64::act
