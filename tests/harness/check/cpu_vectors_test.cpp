#include <fmt/format.h>

#include "support/outside_files.hpp"
#include "support/program.hpp"
#include "support/scratch_folder.hpp"

namespace lockstep::testing {
namespace {

using ::testing::HasSubstr;

std::string z80_state(int a, int pc, int r, std::string_view ram) {
    return fmt::format(
        R"({{"a":{},"pc":{},"r":{},"ram":[{}],"f":0,"b":0,"c":0,"d":0,"e":0,"h":0,"l":9,"i":0,"ix":0,"iy":0,"sp":0,)"
        R"("af_":0,"bc_":0,"de_":0,"hl_":0,"im":0,"iff1":0,"iff2":0,"wz":0,"q":0}})",
        a, pc, r, ram);
}

/// ld (hl),a, with 7 in A and 9 in HL.
std::string z80_case(int a, std::string_view ram, int t_states) {
    return fmt::format(R"({{"name":"store","tstates":{},"initial":{},"final":{},"ports":[]}})"
                       "\n",
                       t_states, z80_state(7, 0, 0, "[0,119]"), z80_state(a, 1, 1, ram));
}

std::string m68000_case(int opcode, int vector, int sr) {
    const auto state = [&](int pc, int status) {
        return fmt::format(
            R"({{"pc":{},"sr":{},"ram":[[256,{}]],"d0":0,"d1":0,"d2":0,"d3":0,"d4":0,"d5":0,"d6":0,"d7":0,)"
            R"("a0":0,"a1":0,"a2":0,"a3":0,"a4":0,"a5":0,"a6":0,"usp":2,"ssp":4}})",
            pc, status, opcode);
    };
    return fmt::format(R"({{"name":"one","vector":{},"initial":{},"final":{}}})", vector, state(260, 0),
                       state(262, sr));
}

class CpuVectors : public ::testing::Test {
protected:
    Ran run(std::string_view contents) const {
        return run_lockstep({"cpu-test", folder.write("cases.jsonl", contents)});
    }

    ScratchFolder folder;
};

TEST_F(CpuVectors, PassWhenExact) {
    const Ran ran =
        run(z80_case(7, "[9,7]", 7) + "\r\n" + m68000_case(0x7000, 0, 4) + "\n" + m68000_case(0x4E41, 33, 0));
    EXPECT_EQ(ran.status, 0);
    EXPECT_EQ(ran.out, "3 cases: 3 exact, 0 refused, 0 wrong\n");
}

TEST_F(CpuVectors, FailOnEachKindOfDifference) {
    const std::vector<std::pair<std::string, std::string>> cases{
        {z80_case(8, "[9,7]", 7), "af: expected 0x800, got 0x700"},
        {z80_case(7, "[9,6]", 7), "the byte at 0x9: expected 0x6, got 0x7"},
        {z80_case(7, "", 7), "the byte at 0x9: expected 0x0, got 0x7"},
        {z80_case(7, "[9,7]", 4), "T-states"},
        {m68000_case(0x7000, 0, 0), "sr: expected 0x0, got 0x4"},
        {m68000_case(0x7000, 3, 4), "expected exception 3, got none"},
        {m68000_case(0x4E41, 32, 0), "expected exception 32, got trap"},
    };
    for (const auto& [contents, difference] : cases) {
        const Ran ran = run(contents);
        EXPECT_EQ(ran.status, 1);
        EXPECT_THAT(ran.out, HasSubstr(difference));
    }
}

TEST_F(CpuVectors, RefuseABadFile) {
    const auto refused = [&](std::string_view contents, const std::vector<std::string>& parts) {
        expect_refusal({"cpu-test", folder.write("bad.jsonl", contents)}, parts);
    };
    refused("\n", {"bad.jsonl", "no case"});
    refused(z80_case(7, "[9,7]", 7) + z80_case(256, "", 7), {"line 2", "final.a", "255"});
    refused(R"({"name":"x","initial":{"r0":1}})", {"line 1", "68000 or a Z80"});
    refused("\x1F\x8B\x08", {"bad.jsonl", "cut short"});
}

TEST_F(CpuVectors, OfOurOwnAreAllExact) {
    EXPECT_THAT(run_lockstep({"cpu-test", "tests/cpu/vectors/m68000.jsonl.gz"}).out, HasSubstr("335 cases: 335 exact"));
    EXPECT_THAT(run_lockstep({"cpu-test", "tests/cpu/vectors/z80.jsonl.gz"}).out, HasSubstr("115 cases: 115 exact"));
}

TEST_F(CpuVectors, OfThe68000AreAllExact) {
    SKIP_WITHOUT_SHARED("cpu-vectors");
    EXPECT_THAT(run_lockstep({"cpu-test", shared("cpu-vectors/m68000/m68000.jsonl.gz"), "--json"}).out,
                HasSubstr(R"("refused": 0, "wrong": 0)"));
}

TEST_F(CpuVectors, OfTheZ80AreAllExact) {
    SKIP_WITHOUT_SHARED("cpu-vectors");
    EXPECT_THAT(run_lockstep({"cpu-test", shared("cpu-vectors/z80/z80.jsonl.gz"), "--json"}).out,
                HasSubstr(R"("refused": 0, "wrong": 0)"));
}

}  // namespace
}  // namespace lockstep::testing
