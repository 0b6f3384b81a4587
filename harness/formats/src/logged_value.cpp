#include "formats/logged_value.hpp"

#include <algorithm>
#include <cstdlib>

#include <fmt/format.h>

#include "formats/cell.hpp"

namespace lockstep {

std::optional<Value> parse_hex(std::string_view text, const Field& field) {
    const std::optional<Number> number = marked_hex(text, &field);
    return number && number->other.empty() ? std::optional(number->value) : std::nullopt;
}

Value angle_between(const Field& field, Value one, Value other) {
    const Value turn = either_sign(field.type).high + 1;
    const Value gap = std::abs(one - other);
    return std::min(gap, turn - gap);
}

Value UnmodelledBits::drop(const Field& field, Value value) {
    const Range range = either_sign(field.type);
    if (!field.modelled_bits || !range.contains(value)) {
        return value;
    }
    if (const Value others = value & range.high & ~*field.modelled_bits; others != 0) {
        dropped_[field.name] |= others;
    }
    return value & *field.modelled_bits;
}

std::vector<std::string> UnmodelledBits::names() const {
    std::vector<std::string> names;
    names.reserve(dropped_.size());
    for (const auto& [field, bits] : dropped_) {
        names.push_back(fmt::format("{} bits 0x{:X}", field, bits));
    }
    return names;
}

}  // namespace lockstep
