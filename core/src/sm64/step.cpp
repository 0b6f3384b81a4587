// The frame and its action loop. Follows execute_mario_action.
#include "lockstep/sm64/step.hpp"

#include "sm64/actions/actions.hpp"
#include "sm64/cosmetics.hpp"
#include "sm64/floors.hpp"
#include "sm64/senses.hpp"

namespace lockstep::sm64 {
namespace {

/// No known frame takes ten. This lets even a loop that sinks him in deep quicksand, 0.25 a pass, run to its end.
constexpr int max_passes = 1000;

Behaviour required_behaviour(Action action) {
    const Behaviour behaviour = behaviour_of(action);
    if (behaviour == nullptr) {
        halt(Exit::out_of_scope, "the action is not modelled");
    }
    return behaviour;
}

bool cancelled_in_air(Mario& m) {
    if (m.floor_surface().type == SurfaceType::vertical_wind && has_trait(m.action, Trait::caught_by_updraft)) {
        enter(m, Action::vertical_wind, "over an updraft");
        return true;
    }
    m.quicksand_depth = 0;
    cosmetics::scream_in_long_fall(m);
    return false;
}

bool cancelled_on_ground(Mario& m) {
    const bool moving = group_of(m.action) == Group::moving;
    if (m.is_dead() && !(moving && has_trait(m.action, Trait::invulnerable))) {
        enter(m, Action::standing_death, "no health left");
        return true;
    }
    return sink_in_quicksand(m, moving ? 0.25F : 0.5F);
}

/// Follows the five check_common_*_cancels routines.
bool cancelled_by_group(Mario& m) {
    const Group group = group_of(m.action);
    if (group == Group::submerged || group == Group::cutscene) {
        return false;
    }
    if (m.pos.y < Float::from_integer(m.water_level - 100)) {
        enter(m, Action::water_plunge, "more than 100 under water");
        return true;
    }
    if (group == Group::automatic) {
        m.quicksand_depth = 0;
        return false;
    }
    if (m.senses(Sense::squished)) {
        enter(m, Action::squished, "squeezed by an object");
        return true;
    }
    return group == Group::airborne ? cancelled_in_air(m) : cancelled_on_ground(m);
}

void run_actions(Mario& m) {
    for (int pass = 0; pass < max_passes; ++pass) {
        if (!cancelled_by_group(m) && required_behaviour(m.action)(m) == Next::done) {
            return;
        }
    }
    halt(Exit::endless_loop, "actions keep cancelling into one another");
}

/// Follows update_mario_health.
void update_health(Mario& m) {
    if (m.is_dead()) {
        return;
    }
    int loss = 0;
    if (m.hurt_counter > 0) {
        --m.hurt_counter;
        loss = 0x40;
    } else if (m.senses(Sense::in_gas) && !has_trait(m.action, Trait::intangible) && !m.flags.has(Flag::metal_cap)) {
        loss = 4;
    }
    m.health = wrap<i16>(std::clamp<int>(m.health - loss, 0xFF, full_health));
}

/// Follows update_and_return_cap_flags.
void wear_out_cap(State& m) {
    if (m.cap_timer > 0 && --m.cap_timer == 0) {
        m.flags.clear(Flag::vanish_cap, Flag::metal_cap, Flag::wing_cap);
        if (!m.flags.has(Flag::normal_cap)) {
            m.flags.clear(Flag::cap_on_head);
        }
    }
}

void update(Mario& m, const Input& input) {
    sense(m, input);
    if (m.floor == no_surface) {
        recoil_from_wall(m);
        return;
    }
    react_to_floor(m);
    recoil_from_wall(m);
    run_actions(m);

    m.gfx_pos.y -= m.quicksand_depth;
    if (m.squish_timer != 0 && m.squish_timer != 0xFF) {
        --m.squish_timer;
    }
    update_health(m);
    wear_out_cap(m);
}

/// Other actions keep drawing angles in the same word, and those are not modelled.
bool remembers_long_jump(Action action) {
    return action == Action::long_jump || action == Action::long_jump_land || action == Action::long_jump_land_stop;
}

}  // namespace

Outcome step(State& state, const World& world, const Scene& scene, const Input& input, Observer* observer) {
    // Objects are updated before Mario. A position on which their distance would trap traps in his own update too.
    const WorldView near(world, scene, state.pos);
    Mario m{state, near, observer};
    try {
        required_behaviour(m.action);
        update(m, input);
        advance_animation(m);
    } catch (const Halt& stop) {
        return {stop.exit(), m.action, stop.what()};
    }
    m.long_jump_slow = m.long_jump_slow && remembers_long_jump(m.action);
    ++m.global_timer;
    state = static_cast<const State&>(m);
    return {};
}

}  // namespace lockstep::sm64
