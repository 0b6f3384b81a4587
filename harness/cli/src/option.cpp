#include "option.hpp"

#include <fmt/format.h>

#include "formats/frame_range.hpp"
#include "formats/number.hpp"
#include "model/error.hpp"

namespace lockstep::cli {

std::uint64_t parse_count(const std::string& name, const std::string& text, std::int64_t low, std::int64_t high) {
    const auto number = parse_integer(text);
    if (!number || *number < low || *number > high) {
        throw Error(
            fmt::format("{}: expected a whole number from {} to {}, found {}", name, low, high, in_quotes(text)));
    }
    return static_cast<std::uint64_t>(*number);
}

Option file_argument(std::string name, std::string& path, std::string about) {
    return {std::move(name), "FILE", std::move(about), &path, {.required = true}};
}

Option output_option(std::string about, std::string& path) {
    return file_argument("-o,--output", path, std::move(about));
}

Option side_option(std::string name, std::string& side) {
    return {std::move(name), "SIDE", any_side + std::string(". Default: reference"), &side};
}

Option seed_option(std::uint64_t& seed) {
    return number_option("--seed", 0, std::numeric_limits<std::int64_t>::max(), "Default: 1", seed);
}

Option shard_option(Part& part) {
    return {"--shard", "I/N", "Do only part I of N independent parts, counted from 1",
            [&part](const std::string& text) { part = parse_part(text); }};
}

Option frames_option(std::string about, std::function<void(Range)> store) {
    return {"--frames", "A..B", std::move(about),
            [store = std::move(store)](const std::string& text) { store(parse_frame_range("--frames", text)); }};
}

}  // namespace lockstep::cli
