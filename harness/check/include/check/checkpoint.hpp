// Lets an exhaustive check go on where an earlier run of it stopped.
#pragma once

#include <filesystem>

#include "check/verify.hpp"
#include "formats/json.hpp"
#include "sides/port_files.hpp"

namespace lockstep {

class WalkCheckpoint {
public:
    WalkCheckpoint(std::filesystem::path path, const Game& game, const Routine& routine, const Side& original,
                   const Side& port, const VerifyOptions& options);

    /// No progress if there is no such file. Throws Error for a file that is damaged, or is of another check.
    Progress read();
    /// Some of what was read was compared by another build of lockstep, whose sides may have been otherwise.
    bool has_other_builds() const { return has_other_builds_; }
    void write(const Progress& progress) const;
    /// Once there is a verdict, so that the next run is a whole one.
    void discard() const;

private:
    void require_same_ports(const JsonNode& then) const;

    std::filesystem::path path_;
    std::vector<std::pair<std::string_view, std::string>> identity_;
    FileCrcs port_files_;
    std::uint64_t most_cases_;
    bool has_other_builds_ = false;
};

}  // namespace lockstep
