// Looking around with C-up, sleeping and shivering.
#include "sm64/actions/actions.hpp"
#include "sm64/floors.hpp"
#include "sm64/ground_step.hpp"

namespace lockstep::sm64::act {
namespace {

constexpr std::array upsets{cancel::stomp, cancel::fall, cancel::slide};

bool is_disturbed(const State& m) {
    return m.input.has_any(Sense::stick_tilted, Sense::a_pressed, Sense::b_pressed, Sense::z_pressed, Sense::off_floor,
                           Sense::above_slide, Sense::first_person, Sense::stomped);
}

/// From the castle's hall, the sun leads to the wing cap.
bool looks_into_sun(const Mario& m) {
    const Environment& around = m.world.environment();
    const Angle gaze = Angle(around.look.head_yaw.units * 4 / 3) + m.face_yaw;
    return m.floor_surface().type == SurfaceType::look_up_warp && around.progress.stars >= 10 &&
           around.look.head_pitch.units == -0x1800 && gaze.magnitude() >= 0x7000;
}

}  // namespace

Next first_person(Mario& m) {
    if (m.action_state == 0) {
        m.action_state = 1;
    } else if (!m.senses(Sense::first_person) ||
               m.input.has_any(Sense::off_floor, Sense::above_slide, Sense::stomped)) {
        return cancel_into(m, Action::idle, m.senses(Sense::first_person) ? "he is disturbed" : "C-up is over");
    }
    if (looks_into_sun(m)) {
        trigger_warp(m, Warp::look_up, "looked up into the light");
    }
    stand_still(m);
    play(m, Animation::first_person);
    return Next::done;
}

Next start_sleeping(Mario& m) {
    constexpr std::array stages{Animation::stretch, Animation::scratch, Animation::yawn, Animation::sit_down};
    if (stirs(m)) {
        return Next::again;
    }
    if (m.quicksand_depth > waist_deep) {
        return cancel_into(m, Action::in_quicksand, "more than 30 deep in quicksand");
    }
    if (m.action_state == stages.size()) {
        return cancel_into(m, Action::sleeping, "he has sat down");
    }
    if (m.action_state < stages.size()) {
        play(m, stages[m.action_state]);
    }
    if (on_last_frame(m)) {
        ++m.action_state;
    }
    stand_still(m);
    return Next::done;
}

/// The action's timer counts his snores while he sits.
Next sleeping(Mario& m) {
    enum Phase : u16 { sitting, lying_down, lying };
    constexpr std::array animations{Animation::sleep_sitting, Animation::lie_down, Animation::sleep_lying};
    if (is_disturbed(m) || m.quicksand_depth > waist_deep || drop_behind(m, 60) > 24.0F) {
        return cancel_into(m, Action::waking_up, "he is disturbed", m.action_state);
    }
    stand_still(m);
    if (m.action_state <= lying) {
        play(m, animations[m.action_state]);
    }
    if (on_last_frame(m) && (m.action_state == lying_down || (m.action_state == sitting && ++m.action_timer > 45))) {
        ++m.action_state;
    }
    return Next::done;
}

Next waking_up(Mario& m) {
    if (cancelled(m, upsets)) {
        return Next::again;
    }
    if (++m.action_timer > 20) {
        return cancel_into(m, Action::idle, "he is awake");
    }
    stand_still(m);
    play(m, m.action_arg == 0 ? Animation::wake_sitting : Animation::wake_lying);
    return Next::done;
}

Next shivering(Mario& m) {
    enum Phase : u16 { warming_hands, shaking, stopping };
    constexpr std::array animations{Animation::warm_hands, Animation::shiver, Animation::stop_shivering};
    if (cancelled(m, upsets)) {
        return Next::again;
    }
    if (is_disturbed(m)) {
        m.action_state = stopping;
    }
    stand_still(m);
    if (m.action_state <= stopping) {
        play(m, animations[m.action_state]);
    }
    if (m.action_state == warming_hands && near_last_frame(m)) {
        m.action_state = shaking;
    } else if (m.action_state == stopping && near_last_frame(m)) {
        enter(m, Action::idle, animation_ended);
    }
    return Next::done;
}

}  // namespace lockstep::sm64::act
