// Mario during one frame, and the ways in which his action changes.
#pragma once

#include <algorithm>
#include <array>
#include <initializer_list>
#include <span>

#include "lockstep/sm64/routines.hpp"
#include "sm64/animation.hpp"
#include "sm64/motion.hpp"
#include "sm64/traits.hpp"

namespace lockstep::sm64 {

/// The actors that he overlaps as the frame starts.
struct Contacts {
    Bits<Interaction> kinds;
    u8 count = 0;
    u8 harmless = 0;  ///< A bit for each.
    std::array<const Actor*, 4> actors{};
};

/// A working copy of the state, with what the frame needs beside it.
struct Mario : State {
    Mario(const State& state, const WorldView& around, Observer* listener)
        : State(state), world(around), observer(listener) {}

    const WorldView& world;
    Observer* observer;
    Float stick_reach;  ///< How far the stick is tilted, 0 to 64.
    Float stick_x;      ///< The same along each of the pad's axes.
    Float stick_y;
    Angle camera_yaw;
    // What he has let go of in this frame. That changes an actor, which the scene cannot say.
    ObjectId dropped = no_object;
    ObjectId dismounted = no_object;
    Contacts contacts;
    const Actor* within_grasp = nullptr;

    const Surface& floor_surface() const { return world.surface(floor); }
    Terrain terrain() const { return world.terrain(); }
    bool senses(Sense sense) const { return input.has(sense); }
    bool is_holding() const { return held_object != no_object; }
    bool is_dead() const { return health < 0x100; }

    void note(const char* event, SurfaceId surface = no_surface) const {
        if (observer != nullptr) [[unlikely]] {
            observer->noted(event, surface);
        }
    }

    /// Tells of it if it applies, and returns whether it does.
    bool influenced(Influence influence, bool applies = true) const {
        if (applies && observer != nullptr) [[unlikely]] {
            observer->influenced(influence, *this);
        }
        return applies;
    }

    bool is_told(Signal signal) const { return influenced(Influence::signal, world.environment().signals.has(signal)); }
    bool is_japanese() const { return influenced(Influence::variant, world.variant().release == Release::jp); }

    Rounding rounding() const {
        influenced(Influence::variant, world.variant().rounding != Rounding::nearest);
        return world.variant().rounding;
    }
};

/// What an action tells the action loop.
enum class Next {
    done,   ///< The frame is spent. An action set now first runs in the next frame.
    again,  ///< Run the current action in this same frame.
};

/// The action's entry effects, then its bookkeeping. Follows set_mario_action.
void enter(Mario& m, Action action, const char* cause, u32 argument = 0);

inline Next cancel_into(Mario& m, Action action, const char* cause, u32 argument = 0) {
    enter(m, action, cause, argument);
    return Next::again;
}

/// He first lets go of what he holds or rides. Follows drop_and_set_mario_action.
Next drop_into(Mario& m, Action action, const char* cause, u32 argument = 0);

/// Ends the model, and names the cutscene.
[[noreturn]] void begin_cutscene(Mario& m, Action cutscene, const char* cause);

// Causes that many actions give.
inline constexpr const char* animation_ended = "its animation ended";
inline constexpr const char* ground_ended = "the ground ended";
inline constexpr const char* came_to_rest = "came to rest";
inline constexpr const char* lost_footing = "lost his footing on a slippery floor";

/// Changes the action's number alone.
void relabel(Mario& m, Action action, const char* cause);

/// Deep quicksand and steep floors have jumps of their own. Follows set_jumping_action.
Next jump_into(Mario& m, Action jump, const char* cause);

/// A single, double or triple jump, by what he last did. Follows set_jump_from_landing.
Next continue_jump_chain(Mario& m);

/// The jump that follows a double jump. Follows set_triple_jump_action.
Action third_jump(const State& m);

/// On his butt if he faces downhill, otherwise on his stomach.
Next begin_sliding(Mario& m, const char* cause);
Next begin_sliding_with_object(Mario& m, const char* cause);

/// Throws him off a floor too steep to stand on, if it is one. Follows mario_push_off_steep_floor.
bool slips_off_cliff(Mario& m, Action fall = Action::freefall);

/// `damage` is in quarter wedges, and half as much again without his cap.
void hurt(State& m, int damage);
void burn(State& m);
void trigger_warp(Mario& m, Warp warp, const char* cause);

/// Mirrors his facing in the wall, if he has one. Follows mario_bonk_reflection, as do the two below.
void mirror_facing(Mario& m);
void bounce_facing_away(Mario& m);
void bounce_backwards(Mario& m);

/// A way out of an action that depends on one sense alone.
struct Cancel {
    enum class Via { enter, jump, jump_chain, slide, slide_with_object };

    Sense when;
    Action to = Action::none;
    Via via = Via::enter;
    u32 argument = 0;
    bool when_absent = false;
    bool drops = false;
    Bits<Sense> unless;
};

/// Takes the first of them that applies, if any does.
bool cancelled(Mario& m, std::span<const Cancel> cancels);

inline bool cancelled(Mario& m, std::initializer_list<Cancel> cancels) {
    return cancelled(m, std::span(cancels.begin(), cancels.size()));
}

namespace cancel {

inline constexpr Cancel fall{Sense::off_floor, Action::freefall};
inline constexpr Cancel slide{.when = Sense::above_slide, .via = Cancel::Via::slide};
inline constexpr Cancel walk{Sense::stick_tilted, Action::walking};
inline constexpr Cancel punch{Sense::b_pressed, Action::punching};
inline constexpr Cancel dive{Sense::b_pressed, Action::dive};
inline constexpr Cancel ground_pound{Sense::z_pressed, Action::ground_pound};
inline constexpr Cancel crouch_slide{Sense::z_pressed, Action::crouch_slide};
inline constexpr Cancel stomp{Sense::stomped, Action::shockwave_bounce};
inline constexpr Cancel first_person{Sense::first_person, Action::first_person};
inline constexpr Cancel slide_with_object{.when = Sense::above_slide, .via = Cancel::Via::slide_with_object};
inline constexpr Cancel throw_object{Sense::b_pressed, Action::throwing};
inline constexpr Cancel jump_chain{.when = Sense::a_pressed, .via = Cancel::Via::jump_chain};

/// A single jump even from a steep floor or deep quicksand.
inline constexpr Cancel plain_jump{Sense::a_pressed, Action::jump};

constexpr Cancel jump(Action kind) {
    return {Sense::a_pressed, kind, Cancel::Via::jump};
}

constexpr Cancel without(Sense held, Action to) {
    return {.when = held, .to = to, .when_absent = true};
}

constexpr Cancel dropping(Cancel cancel) {
    cancel.drops = true;
    return cancel;
}

constexpr Cancel unless_looking(Cancel cancel) {
    cancel.unless.set(Sense::first_person);
    return cancel;
}

/// Follows check_common_action_exits.
inline constexpr std::array usual{plain_jump, fall, walk, slide};

}  // namespace cancel

/// The row for his action, in a table that the action table guarantees has one.
template <class Table>
const auto& row_for(const State& m, const Table& table) {
    return *std::find_if(table.begin(), table.end(), [&](const auto& row) { return row.action == m.action; });
}

}  // namespace lockstep::sm64
