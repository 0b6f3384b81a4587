// All of `lockstep search`: it searches, writes the route, and has another side confirm it.
#pragma once

#include "check/confirmation.hpp"
#include "formats/output.hpp"
#include "search/search.hpp"

namespace lockstep::search {

struct Request {
    std::string scenario_file;
    Scenario scenario;
    Options options;
    unsigned threads = 1;
    const Side* confirm = nullptr;  ///< Optional.
    std::string output;
    Outputs& outputs;
    std::span<const Game> games;  ///< For reading a scenario that is in the output's place.
    std::function<void(const Progress&)> on_progress;
    std::function<void(const std::string&)> say;  ///< What the user should hear at once.

    /// The frame at which the search begins.
    std::size_t from() const { return options.from.value_or(scenario.frames()); }
};

/// The file that was in the output's place.
struct EarlierOutput {
    enum class Fate {
        replaced,
        kept_as_better,
        kept_for_a_miss,
        kept_for_want_of_confirmation,
        moved_as_other,
        moved_as_refuted,
        moved_with_its_trace,
    };

    std::string file;
    Fate fate = Fate::replaced;
    std::optional<Found> found;  ///< By this search's goal. Nothing unless it is in the same world.
    bool starts_alike = false;   ///< From the same state.
    bool begins_alike = false;   ///< And with the same inputs, up to the search. If not, `found` counts from frame 0.
    std::string moved_to;

    bool is_kept() const {
        return fate == Fate::kept_as_better || fate == Fate::kept_for_a_miss ||
               fate == Fate::kept_for_want_of_confirmation;
    }
};

struct Run {
    const Request& request;
    Report report;
    std::string output;  ///< Empty if nothing was written.
    std::optional<Confirmation> confirmation;
    std::optional<EarlierOutput> earlier;
    std::vector<std::string> failures;  ///< Of writing. The rest is still worth printing.

    const Difference* refutation() const {
        return confirmation && confirmation->difference ? &*confirmation->difference : nullptr;
    }
    bool has_route() const { return report.best.reached && refutation() == nullptr; }
};

/// Ctrl-C and SIGTERM end the search early, and the result is still written. Throws Error.
Run run_search(const Request& request);

}  // namespace lockstep::search
