// Lets an exhaustive check go on where an earlier run of it stopped.
#pragma once

#include "check/verify.hpp"
#include "formats/checkpoint.hpp"
#include "sides/port_files.hpp"

namespace lockstep {

class WalkCheckpoint {
public:
    WalkCheckpoint(const std::filesystem::path& path, const Game& game, const Routine& routine, const Side& original,
                   const Side& port, const VerifyOptions& options);

    /// No progress if there is no such file. Throws Error for a file that is damaged, or is of another check.
    Progress read();
    /// Some of what was read was compared by another build of lockstep, whose sides may have been otherwise.
    bool has_other_builds() const { return has_other_builds_; }
    /// The first time, and then every few seconds, however often it is called.
    void write(const Progress& progress);
    /// Once there is a verdict, so that the next run is a whole one.
    void discard() const { file_.discard(); }

private:
    void require_same_files(const JsonNode& root) const;

    std::uint64_t most_cases_;
    Checkpoint file_;
    std::string fingerprint_;
    FileCrcs port_files_;
    bool has_other_builds_ = false;
};

}  // namespace lockstep
