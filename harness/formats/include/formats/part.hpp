// `--shard I/N`: one of N independent parts of a command's work.
#pragma once

#include <cstddef>
#include <string>
#include <string_view>

namespace lockstep {

/// Jobs are numbered from 0 and dealt out in turn, so that a costly stretch of them is shared by all the parts.
struct Part {
    static constexpr std::size_t most = 1'000'000;

    std::size_t index = 0;  ///< From 0. The user counts from 1.
    std::size_t count = 1;

    constexpr bool is_whole() const { return count == 1; }
    constexpr bool owns(std::size_t job) const { return job % count == index; }
    /// How many of `jobs` it owns; perhaps none.
    constexpr std::size_t share_of(std::size_t jobs) const { return jobs / count + (index < jobs % count ? 1 : 0); }
    /// The number of the `nth` job that it owns.
    constexpr std::size_t job(std::size_t nth) const { return nth * count + index; }

    /// As the user writes it: `1/4`.
    std::string text() const;
};

/// Throws Error.
Part parse_part(std::string_view text);

}  // namespace lockstep
