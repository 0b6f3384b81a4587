// Importing OpenGGF's traces: some made here from our recordings, and the real ones where they are present.
#include <map>

#include <fmt/format.h>

#include "formats/csv.hpp"
#include "formats/file.hpp"
#include "support/outside_files.hpp"
#include "support/program.hpp"
#include "support/scratch_folder.hpp"

namespace lockstep::testing {
namespace {

using ::testing::AllOf;
using ::testing::HasSubstr;
using ::testing::Not;
using ::testing::StartsWith;
using Row = std::map<std::string, int>;

constexpr const char* flat = "tests/recordings/sonic1/worlds/flat.json";

class OpenGgf : public ::testing::Test {
protected:
    ScratchFolder folder;
    std::string scenario = folder / "out/play.json";

    /// He stands, runs, jumps, lands, and jumps again with a second button while the first is held.
    std::vector<Row> play() const {
        const std::string path = folder.write("source.json", fmt::format(R"({{"format": 1, "game": "sonic1",
            "world": "{}", "start": {{"x": 256, "y": 492}}, "inputs": [{{"frames": 3}},
            {{"frames": 10, "buttons": ["left"]}}, {{"frames": 70, "buttons": ["a"]}},
            {{"frames": 5, "buttons": ["a", "b"]}}]}})",
                                                                         std::filesystem::absolute(flat).string()));
        CsvReader trace(folder.write("source.csv", run_lockstep({"run", path}).out));
        std::vector<Row> rows;
        for (std::vector<std::string> cells; trace.next(cells);) {
            Row& row = rows.emplace_back();
            for (std::size_t i = 0; i < cells.size(); ++i) {
                row[trace.header()[i]] = std::stoi(cells[i]);
            }
            row["input"] = row["frame"] > 13 ? 0x10 : 4 * static_cast<int>(row["frame"] > 3);
            row["status"] = row["facing_left"] + 2 * row["in_air"] + 4 * row["rolling"];
        }
        return rows;
    }

    /// `counter` names the last column, which holds the frame that the row was made from.
    void save(std::vector<Row> rows, const std::string& counter, const std::string& prefix = "") const {
        std::string text = "frame,input";
        for (const char* name : {"x", "y", "x_speed", "y_speed", "g_speed", "angle", "x_sub", "y_sub", "status_byte"}) {
            text += fmt::format(",{}{}", prefix, name);
        }
        text += fmt::format(",{}routine,{}\n", prefix, counter);
        for (std::size_t i = 0; i < rows.size(); ++i) {
            text += fmt::format("{:04X}", i);
            for (const char* name :
                 {"input", "x", "y", "x_speed", "y_speed", "ground_speed", "angle", "x_sub", "y_sub", "status"}) {
                text += fmt::format(",{:04X}", rows[i][name] & 0xFFFF);
            }
            text += fmt::format(",02,{:04X}\n", rows[i]["frame"]);
        }
        folder.write("physics.csv", text);
        folder.write("metadata.json", R"({"game": "s1", "zone": "lz", "act": 4})");
    }

    std::vector<std::string> import() const { return {"import", folder.path(), "--world", flat, "-o", scenario}; }
    std::string replay() const { return run_lockstep({"test", scenario, "--json"}).out; }

    std::string import_real(const std::string& name, const std::string& level) const {
        const Ran ran =
            run_lockstep({"import", shared("user-files/openggf/" + name), "--world",
                          shared("recordings/sonic1/worlds/retail-" + level + ".json"), "-o", scenario, "--force"});
        EXPECT_EQ(ran.status, 0);
        return ran.err;
    }
};

auto passes(int frames) {
    return StartsWith(
        fmt::format(R"({{"side": "reference", "passed": 1, "failed": 0, "stopped": 0, "frames": {},)", frames));
}

auto fails_in_y_speed(int frame, const std::string& values = "") {
    return HasSubstr(fmt::format(R"({{"frame": {}, "fields": [{{"name": "y_speed", {})", frame, values));
}

TEST_F(OpenGgf, LagIsDroppedInEveryLayoutButStandingStillIsKept) {
    std::vector<Row> rows = play();
    rows.insert(rows.begin() + 20, 2, Row(rows[19]));
    for (const auto& [counter, prefix] :
         {std::pair("v_framecount", ""), {"gameplay_frame_counter", ""}, {"gameplay_frame_counter", "player_"}}) {
        save(rows, counter, prefix);
        EXPECT_THAT(run_lockstep(import()).err, AllOf(HasSubstr("2 lag rows (20, 21)"), HasSubstr("on 1 row (86)")));
        EXPECT_THAT(replay(), passes(88));
    }
}

TEST_F(OpenGgf, RestIsNoLagWhereAnObjectOrALockHoldsHim) {
    constexpr int in_air = 2;
    for (const int status : {8, 0, in_air}) {
        std::vector<Row> rows = play();
        rows.resize(12);
        for (Row& row : rows) {
            row = rows[0];
            row["ground_speed"] = status == in_air ? 0x300 : 0;
            row["y"] = 236;
            row["status"] = status;
        }
        save(rows, "v_framecount");
        EXPECT_THAT(run_lockstep(import()).err, AllOf(Not(HasSubstr("lag")), HasSubstr("11 frames"))) << status;
        std::filesystem::remove_all(folder / "out");
    }
    std::vector<Row> rows = play();
    Row locked = rows[3];
    locked["input"] = rows[4]["input"];
    rows.insert(rows.begin() + 4, 5, locked);
    save(rows, "v_framecount");
    EXPECT_THAT(run_lockstep(import()).err, AllOf(Not(HasSubstr("lag")), HasSubstr("93 frames")));
}

TEST_F(OpenGgf, LagIsFoundOnAnObjectAndAsHeStartsToMove) {
    std::vector<Row> rows = play();
    Row late = rows[3];
    late["input"] = rows[4]["input"];
    rows.insert(rows.begin() + 4, late);
    rows[9]["status"] |= 8;
    rows.insert(rows.begin() + 10, Row(rows[9]));
    save(rows, "v_framecount");
    EXPECT_THAT(run_lockstep(import()).err, HasSubstr("2 lag rows (4, 10)"));
    EXPECT_THAT(replay(), passes(88));
}

TEST_F(OpenGgf, ACounterThatNeverMovesMarksNothing) {
    std::vector<Row> rows = play();
    std::ranges::for_each(rows, [](Row& row) { row["frame"] = 0; });
    save(rows, "gameplay_frame_counter");
    run_lockstep(import());
    EXPECT_THAT(replay(), passes(88));
}

TEST_F(OpenGgf, ActsAreNamedAsPlayersKnowThem) {
    save(play(), "v_framecount");
    for (const auto& [zone, act, level] : {std::tuple("sbz", 3, "fz"),
                                           {"lz", 4, "sbz3"},
                                           {"fz", 1, "fz"},
                                           {"sbz", 2, "sbz2"},
                                           {"lz", 3, "lz3"},
                                           {"GHZ", 1, "ghz1"}}) {
        folder.write("metadata.json", fmt::format(R"({{"game": "s1", "zone": "{}", "act": {}}})", zone, act));
        EXPECT_THAT(run_lockstep({"inspect", folder.path(), "--json"}).out,
                    HasSubstr(fmt::format(R"("level": "{}")", level)));
    }
}

TEST_F(OpenGgf, ARepeatedRowIsNoLagIfTheCounterMoved) {
    std::vector<Row> rows = play();
    rows[20] = rows[19];
    rows[20]["frame"] = 20;
    save(rows, "gameplay_frame_counter");
    run_lockstep(import());
    EXPECT_THAT(replay(), HasSubstr(R"("difference": {"frame": 20,)"));
}

TEST_F(OpenGgf, TheTraceIsTheRecordingsOwnAndAStretchCanBeTaken) {
    std::vector<Row> rows = play();
    rows[16]["y_speed"] = 77;
    rows[18]["status"] |= 8;
    save(rows, "v_framecount");
    std::vector<std::string> command = import();
    EXPECT_THAT(run_lockstep(command).err, HasSubstr("first on frame 18"));
    EXPECT_THAT(replay(), AllOf(fails_in_y_speed(16), HasSubstr(R"("original": 77)")));
    command.insert(command.end(), {"--frames", "20..86", "--force"});
    run_lockstep(command);
    EXPECT_THAT(replay(), passes(66));
}

TEST_F(OpenGgf, WhatCannotBeImportedIsRefused) {
    expect_refusal(import(), {"metadata.json and physics.csv"});
    save(play(), "v_framecount");
    expect_refusal({"import", folder.path(), "-o", scenario}, {"--world", "--level sbz3"});
    expect_refusal({"import", folder.path(), "--world", flat, "-o", folder / "physics.json"}, {"overwrite an input"});
    expect_refusal({"import", folder.path(), "--world", flat, "-o", folder / "play.csv"}, {"must end in .json"});
    const std::string table = read_file(folder / "physics.csv");
    folder.write("physics.csv", table + "0060,0,0,0,0,0,0,0,0,0,0,2,0\n");
    expect_refusal(import(), {"line 91: expected frame 0059"});
    folder.write("physics.csv", table + "0059,0,12345,0,0,0,0,0,0,0,0,2,0\n");
    expect_refusal(import(), {"line 91: x: expected hex from 0 to FFFF"});
    folder.write("metadata.json", R"({"game": "s2"})");
    expect_refusal(import(), {"only traces of Sonic 1"});
    EXPECT_FALSE(std::filesystem::exists(folder / "out"));
}

TEST_F(OpenGgf, InspectSaysWhatTheFolderIs) {
    save(play(), "gameplay_frame_counter");
    EXPECT_THAT(run_lockstep({"inspect", folder.path(), "--json"}).out,
                AllOf(StartsWith(R"({"kind": "trace", "game": "sonic1", "source": "OpenGGF", "level": "sbz3")"),
                      HasSubstr(R"("lag": "0 rows", "frames": 89)")));
}

TEST_F(OpenGgf, RealTracesAgreeUntilAnObjectActs) {
    SKIP_WITHOUT_SHARED("user-files/openggf");
    EXPECT_THAT(import_real("credits_07_ghz1b", "ghz1"), HasSubstr("2 lag rows (497, 513)"));
    EXPECT_THAT(replay(), passes(534));
    import_real("credits_00_ghz1", "ghz1");
    EXPECT_THAT(replay(), fails_in_y_speed(484, R"("before": -1384, "original": -1072, "port": -1328}])"));
    import_real("ghz1_fullrun", "ghz1");
    EXPECT_THAT(replay(), fails_in_y_speed(181));
    EXPECT_THAT(import_real("ghz2_completerun", "ghz2"), HasSubstr("first on frame 100"));
    EXPECT_THAT(replay(), HasSubstr(R"("difference": {"frame": 100,)"));
}

}  // namespace
}  // namespace lockstep::testing
