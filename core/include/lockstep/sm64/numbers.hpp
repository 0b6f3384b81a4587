// The game's numbers: floats as the VR4300 computes them, 16-bit angles, and sets of flags.
#pragma once

#include <bit>
#include <cmath>
#include <concepts>
#include <type_traits>

#include "lockstep/guest/integers.hpp"
#include "lockstep/sm64/halt.hpp"

namespace lockstep::sm64 {

/// How a double becomes a float. The Wii's Virtual Console rounds toward zero, which the Nintendo 64 does not.
enum class Rounding : u8 { nearest, wii_vc };

/// A binary32 under the game's FPU settings. Every result is rounded, and flushed to zero if it is denormal.
/// A denormal or NaN operand, or an invalid operation, throws Halt. Copying never does.
class Float {
public:
    constexpr Float() = default;
    constexpr Float(float value) : value_(value) {}

    static constexpr Float from_integer(i32 value) { return static_cast<float>(value); }

    constexpr float value() const { return value_; }

    /// Rounds toward zero, and traps beyond 32 bits.
    i32 truncated() const {
        const bool fits = without_sign(value_) < without_sign(0x1p31F);
        if (!fits && number() != -0x1p31F) {
            halt(Exit::trap, "a float is too large for an integer");
        }
        return static_cast<i32>(operand());
    }

    friend Float operator+(Float a, Float b) { return result(a.operand() + b.operand()); }
    friend Float operator-(Float a, Float b) { return result(a.operand() - b.operand()); }
    friend Float operator*(Float a, Float b) { return result(a.operand() * b.operand()); }
    friend Float operator/(Float a, Float b) { return result(a.operand() / b.operand()); }
    Float operator-() const { return result(-operand()); }
    Float& operator+=(Float other) { return *this = *this + other; }
    Float& operator-=(Float other) { return *this = *this - other; }
    Float& operator*=(Float other) { return *this = *this * other; }
    Float& operator/=(Float other) { return *this = *this / other; }
    Float sqrt() const { return result(std::sqrt(operand())); }

    /// In double precision, rounded once.
    Float times_double(double factor, Rounding rounding = Rounding::nearest) const {
        return narrowed(operand() * factor, rounding);
    }
    Float plus_double(double term, Rounding rounding) const { return narrowed(operand() + term, rounding); }
    static Float narrowed(double exact, Rounding rounding) {
        const auto nearest = static_cast<float>(exact);
        const bool overshoots = rounding == Rounding::wii_vc && std::abs(double{nearest}) > std::abs(exact);
        return result(overshoots ? std::nextafter(nearest, 0.0F) : nearest);
    }

    // Comparisons accept denormals.
    friend bool operator==(Float a, Float b) { return a.value_ == b.value_; }
    friend bool operator<(Float a, Float b) { return a.number() < b.number(); }
    friend bool operator<=(Float a, Float b) { return a.number() <= b.number(); }
    friend bool operator>(Float a, Float b) { return b < a; }
    friend bool operator>=(Float a, Float b) { return b <= a; }

private:
    // Tests of the bits, so that no compiler flag can remove them or fuse operations across them.
    static constexpr u32 without_sign(float value) { return std::bit_cast<u32>(value) << 1U; }
    static constexpr bool is_denormal(float value) { return without_sign(value) - 1 < 0x00FFFFFF; }
    static constexpr bool is_normal_or_infinite(float value) { return without_sign(value) - 0x01000000 <= 0xFE000000; }
    static constexpr bool is_nan(float value) { return without_sign(value) > 0xFF000000; }

    float operand() const {
        if (is_denormal(value_)) {
            halt(Exit::trap, "a denormal operand");
        }
        return value_;
    }

    float number() const {
        if (is_nan(value_)) {
            halt(Exit::trap, "a NaN operand");
        }
        return value_;
    }

    static Float result(float value) {
        if (is_normal_or_infinite(value)) [[likely]] {
            return value;
        }
        if (is_nan(value)) {
            halt(Exit::trap, "a NaN operand or result");
        }
        return std::copysign(0.0F, value);  // Masking the bits would send every result through an integer register.
    }

    float value_ = 0;
};

/// y is up.
struct Vec3 {
    Float x;
    Float y;
    Float z;

    bool operator==(const Vec3&) const = default;
};

/// 65536 to the turn. A yaw of 0 faces +z, and 0x4000 faces +x. Sums and differences wrap.
struct Angle {
    i16 units = 0;

    constexpr Angle() = default;
    constexpr explicit Angle(i32 value) : units(wrap<i16>(value)) {}

    /// The distance from 0 in either direction: 0 to 0x8000.
    constexpr i32 magnitude() const { return units < 0 ? -units : units; }

    friend constexpr Angle operator+(Angle a, Angle b) { return Angle(a.units + b.units); }
    friend constexpr Angle operator-(Angle a, Angle b) { return Angle(a.units - b.units); }
    constexpr Angle& operator+=(Angle other) { return *this = *this + other; }
    friend constexpr bool operator==(Angle, Angle) = default;
};

inline constexpr Angle quarter_turn{0x4000};
inline constexpr Angle half_turn{0x8000};

/// The game's tables, which ignore an angle's low four bits.
Float sine(Angle angle);
Float cosine(Angle angle);

/// The yaw of a direction. Follows atan2s, and takes z first as it does.
Angle yaw_of(Float z, Float x);

/// A word whose bits are named by the enumeration `Bit`.
template <class Bit>
struct Bits {
    using Word = std::underlying_type_t<Bit>;
    Word word = 0;

    template <std::same_as<Bit>... Each>
    static constexpr Bits of(Each... bits) {
        return {static_cast<Word>((0U | ... | static_cast<Word>(bits)))};
    }

    bool operator==(const Bits&) const = default;

    constexpr bool has(Bit bit) const { return has_any(bit); }
    constexpr bool has_any(std::same_as<Bit> auto... bits) const { return (word & of(bits...).word) != 0; }
    constexpr void set(Bit bit) { word |= of(bit).word; }
    constexpr void clear(std::same_as<Bit> auto... bits) { word &= static_cast<Word>(~of(bits...).word); }

    constexpr void set_if(bool condition, Bit bit) {
        if (condition) {
            set(bit);
        }
    }
};

}  // namespace lockstep::sm64
