// `lockstep verify`: generated cases on two sides.
#pragma once

#include <map>
#include <optional>
#include <variant>

#include "check/difference.hpp"
#include "check/leniency.hpp"
#include "model/scenario.hpp"

namespace lockstep {

struct VerifyOptions {
    std::optional<std::uint64_t> cases;  ///< The routine's own number if not given.
    std::uint64_t seed = 1;
    unsigned threads = 1;
    std::optional<World> world;  ///< Generated terrain if not given.
    Leniency leniency;
    std::uint64_t budget = cpu::default_budget;  ///< The one that the sides were given.
};

struct Branches {
    std::string side;  ///< Whose code: the original's, if it has any.
    std::vector<cpu::BranchOutcome> reached;
    std::vector<cpu::BranchOutcome> missed;
    std::vector<std::string> missed_in_words;

    std::size_t total() const { return reached.size() + missed.size(); }
};

struct FailingPlay {
    Scenario scenario;
    std::string trace;  ///< The original's.
};

struct Failure {
    Difference difference;
    std::variant<SavedCall, FailingPlay> shrunk;
};

struct Check {
    const Game* game;
    const Routine* routine;
    const Side* original;
    const Side* port;
    std::uint64_t seed;

    std::uint64_t compared = 0;                    ///< Calls or frames, the failing one included.
    std::map<std::string, std::uint64_t> apart;    ///< By exit: those after which nothing could be compared.
    bool exhaustive = false;                       ///< Every value of all that the routine reads was tried.
    std::map<std::string, std::uint64_t> skipped;  ///< Cases that a port declined, by its reason.
    Allowances allowances;
    const cpu::Architecture* architecture = nullptr;
    std::optional<Branches> branches;
    std::optional<Failure> failure;

    std::uint64_t cases() const;
};

/// Stops at the first difference, which it shrinks. The result does not depend on the number of threads.
/// Throws Skipped if a port declined the cases, and Error if none could be compared for another cause, or if the
/// original's result depends on noise.
Check verify(const Game& game, const Routine& routine, const Side& original, const Side& port,
             const VerifyOptions& options);

}  // namespace lockstep
