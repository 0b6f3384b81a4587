#include "formats/json_output.hpp"

#include <gtest/gtest.h>

namespace lockstep::testing {
namespace {

TEST(JsonOutput, AFloatReadsBackAsItsVeryValue) {
    const auto text_of = [](Value bits) { return json_line(json_of(Type::f32, bits)); };
    EXPECT_EQ(text_of(from_float(-0.0F)), "-0.0");
    EXPECT_EQ(text_of(from_float(0.1F)), "0.10000000149011612");
    EXPECT_EQ(text_of(0x7FC00001), R"("0x7FC00001")");
    EXPECT_EQ(json_line(json_digits("0.10000000000000000001")), "0.10000000000000000001");
}

TEST(JsonOutput, ALongArrayHasALineAnItem) {
    const Json head{{"about", "a ]"}};
    const auto run = [](std::size_t index) { return Json{{"frames", index}}; };
    EXPECT_EQ(json_file(head, "inputs", 0, run), "{\n  \"about\": \"a ]\",\n  \"inputs\": []\n}\n");
    EXPECT_EQ(json_file(head, "inputs", 2, run),
              "{\n  \"about\": \"a ]\",\n  \"inputs\": [\n    {\"frames\": 0},\n    {\"frames\": 1}\n  ]\n}\n");
}

}  // namespace
}  // namespace lockstep::testing
