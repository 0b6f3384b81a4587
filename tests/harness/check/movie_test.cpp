// What is common to all whole games, on a toy: the tutorial's hero, whom something throws upward now and then.
#include "check/movie_test.hpp"

#include <filesystem>

#include <fmt/format.h>
#include <gmock/gmock.h>

#include "check/movie_conversion.hpp"
#include "check/movie_trace.hpp"
#include "formats/frame_range.hpp"
#include "formats/world_file.hpp"
#include "games/files.hpp"
#include "games/games.hpp"
#include "lockstep/tutorials/tonypa.hpp"
#include "report/reports.hpp"
#include "support/function_side.hpp"
#include "support/program.hpp"
#include "support/scratch_folder.hpp"

namespace lockstep::testing {
namespace {

using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::IsEmpty;
using ::testing::Pair;
using ::testing::ThrowsMessage;

struct ToyRules {
    std::size_t length = 100;
    std::string_view cause = "thrown";  ///< What it admits to when it throws him.
    bool always_has_cause = false;
    std::size_t second_level = 1000;
    std::size_t crash = 1000;  ///< A console would crash here,
    std::size_t trap = 1000;   ///< and the emulator here.
    std::size_t pause = 1000;  ///< This frame moves him, and is no update.
    std::size_t edited = 1000;
    std::size_t first_row = 0;
    std::vector<std::uint8_t> image{1, 2, 3};
    std::size_t steps = 0;  ///< Counts the frames that were really played.
};

/// Frames 0 to 9 are a menu, 10 to 14 a cutscene, and every tenth from 20 on throws him.
class ToyGame final : public WholeGame {
public:
    static constexpr cpu::Address counter = 0x8000;

    ToyGame(const Game& game, const World& world, ToyRules& rules)
        : game_(game), rules_(rules), worlds_{world, World::of(world.as<tonypa::World>())} {
        extras_.add({.name = "steps", .type = Type::u16});
    }

    std::size_t length() const override { return rules_.length; }
    std::size_t first_row() const override { return rules_.first_row; }
    std::vector<std::size_t> columns() const override { return game_.columns(worlds_[0]); }
    const Fields& extras() const override { return extras_; }
    const cpu::Memory& memory() const override { return memory_; }
    std::string origin() const override { return ""; }
    std::string input_bytes(std::size_t frame) const override { return frame == rules_.edited ? "edited" : ""; }
    std::size_t snapshot_interval() const override { return 16; }

    Outcome step(std::size_t frame, const movies::Pad* /*pad*/, std::optional<PlayerUpdate>* update) override {
        ++rules_.steps;
        memory_.write(counter, static_cast<std::int16_t>(memory_.read<std::int16_t>(counter) - 1));
        StateView(game_.fields, state_)["x"] += frame == rules_.pause ? 2 : 0;
        if (frame < 10 || frame == rules_.pause) {
            return {};
        }
        const bool throws = frame >= 20 && frame % 10 == 0;
        const bool in_second = frame >= rules_.second_level;
        PlayerUpdate seen{.level = in_second ? "second" : "first",
                          .world = worlds_[in_second ? 1 : 0],
                          .before = state_,
                          .input = {frame % 8 < 4 ? 1U : 2U},
                          .unmodelled = throws || rules_.always_has_cause ? rules_.cause : "",
                          .comparable = frame >= 15};
        seen.unmodelled = seen.comparable ? seen.unmodelled : "cutscene";
        const auto player = entered(game_.reference_player(), seen.world);
        player->start(state_);
        player->step(seen.input, nullptr);
        player->read(state_);
        StateView(game_.fields, state_)["y_speed"] -= throws ? 3 : 0;
        seen.after.state = state_;
        if (update != nullptr) {
            *update = std::move(seen);
        }
        return {frame == rules_.trap ? exits::trap : exits::returned,
                frame == rules_.crash || frame == rules_.trap ? "a NaN" : ""};
    }

    void read(std::span<Value> state, std::span<Value> extras) const override {
        std::ranges::copy(state_, state.begin());
        extras[0] = -memory_.read<std::int16_t>(counter);
    }

    std::optional<Variable> variable(std::string_view symbol) const override {
        return symbol == "countdown" ? std::optional(Variable{counter, Type::i16}) : std::nullopt;
    }

    std::string save() const override {
        Values all = state_;
        all.push_back(memory_.read<std::int16_t>(counter));
        return Json(all).dump();
    }

    void restore(std::string_view snapshot) override {
        state_ = Json::parse(snapshot).get<Values>();
        memory_.write(counter, static_cast<std::int16_t>(state_.back()));
        state_.pop_back();
    }

private:
    const Game& game_;
    ToyRules& rules_;
    std::array<World, 2> worlds_;
    Values state_ = game_.default_start(worlds_[0]);
    Fields extras_;
    cpu::Memory memory_{cpu::architecture(cpu::Kind::z80), std::array{cpu::Region{0x1000, 0xF000, true}}};
};

class ToyProgram final : public WholeProgram {
public:
    ToyProgram(const Game& game, World world, ToyRules& rules) : game_(game), world_(std::move(world)), rules_(rules) {}

    std::unique_ptr<WholeGame> open(const MovieSource& /*source*/) const override {
        return std::make_unique<ToyGame>(game_, world_, rules_);
    }
    std::vector<std::string> demos() const override { return {"toy"}; }
    std::span<const std::uint8_t> image() const override { return rules_.image; }

private:
    const Game& game_;
    World world_;
    ToyRules& rules_;
};

struct WholeToy : ::testing::Test {
    const ScratchFolder folder;
    ToyRules rules;
    Game game = find_game("tonypa");
    const World room = read_world(game, std::filesystem::path(folder.write("room.json", R"({"format": 1,
        "game": "tonypa", "rows": ["......", "......", "......", "......", "......"]})")));
    const SideChoice stub{"stub", {&game, 1}};
    MovieOptions options{.cache = {folder / "cache", mebibyte}};

    WholeToy() {
        game.whole_stub = [this] { return std::make_shared<const ToyProgram>(game, room, rules); };
    }

    MovieTest test(const std::string& side_name = "reference", Range frames = all_frames) {
        SideChoice side(side_name, {&game, 1});
        return test_movies({}, frames, stub, side, options, {});
    }

    std::string trace(Range rows, const std::vector<std::string>& watches = {}) {
        MoviePlayback movie("demo:toy", stub, options);
        std::string text;
        write_movie_trace(movie, rows, watches, [&](const std::string& line) { text += line; });
        return text;
    }

    std::size_t steps_to(Value row) {
        rules.steps = 0;
        trace({row, row});
        return rules.steps;
    }

    std::vector<std::filesystem::path> snapshots() const {
        return {std::filesystem::directory_iterator(folder / "cache"), std::filesystem::directory_iterator()};
    }

    Conversion import(Range frames) {
        MoviePlayback movie("demo:toy", stub, options);
        Conversion made = import_real_play(movie, frames, folder / "case.json");
        Outputs(identify).write(made.outputs);
        return made;
    }
};

TEST_F(WholeToy, CountsEachFrameThatUpdatesThePlayer) {
    rules.second_level = 60;
    const MovieTest result = test();
    EXPECT_THAT(result.run.obstacles(), IsEmpty());
    EXPECT_THAT(result.run.failures, IsEmpty());
    EXPECT_THAT(result.levels, ElementsAre("first", "second"));
    EXPECT_EQ(result.by_level()[1].exact, 36);
    EXPECT_THAT(
        report::movie_json(result),
        HasSubstr(
            R"("movie": {"frames": 90, "exact": 77, "differing": 0, "outside": {"cutscene": 5, "thrown": 8}, "close": 0})"));
    EXPECT_EQ(test("reference", {21, 30}).total().frames(), 10);
}

TEST_F(WholeToy, AFrameDiffersUnlessACauseWasSeen) {
    rules.cause = "";
    const MovieTest result = test();
    EXPECT_EQ(result.total().differing, 8);
    ASSERT_EQ(result.run.groups.size(), 1);
    EXPECT_THAT(result.run.groups[0].fields, ElementsAre("y_speed"));
    EXPECT_EQ(result.run.failures.at(0).difference.frame, 20);
}

TEST_F(WholeToy, ACauseDoesNotExcuseAPortWhereTheReferenceIsExact) {
    rules.always_has_cause = true;
    const std::string port = "exec:" LOCKSTEP_PROGRAM " serve";
    EXPECT_EQ(test(port).total().exact, 77);

    // Now the game and its reference both walk otherwise than the port.
    const FunctionSide changed(
        find_game("tonypa"), [](StateView before, StateView after, Outcome& /*outcome*/) { after["x"] = before["x"]; });
    game.reference_player = [&] { return changed.player(); };
    const FrameCounts counts = test(port).total();
    EXPECT_EQ(counts.differing, 77);
    EXPECT_THAT(counts.outside, ElementsAre(Pair("cutscene", 5), Pair("thrown", 8)));
}

TEST_F(WholeToy, NothingComparedIsNoPass) {
    EXPECT_THAT(test("reference", {0, 9}).run.obstacles(), ElementsAre(HasSubstr("is not updated")));
    EXPECT_THAT(test("reference", {0, 14}).run.obstacles(), ElementsAre(HasSubstr("outside the model")));
    EXPECT_THAT([&] { test("reference", {100, 200}); }, ThrowsMessage<Error>(HasSubstr("no frame 100")));
}

TEST_F(WholeToy, AGameThatStopsKeepsTheFramesBeforeAndIsNoPass) {
    rules.trap = 25;
    const MovieTest result = test("exec:" LOCKSTEP_PROGRAM " serve");
    EXPECT_EQ(result.total().exact, 9);
    EXPECT_THAT(result.run.obstacles(), ElementsAre(HasSubstr("the game stopped on frame 25: trap: a NaN")));
}

TEST_F(WholeToy, NoRowIsShownFromBeforeTheGameWasStarted) {
    rules.first_row = 5;
    EXPECT_EQ(trace({0, 6}), trace({5, 6}));
    EXPECT_THAT([&] { trace({0, 4}); }, ThrowsMessage<Error>(HasSubstr("no row before 5")));
}

TEST_F(WholeToy, ASecondVisitStartsFromASnapshot) {
    const std::string first = trace({70, 72});
    EXPECT_EQ(steps_to(70), 6);
    EXPECT_EQ(trace({70, 72}), first);
}

TEST_F(WholeToy, AStaleSnapshotIsNeverUsed) {
    steps_to(70);
    rules.edited = 40;
    EXPECT_EQ(steps_to(70), 70 - 32);
    rules.image.back() = 4;
    EXPECT_EQ(steps_to(70), 70);
}

TEST_F(WholeToy, ADamagedSnapshotIsNeverUsed) {
    const std::string row = trace({70, 70});
    const std::vector<std::filesystem::path> files = snapshots();
    ASSERT_EQ(files.size(), 4);
    const std::string sound = read_file(files[3]);
    std::string flipped = read_file(files[0]);
    flipped[flipped.size() - 12] ^= 1;
    write_file(files[0], flipped);
    write_file(files[1], sound);
    write_file(files[2], "");
    write_file(files[3], sound.substr(0, sound.size() - 1));
    EXPECT_EQ(steps_to(70), 70);
    EXPECT_EQ(steps_to(70), 6);
    EXPECT_EQ(trace({70, 70}), row);
}

TEST_F(WholeToy, TheCacheStaysWithinItsSizeAndMayBeUnwritable) {
    options.cache = {folder / "cache", 250};
    steps_to(100);
    EXPECT_THAT(snapshots().size(), ::testing::AllOf(::testing::Ge(1), ::testing::Le(3)));
    options.cache = {folder / "room.json/cache", mebibyte};
    EXPECT_EQ(steps_to(100), 100);
}

TEST_F(WholeToy, AConsoleCrashIsToldEvenFromASnapshot) {
    rules.crash = 12;
    for (int visit = 0; visit < 2; ++visit) {
        EXPECT_THAT(test("reference", {70, 75}).warnings, ElementsAre(HasSubstr("frame 12 would crash a console")));
    }
}

TEST_F(WholeToy, WatchesAreTakenAsPeopleTypeThem) {
    const std::string text =
        trace({3, 3}, {"countdown", "a=0x8000:u16", "b = $8000 : S16", "c=32768:u8", "d=countdown+1:i8", "e=F000:f32"});
    EXPECT_THAT(text, HasSubstr(",steps,countdown,a,b,c,d,e\n3,"));
    EXPECT_THAT(text, ::testing::EndsWith(",3,-3,65533,-3,253,-1,0\n"));
    for (const auto& [watch, cause] :
         std::initializer_list<std::pair<std::string, std::string>>{{"a=8000:u8", "may be hex or decimal"},
                                                                    {"a=0x8000", "say what is there"},
                                                                    {"a=0xFFFF:u16", "outside the game's RAM"},
                                                                    {"a=0x8000:u64", "unknown type"},
                                                                    {"count", "no symbol"},
                                                                    {"x=countdown", "is taken"},
                                                                    {"=1+1", "letters, digits"}}) {
        const std::vector watches{watch};
        EXPECT_THAT([&] { trace({0, 0}, watches); }, ThrowsMessage<Error>(HasSubstr(cause))) << watch;
    }
}

TEST_F(WholeToy, AnImportIsTestedPastTheFramesOutsideTheModel) {
    EXPECT_THAT(import({16, 45}).notes[0], HasSubstr("(thrown) on 3 frames (20, 30, 40)"));
    const Ran ran = run_lockstep({"test", folder / "case.json"});
    EXPECT_EQ(ran.status, 0) << ran.err;
    EXPECT_THAT(ran.out, HasSubstr("1 passed, 0 failed, 0 skipped; 27 frames matched, 3 outside the model"));
    EXPECT_EQ(run_lockstep({"test", folder / "case.json", "--each-frame"}).out, ran.out);

    // What follows such a frame is known only from the trace.
    const Ran played = run_lockstep({"run", folder / "case.json"});
    EXPECT_EQ(played.status, 3);
    EXPECT_THAT(played.err,
                HasSubstr("stopped at frame 5: out_of_scope: the real game did what the model lacks: thrown"));
    std::filesystem::remove(folder / "case.csv");
    expect_refusal({"test", folder / "case.json", "--update"}, {"only the whole game can record"});
}

TEST_F(WholeToy, AnImportOfNothingButSuchFramesIsNoPass) {
    import({10, 14});
    EXPECT_EQ(run_lockstep({"test", folder / "case.json"}).status, 2);
}

TEST_F(WholeToy, AnImportKeepsWhatChangesBetweenUpdates) {
    rules.pause = 24;
    import({21, 29});
    EXPECT_THAT(read_file(folder / "case.json"), HasSubstr(R"("set": {"x": )"));
    EXPECT_EQ(run_lockstep({"run", folder / "case.json"}).out, read_file(folder / "case.csv"));
    const Ran ran = run_lockstep({"test", folder / "case.json", "--on", "exec:" LOCKSTEP_PROGRAM " serve"});
    EXPECT_THAT(ran.out, HasSubstr("1 passed, 0 failed, 0 skipped; 8 frames matched\n"));
}

TEST_F(WholeToy, AnImportKeepsADifferenceThatHasNoCause) {
    rules.cause = "";
    EXPECT_THAT(import({16, 25}).notes[0], HasSubstr("the reference differs from the game on 1 frame (20)"));
    EXPECT_EQ(run_lockstep({"test", folder / "case.json"}).status, 1);
}

TEST_F(WholeToy, AnImportKeepsToOneLevel) {
    rules.second_level = 19;
    EXPECT_THAT(import({0, 99}).notes,
                ::testing::IsSupersetOf({HasSubstr("ends with frame 18"), HasSubstr("begins with frame 10")}));
}

TEST(WholeGameCommands, SayWhatAMovieNeeds) {
    const ScratchFolder folder;
    const std::string scenario = "tests/recordings/sonic1/seed/jump-held.json";
    const std::string movie = folder / "jump.bk2";
    ASSERT_EQ(run_lockstep({"export", scenario, "-o", movie}).status, 0);
    expect_refusal({"run", movie}, {"needs the whole game", "rom:FILE"});
    expect_refusal({"test", movie}, {"--original rom:FILE"});
    expect_refusal({"run", scenario, "--frames", "1..2"}, {"apply to a movie"});
    expect_refusal({"test", scenario, "--original", "stub"}, {"not a .m64"});
    expect_refusal({"import", movie, "--original", "stub", "--world", "w.json", "-o", folder / "a.json"},
                   {"--world does not apply"});
}

}  // namespace
}  // namespace lockstep::testing
