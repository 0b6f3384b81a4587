#include "model/words.hpp"

#include <algorithm>

#include <fmt/ranges.h>

namespace lockstep {

std::string grouped(std::uint64_t number) {
    return fmt::format("{}", fmt::group_digits(number));
}

std::string counted(std::uint64_t number, std::string_view noun) {
    return fmt::format("{} {}{}", grouped(number), noun, number == 1 ? "" : "s");
}

std::string listed(std::span<const std::size_t> frames, std::string_view noun, std::size_t most) {
    const auto shown = frames.first(std::min(frames.size(), most));
    return fmt::format("{} ({}{})", counted(frames.size(), noun), fmt::join(shown, ", "),
                       shown.size() < frames.size() ? ", ..." : "");
}

}  // namespace lockstep
