#include "formats/number.hpp"

#include <bit>
#include <cmath>

#include <gtest/gtest.h>

namespace lockstep::testing {
namespace {

std::optional<std::uint32_t> bits_of_decimal(std::string_view text) {
    const auto number = parse_float(text);
    return number ? std::optional(std::bit_cast<std::uint32_t>(*number)) : std::nullopt;
}

TEST(Numbers, ADecimalIsRoundedOnce) {
    EXPECT_EQ(bits_of_decimal("1.00000005960464478"), 0x3F800001U);  // Through binary64 it would be 1.
    EXPECT_EQ(bits_of_decimal("-0.0e99"), 0x80000000U);
    EXPECT_EQ(bits_of_decimal("1e-45"), 1U);
    EXPECT_EQ(bits_of_decimal("3.4028235e38"), 0x7F7FFFFFU);
    EXPECT_EQ(bits_of_decimal("-inf"), 0xFF800000U);
}

TEST(Numbers, WhatRoundsToInfinityOrToZeroIsOutOfRange) {
    for (const char* text : {"3.4028236e38", "1e-46", "-0.001e-44", "nan", "+1", "1 ", "1,5", ""}) {
        EXPECT_EQ(parse_float(text), std::nullopt) << text;
    }
    EXPECT_EQ(parse_all<double>("1e-400"), std::nullopt);
    float value = 0;
    EXPECT_EQ(parse_front("-4e38", value).ec, std::errc::result_out_of_range);
    EXPECT_EQ(value, -HUGE_VALF);
}

}  // namespace
}  // namespace lockstep::testing
