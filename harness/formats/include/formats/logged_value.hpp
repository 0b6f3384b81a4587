// A field's value as emulators and RAM viewers show it: in hex, with either sign, and with bits that the model lacks.
#pragma once

#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "model/field.hpp"

namespace lockstep {

/// After `0x` or `$`, the field's bits: `0xFFFE` is -2 in an i16. Nothing for any other text.
std::optional<Value> parse_hex(std::string_view text, const Field& field);

/// What the type's bits can be read as, with a sign or without.
constexpr Range either_sign(Type type) {
    const Value count = Value{1} << (8 * size_of(type));
    return {-count / 2, count - 1};
}

/// The numbers that a start may give for the field.
inline Range accepted_range(const Field& field) {
    return field.angle ? either_sign(field.type) : field.limits();
}

/// An angle with the field's own sign. Any other field, or a number that is neither, stays, so that a missed wrap
/// shows.
inline Value with_own_sign(const Field& field, Value value) {
    return field.angle && either_sign(field.type).contains(value) ? wrap_to(field.type, value) : value;
}

/// The shorter way round, for two values in the angle's range.
Value angle_between(const Field& field, Value one, Value other);

/// Takes the bits that are outside the model off logged values, and remembers which it has met.
class UnmodelledBits {
public:
    Value drop(const Field& field, Value value);
    /// As in `flags bits 0x30000`.
    std::vector<std::string> names() const;

private:
    std::map<std::string, Value> dropped_;
};

}  // namespace lockstep
