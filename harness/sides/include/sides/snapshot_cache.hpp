// Snapshots of whole games, in the user's cache folder.
#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <string_view>

#include "formats/file.hpp"

namespace lockstep {

/// A snapshot's name is a digest of all that led to it, so none can be stale. The cache never fails: what it cannot
/// write or trust is played again. Several processes may share it.
class SnapshotCache {
public:
    /// `lockstep/snapshots` in the user's cache folder, up to 1 GiB.
    SnapshotCache();
    SnapshotCache(std::filesystem::path folder, std::uintmax_t capacity)
        : folder_(std::move(folder)), capacity_(capacity) {}

    bool has(const std::string& name) const;
    /// A damaged one is removed.
    std::optional<std::string> read(const std::string& name) const;
    /// Makes room by removing those that were used longest ago.
    void write(const std::string& name, std::string_view snapshot) const;

private:
    std::filesystem::path path_of(const std::string& name) const { return folder_ / (name + ".gz"); }
    void make_room() const;

    std::filesystem::path folder_;
    std::uintmax_t capacity_;
};

}  // namespace lockstep
