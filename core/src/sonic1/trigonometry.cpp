// The game's two tables, worked out by the compiler, and the routines that read them.
#include <array>
#include <cstddef>
#include <numbers>

#include "lockstep/sonic1/routines.hpp"

namespace lockstep::sonic1 {
namespace {

/// For the first quarter turn, by the power series, as std::sin cannot run at compile time.
constexpr double true_sine(double angle) {
    const double radians = angle * std::numbers::pi / 128;
    double sum = 0;
    double term = radians;
    for (int power = 1; power < 24; power += 2) {
        sum += term;
        term *= -radians * radians / ((power + 1) * (power + 2));
    }
    return sum;
}

/// 256 sin(angle), cut toward zero.
constexpr auto sines = [] {
    std::array<i16, 256> table{};
    for (std::size_t angle = 0; angle <= 64; ++angle) {
        const auto sine = static_cast<i16>(angle == 64 ? 256 : 256 * true_sine(static_cast<double>(angle)));
        table[angle] = table[128 - angle] = sine;
        table[128 + angle] = table[(256 - angle) % 256] = wrapping_neg(sine);
    }
    // The cartridge has two wrong entries. The formula gives -115.
    table[147] = table[237] = -117;
    return table;
}();

/// atan(slope / 256), rounded to the nearest angle.
constexpr auto arctangents = [] {
    std::array<Angle, 257> table{};
    Angle angle = 0;
    for (std::size_t slope = 0; slope < table.size(); ++slope) {
        const double halfway_to_next = angle + 0.5;
        if (static_cast<double>(slope) > 256 * true_sine(halfway_to_next) / true_sine(64 - halfway_to_next)) {
            ++angle;
        }
        table[slope] = angle;
    }
    return table;
}();

}  // namespace

SineAndCosine calc_sine(Angle angle) {
    return {sines[angle], sines[wrapping_add(angle, 64)]};
}

Angle calc_angle(i16 x, i16 y) {
    if (x == 0 && y == 0) {
        return 64;
    }
    const u32 across = as_unsigned(wrapping_abs(x));
    const u32 down = as_unsigned(wrapping_abs(y));
    int angle = down < across ? arctangents[256 * down / across] : 64 - arctangents[256 * across / down];
    if (x < 0) {
        angle = 128 - angle;
    }
    return wrap<Angle>(y < 0 ? -angle : angle);
}

}  // namespace lockstep::sonic1
