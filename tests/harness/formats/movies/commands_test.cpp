// `import` of a movie, and `export`.
#include <map>

#include <fmt/ranges.h>

#include "formats/csv.hpp"
#include "formats/file.hpp"
#include "formats/json_output.hpp"
#include "formats/movies/movie.hpp"
#include "formats/scenario_file.hpp"
#include "games/games.hpp"
#include "samples.hpp"
#include "support/outside_files.hpp"
#include "support/program.hpp"
#include "support/scratch_folder.hpp"

namespace lockstep::testing {
namespace {

using movies::Pad;
using ::testing::AllOf;
using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::Not;
using Words = std::vector<std::string>;

constexpr const char* sonic_flat = "tests/recordings/sonic1/worlds/flat.json";
constexpr const char* mario_flat = "tests/recordings/sm64/worlds/flat.json";
constexpr const char* misses_header = "frame,stick_x,stick_y,yaw_error,magnitude_error\n";

Words operator+(Words some, const Words& more) {
    some.insert(some.end(), more.begin(), more.end());
    return some;
}

Ran succeed(const Words& arguments) {
    Ran ran = run_lockstep(arguments);
    EXPECT_EQ(ran.status, 0) << ran.err;
    return ran;
}

class MovieCommands : public ::testing::Test {
protected:
    ScratchFolder folder;
    std::string imported = folder / "out/imported.json";
    std::string sonic_movie = folder.write("sonic.bk2", bk2(mega_drive_header, mega_drive_key,
                                                            {"|..|....A...|........|", "|..|...RA..S|U.......|",
                                                             "|.r|...R....|........|", "|..|..L..B..|........|"}));
    std::string mario_movie = folder.write("mario.m64", m64({{0x8000}, {0x8008, 80, -3}, {0x2000, 0, 9}, {0x00C0}}));

    Words sonic() const { return {"import", sonic_movie, "--world", sonic_flat, "-o", imported}; }
    Words mario() const { return {"import", mario_movie, "--world", mario_flat, "-o", imported}; }

    Value start(std::string_view field) const {
        const Scenario scenario = CaseReader(all_games()).scenario(imported);
        return scenario.start[scenario.game->fields.at(field).slot];
    }

    std::vector<Input> inputs() const {
        std::vector<Input> each;
        for (const InputRun& run : CaseReader(all_games()).scenario(imported).inputs) {
            each.insert(each.end(), run.frames, run.input);
        }
        return each;
    }

    std::string scenario(const std::string& game, const std::string& runs, const std::string& state = "") const {
        const std::string world = std::filesystem::absolute(game == "sm64" ? mario_flat : sonic_flat);
        return folder.write("route.json", fmt::format(R"({{"format": 1, "game": "{}", "world": "{}", "start": {{{}}},
                                                          "inputs": [{}]}})",
                                                      game, world, state, runs));
    }

    /// Its rows, as numbers by column.
    std::vector<std::map<std::string, double>> table(const std::string& text) const {
        CsvReader reader(folder.write("table.csv", text));
        std::vector<std::map<std::string, double>> rows;
        for (Words cells; reader.next(cells);) {
            auto& row = rows.emplace_back();
            for (std::size_t i = 0; i < cells.size(); ++i) {
                row[reader.header()[i]] = std::stod(cells[i]);
            }
        }
        return rows;
    }
};

TEST_F(MovieCommands, ImportTakesTheVariantFromTheMovie) {
    const auto variant = [&] {
        std::filesystem::remove_all(folder / "out");
        EXPECT_THAT(succeed(mario()).err, Not(HasSubstr("another release")));
        const Scenario made = CaseReader(all_games()).scenario(imported);
        return made.game->write_world(made.world).value("variant", Json());
    };
    EXPECT_EQ(variant(), Json());
    std::string movie = m64({{}});
    put(movie, 0xE4, "\x4E\xAA\x3D\x0E\x4A");
    folder.write("mario.m64", movie);
    EXPECT_EQ(variant(), (Json{{"release", "jp"}}));
    put(movie, 0x16, "\1\1");
    folder.write("mario.m64", movie);
    EXPECT_EQ(variant(), (Json{{"release", "jp"}, {"rounding", "wii_vc"}}));
}

TEST_F(MovieCommands, ImportSaysAllThatItAssumes) {
    EXPECT_THAT(succeed(sonic()).err, AllOf(HasSubstr("start is the default"), HasSubstr("does not mark lag"),
                                            HasSubstr("start on 1 frame (1)"), HasSubstr("console on 1 frame (2)"),
                                            HasSubstr("other controllers"), Not(HasSubstr("camera"))));
    EXPECT_THAT(inputs(), ElementsAre(Input{0x40}, Input{0x48}, Input{0x08}, Input{0x14}));
    EXPECT_THAT(succeed(mario()).err,
                AllOf(HasSubstr("no camera"), HasSubstr("c_up on 1 frame (1)"), Not(HasSubstr("lag"))));
    EXPECT_THAT(inputs(), ElementsAre(Input{1}, Input{1, {80, -3}}, Input{4, {0, 9}}, Input{}));

    std::string european = m64({{}});
    put(european, 0xE4, "\xA0\x3C\xF0\x36\x50");
    folder.write("mario.m64", european);
    EXPECT_THAT(succeed(mario()).err, HasSubstr("another release"));
    folder.write("sonic.bk2", bk2("Platform GEN\nGameName Sonic The Hedgehog 2 (W)", mega_drive_key,
                                  Words(1, "|" + std::string(18, '.'))));
    EXPECT_THAT(succeed(sonic()).err, HasSubstr("not of Sonic the Hedgehog"));
}

TEST_F(MovieCommands, AStretchStartsWithTheButtonsOfTheFrameBefore) {
    succeed(sonic() + Words{"--frames", "1..2", "--start", "x=0x50, Y Speed=$FF00", "--start", "in_air=true"});
    EXPECT_THAT(inputs(), ElementsAre(Input{0x48}, Input{0x08}));
    EXPECT_THAT((Values{start("held"), start("x"), start("y_speed"), start("in_air")}), ElementsAre(0x40, 80, -256, 1));
    EXPECT_THAT(succeed(sonic() + Words{"--frames", "1..9", "--start", "held=0"}).err, HasSubstr("ends at frame 3"));
    EXPECT_EQ(start("held"), 0);
    succeed(mario() + Words{"--frames", "2..2", "--start", "y=0.1,action=freefall", "--camera-yaw", "49152"});
    EXPECT_THAT(inputs(), ElementsAre(Input{4, {0, 9, -16384}}));
    EXPECT_THAT((Values{start("held"), start("gfx_y"), start("action")}),
                ElementsAre(0x8000, from_float(0.1F), 0x0100088C));
}

TEST_F(MovieCommands, ALogGivesTheStartAndTheCamera) {
    const std::string log = folder.write(
        "log.csv", "\xEF\xBB\xBFMy run\r\nFrame;X;Y;Cam Yaw\r\n0;1,5;7;100\r\n1;2,5;8;0xFFFF\r\n\r\n2;3,5;9;40000\r\n");
    const Words both = mario() + Words{"--start", "y=4", "--start", log, "--camera-yaw", log + ":Cam Yaw"};
    EXPECT_THAT(succeed(both + Words{"--frames", "1..2"}).err, HasSubstr("no part of the start: cam_yaw"));
    EXPECT_THAT(inputs(), ElementsAre(Input{1, {80, -3, -1}}, Input{4, {0, 9, -25536}}));
    EXPECT_THAT((Values{start("x"), start("y")}), ElementsAre(from_float(2.5F), from_float(4)));
    succeed(both + Words{"--frames", "2..2", "--row", "0"});
    EXPECT_THAT(inputs(), ElementsAre(Input{4, {0, 9, 100}}));
    expect_refusal(both, {"log.csv: it has no row 3; its rows run from 0 to 2"});
    expect_refusal(mario() + Words{"--camera-yaw", log}, {"no column \"camera_yaw\"", "cam_yaw"});

    const Words stretch = mario() + Words{"--frames", "1..2", "--camera-yaw", log};
    folder.write("log.csv", "camera_yaw\n5\n6\n");
    succeed(stretch);
    EXPECT_THAT(inputs(), ElementsAre(Input{1, {80, -3, 5}}, Input{4, {0, 9, 6}}));
    folder.write("log.csv", "camera_yaw\n5\n6\n7\n");
    expect_refusal(stretch, {"say with --row"});
    folder.write("log.csv", "frame,camera_yaw\n1,5\n2,6\n1,7\n");
    expect_refusal(stretch, {"line 4: frame 1 comes after frame 2"});
    folder.write("log.csv", "frame,camera_yaw\n1,5\n2,22.5\n");
    expect_refusal(stretch, {"line 3: camera_yaw: expected a whole number"});
}

TEST_F(MovieCommands, VideoFramesBecomeTheGamesFrames) {
    Words rows;
    for (int x = 10; x < 15; ++x) {
        rows.push_back(fmt::format("|..|{:5},    0,..................|", x));
    }
    mario_movie = folder.write("mario.bk2", bk2(n64_header, n64_key, rows));
    EXPECT_THAT(succeed(mario()).err, HasSubstr("one in every 2"));
    EXPECT_THAT(inputs(), ElementsAre(Input{0, {10}}, Input{0, {12}}, Input{0, {14}}));
    const std::string log = folder.write("log.csv", "frame,lag\n1,true\n2,false\n3,true\n4,true\n5,false\n");
    EXPECT_THAT(succeed(mario() + Words{"--lag", log}).err, HasSubstr("dropped 3 lag frames"));
    EXPECT_THAT(inputs(), ElementsAre(Input{0, {11}}, Input{0, {14}}));
}

TEST_F(MovieCommands, AButtonThatWasDownOnlyDuringLagIsStillAPress) {
    const Words from_2 = sonic() + Words{"--frames", "2..", "--lag", folder / "lag.csv"};
    sonic_movie =
        folder.write("sonic.bk2", bk2(mega_drive_header, mega_drive_key,
                                      {"|..|...R....|........|", "|..|....A...|........|", "|..|....A...|........|"}));
    folder.write("lag.csv", "frame,lag\n0,\n1,0\n2,1\n3,0\n");
    EXPECT_THAT(succeed(from_2).err, Not(HasSubstr("`held`")));
    EXPECT_EQ(start("held"), 0x08);
    folder.write("lag.csv", "frame,lag\n1,0\n3,0\n");
    EXPECT_THAT(succeed(from_2).err, HasSubstr("`held` is taken from frame 1"));
}

TEST_F(MovieCommands, ALogMayHaveItsAnglesWithoutASign) {
    succeed({"import", "--start", folder.write("log.csv", "face_yaw\n49152\n"), mario_movie, "--world", mario_flat,
             "-o", imported});
    EXPECT_EQ(start("face_yaw"), -16384);
}

TEST_F(MovieCommands, ASpliceSaysWhatItDoesToTheNextPress) {
    folder.write("mario.m64", m64({{0x4000}, {0xC000}}));
    const std::string route = scenario("sm64", R"({"frames": 1, "buttons": ["a"]})");
    EXPECT_THAT(succeed({"export", route, "--into", mario_movie, "--at", "0", "-o", folder / "new.m64"}).err,
                AllOf(HasSubstr("ends with a held"), HasSubstr("ends with b up")));
}

TEST_F(MovieCommands, ASlipDoesNotReplaceARun) {
    std::string run = m64({{0x8000}});
    put(run, 0x10, 1234);
    folder.write("mario.m64", run);
    expect_refusal({"export", scenario("sm64", R"({"frames": 1})"), "-o", mario_movie}, {"it is a recorded run"});
    expect_refusal({"import", sonic_movie, "--world", sonic_flat, "-o", mario_movie}, {"writes JSON"});
    EXPECT_EQ(read_file(mario_movie), run);
}

TEST_F(MovieCommands, WhatCannotApplyIsRefused) {
    expect_refusal({"import", sonic_movie, "-o", imported}, {"--world"});
    expect_refusal({"import", sonic_movie, "--world", mario_flat, "-o", imported}, {"Mega Drive", "Nintendo 64"});
    expect_refusal({"import", sonic_movie, "--world", "tests/recordings/manic-miner/worlds/flat.json", "-o", imported},
                   {"movies are for sonic1 and sm64"});
    expect_refusal({"import", sonic_movie, "--world", sonic_flat, "-o", folder / "new/../sonic.bk2"}, {"writes JSON"});
    expect_refusal({"import", folder.write("a.obj", "v 0 0 0\nv 0 0 900\nv 900 0 0\nf 1 2 3\n"), "--frames", "0..",
                    "-o", imported},
                   {"--frames does not apply to a mesh"});
    expect_refusal(sonic() + Words{"--level", "ghz1"}, {"--level does not apply to a movie"});
    expect_refusal(sonic() + Words{"--camera-yaw", "0"}, {"--camera-yaw does not apply"});
    expect_refusal(mario() + Words{"--lag", mario_flat}, {"--lag does not apply"});
    expect_refusal(mario() + Words{"--row", "1", "--camera-yaw", "7"}, {"--row applies only"});
    expect_refusal(mario() + Words{"--camera-yaw", "65536"}, {"from -32768 to 65535"});
    expect_refusal(sonic() + Words{"--frames", "4.."}, {"no frame 4", "has 4 frames"});
    expect_refusal(sonic() + Words{"--start", "x_sped=1"}, {"did you mean \"x_speed\""});
    expect_refusal(sonic() + Words{"--start", "x=1,5"}, {"expected FIELD=VALUE"});
    expect_refusal(sonic() + Words{"--start", "x=0050"}, {"bare hex"});
    expect_refusal(sonic() + Words{"--start", "angle=256"}, {"angle", "255"});
    expect_refusal(sonic() + Words{"--start", "x=1,x=2"}, {"given twice"});
    EXPECT_FALSE(std::filesystem::exists(imported));
}

TEST_F(MovieCommands, ARealMovieAgreesWithItsTraceUntilAnObjectActs) {
    SKIP_WITHOUT_SHARED("user-files");
    const std::string world = shared("recordings/sonic1/worlds/retail-ghz1.json");
    const std::string trace = folder / "trace.csv";
    succeed({"import", shared("user-files/openggf/ghz1_fullrun"), "--world", world, "-o", folder / "trace.json"});
    const Words import{"import", shared("user-files/sonic1-ghz1.bk2"), "--world", world, "-o", imported};
    const auto first_difference = [&](const std::string& offset) {
        const std::string ours = folder.write("ours.csv", succeed({"run", imported}).out);
        return run_lockstep({"compare", trace, ours, "--offset", offset, "--json"}).out;
    };
    const auto at_the_bounce = HasSubstr(R"("difference": {"frame": 181, "fields": [{"name": "y_speed")");
    // The trace's row 0 is the state after the movie's frame 840.
    succeed(import + Words{"--frames", "840..1100", "--start", "x=80,y=944"});
    EXPECT_THAT(first_difference("1"), at_the_bounce);
    succeed(import + Words{"--frames", "841..1100", "--start", trace, "--row", "0"});
    EXPECT_THAT(first_difference("0"), at_the_bounce);
}

TEST_F(MovieCommands, ARealMovieIsUnchangedByItsOwnInputs) {
    SKIP_WITHOUT_SHARED("user-files");
    // Its samples from 65843 have the two bits that are no buttons.
    mario_movie = shared("user-files/sm64-120star-us.m64");
    succeed(mario() + Words{"--frames", "65000..67000"});
    succeed({"export", imported, "--into", mario_movie, "--at", "65000", "-o", folder / "new.m64"});
    EXPECT_TRUE(read_file(folder / "new.m64") == read_file(mario_movie));

    sonic_movie = shared("user-files/sonic1-ghz1.bk2");
    succeed(sonic());
    succeed({"export", imported, "--into", sonic_movie, "--at", "0", "-o", folder / "new.bk2"});
    const auto unpacked = [](const std::string& contents) {
        const Zip archive("", contents);
        Members members;
        for (const std::string& name : archive.members()) {
            members.emplace_back(name, archive.read(name));
        }
        return members;
    };
    EXPECT_TRUE(unpacked(read_file(folder / "new.bk2")) == unpacked(read_file(sonic_movie)));
}

TEST_F(MovieCommands, AnExportedScenarioComesBackTheSame) {
    const std::string jump = scenario("sonic1", R"({"frames": 2, "buttons": ["up", "down", "left", "right"]},
        {"frames": 1, "buttons": ["a"]}, {"frames": 1, "buttons": ["b"]}, {"frames": 1, "buttons": ["c"]})");
    succeed({"export", jump, "-o", sonic_movie, "--force"});
    EXPECT_EQ(Zip("", read_file(sonic_movie)).read("Input Log.txt"),
              input_log(mega_drive_key, {"|..|UDLR....|........|", "|..|UDLR....|........|", "|..|....A...|........|",
                                         "|..|.....B..|........|", "|..|......C.|........|"}));
    succeed(sonic());
    EXPECT_THAT(inputs(), ElementsAre(Input{15}, Input{15}, Input{0x40}, Input{0x10}, Input{0x20}));

    const std::string dive = scenario("sm64", R"({"frames": 1, "buttons": ["a", "z"], "stick": [-128, 127]},
                                                 {"frames": 1, "buttons": ["b"]})");
    for (const char* name : {"dive.bk2", "dive.M64"}) {
        mario_movie = folder / name;
        EXPECT_THAT(succeed({"export", dive, "-o", mario_movie}).err, HasSubstr("will not stay in step"));
        EXPECT_THAT(succeed(mario()).err, AllOf(Not(HasSubstr("not of")), Not(HasSubstr("another release"))));
        EXPECT_THAT(inputs(), ElementsAre(Input{5, {-128, 127}}, Input{2}));
    }
    std::string expected = m64({{0xA000, -128, 127}, {0x4000}});
    put(expected, 0x0C, 0xFFFFFFFF);
    put(expected, 0x1C, 1, 2);
    EXPECT_EQ(read_file(mario_movie), expected);
}

TEST_F(MovieCommands, ASpliceIntoAnM64ChangesOnlyWhatIsModelled) {
    const Pad second{0x1234, 5, 6};
    std::string source = m64({{0x8000}, second, {0x5008, 1, 1}, second, {0x80C0}, second, {0x00C0}, second}, 2);
    put(source, 0x222, "\x83\x7D");
    const std::string header = source.substr(0, 0x400);
    folder.write("mario.m64", source + m64_samples({{0xFFFF}, {0xFFFF}}));
    const std::string route = scenario("sm64", R"({"frames": 1, "buttons": ["a"], "stick": [0, 80]}, {"frames": 1})");
    const Words splice{"export", route, "--into", mario_movie, "-o", folder / "new.m64", "--force", "--at"};

    EXPECT_THAT(succeed(splice + Words{"1"}).err,
                AllOf(HasSubstr("pressing a, which the movie holds already"), HasSubstr("start on 1 frame (1)"),
                      HasSubstr("frames 1..2; 1 later frame kept")));
    EXPECT_EQ(read_file(folder / "new.m64"),
              header + m64_samples({{0x8000}, second, {0x9008, 0, 80}, second, {}, second, {0x00C0}, second}));
    EXPECT_THAT(succeed(splice + Words{"3"}).err, AllOf(HasSubstr("reset on 1 frame (3)"), HasSubstr("longer by 1")));
    EXPECT_EQ(read_file(folder / "new.m64").substr(0x400 + 24), m64_samples({{0x8000, 0, 80}, second, {}, {}}));
    EXPECT_THAT(succeed({"inspect", folder / "new.m64", "--json"}).out, HasSubstr(R"("frames": 5, )"));
}

TEST_F(MovieCommands, ASpliceIntoABk2KeepsItsOtherMembersAndColumns) {
    const std::string key = n64_key + std::string("##P3 X Axis|P3 A|");
    // As in real movies, the savestate is most of the archive.
    std::string savestate(200'000, '\0');
    std::ranges::generate(savestate, [random = Random(1)]() mutable { return static_cast<char>(random.next()); });
    const Members others{{"Header.txt", n64_header}, {"Core.bin", savestate}, {"Comments.txt", ""}};
    Members members = others;
    members.emplace_back(
        "Input Log.txt",
        input_log(key, {"|..|1,2,..........B.......||    0,.|", "|r.|    1,    2,U..R....S.B.u.....||   -7,A|"}, "\n"));
    const std::string source = folder.write("run.bk2", zipped(members));
    succeed({"export", scenario("sm64", R"({"frames": 1, "buttons": ["a"], "stick": [-9, 80]})"), "--into", source,
             "--at", "1", "-o", folder / "new.bk2"});
    const std::string written = read_file(folder / "new.bk2");
    const Zip archive("", written);
    EXPECT_EQ(archive.read("Input Log.txt"),
              input_log(key,
                        {"|..|1,2,..........B.......||    0,.|", "|..|   -9,   80,........S..Au.....||   -7,A|",
                         "|..|   -9,   80,...........A......||    0,.|"},
                        "\n"));
    for (const auto& [name, contents] : others) {
        EXPECT_EQ(archive.read(name), contents);
    }
    EXPECT_EQ(read_file(source), zipped(members));
}

TEST_F(MovieCommands, ExportRefusesWhatWouldDamageOrMislead) {
    const std::string before = read_file(sonic_movie);
    const std::string out = folder / "new.bk2";
    const Words jump{"export", scenario("sonic1", R"({"frames": 1, "buttons": ["a"]})")};
    std::filesystem::create_symlink(sonic_movie, folder / "link.bk2");
    expect_refusal(jump + Words{"--into", sonic_movie, "--at", "0", "-o", folder / "link.bk2"}, {"overwrite an input"});
    expect_refusal(jump + Words{"--into", sonic_movie, "--at", "5", "-o", out}, {"--at 4 appends"});
    expect_refusal(jump + Words{"--into", sonic_movie, "-o", out}, {"--into requires --at"});
    expect_refusal(jump + Words{"--at", "1", "-o", out}, {"--at requires --into"});
    expect_refusal(jump + Words{"--into", mario_movie, "--at", "0", "-o", out}, {"expected a .bk2", "found a .m64"});
    expect_refusal(jump + Words{"-o", folder / "new.m64"}, {"written as .bk2"});
    expect_refusal(jump + Words{"--camera-yaw", "0", "-o", out}, {"does not apply"});
    const std::string narrow = folder.write("narrow.bk2", bk2(mega_drive_header, "LogKey:#P1 Up|", {"|.|"}));
    expect_refusal(jump + Words{"--into", narrow, "--at", "0", "-o", out}, {"the key lacks a column"});
    expect_refusal({"export", scenario("sonic1", ""), "-o", out}, {"no inputs"});
    EXPECT_EQ(read_file(sonic_movie), before);
    EXPECT_FALSE(std::filesystem::exists(out));
}

TEST_F(MovieCommands, SticksThatHitReplayBitForBitUnderAMovingCamera) {
    Random random(3);
    Words runs;
    std::string yaws = "frame,camera_yaw\n";
    for (int frame = 0; frame < 120; ++frame) {
        runs.push_back(fmt::format(R"({{"frames": 1, "buttons": [{}], "stick": [{}, {}], "camera_yaw": 777}})",
                                   frame % 40 == 20 ? "\"a\"" : "", random.between(-70, 70), random.between(-70, 70)));
        // A quarter turn maps the sticks onto one another.
        yaws += fmt::format("{},{}\n", frame, 777 + 0x4000 * random.between(0, 3));
    }
    const std::string route = scenario("sm64", fmt::to_string(fmt::join(runs, ",")), R"("squish_timer": 9)");
    const Words camera{"--camera-yaw", folder.write("yaws.csv", yaws)};
    EXPECT_EQ(succeed(Words{"export", route, "-o", mario_movie, "--force"} + camera).out, misses_header);
    succeed(mario() + camera + Words{"--start", "squish_timer=9"});
    const std::string trace = succeed({"run", route}).out;
    EXPECT_EQ(table(trace).size(), 121);
    EXPECT_EQ(succeed({"run", imported}).out, trace);
}

TEST_F(MovieCommands, ExactlyTheFramesThatMissAreListedWithTheirErrors) {
    Random random(4);
    Words runs;
    std::string yaws = "camera_yaw\n";
    for (int frame = 0; frame < 300; ++frame) {
        const int reach = random.pick({20, 60, 127, 127});
        runs.push_back(fmt::format(R"({{"frames": 1, "stick": [{}, {}]}})", random.between(-reach, reach),
                                   random.between(-reach, reach)));
        yaws += fmt::format("{}\n", random.between(0, 0xFFFF));
    }
    // He falls throughout, and keeps his facing, which is the intended yaw of a stick at rest.
    const std::string route =
        scenario("sm64", fmt::to_string(fmt::join(runs, ",")), R"("action": "freefall", "y": 23000)");
    const Words camera{"--camera-yaw", folder.write("yaws.csv", yaws)};
    auto misses = table(succeed(Words{"export", route, "-o", mario_movie, "--force"} + camera).out);
    succeed(mario() + camera + Words{"--start", "action=freefall,y=23000"});
    auto wanted = table(succeed({"run", route}).out);
    auto played = table(succeed({"run", imported}).out);
    ASSERT_EQ(wanted.size(), 301);
    ASSERT_EQ(played.size(), 301);

    auto miss = misses.begin();
    for (std::size_t row = 1; row < wanted.size(); ++row) {
        const Value yaw_error =
            wrap_to(Type::i16, static_cast<Value>(played[row]["intended_yaw"] - wanted[row]["intended_yaw"]));
        const double magnitude_error = played[row]["intended_mag"] - wanted[row]["intended_mag"];
        if (yaw_error != 0 || magnitude_error != 0) {
            ASSERT_NE(miss, misses.end());
            EXPECT_EQ((*miss)["frame"], row - 1);
            EXPECT_EQ((*miss)["yaw_error"], yaw_error);
            EXPECT_NEAR((*miss++)["magnitude_error"], magnitude_error, 1e-5);
        }
        EXPECT_EQ(played[row]["intended_mag"] == 32, wanted[row]["intended_mag"] == 32);
        EXPECT_EQ(played[row]["intended_mag"] > 18, wanted[row]["intended_mag"] > 18);
    }
    EXPECT_EQ(miss, misses.end());
    EXPECT_FALSE(misses.empty());
}

TEST_F(MovieCommands, AnExactStickIsFoundWheneverThereIsOne) {
    const Game& game = find_game(all_games(), "sm64");
    const auto player = game.reference_player();
    const Scenario standing = CaseReader(all_games()).scenario(scenario("sm64", ""));
    player->enter(standing.world);
    const auto intended_yaw = [&](const Input& input) {
        Values state = standing.start;
        player->start(state);
        player->step(input, nullptr);
        player->read(state);
        return StateView(game.fields, state)["intended_yaw"];
    };
    Random random(5);
    const auto at_full_tilt = [&] {
        return Input{0, {random.between(-128, 127), random.pick({-1, 1}) * random.between(70, 127)}};
    };
    for (int round = 0; round < 2000; ++round) {
        const Input wanted = at_full_tilt();
        const auto camera = static_cast<std::int16_t>(intended_yaw(wanted) - intended_yaw(at_full_tilt()));
        const movies::AimedStick stick = game.controller->aim(wanted, camera);
        ASSERT_TRUE(stick.exact());
        ASSERT_EQ(intended_yaw({0, {stick.x, stick.y, camera}}), intended_yaw(wanted));
    }
}

}  // namespace
}  // namespace lockstep::testing
