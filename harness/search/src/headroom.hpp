// Memory that is held back, so that a search which runs out can still write its route and its checkpoint.
#pragma once

#include <chrono>
#include <cstdint>
#include <filesystem>
#include <vector>

namespace lockstep::search {

/// What a process may hold before it is killed: the least of the machine's memory and the limits of its control
/// groups, which containers and schedulers set. `root` has the folders `proc` and `sys`.
std::uint64_t memory_limit(const std::filesystem::path& root = "/");

class Headroom {
public:
    explicit Headroom(std::size_t bytes, std::uint64_t limit = memory_limit()) : limit_(limit) { keep(bytes); }

    /// Throws std::bad_alloc if that much more cannot be had, or if to use it would come near the limit.
    void keep(std::size_t bytes);
    void release() { block_ = std::vector<std::byte>(); }

private:
    std::vector<std::byte> block_;  ///< Only reserved, so it takes only addresses.
    std::uint64_t limit_;
    std::chrono::steady_clock::time_point measured_;
};

}  // namespace lockstep::search
