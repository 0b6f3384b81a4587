// Runs machine code slowly, to learn what it reads, writes and compares with.
#pragma once

#include <map>
#include <memory>

#include "model/game.hpp"

namespace lockstep {

/// Seeds for noise that is no noise. Random bytes are almost never zero, and so hide a flag that no field sets.
inline constexpr std::uint64_t all_zeros = 0;
inline constexpr std::uint64_t all_ones = ~std::uint64_t{0};

struct ListedInstruction {
    std::string address;
    std::string label;
    std::string text;
    bool ran;
    bool after_gap;  ///< It does not follow the one before.
};

/// Some memory, some bits of a register, or a flag.
struct UsedPlace {
    std::string place;
    std::uint32_t bytes = 0;  ///< Of memory.
    bool written = false;     ///< Otherwise read.
    bool covered = false;
    std::string by;  ///< What in the binding covers it, or what would.
};

struct Observation {
    std::vector<ListedInstruction> code;
    std::vector<UsedPlace> memory;
    std::vector<UsedPlace> registers;
    std::map<std::string, std::uint64_t> endings;  ///< Calls, by exit.
    std::map<std::string, std::string> causes;     ///< By exit: why the first such call did not complete.
};

class Watcher {
public:
    virtual ~Watcher() = default;

    virtual const Binding& binding() const = 0;
    virtual void prepare(const World& world, std::uint64_t noise_seed) = 0;

    /// Returns whether the call went anywhere that none before it had.
    virtual bool watch(std::span<const Value> state) = 0;
    /// Throws Error, as Caller::call would have, if a watched call read memory that its binding file does not cover.
    virtual void require_covered_inputs() = 0;
    /// Finds the registers that this call depends on, by running it again with each one changed.
    virtual void try_registers(std::span<const Value> state, Random& random) = 0;
    /// Instructions watched so far.
    virtual std::uint64_t steps() const = 0;

    /// As Side::survey, with the code behind computed jumps, and constants that come from tables or in pieces.
    virtual cpu::Survey survey() const = 0;
    virtual Observation observation() const = 0;
};

/// The routine must not be `frame`. Throws Error for a side without machine code.
std::unique_ptr<Watcher> watcher(const Side& side, const Routine& routine);

}  // namespace lockstep
