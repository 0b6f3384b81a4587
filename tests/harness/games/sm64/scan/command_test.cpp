#include <filesystem>

#include <fmt/format.h>

#include "check/playback.hpp"
#include "formats/file.hpp"
#include "formats/scenario_file.hpp"
#include "games/games.hpp"
#include "search/scan.hpp"
#include "support/function_side.hpp"
#include "support/outside_files.hpp"
#include "support/program.hpp"
#include "support/scratch_folder.hpp"

namespace lockstep::testing {
namespace {

using ::testing::HasSubstr;
using ::testing::Not;
using ::testing::StartsWith;

const std::string cogs = "docs/examples/scans/cogs.json";
const std::string pedro_header = "floor,ceil,kind,x,y,z,floor_height,ceil_height,from_x,from_z,columns";

/// A ledge under a ceiling that sticks out from a floor above, over a floor with a crack.
constexpr std::string_view ledge = R"({"format": 1, "game": "sm64",
  "vertices": [[0, 500, 0], [0, 500, 80], [80, 500, 0], [0, 600, 0], [0, 600, 80], [80, 600, 0],
               [-200, 8, -200], [-200, 8, 900], [200, 8, -200], [-202, 8, -200], [-202, 8, 0], [-300, 8, 0],
               [1, 700, 1], [1, 700, 60], [60, 700, 1]],
  "triangles": [[0, 1, 2], [3, 5, 4], [6, 7, 8], [9, 11, 10], [12, 13, 14]]})";

std::vector<std::string> rows_of(const std::string& csv) {
    std::vector<std::string> rows;
    std::istringstream lines(csv.substr(csv.find('\n') + 1));
    for (std::string line; std::getline(lines, line);) {
        rows.push_back(line);
    }
    return rows;
}

TEST(ScanCommand, ListsAreIdenticalToTheRecordedOnes) {
    SKIP_WITHOUT_SHARED("recordings/sm64/pedro");
    int lists = 0;
    for (const auto& list : std::filesystem::directory_iterator(shared("recordings/sm64/pedro"))) {
        const auto world = shared("recordings/sm64/worlds") / (list.path().stem().string() + ".json");
        const Ran ran = run_lockstep({"scan", "pedro", world});
        EXPECT_EQ(ran.status, 0) << ran.err;
        EXPECT_EQ(ran.out, read_file(list.path())) << world;
        ++lists;
    }
    EXPECT_GT(lists, 0);
}

TEST(ScanCommand, AnEmptyWorldGivesAnEmptyList) {
    const ScratchFolder folder;
    const auto world = folder.write("empty.json", R"({"format": 1, "game": "sm64", "vertices": [], "triangles": []})");
    for (const char* option : {"--threads=2", "--brute-force"}) {
        const Ran ran = run_lockstep({"scan", "pedro", world, option});
        EXPECT_EQ(ran.status, 0);
        EXPECT_EQ(ran.out, pedro_header + '\n');
        EXPECT_THAT(ran.err, HasSubstr("no objects present"));
    }
    EXPECT_EQ(run_lockstep({"scan", "invisible-walls", world}).out,
              "kind,triangle,x,z,ceil_height,from_x,from_y,from_z,columns,blocking\n");
}

TEST(ScanCommand, WitnessesOfEachKindOfWallAreConfirmedOnTheStub) {
    const ScratchFolder folder;
    const Ran ran = run_lockstep({"scan", "invisible-walls", folder.write("ledge.json", ledge), "--confirm", "stub"});
    EXPECT_EQ(ran.status, 0) << ran.err;
    EXPECT_THAT(rows_of(ran.out), ::testing::ElementsAre("hole,3,-201,-200,20000,-202,8,-200,201,201",
                                                         StartsWith("exposed-ceiling,1,1,0,600,1,700,1,")));
    EXPECT_THAT(ran.err, HasSubstr("2 of 2 confirmed on stub"));
}

TEST(ScanCommand, SpotsBetweenCogsComeAndGoAsOneTurns) {
    const Ran ran = run_lockstep({"scan", "pedro", cogs, "--sweep", "upper.yaw=0..0x8000:0x8000", "--sweep",
                                  "upper.z=700..700", "--confirm", "stub"});
    EXPECT_EQ(ran.status, 0) << ran.err;
    EXPECT_THAT(ran.out, StartsWith("upper.yaw,upper.z," + pedro_header + ",floor_object,ceil_object,objects\n"));
    // Corner to side they do not overlap; corner to corner they do.
    EXPECT_THAT(rows_of(ran.out), Not(::testing::IsEmpty()));
    EXPECT_THAT(rows_of(ran.out),
                ::testing::Each(::testing::MatchesRegex("32768,700,.*,600,755,.*,lower,upper,lower upper")));
    EXPECT_THAT(ran.err, HasSubstr("in 2 poses; objects present: lower, upper"));
}

TEST(ScanCommand, ShardsTogetherGiveTheWhole) {
    const auto scan = [](const std::string& shard, const char* threads) {
        const Ran ran = run_lockstep({"scan", "pedro", cogs, "--sweep=upper.yaw=0..8000:4000",
                                      "--sweep=lower.x=290..300:10", "--shard", shard, "--threads", threads});
        EXPECT_EQ(ran.status, 0) << ran.err;
        return rows_of(ran.out);
    };
    const std::vector<std::string> whole = scan("1/1", "1");
    EXPECT_EQ(scan("1/1", "3"), whole);
    std::vector<std::string> together;
    for (int part = 1; part <= 4; ++part) {
        const std::vector<std::string> rows = scan(fmt::format("{}/4", part), "2");
        EXPECT_THAT(rows, Not(::testing::IsEmpty()));
        together.insert(together.end(), rows.begin(), rows.end());
    }
    EXPECT_THAT(together, ::testing::UnorderedElementsAreArray(whole));
    EXPECT_THAT(scan("7/7", "1"), ::testing::IsEmpty());
}

TEST(ScanCommand, GnuParallelSpreadsASweepAsTheManualSays) {
    if (std::system("command -v parallel > /dev/null") != 0) {
        GTEST_SKIP() << "GNU parallel is not installed";
    }
    const ScratchFolder folder;
    std::filesystem::copy_file(cogs, folder / "cogs.json");
    const std::string script = folder.write("spread.sh", R"sh(set -e
        cd "$(dirname "$0")"
        export PARALLEL_HOME="$PWD"
        parallel -j2 '"$LOCKSTEP"' scan pedro cogs.json --sweep upper.yaw=0..16000:2000 --threads 1 \
            --shard {}/3 '>' part-{}.csv ::: $(seq 3)
        (head -1 part-1.csv; tail -qn +2 part-*.csv | sort -st, -k1,1n) > whole.csv)sh");
    ASSERT_EQ(std::system(fmt::format("LOCKSTEP='{}' sh '{}'", LOCKSTEP_PROGRAM, script).c_str()), 0);
    const Ran whole = run_lockstep({"scan", "pedro", cogs, "--sweep", "upper.yaw=0..16000:2000"});
    EXPECT_GT(rows_of(whole.out).size(), 5U);
    EXPECT_EQ(read_file(folder / "whole.csv"), whole.out);
}

TEST(ScanCommand, ASavedHoverBuildsSpeedInPlaceInItsOwnPose) {
    const ScratchFolder folder;
    const Ran ran =
        run_lockstep({"scan", "pedro", cogs, "--sweep=upper.z=620..620", "--save", folder / "spots", "--json"});
    ASSERT_EQ(ran.status, 0) << ran.err;
    const JsonDocument list(folder.write("list.json", ran.out));
    int hovers = 0;
    for (const JsonNode& row : list.root()["rows"].items()) {
        if (row["kind"].text() != "hover") {
            continue;
        }
        ++hovers;
        const Scenario scenario = CaseReader(all_games()).scenario(row["scenario"].text());
        const auto player = scenario.game->reference_player();
        player->enter(scenario.world);
        Playback playback(scenario, *player);
        play_rows(playback, [] {});
        Values values = playback.now().state;
        const StateView end(scenario.game->fields, values);
        EXPECT_GT(end.real("forward_vel"), 32);
        EXPECT_EQ(static_cast<int>(end.real("x")), row["from_x"].integer());
        EXPECT_EQ(static_cast<int>(end.real("z")), row["from_z"].integer());
        EXPECT_EQ(end.real("y"), 600);
    }
    EXPECT_GT(hovers, 0);
    EXPECT_EQ(run_lockstep({"test", folder / "spots"}).status, 0);
}

TEST(ScanCommand, ASpotWithNoScenarioIsNamed) {
    const ScratchFolder folder;
    const std::string flooded =
        std::string(ledge.substr(0, ledge.size() - 1)) + R"(, "water_boxes": [[0, -900, -900, 900, 900, 2000]]})";
    const Ran ran = run_lockstep({"scan", "pedro", folder.write("flooded.json", flooded), "--save", folder / "spots"});
    EXPECT_EQ(ran.status, 0);
    EXPECT_THAT(ran.err, HasSubstr("floor 0, ceiling 1 (hover): no scenario found: "));
    EXPECT_FALSE(std::filesystem::exists(folder / "spots"));
}

TEST(ScanCommand, ASideThatDiffersInAnyRoutineRefutesTheWitness) {
    const ScratchFolder folder;
    const Game& game = find_game("sm64");
    search::ScanRequest request = search::open_scan("pedro", folder.write("ledge.json", ledge), {}, all_games());
    const auto refutation = [&](const char* routine_has, const char* spoiled) {
        const FunctionSide side(game, [=](StateView /*before*/, StateView after, Outcome& /*outcome*/) {
            if (after.has(routine_has)) {
                after[spoiled] += 1;
            }
        });
        request.confirm = &side;
        std::string refuted;
        search::run_scan(request, [&](const search::Listing& listing) {
            refuted = listing.findings.at(0).refuted;
            return true;
        });
        return refuted;
    };
    EXPECT_EQ(refutation("no such field", "x"), "");
    EXPECT_THAT(refutation("ceil_height", "ceil_height"), HasSubstr("ceil_height is 600.00006, not 600"));
    EXPECT_THAT(refutation("floor_height", "floor_height"), HasSubstr("floor_height is 500.00003, not 500"));
    EXPECT_NE(refutation("wall_count", "x"), "");
    EXPECT_THAT(refutation("step_result", "y"), HasSubstr("quarter step"));
}

TEST(ScanCommand, ASideThatFailsConfirmsNothingMoreAndKeepsItsRefutations) {
    const Game& game = find_game("sm64");
    const std::vector<std::string> ranges{"upper.z=620..620"};
    search::ScanRequest request = search::open_scan("pedro", cogs, ranges, all_games());
    const auto verdicts = [&](int wrong_answers, const auto& failure) {
        const FunctionSide side(game, [&](StateView /*before*/, StateView /*after*/, Outcome& outcome) {
            if (wrong_answers-- <= 0) {
                throw failure;
            }
            outcome.exit = exits::trap;
        });
        request.confirm = &side;
        std::vector<std::string> refuted;
        search::run_scan(request, [&](const search::Listing& listing) {
            std::ranges::transform(listing.findings, std::back_inserter(refuted), &search::Finding::refuted);
            return true;
        });
        return refuted;
    };
    EXPECT_THROW(verdicts(0, Error("it crashed")), Error);
    EXPECT_THROW(verdicts(0, Skipped("no objects")), Skipped);
    for (const auto& refuted : {verdicts(1, Error("it broke off")), verdicts(1, Skipped("it broke off"))}) {
        ASSERT_GT(refuted.size(), 2U);
        EXPECT_THAT(refuted[0], HasSubstr("ends in trap"));
        EXPECT_EQ(refuted[1], "it was not checked: it broke off");
        EXPECT_THAT(refuted.back(), HasSubstr("not checked"));
    }
}

TEST(ScanCommand, SavingAgainReplacesNothingThatChanged) {
    const ScratchFolder folder;
    const std::vector<std::string> save{"scan", "pedro", folder.write("ledge.json", ledge), "--save", folder / "spots"};
    ASSERT_EQ(run_lockstep(save).status, 0);
    EXPECT_EQ(run_lockstep(save).status, 0);
    const std::string mine = read_file(folder / "spots/ledge-0-1.json") + '\n';
    folder.write("spots/ledge-0-1.json", mine);
    expect_refusal(save, {"ledge-0-1.json", "--force"});
    EXPECT_EQ(read_file(folder / "spots/ledge-0-1.json"), mine);
    std::vector<std::string> forced = save;
    forced.emplace_back("--force");
    EXPECT_EQ(run_lockstep(forced).status, 0);
    EXPECT_NE(read_file(folder / "spots/ledge-0-1.json"), mine);
}

TEST(ScanCommand, BadRequestsAreRefusedWithTheirCause) {
    const auto refuses_sweep = [](const std::string& range, const std::string& cause) {
        expect_refusal({"scan", "pedro", cogs, "--sweep", range}, {range, cause});
    };
    refuses_sweep("upper", "expected OBJECT.PROPERTY=A..B:STEP");
    refuses_sweep("uper.yaw=0..1", "did you mean \"upper\"");
    refuses_sweep("upper.yew=0..1", "did you mean \"yaw\"");
    refuses_sweep("upper.yaw=9..1", "the end to be a whole number from 9 to 65535");
    refuses_sweep("upper.yaw=0..9:0", "the step");
    refuses_sweep("upper.x=0.5..9", "the start");
    expect_refusal({"scan", "pedro", cogs, "--sweep=upper.x=0..1", "--sweep=upper.x=2..3"}, {"swept twice"});
    expect_refusal({"scan", "pedro", cogs, "--sweep=upper.x=0..30000", "--sweep=upper.z=0..30000"}, {"limit"});
    expect_refusal({"scan", "pedro", "tests/recordings/sm64/worlds/flat.json", "--sweep=a.x=0..1"}, {"no objects"});
    expect_refusal({"scan", "pedro", cogs, "--shard=1/2"}, {"--sweep"});
    expect_refusal({"scan", "pedros", cogs}, {"did you mean \"pedro\""});
    expect_refusal({"scan", "invisible-walls", cogs, "--save=spots"}, {"only pedro spots"});
    expect_refusal({"scan", "pedro", "tests/recordings/sonic1/worlds/flat.json"}, {"flat.json", "a world of sm64"});
}

}  // namespace
}  // namespace lockstep::testing
