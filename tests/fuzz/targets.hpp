// Every kind of input that lockstep reads, with valid samples of it and a way to use it.
#pragma once

#include <filesystem>
#include <functional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "support/scratch_folder.hpp"

namespace lockstep::fuzz {

using Seeds = std::vector<std::string>;

/// Its functions run in a Workspace.
struct Target {
    std::string name;
    std::string file;  ///< Where the input is put.
    /// It also writes any other file that they need. There are none if they come from a game that the user lacks.
    std::function<Seeds()> seeds;
    /// Throws Error if the input is refused. It also uses what is accepted, since most crashes hide there.
    std::function<void()> use;
    /// Makes the file of the input, so that mutation gets past a checksum, or falls on what matters in a large image.
    std::function<std::string(std::string_view)> wrap;
};

std::span<const Target> all_targets();

/// A scratch folder for one target. It has the files of `seeds/`, and `project`, a link to the project's root.
class Workspace {
public:
    explicit Workspace(const Target& target);

    const Seeds& seeds() const { return seeds_; }
    const testing::ScratchFolder& folder() const { return folder_; }

    /// The message that refuses the input; empty if it is accepted. Any exception is a fault.
    std::string refusal_of(std::string_view input) const;

private:
    const Target& target_;
    testing::ScratchFolder folder_;
    Seeds seeds_;
};

}  // namespace lockstep::fuzz
