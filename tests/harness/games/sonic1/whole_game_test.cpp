// Sonic's whole game: our own tiny program, and the cartridge where the user has one.
#include "sides/whole_game.hpp"

#include <fmt/format.h>
#include <gmock/gmock.h>

#include "formats/csv.hpp"
#include "formats/file.hpp"
#include "formats/json.hpp"
#include "formats/json_output.hpp"
#include "games/games.hpp"
#include "sides/libretro_core.hpp"
#include "sides/sides.hpp"
#include "sonic1/port.hpp"
#include "support/outside_files.hpp"
#include "support/program.hpp"
#include "support/scratch_folder.hpp"

namespace lockstep::testing {
namespace {

using ::testing::AllOf;
using ::testing::HasSubstr;
using ::testing::ThrowsMessage;

class WholeSonicTest : public ::testing::Test {
protected:
    using Tally = std::map<std::string, int>;

    WholeSonicTest() { setenv("XDG_CACHE_HOME", (folder / "cache").c_str(), 1); }
    ~WholeSonicTest() override { unsetenv("XDG_CACHE_HOME"); }

    /// Each set of buttons is held for a while.
    static std::vector<movies::Pad> random_pads(std::size_t frames, std::uint64_t seed) {
        Random random(seed);
        std::vector<movies::Pad> pads;
        while (pads.size() < frames) {
            const int held = random.between(0, 255) & (random.between(0, 2) == 0 ? 0xFF : 0x0E);
            pads.resize(pads.size() + random.between<std::size_t>(1, 60), {static_cast<std::uint16_t>(held)});
        }
        pads.resize(frames);
        return pads;
    }

    std::string write_movie(const std::vector<movies::Pad>& pads) const {
        const std::string blank = movies::blank_movie(movies::Format::bk2, game);
        return folder.write("movie.bk2", movies::spliced("movie.bk2", blank, {.pads = pads, .mask = 0xFF}));
    }

    static MovieSource source_of(const std::string& path, const std::string& lag = "", const std::string& core = "") {
        const std::string contents = read_file(path);
        return {path, contents, movies::read_movie(path, contents), "", lag, core};
    }

    /// Every frame that ends on a row that `lag_every` divides lags.
    static std::string log_text(std::size_t frames, std::size_t lag_every) {
        std::string text = "frame,lag,vblank_count\n0,0,0\n";
        for (std::size_t row = 1; row <= frames; ++row) {
            text += fmt::format("{},{:d},{}\n", row, row % lag_every == 0, row);
        }
        return text;
    }

    static void play(WholeGame& whole, std::size_t from, std::size_t to) {
        for (std::size_t frame = from; frame < to; ++frame) {
            ASSERT_TRUE(whole.step(frame, nullptr, nullptr).goes_on()) << frame;
        }
    }

    /// Restarts the side on each frame, and counts `exact`, `differing` and each cause.
    Tally judge(WholeGame& whole, Player& player, std::size_t frames) const {
        Tally tally;
        World entered;
        Values state(game.fields.slots());
        for (std::size_t frame = 0; frame < frames; ++frame) {
            std::optional<PlayerUpdate> update;
            EXPECT_TRUE(whole.step(frame, nullptr, &update).goes_on());
            if (!update) {
                continue;
            }
            if (update->world.data != entered.data) {
                player.enter(entered = update->world);
            }
            player.start(update->before);
            player.set_scene(update->scene);
            const bool played = player.step(update->input, nullptr).goes_on();
            player.read(state);
            const std::string_view cause = update->unmodelled.empty() ? "differing" : update->unmodelled;
            ++tally[std::string(update->comparable && played && state == update->after.state ? "exact" : cause)];
        }
        return tally;
    }

    Tally judge(WholeGame& whole) const { return judge(whole, *game.reference_player(), whole.length()); }

    const Game& game = find_game("sonic1");
    const ScratchFolder folder;
    std::shared_ptr<const WholeProgram> program = game.whole_stub();
};

TEST_F(WholeSonicTest, TheReferenceIsExactOnTheStubButForThePlatform) {
    Tally tally = judge(*program->open(source_of(write_movie(random_pads(20'000, 1)))));
    EXPECT_GT(tally["exact"], 12'000);
    EXPECT_GT(tally["object_platform"], 500);
    EXPECT_EQ(tally["exact"] + tally["object_platform"], 20'000);
}

TEST_F(WholeSonicTest, ASnapshotHoldsEverythingAndWatchingChangesNothing) {
    const MovieSource source = source_of(write_movie(random_pads(300, 2)), folder.write("lag.csv", log_text(300, 7)));
    const auto whole = program->open(source);
    play(*whole, 0, 140);
    const auto resumed = program->open(source);
    resumed->restore(whole->save());
    play(*whole, 140, 300);
    play(*resumed, 140, 300);
    EXPECT_TRUE(resumed->save() == whole->save());

    const auto watched = program->open(source);
    Tally tally = judge(*watched);
    EXPECT_TRUE(watched->save() == whole->save());
    EXPECT_EQ(tally["exact"] + tally["object_platform"], 300 - 300 / 7);
    EXPECT_EQ(whole->memory().read<u16>(whole->variable("v_framecount").value().address), 300 - 300 / 7);
    EXPECT_EQ(whole->memory().read<u32>(whole->variable("v_vbla_count").value().address), 300);
}

TEST_F(WholeSonicTest, ALogThatCannotBeRightIsRefused) {
    const std::string movie = write_movie(random_pads(20, 3));
    const auto refuses = [&](const std::string& log, const std::string& words) {
        EXPECT_THAT([&] { play(*program->open(source_of(movie, folder.write("lag.csv", log))), 0, 20); },
                    ThrowsMessage<Error>(AllOf(HasSubstr("lag.csv"), HasSubstr(words))));
    };
    const std::string header = "frame,lag,vblank_count\n";
    refuses(log_text(12, 5), "ends at frame 12 and the movie at 20");
    refuses("frame,lag\n0,0\n1,0\n", "no column \"vblank_count\"");
    refuses("frame,vblank_count\n0,0\n1,1\n", "no column \"lag\"");
    refuses(header + "0,0,0\n2,0,2\n", "expected frame 1, found 2");
    refuses(header + "1,2,1\n", "lag: expected");
    refuses(header + "1,0,1\n2,0,90\n", "out of step with the game at frame 2: vblank_count goes from 1 to 90");
    refuses(header + "1,0,0\n2,0,0\n", "vblank_count goes from 0 to 0");
    refuses(header + "1,0,1\n2,1,2\n3,1,3\n4,1,4\n5,1,5\n6,1,6\n", "a run of 5 lag frames");
}

TEST_F(WholeSonicTest, OtherButtonsGoOnPastTheLogWithoutLag) {
    const auto whole = program->open(source_of(write_movie(random_pads(4, 4)), folder.write("l.csv", log_text(4, 2))));
    const movies::Pad right{0x08};
    for (std::size_t frame = 0; frame < 10; ++frame) {
        whole->step(frame, &right, nullptr);
    }
    EXPECT_EQ(whole->memory().read<i16>(0xFFD014), 8 * 12);
}

TEST_F(WholeSonicTest, AMovieOfAnotherGameOrFromASavestateIsRefused) {
    MovieSource source = source_of(write_movie(random_pads(4, 5)));
    movies::Movie movie = source.movie.value();
    movie.title = "Flicky (UE)";
    source.movie = movie;
    EXPECT_THAT([&] { program->open(source); }, ThrowsMessage<Error>(AllOf(HasSubstr("Flicky"), HasSubstr("Sonic"))));
    movie.title = "";
    movie.from_savestate = true;
    source.movie = movie;
    EXPECT_THAT([&] { program->open(source); }, ThrowsMessage<Error>(HasSubstr("savestate")));
}

TEST_F(WholeSonicTest, ScenesKeepWhatDiffersFromTheWorld) {
    const JsonDocument pool("tests/recordings/sonic1/worlds/flat-puddle.json");
    const World world = game.read_world(pool.root());
    const auto read = [&](const std::string& text) {
        return game.read_scenes(JsonDocument(text, "scenes.json").root(), world);
    };
    const std::vector<Scene> scenes = read(R"([{}, {"water_level": 7}, {"layout": [[1, 5, 1]]}])");
    EXPECT_EQ(game.write_scenes(scenes, world).dump(), R"([{},{"water_level":7},{"layout":[[1,5,1]]}])");

    const World rebuilt = game.with_scene(world, scenes[2]);
    EXPECT_EQ(rebuilt.as<games::sonic1::Terrain>().layout[1][5], 1);
    EXPECT_EQ(game.write_scenes(std::span(scenes).first(1), rebuilt).dump(), R"([{"layout":[[1,5,0]]}])");
    EXPECT_THAT([&] { read(R"([{}, {"layout": [[8, 0, 1]]}])"); }, ThrowsMessage<Error>(HasSubstr("[1].layout[0][0]")));
    EXPECT_THAT([&] { read(R"([{"water": 1}])"); }, ThrowsMessage<Error>(HasSubstr("water_level")));
}

TEST_F(WholeSonicTest, TheLuaScriptWritesTheLog) {
    if (!std::filesystem::exists("/usr/bin/lua5.4")) {
        GTEST_SKIP() << "lua5.4 is not installed";
    }
    const std::string root = std::filesystem::current_path().string();
    const auto run_from = [&](int frame) {
        return std::system(fmt::format("cd '{0}' && FIRST_FRAME={2} lua5.4 '{1}/tests/support/bizhawk_mock.lua' "
                                       "'{1}/docs/examples/movies/sonic1-lag.lua' played.csv >said 2>&1",
                                       folder.path(), root, frame)
                               .c_str());
    };
    folder.write("played.csv", log_text(30, 4));
    ASSERT_EQ(run_from(0), 0) << read_file(folder / "said");
    EXPECT_NE(run_from(5), 0);
    EXPECT_EQ(read_file(folder / "sonic1-lag.csv"), log_text(30, 4));
}

class WholeSonicOnACore : public WholeSonicTest {
protected:
    static constexpr std::size_t frames = 60;
    static constexpr std::size_t frame_size = 1 + 0x10000;

    WholeSonicOnACore() {
        for (std::size_t frame = 0; frame < frames; ++frame) {
            logged->step(frame, nullptr, nullptr);
            const auto ram = logged->memory().bytes(0xFF0000, 0x10000);
            film += (frame + 1) % 7 == 0 ? '\1' : '\0';
            film.append(ram.begin(), ram.end());
        }
        setenv("FILM_CORE_FILE", folder.write("film", film).c_str(), 1);
    }
    ~WholeSonicOnACore() override { unsetenv("FILM_CORE_FAULT"); }

    std::string core = PORT_LIBRARIES "/film_core.so";
    std::string movie = write_movie(random_pads(frames, 6));
    std::unique_ptr<WholeGame> logged = program->open(source_of(movie, folder.write("lag.csv", log_text(frames, 7))));
    std::string film;
};

TEST_F(WholeSonicOnACore, PlaysAsUnderTheLogAndResumes) {
    const auto first = program->open(source_of(movie, "", core));
    play(*first, 0, 30);
    const auto second = program->open(source_of(movie, "", core));
    second->restore(first->save());
    play(*second, 30, frames);
    EXPECT_TRUE(
        std::ranges::equal(second->memory().bytes(0xFF0000, 0x10000), logged->memory().bytes(0xFF0000, 0x10000)));
}

TEST_F(WholeSonicOnACore, NoticesOneBitOfAnObject) {
    film[39 * frame_size + 1 + 0xD049] ^= 1;
    folder.write("film", film);
    EXPECT_THAT([&] { play(*program->open(source_of(movie, "", core)), 0, frames); },
                ThrowsMessage<Error>(AllOf(HasSubstr("out of step with the game at frame 40"), HasSubstr("0xFFD049"))));
}

TEST_F(WholeSonicOnACore, NamesEachFault) {
    const auto fails = [&](const std::string& file, const char* fault, const std::string& words) {
        setenv("FILM_CORE_FAULT", fault, 1);
        const auto run = [&] { LibretroCore(file, program->image(), std::chrono::seconds(2)).run(random_pads(1, 0)); };
        EXPECT_THAT(run, ThrowsMessage<Error>(AllOf(HasSubstr(file), HasSubstr(words))));
    };
    fails(core, "crash", "while the core was playing, it crashed with SIGSEGV");
    fails(core, "hang", "did not return within 2 s");
    fails(core, "console", "no core for the Mega Drive");
    fails(core, "cartridge", "refuses the cartridge");
    fails(core, "ram", "8192 bytes of RAM");
    fails(PORT_LIBRARIES "/fall.so", "", "no libretro core");
    fails(movie, "", "cannot be loaded");
}

TEST_F(WholeSonicTest, RunPrintsTheTrace) {
    const Ran ran = run_lockstep({"run", "demo:platform", "--on", "stub", "--frames", "0..30"});
    EXPECT_EQ(ran.status, 0) << ran.err;
    EXPECT_THAT(ran.out, AllOf(HasSubstr("game_mode"), HasSubstr("ground_speed"), HasSubstr("\n30,")));
}

TEST_F(WholeSonicTest, TestPassesTheReferenceAndFailsATamperedPort) {
    const std::vector<std::string> test{"test", write_movie(random_pads(600, 1)), "--original", "stub", "--json"};
    const Ran sound = run_lockstep(test);
    EXPECT_EQ(sound.status, 0) << sound.err;
    EXPECT_THAT(sound.out, AllOf(HasSubstr(R"("frames": 600)"), HasSubstr(R"("differing": 0)")));

    const auto on_port = [&](const std::string& tampering) {
        std::vector<std::string> arguments = test;
        arguments.push_back("--on=exec:python3 tests/support/tampering.py " LOCKSTEP_PROGRAM " '" + tampering + "'");
        return run_lockstep(arguments);
    };
    EXPECT_EQ(on_port("pass").status, 0);
    const Ran tampered = on_port(R"(if op == "step" and reply["state"]["in_air"]: reply["state"]["y_sub"] ^= 1)");
    EXPECT_EQ(tampered.status, 1) << tampered.err;
    EXPECT_THAT(tampered.out, HasSubstr("y_sub"));
}

// He runs against a bound that moves, so the scenario passes only with its scenes.
TEST_F(WholeSonicTest, AnImportedStretchPassesAndGoesBackIntoTheMovie) {
    const std::string movie = write_movie(std::vector<movies::Pad>(300, {0x08}));
    const std::string scenario = folder / "run.json";
    const Ran imported = run_lockstep({"import", movie, "--original", "stub", "--frames", "100..300", "-o", scenario});
    ASSERT_EQ(imported.status, 0) << imported.err;
    EXPECT_THAT(read_file(scenario), HasSubstr("bounds"));
    const Ran tested = run_lockstep({"test", scenario});
    EXPECT_EQ(tested.status, 0) << tested.out << tested.err;

    const std::string spliced = folder / "spliced.bk2";
    const Ran exported =
        run_lockstep({"export", scenario, "--into", movie, "--at", "100", "--original", "stub", "-o", spliced});
    ASSERT_EQ(exported.status, 0) << exported.out << exported.err;
    EXPECT_EQ(run_lockstep({"run", spliced, "--on", "stub"}).out, run_lockstep({"run", movie, "--on", "stub"}).out);
}

class WholeSonicCartridge : public WholeSonicTest {
protected:
    void SetUp() override {
        SKIP_WITHOUT_ROM("LOCKSTEP_SONIC1_ROM");
        rom = game.recognise(bytes_of(read_file(environment("LOCKSTEP_SONIC1_ROM")))).value();
        program = rom.whole;
    }

    Rom rom;
};

TEST_F(WholeSonicCartridge, NoFrameOfAnyDemoDiffers) {
    for (const std::string& demo : program->demos()) {
        Tally tally = judge(*program->open({.path = demo, .demo = demo}));
        EXPECT_EQ(tally["differing"], 0) << demo;
        EXPECT_EQ(tally["exact"] > 100, demo != "attract-special-stage") << demo;
    }
}

// Labyrinth's water sways, so this needs the scenes.
TEST_F(WholeSonicCartridge, ItsOwnPlayerIsAsExactAsTheReference) {
    const MovieSource demo{.demo = "credits4-lz3"};
    const auto side = machine_side(game, {.binding = rom.binding});
    const auto whole = program->open(demo);
    EXPECT_EQ(judge(*whole, *side->player(), whole->length()), judge(*program->open(demo)));
}

class WholeSonicMovies : public WholeSonicCartridge {
protected:
    void SetUp() override {
        SKIP_WITHOUT_SHARED("whole-runs");
        WholeSonicCartridge::SetUp();
        if (!IsSkipped() && !rom.title.ends_with("REV01")) {
            GTEST_SKIP() << "the movies are of REV01";
        }
    }

    static std::string movie(const std::string& run) { return shared("user-files/sonic1-" + run + ".bk2"); }
    static std::string log(const std::string& run) { return shared("whole-runs/sonic1-" + run + ".lag.csv.gz"); }

    void expect_rows(WholeGame& whole, const std::string& run) const {
        CsvReader rows(shared("whole-runs/sonic1-" + run + ".rows.csv"));
        Values state(game.fields.slots());
        Values extras(whole.extras().slots());
        std::size_t played = 0;
        for (std::vector<std::string> cells; rows.next(cells);) {
            const std::size_t row = std::stoul(cells[0]);
            play(whole, std::exchange(played, row), row);
            whole.read(state, extras);
            for (std::size_t i = 1; i < cells.size(); ++i) {
                const std::string& name = rows.header()[i];
                const Field* field = game.fields.find(name);
                ASSERT_EQ(field != nullptr ? state[field->slot] : extras[whole.extras().at(name).slot],
                          std::stol(cells[i]))
                    << name << " in row " << row;
            }
        }
        EXPECT_GT(played, 4000);
    }
};

TEST_F(WholeSonicMovies, GreenHillMatchesEveryRow) {
    expect_rows(*program->open(source_of(movie("ghz1"), log("ghz1"))), "ghz1");
    expect_rows(*program->open(source_of(movie("ghz1"), shared("user-files/openggf/ghz1_fullrun"))), "ghz1");
    EXPECT_EQ(judge(*program->open(source_of(movie("ghz1"), log("ghz1"))))["differing"], 0);
}

TEST_F(WholeSonicMovies, ATraceOfALaterActStartsThere) {
    const auto whole = program->open(source_of(movie("complete-run"), shared("user-files/openggf/ghz2_completerun")));
    EXPECT_EQ(whole->length(), 6622 + 4028);
    EXPECT_GT(judge(*whole)["exact"], 2000);
}

TEST_F(WholeSonicMovies, WhatWouldPlayOutOfStepIsRefused) {
    const auto refuses = [&](const MovieSource& source, const std::string& words) {
        EXPECT_THAT([&] { play(*program->open(source), 0, 2000); }, ThrowsMessage<Error>(HasSubstr(words)));
    };
    refuses(source_of(movie("ghz1")), "--core");
    refuses(source_of(movie("ghz1"), log("complete-run")), "out of step");
    refuses(source_of(movie("complete-run"), log("ghz1")), "out of step");
    refuses(source_of(movie("complete-run"), shared("user-files/openggf/ghz1_fullrun")), "out of step");
    refuses(source_of(movie("ghz1"), shared("user-files/openggf/credits_00_ghz1")), "vblank_counter");

    MovieSource source = source_of(movie("ghz1"), log("ghz1"));
    movies::Movie other = source.movie.value();
    other.facts = {{"checksum", "1BC674BE034E43C96B86487AC69D9293"}};
    source.movie = other;
    refuses(source, "Sonic the Hedgehog REV00, but the ROM is Sonic the Hedgehog REV01");
}

TEST_F(WholeSonicMovies, ACoreGivesTheSameLog) {
    SKIP_WITHOUT_ROM("LOCKSTEP_LIBRETRO_CORE");
    const auto whole = program->open(source_of(movie("ghz1"), "", environment("LOCKSTEP_LIBRETRO_CORE")));
    const auto logged = program->open(source_of(movie("ghz1"), log("ghz1")));
    for (std::size_t frame = 0; frame < whole->length(); ++frame) {
        play(*whole, frame, frame + 1);
        play(*logged, frame, frame + 1);
        ASSERT_TRUE(
            std::ranges::equal(whole->memory().bytes(0xFF0000, 0x10000), logged->memory().bytes(0xFF0000, 0x10000)))
            << frame;
        if (frame % 500 == 0) {
            whole->restore(whole->save());
        }
    }
}

TEST_F(WholeSonicMovies, TheCompleteRunMatchesEveryRowAndNoFrameDiffers) {
    SKIP_WITHOUT_ROM("LOCKSTEP_LONG_RUNS");
    const MovieSource source = source_of(movie("complete-run"), log("complete-run"));
    expect_rows(*program->open(source), "complete-run");
    Tally tally = judge(*program->open(source));
    EXPECT_EQ(tally["differing"], 0);
    EXPECT_GT(tally["exact"], 0.713 * 187'277);
}

}  // namespace
}  // namespace lockstep::testing
