// A trace or a port may hold any 64-bit number, and a log any decimal. The sanitizers watch the arithmetic.
#include "formats/json.hpp"
#include "support/program.hpp"
#include "support/scratch_folder.hpp"

namespace lockstep::testing {
namespace {

using ::testing::HasSubstr;

TEST(ExtremeNumbers, TheEndsOf64BitsDifferAndAreShownWhole) {
    const ScratchFolder folder;
    const std::string play = folder.write("play.json", R"({"format": 1, "game": "tonypa", "world": "map.json",
        "inputs": [{"frames": 1}]})");
    folder.write("map.json", R"({"format": 1, "game": "tonypa", "rows": ["....", "....", "####"]})");
    for (const auto& [decimal, hex] : {std::pair("-9223372036854775808", "(-0x8000000000000000)"),
                                       std::pair("9223372036854775807", "(0x7FFFFFFFFFFFFFFF)")}) {
        folder.write("play.csv", std::string("frame,x\n0,75\n1,") + decimal + "\n");
        const Ran ran = run_lockstep({"test", play});
        EXPECT_EQ(ran.status, 1) << ran.err;
        EXPECT_THAT(ran.out, HasSubstr(hex));
    }
}

TEST(ExtremeNumbers, OneBeyondADoubleIsAStringInJson) {
    const ScratchFolder folder;
    const Ran ran = run_lockstep({"compare", folder.write("a.csv", "frame,n\n0,1e300\n"),
                                  folder.write("b.csv", "frame,n\n0,1e400\n"), "--json"});
    EXPECT_THAT(ran.out, HasSubstr(R"("original": 1e300, "port": "1e400")"));
    EXPECT_NO_THROW(JsonDocument(ran.out, "the report"));
}

}  // namespace
}  // namespace lockstep::testing
