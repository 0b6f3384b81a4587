#include "value_source.hpp"

#include <array>
#include <cmath>
#include <limits>

namespace lockstep {
namespace {

constexpr Value sign_bit = 0x80000000;

Value either_side(Value value, Random& random) {
    return value + random.pick({-1, 0, 0, 1});
}

Value signed_either_way(Value value, Random& random) {
    return random.one_in(2) ? value : -value;
}

Value boundary(const Field& field, Random& random) {
    const Range limits = field.limits();
    const Value power = Value{1} << random.below(8 * std::size_t{size_of(field.type)});
    return either_side(random.pick<Value>({0, 0, limits.low, limits.high, power, -power}), random);
}

/// Every order of magnitude is as likely as any other.
Value any_magnitude(Type type, Random& random) {
    const auto size = random.between<Value>(0, (Value{2} << random.below(8 * std::size_t{size_of(type)})) - 1);
    return is_signed(type) ? signed_either_way(size, random) : size;
}

Value awkward_float(Random& random) {
    using Limits = std::numeric_limits<float>;
    constexpr std::array awkward{Limits::denorm_min(),
                                 Limits::min(),
                                 Limits::max(),
                                 Limits::infinity(),
                                 Limits::quiet_NaN(),
                                 0x1p15F,
                                 0x1p16F,
                                 0x1p24F,
                                 0x1p31F,
                                 0x1p32F};
    return random.one_in(3) ? random.between<Value>(0, sign_bit - 1)
                            : either_side(from_float(random.pick(awkward)), random);
}

Value nudge_float(Value value, Random& random) {
    const float number = to_float(value);
    if (number != 0 && random.one_in(2)) {
        return value + random.pick({-2, -1, 1, 2});
    }
    return from_float(random.one_in(4) ? std::round(number)
                                       : number + std::ldexp(random.real(-1, 1), random.between(-2, 8)));
}

}  // namespace

Value fit(const Field& field, Value value) {
    value = wrap_to(field.type, value & 0xFFFFFFFF);  // A trace may hold any 64 bits, on which wrap_to would overflow.
    if (!field.range || field.range->contains(value)) {
        return value;
    }
    const Value count = field.range->high - field.range->low + 1;
    return ((value - field.range->low) % count + count) % count + field.range->low;
}

void fit(const Fields& fields, std::span<Value> state) {
    for (const Field& field : fields) {
        const Range limits = field.limits();
        for (Value& value : field.in(state)) {
            if (!limits.contains(value)) {
                value = fit(field, value);
            }
        }
    }
}

Value ValueSource::integer(const Field& field, Random& random) const {
    if (!field.names.empty() && !random.one_in(8)) {
        return random.pick(field.names).value;
    }
    const Range limits = field.limits();
    const std::size_t kind = limits.high - limits.low < 8 ? 0 : random.below(10);
    if (kind < 2) {
        return random.between<Value>(limits.low, limits.high);
    }
    if (kind < 4) {
        return boundary(field, random);
    }
    if (kind < 7 && !integers_.empty()) {
        const Value constant = random.pick(integers_);
        return either_side(random.one_in(4) ? -constant : constant, random);
    }
    return kind == 7 ? field.initial : any_magnitude(field.type, random);
}

Value ValueSource::real(Random& random, bool wild) const {
    const Value sign = random.one_in(2) ? sign_bit : 0;
    const std::size_t kind = random.below(10);
    if (kind == 0) {
        return sign;
    }
    if (kind == 1 && wild) {
        return awkward_float(random) ^ sign;
    }
    if (kind < 5 && !floats_.empty()) {
        const float constant = random.pick(floats_);
        const Value near = constant == 0 ? 0 : either_side(from_float(constant), random);
        return random.one_in(3) ? near ^ sign_bit : near;
    }
    // All 24 bits are random: round numbers hide rounding.
    const float number =
        std::ldexp(random.real(1, 2), random.one_in(4) ? random.between(-8, 15) : random.between(-1, 7));
    return from_float(kind < 7 ? std::round(number) : number) ^ sign;
}

Value ValueSource::allowed(const Field& field, Value value) const {
    value = fit(field, value);
    const float size = std::fabs(to_float(value));
    const bool is_tame = size >= 0x1p-20F && size <= 0x1p20F;
    return tame_ && field.type == Type::f32 && !is_tame ? value & sign_bit : value;
}

Value ValueSource::draw(const Field& field, Random& random, bool wild) const {
    return allowed(field, field.type == Type::f32 ? real(random, wild) : integer(field, random));
}

void ValueSource::mutate(const Fields& fields, std::span<Value> state, Random& random) const {
    if (state.empty()) {  // A draft of a binding.
        return;
    }
    const Field& field = fields[random.below(fields.size())];
    const Field& other = fields[random.below(fields.size())];
    const bool is_float = field.type == Type::f32;
    Value& value = state[field.slot + random.below(field.count)];
    const std::size_t kind = random.below(8);
    if (kind < 2) {
        value = is_float ? nudge_float(value, random) : value + signed_either_way(1 << random.below(5), random);
    } else if (kind == 2 && is_float == (other.type == Type::f32)) {
        const Value met = state[other.slot + random.below(other.count)];
        const Value mirrored = is_float ? met ^ sign_bit : -met;
        value = random.one_in(4) ? mirrored : met;
        value = is_float && to_float(value) == 0 ? value : either_side(value, random);
    } else {
        value = draw(field, random, random.one_in(4));
    }
    value = allowed(field, value);
}

}  // namespace lockstep
