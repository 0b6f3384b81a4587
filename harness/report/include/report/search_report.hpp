// What `lockstep search` prints.
#pragma once

#include <optional>
#include <string>

#include "check/confirmation.hpp"
#include "search/search.hpp"

namespace lockstep::report {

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
    std::optional<search::Found> found;  ///< By this search's goal. Nothing unless it is in the same world.
    bool starts_alike = false;           ///< From the same state.
    bool begins_alike = false;           ///< And with the same inputs, up to where the search begins.
    std::string moved_to;

    bool is_kept() const {
        return fate == Fate::kept_as_better || fate == Fate::kept_for_a_miss ||
               fate == Fate::kept_for_want_of_confirmation;
    }
};

struct SearchRun {
    const search::Options& options;
    search::Report report;
    std::string output;  ///< Empty if nothing was written.
    std::optional<Confirmation> confirmation;
    std::optional<EarlierOutput> earlier;
};

/// `route of 43 frames: forward_vel -209.5`
std::string found_text(const search::Found& found);

std::string search_text(const SearchRun& run);
std::string search_json(const SearchRun& run);

}  // namespace lockstep::report
