// Ports for tests to plant faults in.
#pragma once

#include <functional>

#include "model/game.hpp"

namespace lockstep::testing {

/// Every routine is one function. It gets the reference's result in `after`, and is free to ignore it.
class FunctionSide final : public Side {
public:
    using Function = std::function<void(StateView before, StateView after, Outcome& outcome)>;

    FunctionSide(const Game& game, Function function) : game_(game), function_(std::move(function)) {}

    std::string name() const override { return "function"; }
    bool has(const Routine& /*routine*/) const override { return true; }
    std::unique_ptr<Caller> caller(const Routine& routine) const override {
        return std::make_unique<FunctionCaller>(*this, routine);
    }
    std::unique_ptr<Player> player() const override { return std::make_unique<FunctionPlayer>(*this); }

private:
    class FunctionCaller final : public Caller {
    public:
        FunctionCaller(const FunctionSide& side, const Routine& routine)
            : side_(side), routine_(routine), reference_(routine.reference(side.game_, routine)) {}

        void prepare(const World& world, std::uint64_t seed) override { reference_->prepare(world, seed); }

        Outcome call(std::span<Value> state) override {
            Values before(state.begin(), state.end());
            Outcome outcome = reference_->call(state);
            side_.function_({routine_.fields, before}, {routine_.fields, state}, outcome);
            return outcome;
        }

    private:
        const FunctionSide& side_;
        const Routine& routine_;
        std::unique_ptr<Caller> reference_;
    };

    class FunctionPlayer final : public Player {
    public:
        explicit FunctionPlayer(const FunctionSide& side) : side_(side), reference_(side.game_.reference_player()) {}

        void enter(const World& world) override { reference_->enter(world); }
        void start(std::span<const Value> state) override { reference_->start(state); }
        void read(std::span<Value> state) override { reference_->read(state); }

        Outcome step(const Input& input, std::vector<std::string>* why) override {
            const Fields& fields = side_.game_.fields;
            Values before(fields.slots());
            Values after(fields.slots());
            read(before);
            Outcome outcome = reference_->step(input, why);
            read(after);
            side_.function_({fields, before}, {fields, after}, outcome);
            start(after);
            return outcome;
        }

    private:
        const FunctionSide& side_;
        std::unique_ptr<Player> reference_;
    };

    const Game& game_;
    Function function_;
};

}  // namespace lockstep::testing
