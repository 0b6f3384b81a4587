// `lockstep compare` on files as people save them.
#include <fstream>

#include <fmt/format.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include "formats/file.hpp"
#include "formats/json.hpp"
#include "support/program.hpp"
#include "support/scratch_folder.hpp"
#include "support/text.hpp"

namespace lockstep::testing {
namespace {

using ::testing::AllOf;
using ::testing::HasSubstr;
using ::testing::Not;
using ::testing::StartsWith;
using Words = std::vector<std::string>;

/// One column, `n`, on frames from `first`.
std::string trace_of(const std::vector<int>& values, int first = 0) {
    std::string text = "frame,n\n";
    for (const int value : values) {
        text += fmt::format("{},{}\n", first++, value);
    }
    return text;
}

auto agrees_on(int frames) {
    return StartsWith(fmt::format(R"({{"status": "agree", "frames": {},)", frames));
}

auto differs_on(int frame) {
    return AllOf(StartsWith(R"({"status": "differ")"),
                 HasSubstr(fmt::format(R"("difference": {{"frame": {},)", frame)));
}

class Compare : public ::testing::Test {
protected:
    ScratchFolder folder;
    const std::string jump = "frame,y,y_speed,in_air\n0,492,0,0\n1,497,-1664,1\n2,490,-1608,1\n3,484,-1552,1\n";
    const std::string squares = trace_of({0, 1, 4, 9, 16, 25, 36, 49});

    Words command(const std::string& original, const std::string& port, Words options = {}) const {
        options.insert(options.begin(), {"compare", folder.write("a.csv", original), folder.write("b.csv", port)});
        return options;
    }

    /// Also holds the exit status to the verdict.
    std::string json(const std::string& original, const std::string& port, Words options = {}) const {
        options.emplace_back("--json");
        const Ran ran = run_lockstep(command(original, port, options));
        if (ran.status == 2) {
            return ran.err;
        }
        EXPECT_EQ(ran.status, JsonDocument(ran.out, "output").root()["status"].text() == "differ" ? 1 : 0);
        return ran.out;
    }

    std::string cells(const std::string& column, const std::string& original, const std::string& port,
                      const Words& options = {}) const {
        return json(fmt::format("frame,{}\n0,{}\n", column, original), fmt::format("frame,{}\n0,{}\n", column, port),
                    options);
    }
};

TEST_F(Compare, ShowsTheFirstDifferenceAndWhatLedToIt) {
    const std::string port = replaced(replaced(jump, "-1608", "63928"), "484", "485");
    EXPECT_THAT(json(jump, port),
                HasSubstr(R"("difference": {"frame": 2, "fields": [{"name": "y_speed", "before": -1664, )"
                          R"("original": -1608, "port": 63928}], "hints": ["y_speed is off by a multiple of 2^16)"));
    EXPECT_THAT(run_lockstep(command(jump, port)).out,
                AllOf(HasSubstr("-1608 (0xF9B8)"), ::testing::ContainsRegex(" 1 +-1664 +-1664\n +> +2 +-1608 +63928"),
                      ::testing::ContainsRegex("y_speed +2 +1\n +y +3 +1"), HasSubstr("types are those of sonic1")));
}

TEST_F(Compare, NamesTheColumnsThatAreNotShared) {
    EXPECT_THAT(json(jump, "note,y,frame\nrest,492,0\n,497,1\n,490,2\n,484,3\n"),
                AllOf(agrees_on(4), HasSubstr(R"("not_compared": ["in_air", "note", "y_speed"])")));
}

TEST_F(Compare, ReadsATraceTheSameHoweverItWasSaved) {
    const std::string clean = json(jump, jump);
    ASSERT_THAT(clean, agrees_on(4));
    for (const std::string& saved : {
             "\xEF\xBB\xBF" + replaced(jump, "\n", "\r\n"),
             "sep=;\n" + replaced(replaced(jump, ",", ";"), "492", "492,0"),
             replaced(jump, ",", "\t"),
             "```csv\n" + jump + "```\n",
             replaced(replaced(jump, "-1664", "\"-1,664.0\""), "-1608", "-1 608"),
             "My jump,,\nSeed,5\n\n" + replaced(jump, "\n", ",\n,,\n"),
             replaced(jump, "frame,y,y_speed,in_air", "# Frame, Y ,\"Y  Speed\",inAir"),
             replaced(replaced(jump, "-1664", "0xF980"), "-1608", "$f9b8"),
             replaced(replaced(jump, "-1664", "0xFFFFF980"), "-1608", "-0x648"),
             replaced(replaced(jump, "492", "+4.92e2"), "497", "497.000"),
             replaced(replaced(jump, ",1\n", ",TRUE\n"), "-", "\xE2\x88\x92"),
         }) {
        EXPECT_EQ(json(jump, saved), clean) << saved;
        EXPECT_EQ(json(saved, jump), clean) << saved;
    }
}

TEST_F(Compare, ReadsGzipAndRefusesItCutShort) {
    using namespace std::string_literals;
    const std::string packed =
        "\x1F\x8B\x08\x00\x00\x00\x00\x00\x02\x03\x4B\x2B\x4A\xCC\x4D\xD5"
        "\xC9\xE3\x32\xD0\x31\xE7\x02\x00\xBB\x68\x0B\xD0\x0C\x00\x00\x00"s;
    EXPECT_THAT(json(trace_of({7}), packed), agrees_on(1));
    expect_refusal(command(trace_of({7}), packed.substr(0, packed.size() - 6)), {"b.csv", "unexpected end"});
}

TEST_F(Compare, WithNoGameValuesAreExactDecimals) {
    EXPECT_THAT(cells("n", "0.50", "5e-1"), AllOf(agrees_on(1), HasSubstr("exact decimals")));
    EXPECT_THAT(cells("n", "0.1", "0.10000000000000000001"), HasSubstr(R"("port": 0.10000000000000000001})"));
    EXPECT_THAT(cells("n", "9007199254740992", "9007199254740993.0"), differs_on(0));
    EXPECT_THAT(cells("n", "1e30", "1000000000000000000000000000000"), agrees_on(1));
    EXPECT_THAT(cells("x", "0.1", "0.100000001"), differs_on(0)) << "several games have an x";
}

TEST_F(Compare, FloatsCompareByTheirBits) {
    EXPECT_THAT(cells("x", "0.1", "0.100000001", {"--game", "sm64"}), agrees_on(1));
    EXPECT_THAT(cells("vel_y", "1", "0x3F800000"), agrees_on(1));
    EXPECT_THAT(cells("vel_y", "0", "-0"), HasSubstr("sign of zero"));
    EXPECT_THAT(cells("vel_y", "1", "0x3F800001"), HasSubstr("one unit in the last place"));
    EXPECT_THAT(cells("vel_y", "2402.62793", "2402.63"), HasSubstr("too few digits"));
    EXPECT_THAT(cells("vel_y", "1", "NaN"), HasSubstr(R"("port": "nan")"));
    EXPECT_THAT(cells("vel_y", "NaN", "NaN"), HasSubstr("does not say which NaN"));
}

TEST_F(Compare, BareHexNeedsTheOption) {
    const std::string hex = "frame,y,y_speed\n0000,01EC,0000\n0001,01F1,F980\n0002,01EA,F9B8\n0003,01E4,F9F0\n";
    expect_refusal(command(jump, hex), {"b.csv: line 2", "ambiguous", "--hex"});
    EXPECT_THAT(json(jump, hex, {"--hex"}), AllOf(agrees_on(4), HasSubstr("the port is read as hex")));
    EXPECT_THAT(json(hex, jump, {"--hex=original", "--game", "sonic1"}), agrees_on(4));
    EXPECT_THAT(json(hex, replaced(hex, "F9B8", "F9B9"), {"--hex", "--game", "sonic1"}),
                HasSubstr(R"("original": -1608, "port": -1607)"));
    EXPECT_THAT(cells("n", "50", "0050", {"--hex=none"}), agrees_on(1));
    EXPECT_THAT(cells("n", "-2", "FFFE", {"--hex"}), HasSubstr("hex is read as unsigned"));
    EXPECT_THAT(json(trace_of({255, 16}, 9), "frame,n\n9,FF\n10,10\n", {"--hex"}), agrees_on(2));
    EXPECT_THAT(json(trace_of({255, 16}, 9), "frame,n\n9,FF\nA,10\n", {"--hex"}), agrees_on(2));
}

TEST_F(Compare, MapsColumnsAndBits) {
    const std::string port = "Tick,Pos Y,status\n0,492,0\n1,497,6\n2,490,$07\n3,484,4\n";
    const Words maps{"--map", "tick=frame", "--map", "Pos Y=y", "--map", "status:1=in_air"};
    EXPECT_THAT(json(jump, port, maps), AllOf(differs_on(3), HasSubstr(R"("not_compared": ["y_speed"])")));
    EXPECT_THAT(json(port, jump, maps), differs_on(3));
    EXPECT_THAT(json("a,b\n1,2\n", "a\n2\n", {"--map", "a=b"}), agrees_on(1));
    expect_refusal(command(jump, port, {"--map", "posy=yy"}), {"did you mean \"y\""});
    expect_refusal(command(jump, port, {"--map", "statu:1=in_air"}), {"did you mean \"status\""});
    expect_refusal(command(jump, port, {"--map", "status:32=in_air"}), {"COLUMN:BIT=FIELD"});
    expect_refusal(command(jump, port), {"share no column", "--map"});
}

TEST_F(Compare, AMissingRowIsADifference) {
    const std::string shorter = replaced(squares, "7,49\n", "");
    EXPECT_THAT(json(squares, shorter), AllOf(differs_on(7), HasSubstr(R"("original": 7, "port": null)")));
    EXPECT_THAT(json(shorter, squares), differs_on(7));
    EXPECT_THAT(json(squares, replaced(squares, "3,9\n", "")), AllOf(differs_on(3), Not(HasSubstr("--frames"))));
    EXPECT_THAT(json(squares, replaced(squares, "0,0\n", "")), AllOf(differs_on(0), HasSubstr("--frames 1..7")));
    EXPECT_THAT(json(squares, shorter + "7,", {"--frames", "2..6"}), agrees_on(5));
    EXPECT_THAT(json(squares, shorter, {"--frames", "2.."}), differs_on(7));
}

TEST_F(Compare, RowsPairInOrderWithoutFrames) {
    EXPECT_THAT(json(trace_of({5, 6, 7}, 100), "My log\nn\n5\n6\n7\n"), AllOf(agrees_on(3), HasSubstr("in order")));
    EXPECT_THAT(json(trace_of({5, 6, 7}, 100), "n\n5\n6\n8\n"), differs_on(102));
    EXPECT_THAT(json(trace_of({5, 6, 7}, 100), "n\n5\n6\n7\n8\n"), differs_on(103));
    EXPECT_THAT(json(trace_of({5, 6}, 100), trace_of({5, 6}), {"--ignore", "frame"}), agrees_on(2));
}

TEST_F(Compare, TheOffsetThatAHintGivesMakesTheTracesAgree) {
    const std::vector<std::tuple<std::string, std::string, int>> ports{
        {trace_of({0, 0, 0, 1, 4, 9, 16, 25, 36, 49}), "2", 8},
        {trace_of({8, 8, 0, 1, 4, 9, 16, 25}), "2", 6},
        {trace_of({0, 1, 4, 9, 16, 25, 36, 49}, 1), "1", 8},
        {trace_of({0, 1, 4, 9, 16, 25, 36, 49}, 100), "100", 8},
        {trace_of({0, 1, 4, 9, 16, 25, 36, 49}, 840), "840", 8},
        {trace_of({1, 4, 9, 16, 25, 36, 49}), "-1", 7},
        {"n\n1\n4\n9\n16\n25\n36\n49\n64\n", "-1", 7},
    };
    for (const auto& [port, offset, frames] : ports) {
        EXPECT_THAT(json(squares, port), HasSubstr("--offset " + offset));
        EXPECT_THAT(json(squares, port, {"--offset", offset}), agrees_on(frames)) << port;
    }
    EXPECT_THAT(json(squares, trace_of({0, 1, 4, 9, 16, 25, 36}, 1), {"--offset", "1"}), differs_on(7));
}

TEST_F(Compare, HintsSayOnlyWhatTheNumbersSupport) {
    EXPECT_THAT(json(squares, trace_of({0, 1, 4, 4, 9, 16, 25, 36})),
                HasSubstr("from frame 3 on, the traces agree when shifted by 1 frame: the port is late"));
    EXPECT_THAT(json(trace_of({1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13}),
                     trace_of({0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 0})),
                HasSubstr("until frame 11, the traces agree when shifted by 1 frame; --offset 1"));
    EXPECT_THAT(json(squares, trace_of({3, 4, 7, 12, 19, 28, 39, 52})), HasSubstr("n differs by +3"));
    EXPECT_THAT(json(trace_of({2, -1, 7, -4, -9}), trace_of({2, 0, 7, -3, -8})), HasSubstr("negative values only"));
    EXPECT_THAT(json("m,n\n1,0\n2,1\n3,4\n4,9\n", "m,n\n1,0\n2,0\n3,1\n4,4\n"), HasSubstr("n is one frame late"));
    EXPECT_THAT(json(squares, trace_of({0, 0, 1, 4, 9, 16, 25, 37})), HasSubstr(R"("hints": [])"));
    EXPECT_THAT(json(trace_of({0, 0, 0, 0, 0, 0, 0}), trace_of({0, 5, 0, 0, 0, 0, 0})), HasSubstr(R"("hints": [])"));
}

TEST_F(Compare, WhatIsLetPassIsNeverAgreement) {
    const std::string port = replaced(jump, "490", "490.25");
    EXPECT_THAT(json(jump, port), AllOf(differs_on(2), HasSubstr("has a fraction")));
    EXPECT_THAT(json(jump, port, {"--tolerance", "y=0.25"}), StartsWith(R"({"status": "close")"));
    EXPECT_THAT(json(jump, port, {"--tolerance", "y=0.2"}), differs_on(2));
    EXPECT_THAT(json(jump, jump, {"--tolerance", "y=1"}), agrees_on(4));
    EXPECT_THAT(cells("n", "1", "1.1", {"--tolerance", "n=0.1"}), StartsWith(R"({"status": "close")"));
    EXPECT_THAT(cells("n", "1", "nan", {"--tolerance", "n=9"}), differs_on(0));
    EXPECT_THAT(json(jump, port, {"--ignore", "y"}), AllOf(agrees_on(4), HasSubstr(R"("not_compared": ["y"])")));
    expect_refusal(command(jump, port, {"--ignore", "y,y_speed,in_air"}), {"nothing was compared"});
    expect_refusal(command(jump, port, {"--ignore", "y_sped"}), {"did you mean \"y_speed\""});
}

TEST_F(Compare, ADeviationCoversOnlyItsConditionAndFailsOnceNeedless) {
    const Words options{"--deviations", folder.write("known.json", R"({"format": 1, "deviations": [
        {"reason": "fast rises", "fields": ["y"], "when": "y_speed < -1650"}]})")};
    EXPECT_THAT(json(jump, "y\n492\n497\n491\n484\n", options),
                AllOf(StartsWith(R"({"status": "close")"), HasSubstr("fast rises")));
    EXPECT_THAT(json(jump, "y\n492\n497\n491\n485\n", options), differs_on(3));
    const Ran needless = run_lockstep(command(jump, jump, options));
    EXPECT_EQ(needless.status, 1);
    EXPECT_THAT(needless.out, HasSubstr("NO LONGER NEEDED"));
}

TEST_F(Compare, AConditionRoundsItsNumberAsAFloatIsRounded) {
    const auto when = [&](const std::string& condition) {
        const std::string known = R"({"format": 1, "deviations": [{"reason": "r", "when": ")" + condition + "\"}]}";
        return command("x,vel_y\n0.1,0\n0.1,1\n", "x,vel_y\n0.1,0\n0.1,2\n",
                       {"--game=sm64", "--deviations", folder.write("known.json", known)});
    };
    EXPECT_EQ(run_lockstep(when("x > 0.1")).status, 1);
    EXPECT_EQ(run_lockstep(when("x == 0.1")).status, 0);
    expect_refusal(when("xx > 0"), {"xx"});
}

TEST_F(Compare, ADamagedOrAmbiguousFileIsNoVerdict) {
    const auto expect = [&](const std::string& port, const std::string& message) {
        expect_refusal(command(jump, port), {"b.csv", message});
    };
    expect("", "header line");
    expect("0,492\n1,497\n", "header line");
    expect(std::string("\xFF\xFEy\0\n\0", 6), "UTF-16");
    expect("frame,y\n", "no rows");
    expect("frame,y,Y\n0,492,492\n", "two columns");
    expect("frame,y\n0,1\n1,4g7\n", "line 3: y: expected a whole number, found \"4g7\"");
    expect("frame,y\n0,\n", "an empty cell");
    expect("frame,y\n0,492,5\n", "3 cells");
    expect("frame,y\n0,492\n0,492\n", "frames must rise");
    expect("frame,y\n0,\"1,536\"\n", "thousands");
    expect("frame;y\n0;1.536\n", "thousands");
    expect("frame;y\n0;1 53\n", "expected a whole number");
    expect_refusal(command(jump, jump, {"--frames", "10..20"}), {"nothing was compared"});
    expect_refusal(command(jump, jump, {"--frames", "10-20"}), {"FIRST..LAST"});
    EXPECT_EQ(run_lockstep(command(jump, "", {"--bisect"})).status, 125);
    EXPECT_THAT(json("n\n1.536\n0.5\n", "n;\n1,536;\n0,5;\n"), agrees_on(2)) << "0,5 shows what the comma is";
}

TEST_F(Compare, MemoryStaysFlatOnAMillionRows) {
#ifdef __SANITIZE_ADDRESS__
    GTEST_SKIP() << "the sanitizer holds on to freed memory";
#endif
    const auto peak_kibibytes = [&](int rows) {
        for (const int late : {0, 1}) {
            std::ofstream file(folder / fmt::format("{}.csv", late));
            file << "frame,n\n";
            for (int frame = 0; frame < rows; ++frame) {
                file << frame << ',' << 3 * (frame - late) << '\n';
            }
        }
        const pid_t child = fork();
        if (child == 0) {
            const Ran ran = run_lockstep({"compare", folder / "0.csv", folder / "1.csv", "--json"});
            _exit(ran.out.starts_with(fmt::format(R"({{"status": "differ", "frames": {},)", rows)) ? 0 : 1);
        }
        int status = -1;
        rusage usage{};
        wait4(child, &status, 0, &usage);
        EXPECT_EQ(status, 0);
        return usage.ru_maxrss;
    };
    const auto small = peak_kibibytes(1000);
    EXPECT_LT(peak_kibibytes(1'000'000), small + 1024);
}

TEST_F(Compare, TestReadsHexTheSameWay) {
    const std::string scenario =
        folder.write("case.json", R"({"format": 1, "game": "stos-miner", "start": {"y": -2}})");
    folder.write("case.csv", "frame,x,y\n0x0,$10,0xFFFFFFFE\n");
    EXPECT_EQ(run_lockstep({"test", scenario}).status, 0);
    folder.write("case.csv", "frame,x\n0,0016\n");
    expect_refusal({"test", scenario}, {"line 2: x", "ambiguous"});
}

TEST_F(Compare, InspectSaysWhatATraceIs) {
    EXPECT_EQ(run_lockstep({"inspect", folder.write("a.csv", jump), "--json"}).out,
              R"({"kind": "trace", "game": "sonic1", "frames": 4, "columns": ["frame", "y", "y_speed", "in_air"], )"
              "\"warnings\": []}\n");
    const Ran unknown = run_lockstep({"inspect", folder.write("b.CSV", "n\n00FF\n"), "--json"});
    EXPECT_THAT(unknown.out, AllOf(HasSubstr(R"("game": null)"), HasSubstr("--hex")));
}

TEST_F(Compare, TheStosExampleGivesWhatItsPageShows) {
    const std::string example = "docs/examples/stos-against-manic-miner/";
    const Ran ran = run_lockstep({"compare", "tests/recordings/manic-miner/moves/jump-down-3-cells.csv",
                                  folder.write("stos.csv", run_lockstep({"run", example + "jump.json"}).out), "--map",
                                  "picture=anim", "--map", "jumping=airborne", "--map", "speed=moving"});
    EXPECT_EQ(ran.status, 1);
    EXPECT_THAT(read_file(example + "README.md"), HasSubstr("```\n" + ran.out + "```\n"));
}

TEST_F(Compare, RowsAboveASecondHeaderAreNoTitle) {
    expect_refusal({"compare", folder.write("a.csv", "frame,n\n0,1\n1,2\n"),
                    folder.write("b.csv", "frame,n\n0,9\n1,9\nframe,n,m\n0,1,0\n1,2,0\n")},
                   {"b.csv: line 4", "3 cells"});
}

TEST_F(Compare, AMisspeltFieldInADeviationIsRefused) {
    const std::string trace = folder.write("a.csv", "frame,y_speed\n0,1\n");
    const std::string known =
        folder.write("known.json", R"({"format": 1, "deviations": [{"reason": "r", "fields": ["y_sped"]}]})");
    expect_refusal({"compare", trace, trace, "--deviations", known}, {"did you mean \"y_speed\""});
    EXPECT_THAT(run_lockstep({"inspect", known, "--json"}).out, HasSubstr(R"("kind": "deviations")"));
}

}  // namespace
}  // namespace lockstep::testing
