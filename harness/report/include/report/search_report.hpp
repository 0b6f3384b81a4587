// What `lockstep search` prints.
#pragma once

#include <optional>
#include <string>

#include "check/confirmation.hpp"
#include "search/search.hpp"

namespace lockstep::report {

struct SearchRun {
    const search::Options& options;
    search::Report report;
    std::string output;  ///< Empty if nothing was written.
    std::optional<Confirmation> confirmation;
};

/// `route of 43 frames: forward_vel -209.5`
std::string found_text(const search::Found& found);

std::string search_text(const SearchRun& run);
std::string search_json(const SearchRun& run);

}  // namespace lockstep::report
