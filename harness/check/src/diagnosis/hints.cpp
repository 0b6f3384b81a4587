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

std::uint64_t gap_of(const FieldDifference& field) {
    return static_cast<std::uint64_t>(field.original) - static_cast<std::uint64_t>(field.port);
}

bool is_off_by_one(const FieldDifference& field) {
    return field.type != Type::f32 && (gap_of(field) == 1 || -gap_of(field) == 1);
}

/// A speed that is off by one moves a finer position by a power of two, and that is no wrap.
std::string integer_hint(const FieldDifference& field, bool beside_off_by_one) {
    const std::uint64_t gap = gap_of(field);
    const unsigned bits = 8 * size_of(field.type);
    if (gap % (std::uint64_t{1} << bits) == 0) {
        return fmt::format("is off by a multiple of 2^{}: look for a missed wrap", bits);
    }
    for (const unsigned narrower : {8U, 16U}) {
        if (!beside_off_by_one && (gap == std::uint64_t{1} << narrower || -gap == std::uint64_t{1} << narrower)) {
            return fmt::format("is off by 2^{}: look for a missed wrap or carry", narrower);
        }
    }
    return {};
}

/// Two fields that slip in opposite ways look swapped by chance.
bool is_small_slip(const FieldDifference& field) {
    return field.type == Type::f32 ? !float_hint(field).empty() : is_off_by_one(field);
}

void add_swaps(std::span<const FieldDifference> fields, std::vector<std::string>& hints) {
    constexpr std::size_t most_fields_paired = 32;
    fields = fields.first(std::min(fields.size(), most_fields_paired));
    for (std::size_t i = 0; i < fields.size(); ++i) {
        const FieldDifference& one = fields[i];
        for (const FieldDifference& other : fields.subspan(i + 1)) {
            if (one.type == other.type && one.original == other.port && one.port == other.original &&
                !is_small_slip(one) && hints.size() < most_fields_hinted) {
                hints.push_back(
                    fmt::format("{} and {} have each other's values: look for a swap", one.name, other.name));
            }
        }
    }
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
    const bool off_by_one = std::ranges::any_of(fields, is_off_by_one);
    for (const FieldDifference& field : fields) {
        const std::string hint = field.type == Type::f32 ? float_hint(field) : integer_hint(field, off_by_one);
        if (!hint.empty() && hints.size() < most_fields_hinted) {
            hints.push_back(fmt::format("{} {}", field.name, hint));
        }
    }
    add_swaps(fields, hints);
    return hints;
}

}  // namespace lockstep
