// Recordings are made here, of our own whole program, or of the real one if there is one.
#include "sides/whole_game.hpp"

#include <set>

#include <nlohmann/json.hpp>

#include "formats/file.hpp"
#include "formats/packed_file.hpp"
#include "games/games.hpp"
#include "manic_miner/machine/memory_map.hpp"
#include "sides/sides.hpp"
#include "support/outside_files.hpp"
#include "support/program.hpp"
#include "support/scratch_folder.hpp"
#include "support/spectrum_recordings.hpp"

namespace lockstep::testing {
namespace {

namespace at = games::manic_miner::at;
using ::testing::ElementsAre;
using ::testing::HasSubstr;
using Frames = std::vector<RzxFrame>;

class SpectrumRecording : public ::testing::Test {
protected:
    SpectrumRecording() { setenv("XDG_CACHE_HOME", (folder / "cache").c_str(), 1); }

    static cpu::Address label(std::string_view name) { return stubs::manic_miner_whole().address_of(name); }

    void add(const Bytes& block) { blocks.insert(blocks.end(), block.begin(), block.end()); }
    void snapshot() { add(rzx_snapshot(recorder.as_szx())); }
    void play(std::string_view keys, std::size_t frames) {
        add(rzx_input(recorder.play(keys, frames), frames % 2 == 0));
    }

    /// It stands in the first cavern.
    void start_game() {
        add(rzx_snapshot(recorder.as_z80()));
        play("", 3);
        play(" ", 1);
        play("", 10);
    }

    void wander(std::size_t stretches, std::string_view ended_by = " ") {
        constexpr std::array<std::string_view, 10> choices{"", "o", "p", "p", "op", "q0", "8 ", "wz", "5", "y7"};
        for (std::size_t i = 0; i < stretches; ++i) {
            play(choices.at(random.below(choices.size())), 1 + random.below(40));
            play(ended_by, 1);
        }
    }

    std::string file() const {
        const Bytes bytes = rzx(blocks);
        return folder.write("play.rzx", std::string(bytes.begin(), bytes.end()));
    }

    /// The `movie` of a test that passes.
    nlohmann::json tested() const {
        const Ran ran = run_lockstep({"test", file(), "--original", original, "--json"});
        EXPECT_EQ(ran.status, 0) << ran.err << ran.out;
        return nlohmann::json::parse(ran.out).at("movie");
    }

    std::string trace_of_row(std::size_t row, const std::vector<std::string>& more = {}) const {
        std::vector<std::string> words{"run",    file(),     "--on",
                                       original, "--frames", std::to_string(row) + ".." + std::to_string(row)};
        words.insert(words.end(), more.begin(), more.end());
        const Ran ran = run_lockstep(words);
        EXPECT_EQ(ran.status, 0) << ran.err;
        return ran.out;
    }

    void expect_stop(const std::vector<std::string>& parts) const {
        const Ran ran = run_lockstep({"run", file(), "--on", original});
        EXPECT_EQ(ran.status, 2);
        for (const std::string& part : parts) {
            EXPECT_THAT(ran.err, HasSubstr(part));
        }
    }

    std::unique_ptr<WholeGame> opened() const {
        const std::string path = file();
        return find_game("manic-miner")
            .whole_stub()
            ->open({.path = path, .movie = movies::read_movie(path, read_file(path))});
    }

    static std::vector<PlayerUpdate> updates_of(WholeGame& game, std::size_t first = 0) {
        std::vector<PlayerUpdate> updates;
        for (std::size_t frame = first; frame < game.length(); ++frame) {
            std::optional<PlayerUpdate> update;
            game.step(frame, nullptr, &update);
            if (update) {
                updates.push_back(std::move(*update));
            }
        }
        return updates;
    }

    void use_the_real_game() {
        const std::string path = environment("LOCKSTEP_MANIC_MINER_ROM");
        const auto program = recognise_rom(path, read_file(path), all_games()).value().rom.whole;
        recorder = SpectrumRecorder(0, program->image(), 33792);
        original = "rom:" + path;
    }

    ScratchFolder folder;
    SpectrumRecorder recorder;
    Random random{7};
    Bytes blocks;
    std::string original = "stub";
};

TEST_F(SpectrumRecording, ARowIsTheMemoryAfterThatManyFrames) {
    start_game();
    play("p", 41);
    const std::string then =
        std::to_string(recorder.memory(at::clock)) + ',' + std::to_string(recorder.memory(at::anim));
    play("o", 20);
    EXPECT_THAT(
        trace_of_row(55, {"--watch", "ticks=0x80BD:u8", "--watch", "picture=0x8069:u8"}),
        ::testing::AllOf(HasSubstr(",cavern,lives,demo,passes,ticks,picture\n55,"), HasSubstr(',' + then + '\n')));
    EXPECT_NE(recorder.memory(at::clock), 252);
}

TEST_F(SpectrumRecording, TheReferenceIsExactThroughPortalsAndDeaths) {
    start_game();
    play("p", 500);
    wander(100);
    const std::vector<PlayerUpdate> updates = updates_of(*opened());
    std::set<std::string> seen;
    for (const PlayerUpdate& update : updates) {
        seen.insert({update.level, std::string(update.after.outcome.exit)});
    }
    EXPECT_THAT(seen, ElementsAre("death", "portal", "return", "the-ledge", "the-spike"));
    EXPECT_EQ(tested().at("exact"), updates.size());
}

// The stub draws no guardian, so one that is drawn on a wall does not kill Willy there.
TEST_F(SpectrumRecording, AGameThatIsNotTheReferenceDiffers) {
    recorder.memory(at::caverns + 512 + at::guardian_sprites - at::variables + 32) = 0xFF;
    recorder.memory(at::caverns + 32 + 4) = '#';
    start_game();
    const Ran ran = run_lockstep({"test", file(), "--original", "stub"});
    EXPECT_EQ(ran.status, 1);
    EXPECT_THAT(ran.err, HasSubstr("1 cavern (0) of the recording's snapshot and of the original differ"));
    EXPECT_THAT(ran.out, HasSubstr("death"));
}

TEST_F(SpectrumRecording, TheInputIsWhatThePassRead) {
    start_game();
    play("p ", 30);
    std::vector<std::uint32_t> inputs;
    for (const PlayerUpdate& update : updates_of(*opened())) {
        inputs.push_back(update.input.buttons);
    }
    EXPECT_EQ(std::ranges::count(inputs, 6U), 1);  // In the air, no key is read.
    EXPECT_EQ(std::ranges::count(inputs, 0U), inputs.size() - 1);
}

TEST_F(SpectrumRecording, ASavedGameKeepsThePassThatIsUnderWay) {
    start_game();
    wander(6);
    const std::vector<PlayerUpdate> all = updates_of(*opened());
    const auto unwatched = opened();
    for (std::size_t frame = 0; frame < 40; ++frame) {
        const auto restored = opened();
        restored->restore(unwatched->save());
        const std::vector<PlayerUpdate> rest = updates_of(*restored, frame);
        Values state(all[0].before.size());
        Values extras(unwatched->extras().slots());
        unwatched->read(state, extras);
        const PlayerUpdate& next = all.at(static_cast<std::size_t>(extras.back()));
        EXPECT_EQ(std::tie(rest.at(0).before, rest.at(0).input, rest.at(0).after.state),
                  std::tie(next.before, next.input, next.after.state));
        unwatched->step(frame, nullptr, nullptr);
    }
}

TEST_F(SpectrumRecording, OnlyASnapshotThatChangesTheGameCostsAPass) {
    const auto passes_with = [&](bool is_taken, int air_taken) {
        recorder = SpectrumRecorder();
        blocks.clear();
        start_game();
        recorder.memory(at::air) = static_cast<std::uint8_t>(recorder.memory(at::air) - air_taken);
        if (is_taken) {
            snapshot();
        }
        play("p", 30);
        const nlohmann::json counts = tested();
        EXPECT_EQ(counts.at("exact"), counts.at("frames"));
        return counts.at("frames").get<int>();
    };
    const int unbroken = passes_with(false, 0);
    EXPECT_EQ(passes_with(true, 0), unbroken);
    EXPECT_EQ(passes_with(true, 5), unbroken - 1);
}

TEST_F(SpectrumRecording, ItMayStartInTheMiddleOfAPassInEitherKindOfSnapshot) {
    start_game();
    for (std::size_t frames = 1; frames < 9; ++frames) {
        blocks = rzx_snapshot(frames % 2 == 0 ? recorder.as_z80() : recorder.as_szx(2, 3));
        play("p", 20 + frames);
        EXPECT_GT(tested().at("exact"), 5);
    }
}

TEST_F(SpectrumRecording, ThePassesOfTheGamesOwnDemoAreOutsideTheModel) {
    start_game();
    recorder.pc() = label("start");
    snapshot();
    play("o", 30);
    EXPECT_GT(tested().at("outside").at("demo"), 5);
}

TEST_F(SpectrumRecording, AnImportedStretchPassesWithNoRom) {
    start_game();
    play("p", 500);
    const Ran ran =
        run_lockstep({"import", file(), "--original", "stub", "--frames", "40..500", "-o", folder / "run.json"});
    ASSERT_EQ(ran.status, 0) << ran.err;
    EXPECT_THAT(ran.err, HasSubstr("leaves the level"));
    EXPECT_THAT(run_lockstep({"test", folder / "run.json"}).out, HasSubstr("1 passed"));
}

TEST_F(SpectrumRecording, OneThatIsOutOfStepIsRefusedAtItsFrame) {
    snapshot();
    const Bytes start = blocks;
    const Frames frames = recorder.play("", 6);
    for (const int surplus : {-1, 1}) {
        Frames wrong = frames;
        wrong[4].reads.resize(static_cast<std::size_t>(std::ssize(wrong[4].reads) + surplus));
        blocks = join({start, rzx_input(wrong)});
        expect_stop({"play.rzx: frame 4: the recording is out of step", std::to_string(frames[4].reads.size())});
    }
}

TEST_F(SpectrumRecording, ItsSnapshotsMustHoldTheOriginalsCode) {
    start_game();
    recorder.memory(label("lose_life") + 8) = 0;
    snapshot();
    play("", 2);
    expect_stop({"frame 14", "differs in 1 byte, first at " + std::to_string(label("lose_life") + 8)});

    recorder = SpectrumRecorder(32768, Bytes(9000, 0x3C), 32768);
    blocks.clear();
    start_game();
    expect_stop({"holds a program that is not Manic Miner", "lockstep's own program"});
}

TEST_F(SpectrumRecording, WhatCannotBePlayedExactlyIsRefused) {
    const auto expect_refused = [&](const Bytes& start, const std::string& cause) {
        blocks = join({start, rzx_input({{1, {}}, {50, {}}})});
        expect_stop({"play.rzx: ", cause});
    };
    expect_refused({}, "does not begin with a snapshot");
    expect_refused(join({{0x30}, long_word(22), long_word(1), Bytes(12), {'a'}}), "only names its snapshot");
    expect_refused(rzx_snapshot(recorder.as_szx(8)), "a machine whose memory lockstep does not follow");

    recorder.pc() = 0x1F3D;
    expect_refused(rzx_snapshot(recorder.as_z80()), "frame 0: it runs the code at 7997, in the Spectrum's ROM");

    recorder.pc() = 30000;
    recorder.register_named("iff1") = 1;
    expect_refused(rzx_snapshot(recorder.as_z80()), "frame 1: interrupts are enabled at 30001");

    recorder.register_named("iff1") = 0;
    recorder.register_named("bc") = 0x7FFD;
    recorder.memory(30000) = 0xED;  // out (c),a
    recorder.memory(30001) = 0x79;
    expect_refused(rzx_snapshot(recorder.as_szx(2)), "port 32765, which changes the pages");
}

TEST_F(SpectrumRecording, InterruptsNeedNoRomOnceDisabledOrHandledInRam) {
    recorder.register_named("iff1") = 1;
    start_game();
    EXPECT_GT(tested().at("exact"), 0);

    // The handler is ei and ret, and the program halts three times on its way to the game.
    recorder = SpectrumRecorder();
    const Bytes code = join({{0xFB, 0x76, 0x76, 0x76, 0xC3}, word(label("start")), {0xFB, 0xC9}});
    std::ranges::copy(code, &recorder.memory(recorder.pc() = 30000));
    std::ranges::copy(word(30007), &recorder.memory(0x60FF));
    recorder.register_named("i") = 0x60;
    recorder.register_named("im") = 2;
    recorder.register_named("sp") = 29000;
    blocks.clear();
    start_game();
    EXPECT_GT(tested().at("exact"), 0);
}

TEST_F(SpectrumRecording, ItIsDescribedEvenPackedAndOtherCommandsSayWhatItNeeds) {
    start_game();
    const Ran ran = run_lockstep({"inspect", folder.write("play.gz", gzip(read_file(file()))), "--json"});
    const auto described = nlohmann::json::parse(ran.out);
    EXPECT_EQ(described.at("console"), "ZX Spectrum");
    EXPECT_EQ(described.at("frames"), 14);
    EXPECT_GT(
        nlohmann::json::parse(run_lockstep({"test", folder / "play.gz", "--original=stub", "--json"}).out).at("frames"),
        0);

    expect_refusal({"import", file(), "-o", folder / "out.json"}, {"holds no keys", "--original"});
    expect_refusal({"run", file(), "--on", "stub", "--lag", file()}, {"--lag does not apply"});
    expect_refusal({"export", "docs/examples/manic-miner/over-the-cart.json", "-o", folder / "out.rzx"},
                   {"not for manic-miner"});
    expect_refusal(
        {"export", "docs/examples/movies/run-up.json", "--into", file(), "--at", "0", "-o", folder / "out.m64"},
        {".rzx"});
}

TEST_F(SpectrumRecording, ADamagedFileIsRefusedWithItsPlace) {
    const Bytes input = rzx_input({{10, {1, 2, 3}}});
    const auto expect_refused = [&](std::size_t place, std::uint8_t value, const std::string& cause) {
        blocks = input;
        blocks.at(place) = value;
        expect_refusal({"inspect", file()}, {"play.rzx: ", cause});
    };
    expect_refused(1, 0, "block at byte 39 is damaged");
    expect_refused(1, 200, "block at byte 39 is damaged");
    expect_refused(5, 2, "block at byte 39 is damaged");
    expect_refused(8, 255, "limit of 10 million frames");
    expect_refused(14, 1, "encrypted");
    expect_refused(14, 2, "block at byte 39 is damaged");
    expect_refused(20, 4, "block at byte 39 is damaged");
}

TEST_F(SpectrumRecording, TheStubsDemoFinishesItsFirstCavern) {
    const Ran ran = run_lockstep({"test", "demo:two-caverns", "--original", "stub"});
    EXPECT_EQ(ran.status, 0) << ran.err;
    EXPECT_THAT(ran.out, HasSubstr("the-spike"));
}

TEST_F(SpectrumRecording, TheRealGameIsExactInEveryCavern) {
    SKIP_WITHOUT_ROM("LOCKSTEP_MANIC_MINER_ROM");
    use_the_real_game();
    snapshot();
    play("\n", 80);
    for (std::uint8_t cavern = 0; cavern < 20; ++cavern) {
        recorder.memory(at::cavern_number) = cavern;
        recorder.memory(at::lives) = 5;
        recorder.pc() = at::enter_cavern;
        recorder.register_named("sp") = at::stack_top;
        snapshot();
        wander(6, "a");  // It pauses until the next key.
    }
    const nlohmann::json counts = tested();
    EXPECT_GT(counts.at("exact"), 300);
    EXPECT_EQ(counts.at("exact"), counts.at("frames"));

    EXPECT_THAT(run_lockstep({"inspect", file()}).out, HasSubstr("manic-miner"));
    EXPECT_EQ(run_lockstep({"import", file(), "--level", "3", "-o", folder / "3.json"}).status, 0);
}

TEST_F(SpectrumRecording, TheRealGameRefusesARecordingOfAnother) {
    SKIP_WITHOUT_ROM("LOCKSTEP_MANIC_MINER_ROM");
    start_game();
    use_the_real_game();
    expect_stop({"holds a program that is not Manic Miner", "the original is Manic Miner (Bug-Byte)"});
}

}  // namespace
}  // namespace lockstep::testing
