#include "lockstep/guest/integers.hpp"

#include <gtest/gtest.h>

namespace lockstep {
namespace {

TEST(GuestIntegers, ArithmeticWrapsInTheWidthOfItsFirstOperand) {
    EXPECT_EQ(wrapping_add(i16{32767}, 1), -32768);
    EXPECT_EQ(wrapping_add(INT32_MAX, 1), INT32_MIN);
    EXPECT_EQ(wrapping_sub(u8{0}, 1), 255);
    EXPECT_EQ(wrapping_mul(u16{65535}, u16{65535}), 1);
    EXPECT_EQ(wrapping_mul(65536, -32769), 2147418112);
}

TEST(GuestIntegers, TheMostNegativeValueIsItsOwnNegation) {
    EXPECT_EQ(wrapping_neg(INT32_MIN), INT32_MIN);
    EXPECT_EQ(wrapping_abs(i16{-32768}), -32768);
    EXPECT_EQ(wrapping_abs(i16{-5}), 5);
}

TEST(GuestIntegers, ShiftsRoundDown) {
    EXPECT_EQ(shift_right(i16{-1001}, 1), -501);
    EXPECT_EQ(shift_right(i16{1001}, 1), 500);
}

}  // namespace
}  // namespace lockstep
