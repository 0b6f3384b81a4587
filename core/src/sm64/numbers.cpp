#include "lockstep/sm64/numbers.hpp"

#include <array>
#include <cstddef>
#include <numbers>

namespace lockstep::sm64 {
namespace {

// The tables come from series, not from the host's libm, so they are the same everywhere.

constexpr double series_sine(double x) {
    double term = x;
    double sum = x;
    for (int n = 2; n < 24; n += 2) {
        term *= -x * x / (n * (n + 1));
        sum += term;
    }
    return sum;
}

/// Euler's series, which gains at least a bit a term for |x| <= 1.
constexpr double series_arctangent(double x) {
    const double ratio = x * x / (1 + x * x);
    double term = x / (1 + x * x);
    double sum = term;
    for (int n = 2; n < 64; n += 2) {
        term *= ratio * n / (n + 1);
        sum += term;
    }
    return sum;
}

constexpr auto sines = [] {
    std::array<float, 4096> table{};
    for (std::size_t i = 1; i <= 1024; ++i) {
        const auto value = static_cast<float>(series_sine(static_cast<double>(i) * std::numbers::pi / 2048));
        table[i] = table[2048 - i] = value;
        table[2048 + i] = table[4096 - i] = -value;
    }
    return table;
}();

constexpr auto arctangents = [] {
    std::array<i16, 1025> table{};
    for (std::size_t i = 0; i < table.size(); ++i) {
        const auto halves =
            static_cast<i32>(series_arctangent(static_cast<double>(i) / 1024) * 65536 / std::numbers::pi);
        table[i] = wrap<i16>((halves + 1) / 2);
    }
    return table;
}();

/// Follows atan2_lookup. Needs 0 <= small <= large.
i32 angle_in_octant(Float small, Float large) {
    if (large == 0.0F) {
        return 0;
    }
    return arctangents[as_unsigned((small / large * 1024.0F + 0.5F).truncated())];
}

}  // namespace

void halt(Exit exit, const char* cause) {
    throw Halt(exit, cause);
}

Float sine(Angle angle) {
    return sines[as_unsigned(angle.units) >> 4U];
}

Float cosine(Angle angle) {
    return sine(angle + quarter_turn);
}

Angle yaw_of(Float z, Float x) {
    const bool negative_x = x < 0.0F;
    const bool negative_z = z < 0.0F;
    const Float across = negative_x ? -x : x;
    const Float along = negative_z ? -z : z;
    const i32 in_quadrant = along >= across ? angle_in_octant(across, along) : 0x4000 - angle_in_octant(along, across);
    const i32 in_half = negative_z ? 0x8000 - in_quadrant : in_quadrant;
    return Angle(negative_x ? -in_half : in_half);
}

}  // namespace lockstep::sm64
