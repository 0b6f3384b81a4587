// What generated play reaches, and what the real code makes of it beyond that which `verify` compares.
#include <functional>
#include <map>
#include <set>

#include <gmock/gmock.h>

#include "formats/file.hpp"
#include "games/games.hpp"
#include "random_play.hpp"
#include "sides/sides.hpp"
#include "sm64/machine/releases.hpp"
#include "support/outside_files.hpp"
#include "support/program.hpp"

namespace lockstep::games::sm64 {
namespace {

/// Calls `play` with that many aimed starts in each of that many generated worlds, and an input for each.
void for_each_aimed_start(int worlds, int starts, const std::function<void(const World&)>& enter,
                          const std::function<void(const Values&, const Input&)>& play) {
    const Game& game = find_game("sm64");
    Random random(1);
    for (; worlds > 0; --worlds) {
        const World world = game.generate_world(random);
        enter(world);
        for (int i = 0; i < starts && !::testing::Test::HasFailure(); ++i) {
            Values start = random_start(game, world, random);
            game.frame().aim(world, random, StateView(game.fields, start));
            make_valid(game, world, start);
            play(start, RandomHands(game, random).next(random));
        }
    }
}

std::set<std::string> modelled_action_names() {
    std::set<std::string> names;
    for (const port::ActionInfo& known : port::known_actions()) {
        if (known.modelled) {
            names.emplace(known.name);
        }
    }
    return names;
}

std::string action_name_in(Values state) {
    return std::string(port::name_of(port::Action{wrap<u32>(StateView(find_game("sm64").fields, state)["action"])}));
}

TEST(Sm64GeneratedPlay, FinishesAFrameFromEveryModelledActionAndSeldomLeavesTheModel) {
    const auto player = find_game("sm64").reference_player();
    std::set<std::string> played;
    std::set<port::Interaction> kinds;
    std::map<std::string, int> outside;
    const auto enter = [&](const World& world) {
        player->enter(world);
        for (const port::Actor& actor : world.as<port::World>().environment().actors) {
            kinds.insert(actor.interaction);
        }
    };
    for_each_aimed_start(40, 200, enter, [&](const Values& start, const Input& input) {
        player->start(start);
        const Outcome outcome = player->step(input, nullptr);
        if (outcome.exit == exits::out_of_scope) {
            ++outside[outcome.cause.substr(outcome.cause.find(": ") + 2)];
        }
        if (outcome.completed()) {
            played.insert(action_name_in(start));
        }
    });
    EXPECT_EQ(played, modelled_action_names());
    EXPECT_EQ(kinds.size(), 31U);
    for (const auto& [cause, count] : outside) {
        EXPECT_LT(count, 40 * 200 / (cause.starts_with("cutscenes") ? 10 : 100)) << cause;
    }
}

TEST(Sm64Recordings, HaveEveryModelledAction) {
    std::set<std::string> missing = modelled_action_names();
    for (const auto& entry : std::filesystem::recursive_directory_iterator("tests/recordings/sm64")) {
        if (entry.path().extension() != ".csv" || entry.path().filename() == "index.csv") {
            continue;
        }
        std::istringstream rows(read_file(entry.path()));
        std::string row;
        std::getline(rows, row);
        const std::string before_action = row.substr(0, row.find(",action,") + 1);
        while (std::getline(rows, row)) {
            std::istringstream cells(row);
            for (auto commas = std::ranges::count(before_action, ','); commas > 0; --commas) {
                cells.ignore(std::ssize(row), ',');
            }
            u32 action = 0;
            cells >> action;
            missing.erase(std::string(port::name_of(port::Action{action})));
        }
    }
    EXPECT_THAT(missing, ::testing::IsEmpty());
}

struct RealRelease {
    const char* variable;
    port::Release release;
    const char* recording;  ///< Of this release.
    const char* foreign;    ///< Of the other.
};

class Sm64RealFrames : public ::testing::TestWithParam<RealRelease> {
protected:
    void SetUp() override { SKIP_WITHOUT_ROM(GetParam().variable); }

    const Game& game = find_game("sm64");
    const std::string path = testing::environment(GetParam().variable);
    const std::string rom = "rom:" + path;
};

INSTANTIATE_TEST_SUITE_P(
    , Sm64RealFrames,
    ::testing::Values(RealRelease{"LOCKSTEP_SM64_ROM", port::Release::us, "tests/recordings/sm64/wii-vc",
                                  "tests/recordings/sm64/japanese/pole-a-and-z.json"},
                      RealRelease{"LOCKSTEP_SM64_JP_ROM", port::Release::jp, "tests/recordings/sm64/japanese",
                                  "tests/recordings/sm64/seed/entry-a-press.json"}),
    [](const auto& each) { return each.param.release == port::Release::jp ? "jp" : "us"; });

TEST_P(Sm64RealFrames, AgreeWithTheReference) {
    const testing::Ran ran = testing::run_lockstep({"verify", "sm64/frame", "--original", rom, "--cases", "8000"});
    EXPECT_EQ(ran.status, 0) << ran.out << ran.err;
}

TEST_P(Sm64RealFrames, PlayTheirOwnReleaseAndRefuseTheOther) {
    const testing::Ran own = testing::run_lockstep({"test", GetParam().recording, "--on", rom});
    EXPECT_EQ(own.status, 0) << own.out << own.err;
    const testing::Ran other = testing::run_lockstep({"run", GetParam().foreign, "--on", rom});
    EXPECT_EQ(other.status, 2);
    EXPECT_THAT(other.err, ::testing::AllOf(::testing::HasSubstr("Japanese"), ::testing::HasSubstr("US")));
}

// `verify` sets such a frame apart, so it would not see the reference give up where the game goes on.
TEST_P(Sm64RealFrames, EnterACutsceneWhereverTheReferenceSaysSo) {
    SideChoice choice(rom, all_games());
    const Side& side = choice.require(game, game.frame());
    const auto real = side.player();
    const auto reference = game.reference_player();
    std::set<std::string> cutscenes;
    const auto enter = [&](const World& generated) {
        const World world = side.playable(generated);
        real->enter(world);
        reference->enter(world);
    };
    for_each_aimed_start(100, 500, enter, [&](const Values& start, const Input& input) {
        reference->start(start);
        const Outcome expected = reference->step(input, nullptr);
        if (!expected.cause.ends_with("cutscenes are not modelled")) {
            return;
        }
        real->start(start);
        if (!real->step(input, nullptr).completed()) {
            return;
        }
        Values after(start.size());
        real->read(after);
        const StateView view(game.fields, after);
        const auto is_cutscene = [&](const char* field) {
            return port::family_of(port::Action{wrap<u32>(view[field])}) == port::Family::cutscenes;
        };
        // A cutscene may give way to another action at once.
        EXPECT_TRUE(is_cutscene("action") || is_cutscene("prev_action"))
            << expected.cause << "; from " << action_name_in(start) << " to " << action_name_in(after);
        cutscenes.insert(action_name_in(after));
    });
    EXPECT_GT(cutscenes.size(), 15U);
}

TEST_P(Sm64RealFrames, HaveTheCartridgesSymbolsInAMatchingElf) {
    const std::string file = read_file(path);
    const std::optional<Release> build = read_decompilation(bytes_of(file));
    if (!build || build->program.recompiled) {
        GTEST_SKIP() << path << " is not an ELF file that matches the cartridge";
    }
    for (const auto& [name, address] : released_symbols(GetParam().release)) {
        EXPECT_EQ(build->program.symbols.find(name), address) << name;
    }
}

}  // namespace
}  // namespace lockstep::games::sm64
