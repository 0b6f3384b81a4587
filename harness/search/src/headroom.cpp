#include "headroom.hpp"

#include <algorithm>
#include <fstream>
#include <new>
#include <string>

#include <unistd.h>

namespace lockstep::search {
namespace {

namespace fs = std::filesystem;

constexpr std::chrono::milliseconds between_measurements(10);

std::uint64_t bytes_in(std::uint64_t pages) {
    return pages * static_cast<std::uint64_t>(sysconf(_SC_PAGESIZE));
}

std::uint64_t resident_memory() {
    std::uint64_t mapped = 0;
    std::uint64_t resident = 0;
    std::ifstream("/proc/self/statm") >> mapped >> resident;
    return bytes_in(resident);
}

}  // namespace

std::uint64_t memory_limit(const fs::path& root) {
    std::uint64_t least = bytes_in(static_cast<std::uint64_t>(sysconf(_SC_PHYS_PAGES)));
    std::ifstream groups(root / "proc/self/cgroup");
    // A line is ID:CONTROLLERS:PATH. Version 2 names no controller.
    for (std::string id, controller, path;
         std::getline(groups, id, ':') && std::getline(groups, controller, ':') && std::getline(groups, path);) {
        if (!controller.empty() && controller != "memory") {
            continue;
        }
        fs::path group = root / "sys/fs/cgroup" / controller;
        for (const fs::path& part : fs::path(path)) {
            group /= part.relative_path();
            std::ifstream file(group / (controller.empty() ? "memory.max" : "memory.limit_in_bytes"));
            if (std::uint64_t limit = 0; file >> limit) {
                least = std::min(least, limit);
            }
        }
    }
    return least;
}

void Headroom::keep(std::size_t bytes) {
    if (bytes > block_.capacity()) {
        release();  // If the larger block cannot be had, this one is nearly enough.
        block_.reserve(bytes + bytes / 16);
    }
    // Past these limits no allocation fails: the process is killed.
    if (const auto now = std::chrono::steady_clock::now(); now > measured_ + between_measurements) {
        measured_ = now;
        if (resident_memory() + bytes > limit_ - limit_ / 8) {
            throw std::bad_alloc();
        }
    }
}

}  // namespace lockstep::search
