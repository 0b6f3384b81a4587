#include "formats/checkpoint.hpp"

#include <gtest/gtest.h>

namespace lockstep {
namespace {

TEST(Record, ANumberOfAnyLengthIsHeldToItsBound) {
    EXPECT_EQ(RecordReader("\x05").number(5), 5);
    for (std::size_t length = 1; length < 12; ++length) {
        EXPECT_THROW(RecordReader(std::string(length, '\xFF') + '\0').number(5), Error) << length;
    }
}

}  // namespace
}  // namespace lockstep
