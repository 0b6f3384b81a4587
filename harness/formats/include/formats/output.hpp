// The one policy on what a command's outputs may replace.
#pragma once

#include <filesystem>
#include <functional>
#include <map>
#include <mutex>
#include <string>
#include <vector>

#include "formats/file.hpp"

namespace lockstep {

enum class FileKind { world, scenario, saved_call, trace, origin, movie, checkpoint, page, plot, junit, rom, other };

/// A command's claim to the place of an output.
enum class Claim {
    named,    ///< The user gave this path.
    implied,  ///< It follows from another, as a trace's does from its scenario's.
    redone,   ///< Named, and the command knows the file there for its own earlier work.
    updated,  ///< The command read the file in order to rewrite it.
};

struct Output {
    std::filesystem::path path;
    FileKind kind;
    Claim claim = Claim::named;
    std::string contents;
    std::string loss;  ///< What the command knows that replacing the file would cost, if anything.
};

/// A file that is in an output's place.
struct Occupant {
    FileKind kind;
    bool is_recording = false;  ///< Somebody's movie, or a case whose values came from the real game.
};

/// An output never replaces an input of the command, another of its outputs, or a ROM. Without `force` it never
/// replaces a recording, a read-only file, a file that was not named, or one of another kind.
/// It may be shared between threads. Only one exists at a time, since it hears of every file that is read.
class Outputs {
public:
    using Identify = std::function<Occupant(const std::filesystem::path&)>;

    explicit Outputs(Identify identify) : identify_(std::move(identify)) {}

    bool force = false;

    /// Throws Error unless `write` would take such an output now, so that long work is not lost to a slip in a name.
    void reserve(const std::filesystem::path& path, FileKind kind);
    /// The same for a folder that will get new files. It need not exist, and is not made.
    void reserve_folder(const std::filesystem::path& folder);

    /// Writes all of them in order, or throws Error and writes none.
    void write(std::vector<Output> outputs);
    /// Writes `make(n)`, for the first n from 1 at which every file is new. Returns the last file's path.
    static std::filesystem::path write_numbered(const std::function<std::vector<Output>(int)>& make);

    /// Removes the file if it is of that kind, so that an earlier verdict cannot pass for this run's.
    void remove_stale(const std::filesystem::path& path, FileKind kind) const;

private:
    void check_place(const Output& output);
    void check_occupant(const Output& output) const;

    Identify identify_;
    InputLog inputs_;
    std::mutex mutex_;
    std::map<std::filesystem::path, FileKind> claimed_;
};

}  // namespace lockstep
