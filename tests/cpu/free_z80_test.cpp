#include "cpu/free_z80.hpp"

#include <algorithm>

#include <gtest/gtest.h>

namespace lockstep::cpu {
namespace {

class FreeRun : public ::testing::Test {
protected:
    static constexpr Address origin = 0x8000;

    void load(const std::vector<std::uint8_t>& code, Address address = origin) { cpu->machine().load(address, code); }
    std::uint32_t& reg(std::string_view name) {
        return cpu->machine().registers().at(cpu->machine().architecture().find_register(name).value().index);
    }

    std::unique_ptr<FreeZ80> cpu = open_free_z80(0x4000);
    FreeZ80::Position position{origin};
};

TEST_F(FreeRun, PrefixesAreFetchesAndARunNeverEndsAfterOne) {
    // nop; rlc b; ld ix,0; rlc (ix+0); neg; ld r,a; a spare prefix and inc ix
    load({0x00, 0xCB, 0x00, 0xDD, 0x21, 0, 0, 0xDD, 0xCB, 0, 0x06, 0xED, 0x44, 0xED, 0x4F, 0xFD, 0xDD, 0x23});
    std::vector<std::uint32_t> fetches(7);
    std::ranges::generate(fetches, [&] { return cpu->run_for(position, 1).fetches; });
    EXPECT_EQ(fetches, (std::vector<std::uint32_t>{1, 2, 2, 2, 2, 2, 3}));
    EXPECT_EQ(position.pc, origin + 18);
}

TEST_F(FreeRun, ALongRunEndsOnItsFetch) {
    load({0x03, 0xCB, 0x02, 0x18, 0xFB});  // inc bc; rlc d; jr back
    for (std::uint32_t rounds = 1; rounds < 40; ++rounds) {
        reg("bc") = 0;
        EXPECT_EQ(cpu->run_for(position, 4 * rounds).fetches, 4 * rounds);
        EXPECT_EQ(reg("bc"), rounds);
        EXPECT_EQ(position.pc, origin);
    }
}

TEST_F(FreeRun, ACopyCanBeBrokenOffAndDoesNotWriteToTheRom) {
    load({0xED, 0xB0});
    load({1, 2, 3, 4}, 0x9000);
    reg("hl") = 0x9000;
    reg("de") = 0x3FFE;
    reg("bc") = 4;
    cpu->run_for(position, 6);
    EXPECT_EQ(position.pc, origin);
    cpu->run_for(position, 2);
    EXPECT_EQ(position.pc, origin + 2);
    EXPECT_EQ(cpu->machine().memory().read<std::uint32_t>(0x3FFE), 0x04030000U);
}

TEST_F(FreeRun, ItEndsAtAStopAndGoesOnFromThere) {
    cpu->stop_at(origin + 5);
    const FreeZ80::Ran ran = cpu->run_for(position, 100);
    EXPECT_EQ(ran.fetches, 5U);
    EXPECT_EQ(ran.result.stop, Stop::exit);
    EXPECT_EQ(cpu->run_for(position, 100).result.stop, Stop::budget);
    EXPECT_EQ(position.pc, origin + 105);
}

TEST_F(FreeRun, AnInterruptEndsAHalt) {
    load({0xFB, 0x76});  // ei; halt
    load({0x34, 0x12}, 0x90FF);
    reg("sp") = 0xA000;
    reg("i") = 0x90;
    reg("im") = 2;
    EXPECT_FALSE(cpu->interrupt(position));
    EXPECT_EQ(cpu->run_for(position, 50).fetches, 50U);
    EXPECT_TRUE(position.halted);
    EXPECT_TRUE(cpu->interrupt(position));
    EXPECT_EQ(position.pc, 0x1234U);
    EXPECT_EQ(cpu->machine().memory().read<std::uint16_t>(reg("sp")), origin + 2);
    EXPECT_EQ(reg("iff1"), 0U);
}

}  // namespace
}  // namespace lockstep::cpu
