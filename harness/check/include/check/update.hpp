// `lockstep test --update`: what a case should hold now, and what that would cost.
#pragma once

#include <optional>

#include "formats/json.hpp"
#include "formats/output.hpp"
#include "model/scenario.hpp"

namespace lockstep {

struct Update {
    std::filesystem::path case_file;
    Output output;          ///< The trace, or the saved call.
    std::string change;     ///< `from frame 20 on`. Empty for a trace that is new.
    std::string real_code;  ///< As Side::real_code.
};

/// Whether a file holds values of the real game although nothing marks it so.
using IsRecording = std::function<bool(const std::filesystem::path&)>;

/// Nothing if the side gives the trace that is there, so that no update would mend the failure.
std::optional<Update> update_trace(const Scenario& scenario, const std::filesystem::path& path, const Side& side,
                                   const IsRecording& is_recording);

/// `root` is the file's, and `played` what the side made of the call.
Update update_call(SavedCall call, const std::filesystem::path& path, const JsonNode& root, const Result& played,
                   const Side& side);

/// Writes all of them, or throws Error and writes none.
void write_updates(std::vector<Update>& updates, Outputs& outputs);

}  // namespace lockstep
