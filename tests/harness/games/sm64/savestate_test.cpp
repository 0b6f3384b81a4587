// Mupen's savestates with no ROM: what they are, and the level and the start that they give.
#include "formats/movies/savestate.hpp"

#include <numeric>

#include <gmock/gmock.h>

#include "formats/file.hpp"
#include "formats/packed_file.hpp"
#include "formats/scenario_file.hpp"
#include "formats/world_file.hpp"
#include "formats/zip.hpp"
#include "games/games.hpp"
#include "harness/formats/movies/samples.hpp"
#include "sm64/port.hpp"
#include "support/program.hpp"
#include "support/savestates.hpp"
#include "support/scratch_folder.hpp"

namespace lockstep::games::sm64 {
namespace {

using testing::expect_refusal;
using ::testing::HasSubstr;
using testing::mario_in_a_yard;
using testing::run_lockstep;
using testing::SavestateWriter;

class Sm64Savestate : public ::testing::Test {
protected:
    std::string write(const SavestateWriter& state) const { return folder.write("hop.st", state.bytes()); }

    /// Returns the notes.
    std::string import(std::vector<std::string> arguments) const {
        arguments.insert(arguments.begin(), {"import", "--force", "-o", output});
        const testing::Ran ran = run_lockstep(arguments);
        EXPECT_EQ(ran.status, 0) << ran.err;
        return ran.err;
    }

    Value started(std::string_view field) const {
        return CaseReader(all_games()).scenario(output).start[find_game("sm64").fields.at(field).slot];
    }

    testing::ScratchFolder folder;
    std::string movie = folder.write("hop.m64", testing::m64({{}, {}, {0x8000}, {0x8000}}));
    std::string output = folder / "out.json";
};

TEST_F(Sm64Savestate, IsKnownHoweverItIsPackedOrNamed) {
    const std::string plain = mario_in_a_yard().bytes();
    const std::string packed = gzip(plain);
    for (const std::string& contents : {plain, packed, zipped({{"readme.txt", "Hello"}, {"a.st", packed}})}) {
        const std::string said = run_lockstep({"inspect", folder.write("state", contents), "--json"}).out;
        for (const char* part : {R"("kind": "savestate")", R"("game": "sm64")", R"("revision": "US")",
                                 R"("level": "ttc-1")", R"("action": "idle")", R"("global_timer": 4100)"}) {
            EXPECT_THAT(said, HasSubstr(part));
        }
    }
}

TEST_F(Sm64Savestate, TheReleaseIsToldByTheRamAndNotTheMd5) {
    const std::string state = write(mario_in_a_yard(testing::jp_variables));
    EXPECT_THAT(run_lockstep({"inspect", state, "--json"}).out, HasSubstr(R"("revision": "Japanese")"));
    import({movie, "--start", state});
    EXPECT_EQ(started("z"), from_float(640.5));
}

TEST_F(Sm64Savestate, GivesAMovieItsStartAndCamera) {
    import({movie, "--start", write(mario_in_a_yard()), "--start", "forward_vel=3"});
    EXPECT_EQ(started("x"), from_float(-310.25));
    EXPECT_EQ(started("face_yaw"), 0x4000);
    EXPECT_EQ(started("health"), 0x680);
    EXPECT_EQ(started("global_timer"), 4100);
    EXPECT_EQ(started("floor"), 1);
    EXPECT_EQ(started("forward_vel"), from_float(3));
    EXPECT_THAT(read_file(output), HasSubstr(R"("camera_yaw": -8192)"));
}

TEST_F(Sm64Savestate, HisFloorIsFoundInAnotherWorldByItsCorners) {
    const auto world = [&](const std::string& triangles) {
        return folder.write("world.json", R"({"format": 1, "game": "sm64", "triangles": )" + triangles + R"(,
            "vertices": [[-1500, 200, -1500], [-1500, 200, 1500], [1500, 200, 1500], [1500, 200, -1500]]})");
    };
    const std::string state = write(mario_in_a_yard());
    import({movie, "--start", state, "--world", world("[[0, 1, 2], [0, 2, 3]]")});
    EXPECT_EQ(started("floor"), 0);
    EXPECT_THAT(import({movie, "--start", state, "--world", world("[[0, 2, 3]]")}), HasSubstr("lacks the floor"));
    EXPECT_EQ(started("floor"), -1);
}

TEST_F(Sm64Savestate, GivesItsLevelWithFarObjectsInTheirPoses) {
    EXPECT_THAT(import({write(mario_in_a_yard())}), HasSubstr("their code cannot be run"));
    const World world = read_world(find_game("sm64"), std::filesystem::path(output));
    const port::Mesh& mesh = world.as<port::World>().mesh();
    EXPECT_EQ(world.level, "ttc-1");
    EXPECT_EQ(world.start.at(0).value, from_float(-310.25));
    EXPECT_EQ(mesh.terrain, port::Terrain::snow);
    EXPECT_EQ(mesh.triangles.size(), 2U);
    const port::Object expected{.name = "thwomp",
                                .pose = {.position = {3000, 50.5, 0}, .yaw = port::Angle(0x2000), .scale = {1, 2, 1}},
                                .vertices = {{0, 0, 0}, {0, 0, 100}, {100, 0, 0}},
                                .triangles = {{{0, 1, 2}, port::SurfaceType::horizontal_wind, 0x140}},
                                .collision_distance = 400};
    EXPECT_TRUE(mesh.objects == std::vector{expected});
}

TEST_F(Sm64Savestate, IsNotTheStartOfALaterFrameOfItsOwnMovie) {
    expect_refusal({"import", movie, "--start", write(mario_in_a_yard()), "--frames", "2..", "-o", output},
                   {"hop.st", "not the state at frame 2"});
}

TEST_F(Sm64Savestate, OneThatWasSavedWithinItsMovieStartsOnlyThatFrame) {
    const auto saved_in = [&](std::uint32_t movie_id) {
        return write({.cpu = movies::SavedCpu{}, .place = movies::PlaceInMovie{movie_id, 3}});
    };
    saved_in(0);
    EXPECT_THAT([&] { movies::savestate_of_movie(movie, read_file(movie)); },
                ::testing::ThrowsMessage<Error>(HasSubstr("saved at frame 3 of")));
    const std::string of_another = saved_in(77);
    EXPECT_EQ(movies::savestate_of_movie(movie, read_file(movie)).name, of_another);
}

TEST_F(Sm64Savestate, IsReplacedOnlyByForce) {
    const std::string state = write(mario_in_a_yard());
    const std::string other = folder.write("other.st", read_file(state));
    expect_refusal({"import", state, "-o", other}, {"other.st: not overwritten"});
    expect_refusal({"import", movie, "--start", state, "-o", state, "--force"}, {"an input of this command"});
    EXPECT_EQ(run_lockstep({"import", state, "-o", other, "--force"}).status, 0);
}

TEST_F(Sm64Savestate, WhatCannotBeUsedIsRefusedWithItsCause) {
    const auto expect_cause = [&](const std::string& contents, const std::string& cause) {
        expect_refusal({"import", folder.write("bad.st", contents), "-o", output}, {"bad.st", cause});
    };
    const auto changed = [](std::uint32_t address, std::uint32_t word) {
        SavestateWriter state = mario_in_a_yard();
        state.put(address, {word});
        return state.bytes();
    };
    using namespace testing::in_yard;
    expect_cause(changed(testing::us_variables.area, 0), "no level is loaded");
    expect_cause(changed(testing::in_yard::area, 0x02000000),
                 "no level is loaded");  // The choice of a star has terrain.
    expect_cause(changed(testing::us_variables.surface_counts + 8, 0x7FFFFFFF), "pool of surfaces makes no sense");
    expect_cause(changed(lift + 0x60, lift), "never ends");
    expect_cause(changed(mesh + 0x1C, 0x00010009), "the mesh of thwomp");
    expect_cause(changed(lift + 0xA0, 0x7F800000), "pose");
    expect_cause(SavestateWriter{.md5 = std::string(32, 'a')}.bytes(), "MD5 is AAAA");
    expect_cause(SavestateWriter{.md5 = "45676429EF6B90E65B517129B700308E"}.bytes(), "Europe");
    const std::string beginning = SavestateWriter().bytes().substr(0, 5000);
    expect_cause(beginning, "cut short");
    expect_cause(gzip(beginning).substr(0, 40), "cut short");
    expect_cause(gzip("M64+SAVE"), "mupen64plus");
}

TEST_F(Sm64Savestate, TheCpuIsFoundAfterEitherSizeOfTlb) {
    for (const bool interrupted : {false, true}) {
        movies::SavedCpu cpu{{.pc = 0x80241234}, interrupted};
        std::iota(cpu.running.registers.begin(), cpu.running.registers.begin() + 67, 0);
        const SavestateWriter writer{.cpu = cpu, .tlb_table_size = interrupted ? 0x400000U : 0x100000U};
        const movies::SavedCpu read = movies::read_savestate("a.st", writer.bytes()).value().cpu.value();
        EXPECT_EQ(read.running.registers, cpu.running.registers);
        EXPECT_EQ(read.running.pc, cpu.running.pc);
        EXPECT_EQ(read.interrupted, interrupted);
    }
}

TEST_F(Sm64Savestate, IsFoundBesideItsMovieInMupensOrder) {
    const std::string dotted = folder / "run.v2.m64";
    EXPECT_EQ(movies::savestate_beside(dotted), std::nullopt);
    for (const char* name : {"run.v2.savestate", "run.v2.st", "run.savestate", "run.st"}) {
        const std::string path = folder.write(name, "");
        EXPECT_EQ(movies::savestate_beside(dotted), path);
    }
}

}  // namespace
}  // namespace lockstep::games::sm64
