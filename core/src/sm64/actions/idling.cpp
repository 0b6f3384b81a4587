// Standing with nothing to do.
#include "sm64/actions/actions.hpp"
#include "sm64/floors.hpp"
#include "sm64/ground_step.hpp"
#include "sm64/hands.hpp"

namespace lockstep::sm64::act {
namespace {

/// `idle` plays these in turn, and its state says which. One past them means that he falls asleep.
constexpr std::array glances{Animation::look_left, Animation::look_right, Animation::look_ahead};

Next wait(Mario& m, Animation animation) {
    if (stirs(m)) {
        return Next::again;
    }
    play(m, animation);
    stand_still(m);
    return Next::done;
}

bool can_lie_down(const Mario& m) {
    const Float drop = drop_behind(m, 60);
    return drop >= -24.0F && drop <= 24.0F && !m.floor_surface().dynamic;
}

/// The action's timer counts rounds of glances.
void look_around(Mario& m) {
    if (finishes_glancing(m) && (!can_lie_down(m) || ++m.action_timer < 10)) {
        m.action_state = 0;
    }
}

}  // namespace

bool finishes_glancing(State& m) {
    if (m.action_state < glances.size()) {
        play(m, glances[m.action_state]);
    }
    return on_last_frame(m) && ++m.action_state == glances.size();
}

bool stirs(Mario& m) {
    drop_object(m);
    static constexpr std::array before_stick{cancel::stomp, cancel::jump(Action::jump), cancel::fall, cancel::slide,
                                             cancel::first_person};
    if (slips_off_cliff(m) || cancelled(m, before_stick)) {
        return true;
    }
    if (m.senses(Sense::stick_tilted)) {
        m.face_yaw = m.intended_yaw;
    }
    return cancelled(m, {cancel::walk, cancel::punch, {Sense::z_held, Action::start_crouching}});
}

Next idle(Mario& m) {
    const bool against_wall = bit_is_set(m.action_arg, 0);
    if (m.quicksand_depth > waist_deep) {
        return cancel_into(m, Action::in_quicksand, "more than 30 deep in quicksand");
    }
    if (cancelled(m, {{Sense::in_gas, Action::coughing}})) {
        return Next::again;
    }
    if (!against_wall && m.health < 0x300) {
        return cancel_into(m, Action::panting, "health is low");
    }
    if (stirs(m)) {
        return Next::again;
    }
    if (m.action_state == glances.size()) {
        return cancel_into(m, m.terrain() == Terrain::snow ? Action::shivering : Action::start_sleeping,
                           "idle for long");
    }
    if (against_wall) {
        play(m, Animation::stand_against_wall);
    } else {
        look_around(m);
    }
    stand_still(m);
    return Next::done;
}

Next panting(Mario& m) {
    if (cancelled(m, {cancel::stomp})) {
        return Next::again;
    }
    return m.health >= 0x500 ? cancel_into(m, Action::idle, "health is back") : wait(m, Animation::pant);
}

Next coughing(Mario& m) {
    return wait(m, Animation::cough);
}

Next in_quicksand(Mario& m) {
    if (m.quicksand_depth < waist_deep) {
        return cancel_into(m, Action::idle, "less than 30 deep in quicksand");
    }
    return wait(m, m.quicksand_depth > 70.0F ? Animation::drown_in_sand : Animation::stand_in_sand);
}

}  // namespace lockstep::sm64::act
