// `lockstep verify` as a whole: each routine that was asked for is checked, and the results are weighed together.
#pragma once

#include "check/selection.hpp"
#include "check/verify.hpp"

namespace lockstep {

struct Verification {
    std::vector<Check> checks;  ///< All between the same two sides.
    std::vector<SkippedRoutine> skipped;
    std::vector<SkippedRoutine> errors;  ///< Routines that could not be checked.
    Leniency leniency;
    Part part;
    bool list_missed_branches = false;

    /// The counts of all the checks, and of the routines whose every case the port declined.
    Tally total() const;
    Allowances allowances() const;
    bool differs() const;
    /// Why a run that found no difference is no pass either: a message for each cause.
    std::vector<std::string> obstacles() const;
};

struct VerifyRequest {
    VerifyOptions options;
    std::filesystem::path save;        ///< Optional. A folder that gets each failure as a case.
    std::filesystem::path checkpoint;  ///< Optional, for one routine.
    std::function<void(std::string_view message)> say;
    /// Gives, for each routine, what is told the fraction of it that is done, and the cases of this run so far.
    std::function<std::function<void(double, std::uint64_t)>(const Routine&)> progress;
};

/// Whatever becomes of one routine, the others run. Throws Error if there is neither a check nor an obstacle to report.
Verification verify_all(const Selection& selection, const VerifyRequest& request);

/// Keeps a failure as a case that `lockstep test` replays, under a name that is not yet in the folder, which it
/// returns. A generated world goes beside it.
std::filesystem::path save_failure(const Check& check, const Reproducer& reproducer,
                                   const std::filesystem::path& folder);

}  // namespace lockstep
