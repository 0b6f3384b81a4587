// The frame and its action loop. Follows execute_mario_action, and what the game loop does to Mario around that.
#include "lockstep/sm64/step.hpp"

#include "sm64/actions/actions.hpp"
#include "sm64/condition.hpp"
#include "sm64/cosmetics.hpp"
#include "sm64/displacement.hpp"
#include "sm64/floors.hpp"
#include "sm64/hands.hpp"
#include "sm64/interactions/contacts.hpp"
#include "sm64/senses.hpp"

namespace lockstep::sm64 {
namespace {

/// No known frame takes ten. This lets even a loop that sinks him in deep quicksand, 0.25 a pass, run to its end.
constexpr int max_passes = 1000;

Behaviour required_behaviour(Action action) {
    const Behaviour behaviour = behaviour_of(action);
    if (behaviour == nullptr) {
        halt(Exit::out_of_scope, family_of(action) ? "cutscenes are not modelled" : "the game has no such action");
    }
    return behaviour;
}

/// Follows set_water_plunge_action.
void plunge(Mario& m) {
    m.forward_vel /= 4.0F;
    m.vel.y /= 2.0F;
    m.pos.y = under_water(m, 100);
    m.face_roll = m.pitch_vel = m.yaw_vel = {};
    if (!has_trait(m.action, Trait::diving)) {
        m.face_pitch = {};
    }
    enter(m, Action::water_plunge, "more than 100 under water");
}

bool cancelled_in_water(Mario& m) {
    if (const Float surface = under_water(m, 80); m.pos.y > surface) {
        if (surface <= m.floor_height) {
            if (m.action == Action::water_shell_swimming) {
                m.held_object = no_object;
            }
            m.pitch_vel = m.yaw_vel = {};
            enter(m, m.is_holding() ? Action::hold_walking : Action::walking, "the water is too shallow");
            return true;
        }
        m.pos.y = surface;  // From any height above it.
    }
    if (m.is_dead() && !has_trait(m.action, Trait::intangible) && !has_trait(m.action, Trait::invulnerable)) {
        enter(m, Action::drowning, "no health left");
    }
    m.quicksand_depth = 0;
    return false;
}

bool cancelled_in_air(Mario& m) {
    if (m.floor_surface().type == SurfaceType::vertical_wind && has_trait(m.action, Trait::caught_by_updraft)) {
        drop_into(m, Action::vertical_wind, "over an updraft");
        return true;
    }
    m.quicksand_depth = 0;
    cosmetics::scream_in_long_fall(m);
    return false;
}

bool cancelled_on_ground(Mario& m) {
    const bool moving = group_of(m.action) == Group::moving;
    if (m.is_dead() && !(moving && has_trait(m.action, Trait::invulnerable))) {
        drop_into(m, Action::standing_death, "no health left");
        return true;
    }
    return sink_in_quicksand(m, moving ? 0.25F : 0.5F);
}

/// Follows the check_common_*_cancels routines and check_for_instant_quicksand.
bool cancelled_by_group(Mario& m) {
    const Group group = group_of(m.action);
    if (group == Group::submerged) {
        return cancelled_in_water(m);
    }
    if (group == Group::cutscene) {
        if (m.floor_surface().type == SurfaceType::instant_quicksand && has_trait(m.action, Trait::invulnerable) &&
            m.action != Action::quicksand_death) {
            begin_cutscene(m, Action::quicksand_death, "swallowed by quicksand");
        }
        return false;
    }
    if (m.pos.y < under_water(m, 100)) {
        plunge(m);
        return true;
    }
    if (group == Group::automatic) {
        m.quicksand_depth = 0;
        return false;
    }
    if (m.input.has_any(Sense::stomped, Sense::squished)) [[unlikely]] {
        const bool can_be_stomped = group == Group::moving && !has_trait(m.action, Trait::invulnerable);
        if ((can_be_stomped && cancelled(m, {cancel::dropping(cancel::stomp)})) ||
            cancelled(m, {cancel::dropping({Sense::squished, Action::squished})})) {
            return true;
        }
    }
    return group == Group::airborne ? cancelled_in_air(m) : cancelled_on_ground(m);
}

void run_actions(Mario& m) {
    for (int pass = 0; pass < max_passes; ++pass) {
        if (cancelled_by_group(m)) {
            continue;
        }
        if (m.observer != nullptr) [[unlikely]] {
            m.observer->running(m.action);
        }
        if (required_behaviour(m.action)(m) == Next::done) {
            return;
        }
    }
    halt(Exit::endless_loop, "actions keep cancelling into one another");
}

void update(Mario& m, const Input& input) {
    sense(m, input);
    react_to_floor(m);
    interact(m);
    recoil_from_wall(m);
    if (m.floor != no_surface) {
        run_actions(m);
        m.gfx_pos.y -= m.quicksand_depth;
        update_condition(m);
    }
}

void play_frame(Mario& m, const Input& input) {
    const Environment& around = m.world.environment();
    if (!around.actors.empty()) {
        find_contacts(m);
    }
    if (m.platform != no_object || !around.pushes.empty()) {
        move_with_objects(m);
    }
    update(m, input);
    m.platform = no_object;
    m.shoved = false;
    m.unshoved_pos = {};
    // An actor can leave him where the search for a platform traps. Any other place he has searched from already.
    if (m.world.has_objects() || !around.pushes.empty() || !around.actors.empty()) {
        settle_among_objects(m);
    }
    if (!around.paintings.empty()) {
        enter_painting(m);
    }
    if (m.drawn) {
        advance_animation(m);
    }
}

}  // namespace

SharedWords shared_words_of(Action action, u16 action_state) {
    switch (action) {
        case Action::long_jump:
        case Action::long_jump_land:
        case Action::long_jump_land_stop: return SharedWords::long_jump;
        case Action::tornado_twirling: return SharedWords::pole_or_tornado;
        case Action::caught_in_whirlpool: return SharedWords::whirlpool;
        case Action::in_cannon: return action_state == 2 ? SharedWords::cannon : SharedWords::unused;
        case Action::burning_ground:
        case Action::burning_jump:
        case Action::burning_fall: return SharedWords::burning;
        default: return has_trait(action, Trait::on_pole) ? SharedWords::pole_or_tornado : SharedWords::unused;
    }
}

void clear_unused_words(State& m) {
    const SharedWords use = shared_words_of(m.action, m.action_state);
    if (use != SharedWords::long_jump) {
        m.long_jump_slow = false;
    }
    if (use != SharedWords::pole_or_tornado) {
        m.spin_on_object = 0;
        if (use != SharedWords::whirlpool) {
            m.height_on_object = 0;
        }
    }
    if (use != SharedWords::cannon) {
        m.cannon_yaw = {};
        m.cannon_aim = 0;
    }
    if (use != SharedWords::burning) {
        m.burn_timer = 0;
    }
}

Outcome step(State& state, const World& world, const Scene& scene, const Input& input, Observer* observer) {
    // Objects are updated before Mario. A position on which their distance would trap traps in his own update too.
    WorldView near(world, scene, body_of(state));
    Mario m(state, near, observer);
    try {
        required_behaviour(m.action);
        if (!near.environment().instant_warps.empty() && takes_instant_warp(m)) {
            near = WorldView(world, scene, m.pos);
        }
        play_frame(m, input);
    } catch (const Halt& stop) {
        return {stop.exit(), m.action, stop.what()};
    }
    state = static_cast<const State&>(m);
    // After the copy, which would otherwise wait for these stores.
    state.floor = std::max(m.floor, no_surface);
    clear_unused_words(state);
    ++state.global_timer;
    return {};
}

Outcome step(State& state, const World& world, const Input& input, Observer* observer) {
    if (!world.moves()) {
        return step(state, world, world.scene(), input, observer);
    }
    try {
        return step(state, world, world.scene_after(state.global_timer + 1), input, observer);
    } catch (const Halt& stop) {
        return {stop.exit(), state.action, stop.what()};
    }
}

}  // namespace lockstep::sm64
