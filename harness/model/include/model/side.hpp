// Anything that can run a game's routines: the reference, machine code, someone's port.
#pragma once

#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "cpu/disassembly.hpp"
#include "model/error.hpp"
#include "model/field.hpp"
#include "model/outcome.hpp"
#include "model/world.hpp"

namespace lockstep {

class Random;
struct Routine;

/// One instruction on the path that machine code took.
struct PathStep {
    std::string place;  ///< The address, as the CPU's manuals write it.
    std::string label;  ///< The symbol at that address, if any.
    std::string text;
    std::vector<std::string> last_wrote;  ///< The fields, stray bytes and registers that nothing wrote after it.
};

/// What one side made of a call or a frame.
struct Result {
    Outcome outcome;
    Values state;
};

/// Thrown by a port that declines a world or a start. Such cases are counted and listed.
class Skipped : public Error {
public:
    using Error::Error;
};

/// What callers and players share.
class Engine {
public:
    virtual ~Engine() = default;

    /// Which ways the branches of its machine code have gone since the world was last set, in the order of discovery.
    virtual std::span<const cpu::BranchOutcome> coverage() const { return {}; }
    /// How many calls or frames it is best given at once. A distant port need not wait between them.
    virtual std::size_t batch_size() const { return 1; }
};

/// Runs one routine, on one thread.
class Caller : public Engine {
public:
    /// Sets the world, and fills all that the routine should not depend on with noise.
    virtual void prepare(const World& world, std::uint64_t noise_seed) = 0;

    /// Turns the routine's fields before into its fields after. No call affects the next.
    virtual Outcome call(std::span<Value> state) = 0;

    /// The same for many cases, each of which holds its state before.
    virtual void call_all(std::span<Result> cases) {
        for (Result& one : cases) {
            one.outcome = call(one.state);
        }
    }

    /// As Player::lack.
    virtual std::string_view lack(std::span<const Value> /*state*/) const { return {}; }

    virtual std::vector<PathStep> path(std::span<const Value> /*state*/) { return {}; }

    /// The address or register that makes this call end otherwise under the other noise; empty if no one does.
    virtual std::string unbound_input(std::span<const Value> /*state*/, std::uint64_t /*other_seed*/) { return {}; }
};

/// A start or a frame, and what a player made of it.
struct Turn {
    std::optional<Input> input;  ///< Without one, it is a start from the state in `result`.
    Scene scene;                 ///< If it changes with this frame.
    Result result;               ///< Its state has the right size already.
    bool played = false;
    std::optional<std::string> declined;  ///< As in Skipped.
};

/// Plays frames, on one thread. States are laid out by Game::fields.
class Player : public Engine {
public:
    virtual void enter(const World& world) = 0;
    /// In the world's own scene. Nothing played before affects what follows.
    virtual void start(std::span<const Value> state) = 0;
    /// For the frames from the next one on.
    virtual void set_scene(const Scene& scene);
    /// With `why`, a side that can explain the frame adds a line for each thing that happened.
    virtual Outcome step(const Input& input, std::vector<std::string>* why) = 0;
    virtual void read(std::span<Value> state) = 0;

    /// A feature that the reference needs for this frame, or with no input for this start, and that the side does not
    /// have. Empty if there is none.
    virtual std::string_view lack(const Scene& /*scene*/, std::span<const Value> /*before*/,
                                  const std::optional<Input>& /*input*/) const {
        return {};
    }

    /// Those of the four above that a turn needs.
    void play(Turn& turn);
    /// Each in order. After a turn that is declined or ends the run, none is played until the next start.
    /// If it throws, the turns before the one that failed are complete.
    virtual void play_all(std::span<Turn> turns);

    /// The machine code that the last of these frames runs. The player then needs a new start.
    virtual std::vector<PathStep> path(std::span<const Value> /*start*/, std::span<const Input> /*inputs*/) {
        return {};
    }
};

/// One game's routines. It may be shared between threads, and must outlive what it makes.
class Side {
public:
    virtual ~Side() = default;

    /// As the user wrote it: `stub`, `rom:FILE`.
    virtual std::string name() const = 0;
    virtual bool has(const Routine& routine) const = 0;
    virtual std::unique_ptr<Caller> caller(const Routine& routine) const = 0;
    virtual std::unique_ptr<Player> player() const = 0;

    /// Only the reference decides what is out of scope. From any other port, that exit is a difference.
    virtual bool is_reference() const { return false; }
    /// The game's title, if the side is the user's copy of it. What such a side gives is a recording.
    virtual std::string real_code() const { return {}; }
    /// As Binding::recompiled.
    virtual bool is_recompiled() const { return false; }
    /// What a report must say of it: which ROM it is, what was stubbed out.
    virtual std::vector<std::string> notes() const { return {}; }

    /// A generated world, less what is not this side's job.
    virtual World playable(World world) const { return world; }
    /// Likewise for a generated start.
    virtual void make_playable(std::span<Value> /*start*/, Random& /*random*/) const {}

    /// The CPU of its machine code; empty without any.
    virtual std::string_view cpu_name() const { return {}; }
    /// The branches and constants of a routine's machine code.
    virtual std::optional<cpu::Survey> survey(const Routine& /*routine*/) const { return std::nullopt; }
    /// `0x013ABE (jump+12)`
    virtual std::string describe(cpu::Address /*address*/) const { return {}; }
};

}  // namespace lockstep
