// Describes one of core's games to the harness: which member is which field, and which function is which routine.
//
//     CoreGame<State, Terrain> core({.name = "pong", .title = "Pong", .buttons = {"up", "down"}});
//     core.field({.name = "y", .about = "px"}, core.state.y);
//
//     struct Bounce { u8 angle; i16 speed; };
//     core.routine<Bounce>({.name = "bounce", .original = "Ball_Bounce"},
//                          [](State& state, Bounce& call) { call.speed = bounce(state, call.angle); })
//         .reads({"x"}).changes({"y"})
//         .argument({.name = "angle"}, &Bounce::angle).result({.name = "speed"}, &Bounce::speed);
//
//     return core.finish({.about = "..."}, [](State& state, const Terrain&, const Input& input) { ... });
#pragma once

#include <concepts>
#include <functional>
#include <memory>
#include <vector>

#include "core_member.hpp"
#include "lockstep/guest/outcome.hpp"
#include "model/game.hpp"

namespace lockstep::games {

using lockstep::outcome_of;
/// `finished` is the exit of a frame that ran to its end.
Outcome outcome_of(const guest::Outcome& ended, std::string_view finished = exits::returned);

/// Null unless the user asked for this frame to be explained.
using Why = std::vector<std::string>;

void set_all(std::span<const Member> members, std::byte* to, const World& world, std::span<const Value> from);
void get_all(std::span<const Member> members, const std::byte* from, const World& world, std::span<Value> to);

struct CoreFrame {
    std::vector<std::byte> blank;  ///< A default state.
    std::vector<Member> members;   ///< By the game's fields.
    std::function<Outcome(void* state, const World&, const Scene&, const Input&, Why*)> step;
};

struct CoreRoutine {
    std::function<Outcome(void* state, const World&, void* arguments)> run;
    std::size_t arguments_size = 0;
    std::vector<Member> listed;  ///< Of the state, at the routine's slots,
    std::vector<Member> own;     ///< and of the arguments.
    std::vector<std::string_view> ignored;
};

/// What the game's reference player was made from.
std::shared_ptr<const CoreFrame> core_frame(const Game& game);

struct NoWorld {};
struct NoArguments {};

/// Lists the fields of the routine that was added last.
class RoutineBuilder {
public:
    using Names = std::initializer_list<std::string_view>;

    RoutineBuilder(Game& game, const CoreFrame& frame, CoreRoutine& core) : game_(game), frame_(frame), core_(core) {}

    /// Fields of the game that it only reads, only writes (perhaps not always), or both.
    RoutineBuilder& reads(Names names) { return list(names, true, false); }
    RoutineBuilder& writes(Names names) { return list(names, false, true); }
    RoutineBuilder& changes(Names names) { return list(names, true, true); }
    /// Fields that only show part of one that is listed, and so may change with it.
    RoutineBuilder& ignores(Names names);

    /// Fields of its own, which are members of its struct of arguments.
    RoutineBuilder& argument(Field field, auto member) { return own(std::move(field), true, member); }
    RoutineBuilder& result(Field field, auto member) { return own(std::move(field), false, member); }

private:
    template <class Arguments, class T>
    RoutineBuilder& own(Field field, bool read, T Arguments::*member) {
        static constexpr Arguments blank{};
        core_.own.push_back(member_for(field, std::as_bytes(std::span(&blank, 1)), blank.*member));
        field.role = Role::argument;
        add(std::move(field), core_.own.back(), read, !read);
        return *this;
    }

    RoutineBuilder& list(Names names, bool read, bool written);
    void add(Field field, Member& member, bool read, bool written);

    Game& game_;
    const CoreFrame& frame_;
    CoreRoutine& core_;
};

/// What CoreGame does that needs no types.
class GameBuilder {
public:
    Game& game() { return game_; }

protected:
    GameBuilder(Game game, std::span<const std::byte> blank);

    void add_field(Field& field, Member member);
    RoutineBuilder add_routine(Routine routine, CoreRoutine core);
    Game add_frame(Routine frame, decltype(CoreFrame::step) step);

private:
    Game game_;
    std::shared_ptr<CoreFrame> frame_;
};

template <class State, class Terrain = NoWorld>
class CoreGame : public GameBuilder {
public:
    static_assert(std::is_trivially_copyable_v<State>);

    /// Its members stand for those of any state, and their values are the defaults.
    static constexpr State state{};

    explicit CoreGame(Game game) : GameBuilder(std::move(game), bytes()) {}

    /// Columns are printed in the order in which they are added, and all fields come before any routine. `member` is
    /// part of `state`, and gives the field its type.
    void field(Field field, const auto& member) { add_field(field, member_for(field, bytes(), member)); }

    /// For a field that is no member. The lambdas are as for computed_member, and capture nothing.
    template <class Get, class Set>
    void field(Field field, Get /*get*/, Set /*set*/) {
        add_field(field, computed_member<State, Terrain, Get, Set>(field));
    }

    template <class Get>
    void derived(Field field, Get /*get*/) {
        field.role = Role::derived;
        add_field(field, computed_member<State, Terrain, Get, void>(field));
    }

    /// `function` takes (State&, const Terrain&, Arguments&), less the terrain if it needs none and less the arguments
    /// if it has none, and returns an Outcome or nothing.
    template <class Arguments = NoArguments, class Function>
    RoutineBuilder routine(Routine description, Function function) {
        constexpr bool plain = std::same_as<Arguments, NoArguments>;
        constexpr bool needs_world = plain ? std::invocable<Function, State&, const Terrain&>
                                           : std::invocable<Function, State&, const Terrain&, Arguments&>;
        const auto run = [function](void* bytes, [[maybe_unused]] const World& world, [[maybe_unused]] void* own) {
            State& changed = *static_cast<State*>(bytes);
            if constexpr (plain && needs_world) {
                return call(function, changed, world.as<Terrain>());
            } else if constexpr (plain) {
                return call(function, changed);
            } else if constexpr (needs_world) {
                return call(function, changed, world.as<Terrain>(), *static_cast<Arguments*>(own));
            } else {
                return call(function, changed, *static_cast<Arguments*>(own));
            }
        };
        description.needs_world = description.needs_world || needs_world;
        return add_routine(std::move(description), {run, sizeof(Arguments)});
    }

    /// Adds `frame`. `step` takes (State&, const Terrain&, const Input&), and returns an Outcome or nothing. In a game
    /// that has scenes, it also takes the `const Scene&`, empty for the world's own, and a `Why*`.
    template <class Step>
    Game finish(Routine frame, Step step) {
        return add_frame(std::move(frame), [step](void* bytes, const World& world, [[maybe_unused]] const Scene& scene,
                                                  const Input& input, [[maybe_unused]] Why* why) {
            if constexpr (std::invocable<Step, State&, const Terrain&, const Input&>) {
                return call(step, *static_cast<State*>(bytes), world.as<Terrain>(), input);
            } else {
                return step(*static_cast<State*>(bytes), world.as<Terrain>(), input, scene, why);
            }
        });
    }

private:
    static std::span<const std::byte> bytes() { return std::as_bytes(std::span(&state, 1)); }

    /// A function that returns nothing always takes the exit `return`.
    static Outcome call(const auto& function, auto&... arguments) {
        if constexpr (std::is_void_v<decltype(function(arguments...))>) {
            function(arguments...);
            return {};
        } else {
            return function(arguments...);
        }
    }
};

}  // namespace lockstep::games
