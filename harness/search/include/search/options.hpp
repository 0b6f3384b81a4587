// What to search for, how, and for how long.
#pragma once

#include <chrono>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "formats/part.hpp"

namespace lockstep::search {

enum class Method { breadth_first, best_first, scattershot };

std::string_view name_of(Method method);
/// These two throw Error.
Method parse_method(std::string_view name);
/// In bytes, from `512M` or `2G`. A bare number is in MiB.
std::uint64_t parse_memory(std::string_view text);

/// Texts are as the user gives them.
struct Options {
    std::optional<std::string> goal;
    std::optional<std::string> maximize;
    std::optional<std::string> minimize;

    std::optional<std::string> moves;  ///< These three are the game's own if not given.
    std::optional<std::string> bins;
    std::optional<std::string> progress;
    std::optional<Method> method;  ///< All three take turns if not given.

    std::optional<std::size_t> from;    ///< The scenario's frames to keep, if not all. The rest are a route to beat.
    std::optional<std::size_t> frames;  ///< That a route may add. If not given, 10,000 or the length of that route.
    std::optional<std::chrono::seconds> seconds;  ///< A minute, if neither this nor `steps` is given.
    std::optional<std::uint64_t> steps;           ///< Frames played in all, before a checkpoint too.
    std::uint64_t memory = std::uint64_t{2} << 30U;
    std::string checkpoint;

    std::uint64_t seed = 1;
    Part part;
};

}  // namespace lockstep::search
