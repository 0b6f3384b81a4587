// `lockstep verify`: generated cases on two sides.
#pragma once

#include <functional>
#include <map>
#include <optional>
#include <set>
#include <variant>

#include "check/judge.hpp"
#include "formats/part.hpp"
#include "model/scenario.hpp"
#include "sides/port_failure.hpp"

namespace lockstep {

/// The cases that a check has been through, from its first.
struct Progress {
    std::uint64_t compared = 0;                  ///< Calls or frames, a failing one included.
    std::map<std::string, std::uint64_t> apart;  ///< By exit: those after which nothing could be compared.
    std::set<cpu::BranchOutcome> reached;

    std::uint64_t cases() const;
};

struct VerifyOptions {
    std::optional<std::uint64_t> cases;  ///< The routine's own number if not given.
    std::uint64_t seed = 1;
    unsigned threads = 1;
    std::optional<World> world;  ///< Generated terrain if not given.
    Leniency leniency;
    std::uint64_t budget = cpu::default_budget;  ///< The one that the sides were given.
    Part part;                                   ///< Of the cases. If none falls to it, the check has no cases.
    bool exhaustive = false;                     ///< Every input, in place of `cases`.
    Progress resumed;                            ///< What `on_progress` was told in an earlier exhaustive run.
    /// Called now and then, by one thread at a time, while some cases are left and none has differed, crashed or been
    /// skipped.
    std::function<void(const Progress& progress, double fraction)> on_progress;
};

struct Branches {
    std::string side;  ///< Whose code: the original's, if it has any.
    std::string cpu;
    std::vector<cpu::BranchOutcome> reached;
    std::vector<cpu::BranchOutcome> missed;
    std::vector<std::string> missed_in_words;

    std::size_t total() const { return reached.size() + missed.size(); }
};

struct FailingPlay {
    Scenario scenario;
    std::string trace;  ///< The original's.
};

using Reproducer = std::variant<SavedCall, FailingPlay>;

struct Failure {
    Difference difference;
    Reproducer shrunk;
};

/// Cases on which a port's process died, hung or broke the protocol. It was started again after each.
struct Crashes {
    std::uint64_t count = 0;
    bool timed_out = false;
    std::string message;              ///< Of the first.
    std::optional<Reproducer> first;  ///< If one case alone brought it about.

    /// A port that always fails would take all day to restart.
    bool are_enough() const { return count >= 8 || timed_out; }
    void add(Crashes other);
};

/// What came of some cases.
struct Tally : Progress {
    std::map<std::string, std::uint64_t> skipped;  ///< Cases that a port declined, by its reason.
    Allowances allowances;
    std::optional<Failure> failure;
    Crashes crashes;

    std::uint64_t set_apart() const { return cases() - compared; }
    std::uint64_t skipped_cases() const;
    std::uint64_t not_compared() const { return set_apart() + skipped_cases(); }
    std::uint64_t attempted() const { return compared + not_compared() + allowances.all_lacking() + crashes.count; }
    bool only_agreed() const { return !failure && crashes.count == 0 && skipped.empty(); }
    bool is_over() const { return failure || crashes.are_enough(); }

    void count(Verdict verdict, const Result& original);
    /// `reproduce` is called for the first, and may itself find a port failing.
    void count(const PortFailure& crash, const std::function<Reproducer()>& reproduce = {});
    void add(Tally later);
};

struct Check : Tally {
    const Game* game;
    const Routine* routine;
    const Side* original;
    const Side* port;
    std::uint64_t seed;
    std::uint64_t resumed = 0;  ///< How many of its cases an earlier run went through.
    bool exhaustive = false;    ///< Every value of all that the routine reads was compared.
    bool undecided = false;     ///< Nothing differed, but most cases were skipped or set apart.
    std::optional<Branches> branches;

    std::string name() const { return game->name + '/' + routine->name; }
};

/// Why VerifyOptions::exhaustive will not do for a routine; empty if it will.
std::string obstacle_to_exhaustion(const Routine& routine);

/// Stops at the first difference, which it shrinks. The result does not depend on the number of threads.
/// Throws Error if every case was set apart, or if the original's result depends on noise.
Check verify(const Game& game, const Routine& routine, const Side& original, const Side& port,
             const VerifyOptions& options);

}  // namespace lockstep
