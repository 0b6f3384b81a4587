// Describes one of core's games to the harness: which member is which field, and which function is which routine.
//
//     CoreGame<State, Terrain> core({.name = "pong", .title = "Pong", .buttons = {"up", "down"}});
//     core.field({.name = "y", .about = "px"}, &State::y);
//
//     struct Bounce { u8 angle; i16 speed; };
//     core.routine<Bounce>({.name = "bounce", .original = "Ball_Bounce"})
//         .reads({"x"}).changes({"y"})
//         .argument({.name = "angle"}, &Bounce::angle).result({.name = "speed"}, &Bounce::speed)
//         .runs([](State& state, Bounce& call) { call.speed = bounce(state, call.angle); });
//
//     core.game().read_world = ...;
//     return core.finish({.about = "..."}, [](State& state, const Terrain&, const Input& input, Why*) { ... });
#pragma once

#include <initializer_list>
#include <memory>
#include <utility>

#include "core_reference.hpp"

namespace lockstep::games {

struct NoWorld {};
struct NoArguments {};

/// Null unless the user asked for this frame to be explained.
using Why = std::vector<std::string>;

/// A function that returns nothing always takes the exit `return`.
template <class Function, class... Arguments>
Outcome outcome_of_calling(const Function& function, Arguments&&... arguments) {
    if constexpr (std::is_void_v<std::invoke_result_t<Function, Arguments...>>) {
        function(std::forward<Arguments>(arguments)...);
        return {};
    } else {
        return function(std::forward<Arguments>(arguments)...);
    }
}

template <class State, class Terrain, class Arguments>
class RoutineBuilder {
public:
    using Names = std::initializer_list<std::string_view>;

    RoutineBuilder(Game& game, const std::vector<Placed<State>>& members, Routine routine)
        : game_(game), routine_(std::move(routine)), core_{.whole_state = members} {}

    /// Fields of the game that it only reads, only writes (perhaps not always), or both.
    RoutineBuilder& reads(Names names) { return list(names, true, false); }
    RoutineBuilder& writes(Names names) { return list(names, false, true); }
    RoutineBuilder& changes(Names names) { return list(names, true, true); }

    /// Fields that only show part of one that is listed, and so may change with it.
    RoutineBuilder& ignores(Names names) {
        ignored_.insert(ignored_.end(), names);
        return *this;
    }

    /// Fields of its own, which are members of Arguments. `access` is as for CoreGame::field.
    RoutineBuilder& argument(Field field, auto... access) { return own(std::move(field), true, false, access...); }
    RoutineBuilder& result(Field field, auto... access) { return own(std::move(field), false, true, access...); }

    /// Adds the routine to the game. `function` takes (State&, const Terrain&, Arguments&), less the terrain if it
    /// needs none and less the arguments if it has none, and returns an Outcome or nothing.
    template <class Function>
    void runs(Function function) {
        constexpr bool plain = std::same_as<Arguments, NoArguments>;
        constexpr bool needs_world = plain ? std::invocable<Function, State&, const Terrain&>
                                           : std::invocable<Function, State&, const Terrain&, Arguments&>;
        const auto with = [function](State& state, [[maybe_unused]] Arguments& arguments, const auto&... terrain) {
            if constexpr (plain) {
                return outcome_of_calling(function, state, terrain...);
            } else {
                return outcome_of_calling(function, state, terrain..., arguments);
            }
        };
        core_.run = [with](State& state, const World& world, Arguments& arguments) {
            if constexpr (needs_world) {
                return with(state, arguments, world.as<Terrain>());
            } else {
                return with(state, arguments);
            }
        };
        routine_.needs_world = routine_.needs_world || needs_world;
        add_to_game();
    }

private:
    RoutineBuilder& list(Names names, bool read, bool written) {
        for (const std::string_view name : names) {
            Field field = game_.fields.at(name);
            const auto placed = std::ranges::find(core_.whole_state, field.slot, &Placed<State>::slot);
            core_.listed.push_back({placed->member, routine_.fields.slots()});
            add(std::move(field), read, written);
        }
        return *this;
    }

    RoutineBuilder& own(Field field, bool read, bool written, auto... access) {
        if constexpr (sizeof...(access) == 1) {
            core_.arguments.push_back({member_for<Arguments>(field, access...), routine_.fields.slots()});
        } else {
            core_.arguments.push_back({member_for<Arguments, Terrain>(field, access...), routine_.fields.slots()});
        }
        field.role = Role::argument;
        add(std::move(field), read, written);
        return *this;
    }

    void add(Field field, bool read, bool written) {
        field.read = read;
        field.written = written;
        routine_.fields.add(std::move(field));
    }

    void add_to_game() {
        for (std::size_t i = 0; i < game_.fields.size(); ++i) {
            const Field* listed = routine_.fields.find(game_.fields[i].name);
            if ((listed == nullptr || listed->role == Role::argument) && game_.fields[i].role != Role::derived &&
                std::ranges::count(ignored_, game_.fields[i].name) == 0) {
                core_.unlisted.push_back(core_.whole_state[i]);
            }
        }
        routine_.reference = [core = std::make_shared<const CoreRoutine<State, Arguments>>(std::move(core_))](
                                 const Game& game, const Routine& routine) -> std::unique_ptr<Caller> {
            return std::make_unique<CoreCaller<State, Arguments>>(game, routine, core);
        };
        game_.routines.push_back(std::move(routine_));
    }

    Game& game_;
    Routine routine_;
    CoreRoutine<State, Arguments> core_;
    std::vector<std::string_view> ignored_;
};

template <class State, class Terrain = NoWorld>
class CoreGame {
public:
    explicit CoreGame(Game game) : game_(std::move(game)) {}

    Game& game() { return game_; }

    /// Columns are printed in the order in which they are added, and all fields come before any routine. A field has
    /// its member's type; member_for says what `access`, `get` and `set` may be.
    void field(Field field, auto access) {
        Member<State> member = member_for<State>(field, access);
        add(std::move(field), std::move(member));
    }

    void field(Field field, auto get, auto set) {
        Member<State> member = member_for<State, Terrain>(field, get, set);
        add(std::move(field), std::move(member));
    }

    void derived(Field description, auto get) {
        description.role = Role::derived;
        field(std::move(description), get, nullptr);
    }

    template <class Arguments = NoArguments>
    RoutineBuilder<State, Terrain, Arguments> routine(Routine description) {
        return {game_, members_, std::move(description)};
    }

    /// Adds `frame`. `step` takes (State&, const Terrain&, const Input&, Why*), and returns an Outcome or nothing.
    /// In a game that has scenes, it takes a `const Scene&` after the terrain, which is empty for the world's own.
    template <class Step>
    Game finish(Routine frame, Step step) {
        frame.name = frame_routine;
        frame.fields = game_.fields;
        frame.needs_world = game_.has_world();
        game_.routines.push_back(std::move(frame));
        const auto core = std::make_shared<const CoreFrame<State>>(CoreFrame<State>{
            std::move(members_),
            [step](State& state, const World& world, const Scene& scene, const Input& input, Why* why) {
                if constexpr (std::invocable<Step, State&, const Terrain&, const Input&, Why*>) {
                    return outcome_of_calling(step, state, world.as<Terrain>(), input, why);
                } else {
                    return step(state, world.as<Terrain>(), scene, input, why);
                }
            }});
        game_.reference_player = [core] { return std::make_unique<CorePlayer<State>>(core); };
        return std::move(game_);
    }

private:
    void add(Field field, Member<State> member) {
        members_.push_back({std::move(member), game_.fields.slots()});
        game_.fields.add(std::move(field));
    }

    Game game_;
    std::vector<Placed<State>> members_;
};

}  // namespace lockstep::games
