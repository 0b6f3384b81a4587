// Anything that can run a game's routines: the reference, machine code, someone's port.
#pragma once

#include <memory>
#include <span>
#include <string>
#include <vector>

#include "cpu/disassembly.hpp"
#include "model/error.hpp"
#include "model/field.hpp"
#include "model/outcome.hpp"
#include "model/world.hpp"

namespace lockstep {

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

/// Sides that run machine code see which way each branch goes.
class Covered {
public:
    virtual ~Covered() = default;

    /// The outcomes seen since the world was last set, in the order of discovery.
    virtual std::span<const cpu::BranchOutcome> coverage() const { return {}; }
};

/// Runs one routine, on one thread.
class Caller : public Covered {
public:
    /// Sets the world, and fills all that the routine should not depend on with noise.
    virtual void prepare(const World& world, std::uint64_t noise_seed) = 0;

    /// Turns the routine's fields before into its fields after. No call affects the next.
    virtual Outcome call(std::span<Value> state) = 0;

    /// The same for many cases, each of which holds its state before. A distant port need not wait between them.
    virtual void call_all(std::span<Result> cases) {
        for (Result& one : cases) {
            one.outcome = call(one.state);
        }
    }

    virtual std::vector<PathStep> path(std::span<const Value> /*state*/) { return {}; }

    /// The address or register that makes this call end otherwise under the other noise; empty if no one does.
    virtual std::string unbound_input(std::span<const Value> /*state*/, std::uint64_t /*other_seed*/) { return {}; }
};

/// Plays frames, on one thread. States are laid out by Game::fields.
class Player : public Covered {
public:
    virtual void enter(const World& world) = 0;
    /// Nothing played before affects what follows.
    virtual void start(std::span<const Value> state) = 0;
    /// With `why`, a side that can explain the frame adds a line for each thing that happened.
    virtual Outcome step(const Input& input, std::vector<std::string>* why) = 0;
    virtual void read(std::span<Value> state) = 0;

    /// The machine code that the next frame runs. The player then needs a new start.
    virtual std::vector<PathStep> path(const Input& /*input*/) { return {}; }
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

    /// Null unless it runs machine code. The two below are for sides that do.
    virtual const cpu::Architecture* architecture() const { return nullptr; }
    virtual cpu::Survey survey(const Routine& /*routine*/) const { return {}; }
    /// `0x013ABE (jump+12)`
    virtual std::string describe(cpu::Address /*address*/) const { return {}; }
};

}  // namespace lockstep
