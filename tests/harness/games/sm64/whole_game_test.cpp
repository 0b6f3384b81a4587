// Mario's movies as rows: on our own tiny game, and on the real one.
#include "sides/whole_game.hpp"

#include <map>
#include <set>

#include <fmt/format.h>
#include <gmock/gmock.h>

#include "formats/csv.hpp"
#include "formats/file.hpp"
#include "games/games.hpp"
#include "harness/formats/movies/samples.hpp"
#include "sides/sides.hpp"
#include "sm64/port.hpp"
#include "support/outside_files.hpp"
#include "support/program.hpp"
#include "support/scratch_folder.hpp"

namespace lockstep {
namespace {
namespace mario_movies {

using ::testing::Contains;
using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::IsEmpty;
using ::testing::Key;

namespace port = lockstep::sm64;

const Game& mario() {
    return find_game("sm64");
}

std::vector<movies::Pad> steering(std::size_t frames) {
    std::vector<movies::Pad> pads;
    for (std::size_t frame = 0; frame < frames; ++frame) {
        pads.push_back({static_cast<std::uint16_t>(frame % 7 == 0 ? 0x8000 : 0),
                        static_cast<std::int8_t>(frame / 20 * 53), static_cast<std::int8_t>(frame / 30 * 91)});
    }
    return pads;
}

MovieSource source_of(const std::string& contents, const std::string& lag = "") {
    return {.path = "play.m64", .contents = contents, .movie = movies::read_movie("play.m64", contents), .lag = lag};
}

std::unique_ptr<WholeGame> on_stub(const MovieSource& source) {
    return mario().whole_stub()->open(source);
}

std::string refusal_of(const MovieSource& source) {
    try {
        on_stub(source);
    } catch (const Error& error) {
        return error.what();
    }
    return "no refusal";
}

struct MovieRow {
    Values state;
    Values extras;

    bool operator==(const MovieRow&) const = default;
};

MovieRow row_of(const WholeGame& game) {
    MovieRow row{Values(mario().fields.slots()), Values(game.extras().slots())};
    game.read(row.state, row.extras);
    return row;
}

std::vector<MovieRow> rows_of(WholeGame& game) {
    std::vector<MovieRow> rows{row_of(game)};
    for (std::size_t frame = 0; frame < game.length(); ++frame) {
        EXPECT_EQ(game.step(frame, nullptr, nullptr).exit, exits::returned);
        rows.push_back(row_of(game));
    }
    return rows;
}

/// What a side made of a movie's updates.
struct Verdicts {
    std::size_t exact = 0;
    std::vector<std::size_t> differing;
    std::map<std::string_view, std::size_t> outside;
    std::size_t exact_despite_a_cause = 0;
    std::size_t worlds = 0;
    World world;

    void add(std::size_t frame, const PlayerUpdate& update, Player& player) {
        if (std::exchange(world, update.world).data != update.world.data) {
            ++worlds;
            player.enter(world);
        }
        if (update.comparable && is_exact(update, player)) {
            ++exact;
            exact_despite_a_cause += update.unmodelled.empty() ? 0U : 1U;
        } else if (update.unmodelled.empty()) {
            differing.push_back(frame);
        } else {
            ++outside[update.unmodelled];
        }
    }

    static bool is_exact(const PlayerUpdate& update, Player& player) {
        Values state = update.before;
        player.start(state);
        player.set_scene(update.scene);
        const Outcome outcome = player.step(update.input, nullptr);
        player.read(state);
        return outcome.exit == update.after.outcome.exit && state == update.after.state;
    }
};

void expect_valid_start(const PlayerUpdate& update) {
    Values start = update.before;
    const auto refuse = [](std::string_view field, const std::string& cause) { ADD_FAILURE() << field << cause; };
    mario().complete_start(mario().with_scene(update.world, update.scene),
                           {{mario().fields, start}, [](std::string_view) { return true; }, refuse});
    EXPECT_EQ(start, update.before);
}

/// Watches the first frames. Each update must lead from the row before it to the row after.
Verdicts watch_frames(WholeGame& game, Player& player, std::size_t frames,
                      const std::function<void(std::size_t number, const MovieRow&)>& on_row = {}) {
    Verdicts verdicts;
    for (std::size_t frame = 0; frame < frames && !::testing::Test::HasFailure(); ++frame) {
        SCOPED_TRACE(frame);
        const MovieRow before = row_of(game);
        std::optional<PlayerUpdate> update;
        EXPECT_EQ(game.step(frame, nullptr, &update).cause, "");
        const MovieRow after = row_of(game);
        if (on_row) {
            on_row(frame + 1, after);
        }
        if (!update) {
            continue;
        }
        EXPECT_EQ(update->before, before.state);
        EXPECT_EQ(update->after.state, after.state);
        if (update->comparable) {
            expect_valid_start(*update);
        }
        verdicts.add(frame, *update, player);
    }
    return verdicts;
}

TEST(Sm64WholeGame, TheReferenceIsExactButWhereThePlatformThrowsHim) {
    const auto game = on_stub(source_of(testing::m64(steering(400))));
    Verdicts verdicts = watch_frames(*game, *mario().reference_player(), 400);
    Values extras = row_of(*game).extras;
    const auto throws = static_cast<std::size_t>(StateView(game->extras(), extras)["stars"]);
    EXPECT_GT(throws, 5U);
    EXPECT_THAT(verdicts.outside, ElementsAre(Key("object_moved_him")));
    EXPECT_EQ(verdicts.outside["object_moved_him"], throws);
    EXPECT_EQ(verdicts.exact, 400 - 5 - throws);  // The title and the load take five frames.
    EXPECT_EQ(verdicts.exact_despite_a_cause, 0U);
    EXPECT_THAT(verdicts.differing, IsEmpty());
    EXPECT_EQ(verdicts.worlds, 1U);
    EXPECT_EQ(verdicts.world.level, "bob-1");
}

/// How many of the stub's frames the reference gets right once its surroundings have been changed so.
std::size_t exact_after(const std::function<void(port::Environment&)>& change) {
    const auto game = on_stub(source_of(testing::m64(steering(400))));
    const auto reference = mario().reference_player();
    Verdicts verdicts;
    for (std::size_t frame = 0; frame < game->length(); ++frame) {
        std::optional<PlayerUpdate> update;
        if (game->step(frame, nullptr, &update); update) {
            const auto& scene = update->scene.as<port::Scene>();
            port::Environment around = port::WorldView(update->world.as<port::World>(), scene).environment();
            change(around);
            update->scene = Scene::of(scene.with_environment(around));
            verdicts.add(frame, *update, *reference);
        }
    }
    return verdicts.exact;
}

TEST(Sm64WholeGame, TheReferenceNeedsEachKindOfThingInTheScene) {
    const std::size_t with_all = exact_after([](port::Environment&) {});
    EXPECT_LT(exact_after([](port::Environment& around) { around.actors.clear(); }), with_all);
    EXPECT_LT(exact_after([](port::Environment& around) { around.platforms.clear(); }), with_all);
    EXPECT_LT(exact_after([](port::Environment& around) { around.pushes.clear(); }), with_all);
}

TEST(Sm64WholeGame, ASceneHasWhatIsNearHimUnderItsSlot) {
    const auto game = on_stub(source_of(testing::m64(std::vector<movies::Pad>(40))));
    std::set<std::size_t> counts_of_actors;
    for (std::size_t frame = 0; frame < game->length(); ++frame) {
        std::optional<PlayerUpdate> update;
        if (game->step(frame, nullptr, &update); !update) {
            continue;
        }
        const auto& scene = update->scene.as<port::Scene>();
        ASSERT_EQ(scene.objects().size(), 1U);
        EXPECT_EQ(scene.objects()[0].id, 1);
        EXPECT_EQ(scene.objects()[0].vertices[0], (port::Vertex{-400, 0, -400}));  // Its pose does the moving.
        const auto& actors = port::WorldView(update->world.as<port::World>(), scene).environment().actors;
        counts_of_actors.insert(actors.size());
        for (const port::Actor& coin : actors) {
            EXPECT_EQ(coin.id, 2);
            EXPECT_EQ(coin.interaction, port::Interaction::coin);
            EXPECT_EQ(coin.value, 2);
        }
    }
    EXPECT_THAT(counts_of_actors, ElementsAre(0, 1));
}

std::string on_wii_vc(std::string movie) {
    testing::put(movie, 0x16, "\1\1");
    return movie;
}

TEST(Sm64WholeGame, TheWiiVcsRoundingIsAnotherWorldWithSnapshotsOfItsOwn) {
    const std::string movie = testing::m64(steering(9));
    const auto game = on_stub(source_of(on_wii_vc(movie)));
    EXPECT_NE(game->origin(), on_stub(source_of(movie))->origin());
    const Verdicts verdicts = watch_frames(*game, *mario().reference_player(), 9);
    EXPECT_EQ(verdicts.world.as<port::World>().variant().rounding, port::Rounding::wii_vc);
}

TEST(Sm64WholeGame, APortThatIsOneBitOffOnAFewFramesDiffersOnThose) {
    const testing::ScratchFolder folder;
    const std::string movie = folder.write("play.m64", testing::m64(steering(16)));
    const auto test_on = [&](std::string_view lines) {
        const std::string port =
            fmt::format("exec:python3 tests/support/tampering.py {} '{}'", LOCKSTEP_PROGRAM, lines);
        return testing::run_lockstep({"test", movie, "--original", "stub", "--on", port, "--json"});
    };
    EXPECT_EQ(test_on("pass").status, 0);
    const testing::Ran tampered =
        test_on(R"(if op == "step" and reply["state"]["global_timer"] in (10, 12): reply["state"]["slide_yaw"] ^= 1)");
    EXPECT_EQ(tampered.status, 1) << tampered.err;
    EXPECT_THAT(tampered.out, ::testing::ContainsRegex("\"differing\": ?2,"));
}

TEST(Sm64WholeGame, AFrameIsWatchedAlikeAfterARestore) {
    const MovieSource source = source_of(testing::m64(steering(100)));
    const auto watched = on_stub(source);
    const auto plain = on_stub(source);
    std::optional<PlayerUpdate> update;
    for (std::size_t frame = 0; frame < 99; ++frame) {
        watched->step(frame, nullptr, &update);
        plain->step(frame, nullptr, nullptr);
    }
    ASSERT_TRUE(watched->save() == plain->save());
    const auto restored = on_stub(source);
    restored->restore(plain->save());
    std::optional<PlayerUpdate> again;
    watched->step(99, nullptr, &update);
    restored->step(99, nullptr, &again);
    ASSERT_TRUE(update && again);
    EXPECT_EQ(again->before, update->before);
    EXPECT_EQ(again->input, update->input);
    EXPECT_EQ(again->after.state, update->after.state);
    EXPECT_EQ(again->unmodelled, update->unmodelled);
}

TEST(Sm64WholeGame, AnotherPadPlaysInTheMoviesPlaceAndPastItsEnd) {
    const std::vector<movies::Pad> pads = steering(50);
    const auto game = on_stub(source_of(testing::m64(std::vector<movies::Pad>(20))));
    for (std::size_t frame = 0; frame < pads.size(); ++frame) {
        game->step(frame, &pads[frame], nullptr);
    }
    EXPECT_EQ(row_of(*game), rows_of(*on_stub(source_of(testing::m64(pads)))).back());
}

TEST(Sm64WholeGame, AResetStartsAgainWithTheSavedGame) {
    std::vector<movies::Pad> pads(110);
    pads[100] = {0x00C0};
    const auto game = on_stub(source_of(testing::m64(pads)));
    std::vector<MovieRow> rows = rows_of(*game);
    const auto stars = [&](std::size_t row) { return StateView(game->extras(), rows[row].extras)["stars"]; };
    EXPECT_EQ(rows[110].state, rows[9].state);
    EXPECT_GT(stars(100), 0);
    EXPECT_EQ(stars(110), stars(100));
    EXPECT_NE(game->input_bytes(100), game->input_bytes(99));
}

std::string bk2_row(int x, bool reset = false) {
    return fmt::format("|{}.|{:5},    0,..................|", reset ? 'r' : '.', x);
}

TEST(Sm64WholeGame, ABk2PlaysTheFramesThatDidNotLag) {
    const testing::ScratchFolder folder;
    std::vector<movies::Pad> pads;
    std::vector<std::string> frames;
    std::string log = "frame,lag\n";
    for (int frame = 0; frame < 80; ++frame) {
        const bool lags = frame % 2 == 1 || frame == 30;
        frames.push_back(bk2_row(frame));
        log += fmt::format("{},{:d}\n", frame + 1, lags);
        if (!lags) {
            pads.push_back({.x = static_cast<std::int8_t>(frame)});
        }
    }
    const std::string movie = testing::bk2(testing::n64_header, testing::n64_key, frames);
    const auto rows = rows_of(*on_stub(source_of(movie, folder.write("lag.csv", log))));
    EXPECT_EQ(rows.back(), rows_of(*on_stub(source_of(testing::m64(pads)))).back());
    EXPECT_EQ(rows[31], rows[29]);

    EXPECT_THAT(refusal_of(source_of(movie)), HasSubstr("Give --lag LOG"));
    EXPECT_THAT(refusal_of(source_of(movie, folder.write("short.csv", "frame,lag\n1,0\n"))),
                HasSubstr("short.csv: it has no row 2"));
    frames[40] = bk2_row(0, true);
    const auto resetting =
        on_stub(source_of(testing::bk2(testing::n64_header, testing::n64_key, frames), folder / "lag.csv"));
    EXPECT_THAT([&] { rows_of(*resetting); }, ::testing::ThrowsMessage<Error>(HasSubstr("frame 40 resets")));
}

TEST(Sm64WholeGame, RefusesWhatItCannotPlayInStep) {
    const auto with = [](std::size_t at, std::string_view bytes) {
        std::string movie = testing::m64(steering(3));
        testing::put(movie, at, bytes);
        return source_of(movie);
    };
    EXPECT_THAT(refusal_of(with(0xE8, "J")), HasSubstr("play.m64: the movie is of the Japanese release, and the ROM "
                                                       "is the US release"));
    EXPECT_THAT(refusal_of(with(0xE8, "J\3")), HasSubstr("the Shindou release"));
    EXPECT_THAT(refusal_of(with(0xE8, "E\1")), HasSubstr("the US release, version 1, and"));
    EXPECT_THAT(refusal_of(with(0xE8, "P")), HasSubstr("European"));
    EXPECT_THAT(refusal_of(with(0xC4, "MARIOKART64   ")), HasSubstr("\"MARIOKART64\", and not of"));
    EXPECT_THAT(refusal_of(with(0x1C, "\4")), HasSubstr("saved game"));
    EXPECT_THAT(refusal_of(source_of(
                    testing::bk2("Platform N64\nGameName Super Mario 64 (Japan)\n", testing::n64_key, {bk2_row(0)}))),
                HasSubstr("the Japanese release"));

    MovieSource source = source_of(testing::m64(steering(3)), "lag.csv");
    EXPECT_THAT(refusal_of(source), HasSubstr("--lag does not apply"));
    source.core = "core.so";
    EXPECT_THAT(refusal_of(source), HasSubstr("--core does not apply"));
    EXPECT_THAT(on_stub(with(0xE8, "E"))->warnings(), IsEmpty());
    EXPECT_THAT(on_stub(with(0xE4, "\x12"))->warnings(), Contains(HasSubstr("checksum 125A2BFF")));
}

TEST(Sm64WholeGame, KnowsTheVariablesOfItsProgram) {
    const auto game = on_stub(source_of(testing::m64(steering(9))));
    rows_of(*game);
    const Variable timer = game->variable("gGlobalTimer").value();
    EXPECT_EQ(timer.type, Type::u32);
    EXPECT_EQ(game->memory().read<std::uint32_t>(timer.address), 10U);
    EXPECT_EQ(game->variable("level_node_count").value().type, std::nullopt);
    EXPECT_FALSE(game->variable("gLuigiState"));
}

std::unique_ptr<WholeGame> on_rom(const char* rom_variable, const std::string& contents) {
    const std::string rom = testing::environment(rom_variable);
    return recognise_rom(rom, read_file(rom), all_games()).value().rom.whole->open(source_of(contents));
}

std::string shared_movie(const std::string& name) {
    return read_file(testing::shared("user-files/" + name + ".m64"));
}

/// Rows of the game as another program played it.
class KnownRows {
public:
    explicit KnownRows(const std::string& movie) : table_(testing::shared("whole-runs/" + movie + ".rows.csv")) {
        table_.next(cells_);
    }

    void check(std::size_t number, MovieRow row, const Fields& extras) {
        if (cells_.empty() || cells_[0] != std::to_string(number)) {
            return;
        }
        for (std::size_t column = 1; column < cells_.size(); ++column) {
            const std::string& name = table_.header()[column];
            const bool is_extra = extras.find(name) != nullptr;
            const Field& field = (is_extra ? extras : mario().fields).at(name);
            const Value known =
                field.type == Type::f32 ? from_float(std::stof(cells_[column])) : std::stoll(cells_[column]);
            EXPECT_EQ((is_extra ? row.extras : row.state)[field.slot], known) << name;
        }
        ++checked;
        if (!table_.next(cells_)) {
            cells_.clear();
        }
    }

    bool ended() const { return cells_.empty(); }
    std::size_t checked = 0;

private:
    CsvReader table_;
    std::vector<std::string> cells_;
};

Verdicts follow_movie(const char* rom_variable, const std::string& movie, Player& player,
                      std::optional<std::size_t> frames = std::nullopt) {
    const auto game = on_rom(rom_variable, shared_movie(movie));
    KnownRows known(movie);
    Verdicts verdicts =
        watch_frames(*game, player, frames.value_or(game->length()),
                     [&](std::size_t number, const MovieRow& row) { known.check(number, row, game->extras()); });
    EXPECT_TRUE(frames ? known.checked > 0 : known.ended());
    EXPECT_THAT(verdicts.differing, IsEmpty());
    return verdicts;
}

TEST(Sm64WholeGame, NoFrameOfTheJapaneseRunDiffers) {
    SKIP_WITHOUT_ROM("LOCKSTEP_SM64_JP_ROM");
    SKIP_WITHOUT_SHARED("whole-runs");
    const Verdicts verdicts = follow_movie("LOCKSTEP_SM64_JP_ROM", "sm64-1key-jp", *mario().reference_player());
    EXPECT_GE(verdicts.exact, 3755U);
    EXPECT_EQ(verdicts.world.as<port::World>().variant().release, port::Release::jp);
}

TEST(Sm64WholeGame, UnderTheWiiVcsRoundingTheGameGoesAnotherWayAndTheReferenceWithIt) {
    SKIP_WITHOUT_ROM("LOCKSTEP_SM64_ROM");
    SKIP_WITHOUT_SHARED("user-files");
    constexpr std::size_t frames = 3000;
    const std::string movie = shared_movie("sm64-120star-us");
    const auto wii = on_rom("LOCKSTEP_SM64_ROM", on_wii_vc(movie));
    const auto console = on_rom("LOCKSTEP_SM64_ROM", movie);
    std::size_t rows_apart = 0;
    const Verdicts verdicts =
        watch_frames(*wii, *mario().reference_player(), frames, [&](std::size_t number, const MovieRow& row) {
            console->step(number - 1, nullptr, nullptr);
            rows_apart += row == row_of(*console) ? 0U : 1U;
        });
    EXPECT_GT(rows_apart, 0U);
    EXPECT_GT(verdicts.exact, 300U);
    EXPECT_THAT(verdicts.differing, IsEmpty());

    // As when the mode is turned on after a savestate.
    wii->restore(console->save());
    std::optional<PlayerUpdate> update;
    wii->step(frames, nullptr, &update);
    EXPECT_EQ(update.value().unmodelled, "level_has_other_rounding");
}

TEST(Sm64WholeGame, ImportedPlayPassesWithNoRom) {
    SKIP_WITHOUT_ROM("LOCKSTEP_SM64_JP_ROM");
    SKIP_WITHOUT_SHARED("user-files");
    const testing::ScratchFolder folder;
    const std::string scenario = folder / "play.json";
    // Platforms and poles in the fire sea; Bowser's tail; swimming in the docks.
    for (const char* frames : {"3000..3600", "3900..4210", "4986..5040"}) {
        const testing::Ran imported = testing::run_lockstep(
            {"import", testing::shared("user-files/sm64-1key-jp.m64"), "--original",
             "rom:" + testing::environment("LOCKSTEP_SM64_JP_ROM"), "--frames", frames, "-o", scenario, "--force"});
        ASSERT_EQ(imported.status, 0) << imported.err;
        EXPECT_LT(read_file(scenario).size(), 300'000U);
        const testing::Ran tested = testing::run_lockstep({"test", scenario});
        EXPECT_EQ(tested.status, 0) << frames << tested.out << tested.err;
    }
}

TEST(Sm64WholeGame, TheRealCodeAloneFollowsTheWholeGameThroughItsScenes) {
    SKIP_WITHOUT_ROM("LOCKSTEP_SM64_ROM");
    SKIP_WITHOUT_SHARED("whole-runs");
    SideChoice rom("rom:" + testing::environment("LOCKSTEP_SM64_ROM"), all_games());
    const auto player = rom.require(mario(), mario().frame()).player();
    EXPECT_GT(follow_movie("LOCKSTEP_SM64_ROM", "sm64-120star-us", *player, 2400).exact, 300U);
}

TEST(Sm64WholeGame, NoFrameOfThe120StarRunDiffers) {
    SKIP_WITHOUT_ROM("LOCKSTEP_SM64_ROM");
    SKIP_WITHOUT_ROM("LOCKSTEP_LONG_RUNS");
    SKIP_WITHOUT_SHARED("whole-runs");
    Verdicts verdicts = follow_movie("LOCKSTEP_SM64_ROM", "sm64-120star-us", *mario().reference_player());
    EXPECT_EQ(verdicts.outside["cutscene"], 125'993U - 76'017U);
    EXPECT_GE(verdicts.exact, 75'946U);
}

}  // namespace mario_movies
}  // namespace
}  // namespace lockstep
