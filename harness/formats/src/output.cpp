#include "formats/output.hpp"

#include <algorithm>
#include <array>
#include <set>

#include <fmt/format.h>
#include <unistd.h>

#include "model/error.hpp"

namespace lockstep {
namespace {

namespace fs = std::filesystem;

std::string_view name_of(FileKind kind) {
    constexpr std::array names{
        "a world",      "a scenario",           "a saved call",         "a trace",   "an origin file", "a movie",
        "a checkpoint", "a page of lockstep's", "a plot of lockstep's", "JUnit XML", "a ROM"};
    return names.at(static_cast<std::size_t>(kind));
}

bool is_there(const fs::path& path) {
    std::error_code absent;
    return fs::exists(resolved(path), absent);
}

/// Root may write to anything, but should heed the mode too.
bool is_read_only(const fs::path& file) {
    return (fs::status(file).permissions() & fs::perms::owner_write) == fs::perms::none ||
           access(file.c_str(), W_OK) != 0;
}

bool already_holds(const fs::path& file, std::string_view contents) {
    std::error_code absent;
    return fs::file_size(file, absent) == contents.size() && peek_file(file, contents.size()) == contents;
}

std::vector<FileContents> contents_of(const std::vector<Output>& outputs, bool all_new) {
    std::vector<FileContents> files;
    files.reserve(outputs.size());
    for (const Output& output : outputs) {
        const bool is_new = all_new || (output.claim == Claim::implied && !is_there(output.path));
        files.push_back({output.path, output.contents, is_new});
    }
    return files;
}

}  // namespace

void Outputs::check_place(const Output& output) {
    if (output.path.empty()) {
        throw Error(fmt::format("expected the name of a file to write {} to", name_of(output.kind)));
    }
    require_writable(output.path);
    const FileKind first = claimed_.try_emplace(resolved(output.path), output.kind).first->second;
    if (first != output.kind) {
        throw Error(fmt::format("{}: {} would overwrite another output of this command", output.path.string(),
                                name_of(output.kind)));
    }
    if (output.claim != Claim::updated && InputLog::has(output.path)) {
        throw Error(
            fmt::format("{}: {} would overwrite an input of this command", output.path.string(), name_of(output.kind)));
    }
}

void Outputs::check_occupant(const Output& output) const {
    const fs::path file = resolved(output.path);
    if (!is_there(file)) {
        return;
    }
    const auto refuse_unless_forced = [&](bool applies, std::string_view cause) {
        if (applies && !force) {
            throw Error(fmt::format("{}: not overwritten: {}. --force overwrites it", output.path.string(), cause));
        }
    };
    const bool is_known = output.claim == Claim::updated || output.claim == Claim::redone || fs::is_empty(file);
    const Occupant occupant = is_known ? Occupant{output.kind} : identify_(output.path);
    if (occupant.kind == FileKind::rom) {
        throw Error(output.path.string() + ": not overwritten: it is a ROM");
    }
    refuse_unless_forced(!output.loss.empty(), output.loss);
    refuse_unless_forced(occupant.is_recording, "it is a recorded run");
    refuse_unless_forced(output.claim == Claim::implied, "it is there already, and the command did not name it");
    refuse_unless_forced(occupant.kind != output.kind, fmt::format("it is not {}", name_of(output.kind)));
    refuse_unless_forced(is_read_only(file), "it is read-only");
}

void Outputs::reserve(const fs::path& path, FileKind kind) {
    const std::scoped_lock lock(mutex_);
    check_place({path, kind});
    check_occupant({path, kind});
}

void Outputs::reserve_folder(const fs::path& folder) {
    const std::scoped_lock lock(mutex_);
    require_folder(folder);
    if (!claimed_.try_emplace(resolved(folder), FileKind::other).second) {
        throw Error(folder.string() + ": it cannot be both a folder and another output of this command");
    }
}

void Outputs::write(std::vector<Output> outputs) {
    const std::scoped_lock lock(mutex_);
    std::set<fs::path> places;
    std::erase_if(outputs, [&](const Output& output) {
        check_place(output);
        if (!places.insert(resolved(output.path)).second || already_holds(output.path, output.contents)) {
            return true;
        }
        check_occupant(output);
        return false;
    });
    if (const fs::path taken = write_files(contents_of(outputs, false)); !taken.empty()) {
        throw Error(taken.string() + ": not overwritten: another program has just written it");
    }
}

fs::path Outputs::write_numbered(const std::function<std::vector<Output>(int)>& make) {
    for (int number = 1;; ++number) {
        const std::vector<Output> outputs = make(number);
        if (std::ranges::none_of(outputs, is_there, &Output::path) && write_files(contents_of(outputs, true)).empty()) {
            return outputs.back().path;
        }
    }
}

void Outputs::remove_stale(const fs::path& path, FileKind kind) const {
    std::error_code error;
    if (!fs::is_regular_file(path, error) || identify_(path).kind != kind || is_read_only(path)) {
        return;
    }
    // A link stays, so that the new result goes where the old one was.
    if (fs::remove(resolved(path), error); error) {
        throw Error(fmt::format("{}: cannot remove the earlier result: {}", path.string(), error.message()));
    }
}

}  // namespace lockstep
