#include "check/hints.hpp"

#include <algorithm>
#include <cstdlib>

#include <fmt/format.h>

namespace lockstep {
namespace {

constexpr std::size_t most_fields_hinted = 8;

std::string float_hint(const FieldDifference& field) {
    if (to_float(field.original) == 0 && to_float(field.port) == 0) {
        return "differs only in the sign of zero";
    }
    if (std::abs(field.original - field.port) == 1) {
        return "is off by one unit in the last place: look for a fused multiply-add, or double precision";
    }
    return {};
}

std::string integer_hint(const FieldDifference& field) {
    const std::uint64_t gap = static_cast<std::uint64_t>(field.original) - static_cast<std::uint64_t>(field.port);
    const unsigned bits = 8 * size_of(field.type);
    if (gap % (std::uint64_t{1} << bits) == 0) {
        return fmt::format("is off by a multiple of 2^{}: look for a missed wrap", bits);
    }
    for (const unsigned narrower : {8U, 16U}) {
        if (gap == std::uint64_t{1} << narrower || -gap == std::uint64_t{1} << narrower) {
            return fmt::format("is off by 2^{}: look for a missed wrap or carry", narrower);
        }
    }
    return {};
}

/// Rows that all stand still would match at any shift.
bool follows(std::span<const Values> late, std::span<const Values> early, std::size_t frames) {
    constexpr std::size_t fewest_rows = 4;
    if (late.size() < frames + fewest_rows || early.size() < fewest_rows) {
        return false;
    }
    early = early.first(std::min(early.size(), late.size() - frames));
    return std::ranges::equal(early, late.subspan(frames, early.size())) &&
           std::ranges::adjacent_find(early, std::not_equal_to()) != early.end();
}

}  // namespace

std::string shift_hint(std::span<const Values> original, std::span<const Values> port) {
    for (std::size_t frames = 1; frames <= rows_for_shift / 3; ++frames) {
        if (const bool late = follows(port, original, frames); late || follows(original, port, frames)) {
            return fmt::format("from here the traces agree when shifted by {} frame{}: the port is {}", frames,
                               frames == 1 ? "" : "s", late ? "late" : "early");
        }
    }
    return {};
}

std::vector<std::string> hints_from_values(std::span<const FieldDifference> fields) {
    std::vector<std::string> hints;
    for (const FieldDifference& field : fields) {
        const std::string hint = field.type == Type::f32 ? float_hint(field) : integer_hint(field);
        if (!hint.empty() && hints.size() < most_fields_hinted) {
            hints.push_back(fmt::format("{} {}", field.name, hint));
        }
    }
    return hints;
}

}  // namespace lockstep
