// What holds for every game, whichever it is.
#include <numeric>
#include <set>

#include <gmock/gmock.h>

#include "check/playback.hpp"
#include "check/replay.hpp"
#include "check/verify.hpp"
#include "formats/scenario_file.hpp"
#include "formats/world_file.hpp"
#include "games/games.hpp"
#include "random_play.hpp"
#include "report/reports.hpp"
#include "support/outside_files.hpp"
#include "support/scratch_folder.hpp"
#include "value_source.hpp"

namespace lockstep {
namespace {

std::vector<std::string> games_that(bool (*qualifies)(const Game&)) {
    std::vector<std::string> names;
    for (const Game& game : all_games()) {
        if (qualifies(game)) {
            names.push_back(game.name);
        }
    }
    return names;
}

std::string test_name(const ::testing::TestParamInfo<std::string>& info) {
    std::string name = info.param;
    std::ranges::replace(name, '-', '_');
    return name;
}

class GameTest : public ::testing::TestWithParam<std::string> {
protected:
    const Game& game = find_game(GetParam());
    Random random{1};

    World new_world() { return game.has_world() ? game.generate_world(random) : World(); }

    Scenario random_scenario(const World& world, std::size_t frames) {
        Scenario scenario{.game = &game, .world = world, .start = random_start(game, world, random)};
        RandomHands hands(game, random);
        while (scenario.frames() < frames) {
            scenario.append(hands.next(random));
        }
        return scenario;
    }

    /// Hidden fields too.
    std::string whole_trace(const Scenario& scenario) const {
        std::vector<std::size_t> slots(game.fields.slots());
        std::iota(slots.begin(), slots.end(), 0);
        return record_trace(scenario, *reference_side(game), slots);
    }

    std::unique_ptr<Player> player_in(const World& world) const {
        auto player = game.reference_player();
        player->enter(world);
        return player;
    }
};

class EveryGame : public GameTest {};
class EveryOriginal : public GameTest {};

INSTANTIATE_TEST_SUITE_P(, EveryGame, ::testing::ValuesIn(games_that([](const Game&) { return true; })), test_name);
INSTANTIATE_TEST_SUITE_P(, EveryOriginal,
                         ::testing::ValuesIn(games_that([](const Game& game) { return bool(game.stub); })), test_name);

TEST_P(EveryGame, AnySavedStateAsAStartGivesTheNextRow) {
    for (int round = 0; round < 40; ++round) {
        const Scenario scenario = random_scenario(new_world(), 200);
        const auto continuous = player_in(scenario.world);
        const auto restarted = player_in(scenario.world);
        for (Playback play(scenario, *continuous); !play.over();) {
            Result again = play.now();
            play.step();
            restarted->start(again.state);
            again.outcome = restarted->step(play.last_input(), nullptr);
            restarted->read(again.state);
            ASSERT_EQ(again.outcome.exit, play.now().outcome.exit) << "round " << round << ", frame " << play.frame();
            ASSERT_EQ(differing_slots(play.now(), again).size(), 0) << "round " << round << ", frame " << play.frame();
        }
    }
}

// Under the sanitizers this also shows that no state and input is undefined behaviour.
TEST_P(EveryGame, AnyStateStepsToANamedExitAndTheSameResultTwice) {
    const ValueSource source({});
    std::size_t completed = 0;
    for (int round = 0; round < 20; ++round) {
        const World world = new_world();
        const auto player = player_in(world);
        const auto play = [&](const Scenario& scenario) {
            Playback playback(scenario, *player);
            play_rows(playback, [] {});
            return playback.now();
        };
        for (int trial = 0; trial < 200; ++trial) {
            Scenario scenario = random_scenario(world, 3);
            for (std::size_t changes = random.below(3 * game.fields.size()); changes > 0; --changes) {
                source.mutate(game.fields, scenario.start, random);
            }
            make_valid(game, world, scenario.start);
            const Result first = play(scenario);
            ASSERT_THAT(game.frame().all_exits(), ::testing::Contains(first.outcome.exit));
            ASSERT_EQ(play(scenario).state, first.state);
            completed += first.outcome.completed() ? 1 : 0;
        }
    }
    EXPECT_GT(completed, 400U);
}

TEST_P(EveryGame, AScenarioAndWorldThatWereWrittenPlayTheSameWhenRead) {
    const ValueSource source({});
    for (int round = 0; round < 12; ++round) {
        const testing::ScratchFolder folder;
        Scenario written = random_scenario(new_world(), 100);
        for (int change = 0; change < round; ++change) {
            source.mutate(game.fields, written.start, random);
        }
        make_valid(game, written.world, written.start);
        if (game.has_world()) {
            folder.write("world.json", world_text(game, written.world));
        }
        const std::string path =
            folder.write("case.json", scenario_text(written, game.has_world() ? "world.json" : ""));
        const Scenario read = CaseReader(all_games()).scenario(path);
        ASSERT_TRUE(whole_trace(read) == whole_trace(written)) << "round " << round;
        ASSERT_TRUE(!game.has_world() || world_text(game, read.world) == world_text(game, written.world));
    }
}

TEST_P(EveryOriginal, TheStubAgreesAndADefaultRunReachesEveryBranchOutcome) {
    SideChoice choice("stub", all_games());
    const Side& stub = *choice.open(game);
    const auto reference = reference_side(game);
    std::set<cpu::BranchOutcome> reached;
    std::set<cpu::BranchOutcome> missed;
    for (const Routine& routine : game.routines) {
        ASSERT_TRUE(stub.has(routine) || routine.is_frame()) << routine.name;
        if (stub.has(routine)) {
            const Check check = verify(game, routine, stub, *reference, {});
            ASSERT_FALSE(check.failure) << report::verify_text({{check}});
            EXPECT_GT(check.compared, check.cases() / 2) << routine.name;
            reached.insert(check.branches->reached.begin(), check.branches->reached.end());
            missed.insert(check.branches->missed.begin(), check.branches->missed.end());
        }
    }
    // One caller of a subroutine may have no way into a part of it that another reaches.
    for (const cpu::BranchOutcome& outcome : missed) {
        EXPECT_TRUE(reached.contains(outcome))
            << stub.describe(outcome.branch) << (outcome.taken ? " taken" : " not taken");
    }
    EXPECT_GT(reached.size(), 50U);
}

void expect_exact(const std::filesystem::path& folder) {
    std::size_t traces = 0;
    for (const auto& entry : std::filesystem::recursive_directory_iterator(folder)) {
        const bool has_scenario = exists(std::filesystem::path(entry.path()).replace_extension(".json"));
        traces += entry.path().extension() == ".csv" && has_scenario ? 1 : 0;
    }
    SideChoice reference("reference", all_games());
    const TestRun run = replay_all(std::vector{folder}, all_games(), reference);
    EXPECT_TRUE(run.failures.empty() && run.skipped.empty() && run.allowances.not_compared.empty())
        << report::test_text(run);
    EXPECT_GE(run.cases(), traces);
    EXPECT_GT(run.frames, 0U);
}

TEST_P(EveryOriginal, TheProjectsRecordingsAreExact) {
    expect_exact("tests/recordings/" + game.name);
}

TEST_P(EveryOriginal, AllSharedRecordingsAreExact) {
    SKIP_WITHOUT_SHARED("recordings");
    expect_exact(testing::shared("recordings") / game.name);
}

}  // namespace
}  // namespace lockstep
