#include "sides/snapshot_cache.hpp"

#include <algorithm>
#include <vector>

#include <glib.h>

#include "formats/packed_file.hpp"

namespace lockstep {

SnapshotCache::SnapshotCache()
    : SnapshotCache(std::filesystem::path(g_get_user_cache_dir()) / "lockstep" / "snapshots", 1024 * mebibyte) {}

bool SnapshotCache::has(const std::string& name) const {
    std::error_code absent;
    return is_regular_file(path_of(name), absent);
}

// A file holds its own name, and gzip adds a CRC of the whole.
std::optional<std::string> SnapshotCache::read(const std::string& name) const {
    if (!has(name)) {
        return std::nullopt;
    }
    const std::filesystem::path path = path_of(name);
    std::error_code ignored;
    try {
        std::string packed = peek_file(path);
        if (std::string contents = is_packed(packed) ? gunzip_if_packed(std::move(packed), name) : "";
            contents.starts_with(name)) {
            last_write_time(path, std::filesystem::file_time_type::clock::now(), ignored);
            return std::move(contents.erase(0, name.size()));
        }
    } catch (const Error&) {
        // It is damaged.
    }
    remove(path, ignored);
    return std::nullopt;
}

void SnapshotCache::write(const std::string& name, std::string_view snapshot) const try {
    write_file(path_of(name), gzip(name + std::string(snapshot), Packing::fast));
    make_room();
} catch (const std::runtime_error&) {
    // A full or read-only disk only costs time.
}

void SnapshotCache::make_room() const {
    struct Kept {
        std::filesystem::file_time_type used;
        std::uintmax_t size;
        std::filesystem::path path;
    };

    std::vector<Kept> files;
    for (const auto& entry : std::filesystem::directory_iterator(folder_)) {
        if (entry.path().extension() == ".gz" && entry.is_regular_file()) {
            files.push_back({entry.last_write_time(), entry.file_size(), entry.path()});
        }
    }
    std::ranges::sort(files, std::greater(), &Kept::used);
    for (std::uintmax_t total = 0; const Kept& file : files) {
        if (total += file.size; total > capacity_) {
            remove(file.path);
        }
    }
}

}  // namespace lockstep
