// An object is solid only near Mario: in world files, play, scans and pictures, on each side.
#include <fmt/format.h>

#include "formats/file.hpp"
#include "formats/world_file.hpp"
#include "games/games.hpp"
#include "sm64/game.hpp"
#include "support/outside_files.hpp"
#include "support/program.hpp"
#include "support/scratch_folder.hpp"

namespace lockstep::testing {
namespace {

using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::IsEmpty;
using ::testing::Not;

class Sm64Reach : public ::testing::Test {
protected:
    /// A roof 100 over a deck, both triangles of 600 from their origins. `key` is added to the roof.
    std::string world(const std::string& key, int size = 600) const {
        return folder.write("world.json", fmt::format(R"({{"format": 1, "game": "sm64",
            "vertices": [[-4000, 0, -4000], [0, 0, 4000], [4000, 0, -4000]], "triangles": [[0, 1, 2]], "objects": [
            {{"name": "roof", "position": [0, 900, 0], {0} "vertices": [[0, 0, 0], [0, 0, {1}], [{1}, 0, 0]],
              "triangles": [[0, 2, 1]]}},
            {{"name": "deck", "position": [0, 800, 0], "vertices": [[0, 0, 0], [0, 0, 600], [600, 0, 0]],
              "triangles": [[0, 1, 2]]}}]}})",
                                                      key, size));
    }

    std::string within(const std::string& distance) const { return world("\"collision_distance\": " + distance + ","); }

    World read(const std::string& path) const { return read_world(game, std::filesystem::path(path)); }

    /// He flies out of the deck's reach and falls back onto it, through a roof that would squish him if it were solid.
    std::string leap() const {
        within("400");
        return folder.write("leap.json", R"({"format": 1, "game": "sm64", "world": "world.json",
            "start": {"action": "freefall", "x": 400, "y": 1150, "z": 100, "vel_y": 75},
            "inputs": [{"frames": 50}]})");
    }

    /// Mario is asked about on both sides of the roof's reach, which cuts the gap.
    void expect_confirmed_on(const std::string& side) const {
        const Ran ran = run_lockstep({"scan", "pedro", within("101"), "--confirm", side});
        EXPECT_EQ(ran.status, 0) << ran.err;
        EXPECT_THAT(ran.err, HasSubstr("1 of 1 confirmed"));
        // Those with x * x + z * z < 101 * 101 - 100 * 100.
        EXPECT_THAT(ran.out, HasSubstr("2,1,hover,0,800,0,800,900,-1,0,173,"));
        // From (-1, 0) the roof is not solid, so only the side's own decision can bear this out.
        const Ran sealed = run_lockstep({"scan", "pedro", within("100.001"), "--confirm", side});
        EXPECT_EQ(sealed.status, 0) << sealed.err;
        EXPECT_THAT(sealed.out, HasSubstr("2,1,step,0,800,0,800,900,0,0,1,"));
    }

    const Game& game = find_game("sm64");
    ScratchFolder folder;
};

TEST_F(Sm64Reach, AWorldKeepsItsDistancesAndDefaultsTo1000) {
    const World again = read(folder.write("again.json", world_text(game, read(within("400.5")))));
    const auto& objects = again.as<lockstep::sm64::World>().mesh().objects;
    EXPECT_EQ(objects.at(0).collision_distance.value(), 400.5);
    EXPECT_EQ(objects.at(1).collision_distance.value(), 1000);
    for (const char* wrong : {"-1", "\"far\"", "1e39", "\"0x7FC00000\""}) {
        expect_refusal({"scan", "pedro", within(wrong)}, {"world.json", "objects[0].collision_distance"});
    }
}

TEST_F(Sm64Reach, ASpotOutOfReachIsNotListed) {
    const Ran ran = run_lockstep({"scan", "pedro", within("100"), "--confirm", "stub"});
    EXPECT_EQ(ran.status, 0);
    EXPECT_THAT(ran.err, HasSubstr("0 pedro spots"));
}

TEST_F(Sm64Reach, TheStubConfirmsSpotsAtTheEdgeOfReach) {
    expect_confirmed_on("stub");
}

TEST_F(Sm64Reach, APortIsGivenWhatIsOutOfReachWithoutArea) {
    const World far = World::of(read(within("400")).as<lockstep::sm64::World>().around({0, 400, 0}));
    const World written = read(folder.write("port.json", world_text(game, far)));
    EXPECT_EQ(written.as<lockstep::sm64::World>().surface(1).kind, lockstep::sm64::SurfaceKind::dropped);
    EXPECT_EQ(written.as<lockstep::sm64::World>().surface(2).kind, lockstep::sm64::SurfaceKind::floor);
    const std::vector<WorldArray> arrays = game.world_arrays(far);
    const auto& vertices = std::ranges::find(arrays, "vertices", &WorldArray::name)->values;
    EXPECT_THAT(std::vector(vertices.begin() + 9, vertices.end()),
                ElementsAre(0, 900, 0, 0, 900, 0, 0, 900, 0, 0, 800, 0, 0, 800, 600, 600, 800, 0));
}

TEST_F(Sm64Reach, AnObjectLargerThanTheDefaultIsNamed) {
    EXPECT_THAT(games::sm64::reach_warnings(read(world("", 1001))), ElementsAre(::testing::EndsWith(": roof")));
    EXPECT_THAT(games::sm64::reach_warnings(read(within("400"))), IsEmpty());
}

TEST_F(Sm64Reach, APictureShowsAReachThatCutsItsObject) {
    const std::string scenario = leap();
    const auto picture = [&](const std::string& name) {
        EXPECT_EQ(run_lockstep({"plot", scenario, "-o", folder / name}).status, 0);
        return read_file(folder / name);
    };
    EXPECT_THAT(picture("cut.svg"), HasSubstr("an object is solid only"));
    within("1000");
    EXPECT_THAT(picture("whole.svg"), Not(HasSubstr("an object is solid only")));
}

TEST_F(Sm64Reach, TheRealCodePlaysAndConfirmsAlike) {
    SKIP_WITHOUT_ROM("LOCKSTEP_SM64_ROM");
    const std::string rom = "rom:" + environment("LOCKSTEP_SM64_ROM");
    const std::string scenario = leap();
    const Ran real = run_lockstep({"run", scenario, "--on", rom});
    EXPECT_EQ(real.out, run_lockstep({"run", scenario}).out);
    EXPECT_THAT(real.out, HasSubstr("\n50,400,800,100,"));
    expect_confirmed_on(rom);
}

}  // namespace
}  // namespace lockstep::testing
