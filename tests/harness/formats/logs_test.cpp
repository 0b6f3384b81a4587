// Logs and starts as emulators, RAM viewers and ports really write them, through every command that reads one.
#include <fmt/format.h>

#include "formats/trace_file.hpp"
#include "games/games.hpp"
#include "support/program.hpp"
#include "support/scratch_folder.hpp"

namespace lockstep::testing {
namespace {

using ::testing::AllOf;
using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::Not;
using ::testing::StartsWith;
using Words = std::vector<std::string>;

auto agrees() {
    return StartsWith(R"({"status": "agree")");
}

auto parts_on(int frame) {
    return HasSubstr(fmt::format(R"("difference": {{"frame": {},)", frame));
}

auto leaves_out(std::string_view names) {
    return HasSubstr(fmt::format(R"("not_compared": [{}])", names));
}

class Logs : public ::testing::Test {
protected:
    ScratchFolder folder;
    const std::string jump = "frame,y,y_speed\n0,492,0\n1,497,-1664\n";

    /// The report, or the refusal.
    std::string compare(const std::string& original, const std::string& port, Words options = {}) const {
        options.insert(options.begin(), {"compare", folder.write("a", original), folder.write("b", port), "--json"});
        const Ran ran = run_lockstep(options);
        return ran.status == 2 ? "refused: " + ran.err : ran.out;
    }

    std::string row(const std::string& names, const std::string& original, const std::string& port,
                    const Words& options = {}) const {
        return compare(names + '\n' + original + '\n', names + '\n' + port + '\n', options);
    }

    std::string scenario(const std::string& game, const std::string& start, const std::string& input = "") const {
        const std::string world = std::filesystem::absolute("tests/recordings/" + game + "/worlds/flat.json");
        return folder.write("case.json", fmt::format(R"({{"format": 1, "game": "{}", "world": "{}", "start": {{{}}},
                                                     "inputs": [{{"frames": 2{}}}]}})",
                                                     game, world, start, input));
    }

    std::string trace(const std::string& game, const std::string& start, const std::string& input = "") const {
        const Ran ran = run_lockstep({"run", scenario(game, start, input)});
        EXPECT_EQ(ran.status, 0) << ran.err;
        return ran.out;
    }
};

TEST_F(Logs, RowsOfDataAreNeverATitle) {
    for (const char* above :
         {"x,y\n1,2\n", "1,2\n", "x\n1\n", "x;y\n1;2\n", "x y\n1 2\n", "x,y\nFF,AB\n", "1,run,left\n",
          "state,x\nidle,5\n", "0x10,-1.5e3\n", "true,false\n", "My log\n1,2,3\n"}) {
        for (const char* table : {"x,y,z\n5,6,7\n", "frame,x,y\n5,6,7\n"}) {
            const std::string log = std::string(above) + table;
            EXPECT_THAT(compare(log, log), AllOf(StartsWith("refused"), HasSubstr("a row of data above"))) << log;
        }
    }
    for (const char* title : {"2024-05-01\n", "Start,256,492,ghz\n", "1 frame a row\n", "Key,Value\nSeed,5\n"}) {
        EXPECT_THAT(compare(jump, title + jump), agrees()) << title;
    }
}

TEST_F(Logs, AnUnknownColumnChangesNothingAboutTheOthers) {
    const std::string port = "x,z\n13.1186028,-891.649414\n";
    for (const char* extra : {"rng", "speed", "angle", "score"}) {
        const std::string original = fmt::format("x,z,{}\n13.118602752686,-891.6494140625,7\n", extra);
        EXPECT_THAT(compare(original, port), AllOf(agrees(), leaves_out(fmt::format("\"{}\"", extra))));
        EXPECT_THAT(compare(original, "x,z\n13.1186028,-891.649475\n"), parts_on(0));
    }
    EXPECT_THAT(compare("vel_y;version\n1,625;1.2\n", "vel_y\n1.625\n"), agrees());
    EXPECT_THAT(compare("y_speed,rng\n16,00FF\n", "y_speed,rng\n0010,00FF\n", {"--hex"}),
                HasSubstr("the port is read"));
}

TEST_F(Logs, RowsThatBeginWithAWordAreNoTitleEither) {
    const std::string log = "idle,1\nwalk,2\naction,x\nidle,1\n";
    EXPECT_THAT(compare(log, log), HasSubstr("a row of data above"));
}

TEST_F(Logs, AnotherGamesNamesInOneLogDoNotChooseTheGame) {
    EXPECT_THAT(compare("x,forward_vel,x_speed,y_speed,in_air\n13.118602752686,8.9139537811279,4,4,0\n",
                        "x,forward_vel\n13.1186028,8.91395378\n"),
                agrees());
}

TEST_F(Logs, JsonMayHaveVectorsAndDescribeItself) {
    EXPECT_THAT(compare("frame,x,z,vel_y\n0,1,3,5\n", R"({"frame": 0, "pos": [1, 2, 4], "mario": {"vel": [0, 5, 0]}})"),
                AllOf(parts_on(0), HasSubstr(R"("name": "z")"), leaves_out(R"("vel_x", "vel_z", "y")")));
    for (const char* log :
         {R"({"game": "sonic1", "frame": [0, 1], "y": [492, 497]})",
          R"({"type": "header"} {"type": "row", "frame": 0, "y": 492} {"type": "row", "frame": 1, "y": 497})"}) {
        EXPECT_THAT(compare(jump, log), agrees()) << log;
    }
}

TEST_F(Logs, AStartInMidJumpMayHaveTheBitsOfItsSounds) {
    EXPECT_EQ(trace("sm64", R"("flags": "0x00030111")"), trace("sm64", R"("flags": 273)"));
}

TEST_F(Logs, AnUnknownColumnThatBothHaveIsStillCompared) {
    EXPECT_THAT(row("vel_y,rng", "1,5", "1,6"), parts_on(0));
    EXPECT_THAT(row("vel_y,rng", "1,5", "1,5.0"), agrees());
    EXPECT_THAT(row("vel_y,note,rng", "1,,00FF", "1,,00FF"), agrees());
    EXPECT_THAT(row("vel_y,note", "1,run", "1,walk", {"--tolerance", "note=1"}),
                HasSubstr(R"("original": "run", "port": "walk")"));
}

TEST_F(Logs, EverydayNamesHideNoDifferenceInAnotherGamesLog) {
    EXPECT_THAT(row("x,y,z,ammo", "0.30000000000000004,0,0,1", "0.3,0,0,1"),
                AllOf(parts_on(0), HasSubstr("--game sm64")));
    EXPECT_THAT(row("x,y,z,ammo", "16777216,0,0,1", "16777217,0,0,1"), parts_on(0));
    EXPECT_THAT(row("x,y,ammo", "0.1,0,1", "0.100000001,0,1"), parts_on(0));
    EXPECT_THAT(row("x,y,flags,ammo", "1,2,1,3", "1,2,33,3"), AllOf(parts_on(0), HasSubstr("--game sm64")));
    EXPECT_THAT(row("x,y,z,ammo", "0.30000000000000004,0,0,1", "0.3,0,0,1", {"--game=sm64"}), agrees());
}

TEST_F(Logs, AnAngleIsTheSameSignedOrUnsignedAndNothingElseIs) {
    EXPECT_THAT(row("face_yaw", "63686", "-1850"), AllOf(agrees(), HasSubstr("signed or unsigned: face_yaw")));
    EXPECT_THAT(row("floor_yaw", "-32768", "32768"), agrees());
    EXPECT_THAT(row("in_air,angle", "0,252", "0,-4"), agrees());
    EXPECT_THAT(row("in_air,angle", "0,252", "0,0xFFFFFFFC"), agrees());
    EXPECT_THAT(row("face_yaw", "63686", "-1851"), parts_on(0));
    EXPECT_THAT(row("face_yaw", "10", "65546"), parts_on(0));
    EXPECT_THAT(row("face_yaw,health", "0,-2", "0,65534"), parts_on(0));
    EXPECT_THAT(row("face_yaw", "32767", "32769", {"--tolerance", "face_yaw=2"}), StartsWith(R"({"status": "close")"));
    EXPECT_THAT(row("x,y,angle", "1,2,252", "1,2,-4"), AllOf(parts_on(0), HasSubstr("--game says")));
}

TEST_F(Logs, BitsOutsideTheModelAreLeftOutAndNamed) {
    EXPECT_THAT(row("y,flags", "0,196881", "0,273"), AllOf(agrees(), leaves_out(R"("flags bits 0x30000")")));
    EXPECT_THAT(row("y,flags", "0,17", "0,-2147483631"), AllOf(agrees(), leaves_out(R"("flags bits 0x80000000")")));
    EXPECT_THAT(row("face_yaw,held", "0,0x8010", "0,0x8000"), AllOf(agrees(), leaves_out(R"("held bits 0x10")")));
    EXPECT_THAT(row("y,flags", "0,196881", "0,17"), parts_on(0));
    EXPECT_THAT(row("y,flags", "0,17", "0,0x100000011"), parts_on(0));
    EXPECT_THAT(row("y,flags", "0,17", "0,17"), leaves_out(""));
}

TEST_F(Logs, ATraceIsReadByTheSameRules) {
    const Fields& fields = find_game(all_games(), "sm64").fields;
    TraceReader reader(folder.write("t.csv", ",frame,face_yaw,note,flags,health\n0,0,63686,hi,196881,65534\n"), fields);
    Values state(fields.slots());
    ASSERT_TRUE(reader.next(state));
    const StateView mario(fields, state);
    EXPECT_THAT((Values{mario["face_yaw"], mario["flags"], mario["health"]}), ElementsAre(-1850, 273, 65534));
    EXPECT_THAT(reader.left_out(), ElementsAre("column 1", "note", "flags bits 0x30000"));

    const std::string path = scenario("sm64", R"("face_yaw": -1850)");
    folder.write("case.csv", "frame,face_yaw,rng\n0,63686,1\n1,63686,2\n2,63686,3\n");
    EXPECT_EQ(run_lockstep({"test", path}).status, 0);
    folder.write("case.csv", "frame,face_yaw,rng\n0,63686,1\n1,63686,2\n2,63687,3\n");
    EXPECT_EQ(run_lockstep({"test", path}).status, 1);
    folder.write("case.csv", "frame,face_yw\n0,63686\n");
    expect_refusal({"test", path}, {"nothing would be compared", "did you mean \"face_yaw\""});
}

TEST_F(Logs, EveryFormGivesTheSameRows) {
    const Words sonic{"--game=sonic1"};
    const std::string clean = compare(jump, jump, sonic);
    ASSERT_THAT(clean, agrees());
    const std::string first = R"({"frame": 0, "y": 492, "y_speed": 0})";
    const std::string second = R"({"y_speed": "0xF980", "frame": 1, "y": 497.0})";
    for (
        const std::string& saved : Words{
            fmt::format("{}\n{}\n", first, second),
            fmt::format("\xEF\xBB\xBF{},\r\n\r\n{},\r\n", first, second),
            fmt::format("[{},{}]", first, second),
            fmt::format("[info] engine 2.5\n```json\n{}\n// jump\n{}\n```\n", first, second),
            "{\"seed\": 5}\n" + jump,
            fmt::format("[\n  {},\n  {}\n]\n", first, second),
            fmt::format(R"({{"about": "a \"[{{", "run": {{"frames": [{}, {}]}}, "pad": [1]}})", first, second),
            fmt::format("{{\"game\": \"sonic1\", \"seed\": 5}}\n{}\n{}", first, second),
            R"({"frame": 0, "state": {"pos": {"y": 492}, "ySpeed": 0}} {"frame": 1, "state": {"pos": {"y": 497}, "ySpeed": -1664}})",
            R"([["frame", "y", "y_speed"], [0, 492, 0], [1, 497, -1664]])",
            "[\"frame\", \"y\", \"y_speed\"]\n[0, 492, 0]\n[1, 497, -1664]\n",
            R"({"frame": [0, 1], "y": [492, 497], "y_speed": [0, -1664]})",
            "  frame    y  y_speed\n      0  492        0\n      1  497    -1664\n",
            "My jump, take 2\n# frame y y_speed\n0 492 0\n1 497 -1664 \n",
            "Frame  Y    Y Speed\n-----  ---  -------\n0      492  0\n1      497  -1664\n",
            "frame\t\ty\ty_speed\n0\t492\t\t0\n1\t497\t-1664\n",
            "| frame | y | y_speed |\n|---|---|--:|\n| 0 | 492 | 0 |\n| 1 | 497 | -1664 |\n",
        }) {
        EXPECT_EQ(compare(jump, saved, sonic), clean) << saved;
        EXPECT_EQ(compare(saved, jump, sonic), clean) << saved;
    }
}

TEST_F(Logs, ALineBreakInQuotesIsPartOfItsCell) {
    const std::string noted = "frame,note,y\r\n0,\"stands\r\n\r\n\",492\r\n1,jumps,497\r\n";
    EXPECT_THAT(compare(jump, noted), AllOf(agrees(), HasSubstr(R"("frames": 2)")));
    EXPECT_THAT(compare(noted, "frame,note,y\n0,\"stands\n\",492\n1,jumps,497\n"), parts_on(0));
    EXPECT_THAT(compare(jump + "2,500,0\n", noted + "2,falls\n"), HasSubstr("line 6: 2 cells"));
    EXPECT_THAT(compare(jump, "frame,y,note\n0,492,\"stands\n1,497,jumps\n"),
                HasSubstr("line 2: a cell begins with a quote that is not closed"));
}

TEST_F(Logs, JsonNumbersAreReadExactly) {
    EXPECT_THAT(compare("vel_y\n0\n", R"({"vel_y": -0})"), parts_on(0));
    EXPECT_THAT(compare("n\n0.1\n", R"({"n": 0.10000000000000000001})"), parts_on(0));
    EXPECT_THAT(compare("n\n18446744073709551617\n", R"({"n": 18446744073709551617})"), agrees());
    EXPECT_THAT(compare("vel_y\n0x3F800001\n", R"({"vel_y": 1.00000005960464478})", {"--game=sm64"}), agrees());
}

TEST_F(Logs, DamagedJsonIsNoVerdict) {
    const std::string first = R"({"frame": 0, "y": 492})";
    for (const auto& [log, message] : std::vector<std::pair<std::string, std::string>>{
             {first + "\n{\"frame\": 1}", "line 2: y: expected a number, found an empty cell"},
             {first + "\n{\"frame\": 1, \"y\": 4", "line 2: not JSON"},
             {first + "\n1,497\n", "line 2: expected a row"},
             {"[" + first + R"(,{"frame": 1, "y": 1, "y": 2}])", "line 1, row 2: the key \"y\" is given twice"},
             {"[" + first, "ends before the array"},
             {fmt::format("[{0}]\n[{0}]", first), "line 2: more follows"},
             {fmt::format(R"({{"a": [{0}], "b": [{0}]}})", first), "a second array"},
             {"[]", "no rows"},
         }) {
        EXPECT_THAT(compare(jump, log), AllOf(StartsWith("refused"), HasSubstr(message))) << log;
    }
    EXPECT_THAT(compare(jump, first + "\n{\"fra", {"--frames=0..0"}), agrees());
}

TEST_F(Logs, ALongArrayOnOneLineIsStreamedAndALateKeyIsNamed) {
    std::string table = "frame,y\n";
    std::string rows;
    for (int frame = 0; frame < 1100; ++frame) {
        table += fmt::format("{},7\n", frame);
        rows += fmt::format(R"({{"frame": {}, "y": 7{:1000}}},)", frame, frame == 900 ? R"(, "event": "hit")" : "");
    }
    rows.pop_back();
    for (const std::string& log : {'[' + rows + ']', R"({"frames": [)" + rows + "]}"}) {
        EXPECT_THAT(compare(table, log), AllOf(agrees(), HasSubstr(R"("frames": 1100)"), leaves_out(R"("event")")));
    }
}

TEST_F(Logs, AStartMayBeCopiedFromARamViewer) {
    EXPECT_EQ(trace("sm64", R"("y": "$43960000", "action": "0x03000888", "face_yaw": 41200, "slide_yaw": "0xA0F0")",
                    R"(, "stick": ["0x80", 0], "camera_yaw": 49152)"),
              trace("sm64", R"("y": 300, "action": "long_jump", "face_yaw": -24336, "slide_yaw": -24336)",
                    R"(, "stick": [-128, 0], "camera_yaw": -16384)"));
    EXPECT_EQ(trace("sonic1", R"("x": "$100", "y": "0x1EC", "x_speed": "0xFFFE", "angle": -4)"),
              trace("sonic1", R"("x": 256, "y": 492, "x_speed": -2, "angle": 252)"));
    expect_refusal({"run", scenario("sm64", R"("face_yaw": 65536)")}, {"start.face_yaw", "-32768 to 65535"});
    expect_refusal({"run", scenario("sonic1", R"("x_speed": 65534)")}, {"start.x_speed", "32767"});
    expect_refusal({"run", scenario("sonic1", R"("in_air": "0x2")")}, {"start.in_air", "0 to 1"});
}

TEST_F(Logs, SoMayAMoviesStart) {
    const auto start_of = [&](const std::string& start) {
        const std::string world = "tests/recordings/sm64/worlds/flat.json";
        const std::string movie = folder / "play.m64";
        std::filesystem::remove(movie);
        std::filesystem::remove(folder / "out.json");
        EXPECT_EQ(run_lockstep({"export", scenario("sm64", ""), "-o", movie}).status, 0);
        const Ran ran = run_lockstep({"import", movie, "--world", world, "--start", start, "-o", folder / "out.json"});
        EXPECT_THAT(ran.err, HasSubstr("flags bits 0x30000"));
        return run_lockstep({"run", folder / "out.json"}).out;
    };
    const std::string typed = start_of("face_yaw=41200,flags=0x30011");
    EXPECT_THAT(typed, AllOf(HasSubstr(",-24336,"), Not(HasSubstr("196625"))));
    EXPECT_EQ(start_of(folder.write("log.jsonl", R"({"frame": 0, "face_yaw": 41200, "flags": 196625})")), typed);
}

}  // namespace
}  // namespace lockstep::testing
