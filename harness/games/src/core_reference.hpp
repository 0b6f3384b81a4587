// The reference side: core's functions, behind the interfaces that every side has.
#pragma once

#include <algorithm>
#include <cstring>
#include <memory>
#include <utility>
#include <vector>

#include "core_member.hpp"
#include "lockstep/guest/outcome.hpp"
#include "model/game.hpp"

namespace lockstep::games {

using lockstep::outcome_of;
/// `finished` is the exit of a frame that ran to its end.
Outcome outcome_of(const guest::Outcome& ended, std::string_view finished = exits::returned);

/// A state of random values that the game accepts.
Values noisy_state(const Game& game, const World& world, std::uint64_t seed);

/// A member, and where its values are in a state.
template <class Struct>
struct Placed {
    Member<Struct> member;
    std::size_t slot;
};

template <class Struct>
void set_all(const std::vector<Placed<Struct>>& members, Struct& to, const World& world, std::span<const Value> from) {
    for (const auto& [member, slot] : members) {
        if (member.set) {
            member.set(to, world, &from[slot]);
        }
    }
}

template <class Struct>
void get_all(const std::vector<Placed<Struct>>& members, const Struct& from, const World& world, std::span<Value> to) {
    for (const auto& [member, slot] : members) {
        member.get(from, world, &to[slot]);
    }
}

template <class State>
struct CoreFrame {
    std::vector<Placed<State>> members;
    std::function<Outcome(State&, const World&, const Scene&, const Input&, std::vector<std::string>*)> step;
};

template <class State>
class CorePlayer final : public Player {
public:
    explicit CorePlayer(std::shared_ptr<const CoreFrame<State>> frame) : frame_(std::move(frame)) {}

    void enter(const World& world) override { world_ = world; }

    void start(std::span<const Value> state) override {
        state_ = {};
        scene_ = {};
        set_all(frame_->members, state_, world_, state);
    }

    void set_scene(const Scene& scene) override { scene_ = scene; }

    Outcome step(const Input& input, std::vector<std::string>* why) override {
        return frame_->step(state_, world_, scene_, input, why);
    }

    void read(std::span<Value> state) override { get_all(frame_->members, state_, world_, state); }

    const std::shared_ptr<const CoreFrame<State>>& frame() const { return frame_; }

private:
    std::shared_ptr<const CoreFrame<State>> frame_;
    World world_;
    Scene scene_;  ///< Empty for the world's own.
    State state_{};
};

template <class State, class Arguments>
struct CoreRoutine {
    std::vector<Placed<State>> whole_state;  ///< By the game's slots, as is `unlisted`.
    std::vector<Placed<State>> unlisted;
    std::vector<Placed<State>> listed;  ///< By the routine's slots, as is `arguments`.
    std::vector<Placed<Arguments>> arguments;
    std::function<Outcome(State&, const World&, Arguments&)> run;
};

/// Adds a stray for each field that changed though it is not listed as written.
void note_unlisted_writes(const Fields& fields, bool listed, std::span<const Value> before,
                          std::span<const Value> after, Outcome& outcome);

/// Holds core to the routine's description, as a machine is held to its binding: fields that are not listed are noise,
/// and must stay as they are.
template <class State, class Arguments>
class CoreCaller final : public Caller {
public:
    CoreCaller(const Game& game, const Routine& routine, std::shared_ptr<const CoreRoutine<State, Arguments>> core)
        : game_(game), routine_(routine), core_(std::move(core)) {}

    void prepare(const World& world, std::uint64_t noise_seed) override {
        world_ = world;
        if (game_.has_world() && !world.data) {
            if (!any_world_.data) {
                Random random(0);
                any_world_ = game_.generate_world(random);
            }
            world_ = any_world_;
        }
        noise_ = noisy_state(game_, world_, noise_seed);
        background_ = {};
        set_all(core_->whole_state, background_, world_, noise_);
        get_all(core_->unlisted, background_, world_, noise_);
        noise_after_ = noise_;
    }

    Outcome call(std::span<Value> values) override {
        before_.assign(values.begin(), values.end());
        State state = background_;
        Arguments arguments{};
        set_all(core_->listed, state, world_, values);
        set_all(core_->arguments, arguments, world_, values);
        Outcome outcome = core_->run(state, world_, arguments);
        if (outcome.completed()) {
            get_all(core_->listed, state, world_, values);
            get_all(core_->arguments, arguments, world_, values);
            note_unlisted_writes(routine_.fields, true, before_, values, outcome);
            if (2 * values.size() > noise_.size() || !is_background_but_for(state, values)) {
                get_all(core_->unlisted, state, world_, noise_after_);
                note_unlisted_writes(game_.fields, false, noise_, noise_after_, outcome);
            }
        }
        return outcome;
    }

private:
    /// For a routine with few fields, this is quicker than reading all the others. Padding may make it say no.
    bool is_background_but_for(const State& state, std::span<const Value> values) const {
        State expected = background_;
        set_all(core_->listed, expected, world_, values);
        return std::memcmp(&expected, &state, sizeof state) == 0;  // NOLINT(bugprone-suspicious-memory-comparison)
    }

    const Game& game_;
    const Routine& routine_;
    std::shared_ptr<const CoreRoutine<State, Arguments>> core_;
    World world_;
    World any_world_;  ///< Some fields are noise only with respect to a world, even if the routine needs none.
    State background_{};
    Values noise_;
    Values noise_after_;
    Values before_;
};

}  // namespace lockstep::games
