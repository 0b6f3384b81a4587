// Levels with their objects: on machine code, and as the real game loads them.
#include <fmt/format.h>
#include <gmock/gmock.h>

#include "formats/file.hpp"
#include "formats/world_file.hpp"
#include "games/games.hpp"
#include "sm64/whole_game/names.hpp"
#include "support/outside_files.hpp"
#include "support/program.hpp"
#include "support/scratch_folder.hpp"

namespace lockstep::games::sm64 {
namespace {

using ::testing::HasSubstr;
using testing::run_lockstep;

class Sm64Levels : public ::testing::Test {
protected:
    World imported(const char* variable, const std::string& level) const {
        const testing::Ran ran = run_lockstep({"import", testing::environment(variable), "--level", level, "-o", file});
        EXPECT_EQ(ran.status, 0) << ran.err;
        return read_world(find_game("sm64"), std::filesystem::path(file));
    }

    void expect_every_area(const char* variable) const {
        for (const Level& level : known_levels()) {
            for (int area = 1; area <= level.areas; ++area) {
                const World world = imported(variable, level_name(level.number, area));
                SCOPED_TRACE(world.level);
                EXPECT_EQ(world.level, fmt::format("{}-{}", level.name, area));
                const auto& terrain = world.as<port::World>();
                const auto start = [&](std::size_t axis) { return to_float(world.start.at(axis).value); };
                EXPECT_NE(terrain.find_floor({start(0), start(1), start(2)}).surface, port::no_surface);
                EXPECT_THAT(read_file(file), ::testing::Not(HasSubstr("object_13")));
            }
        }
    }

    testing::ScratchFolder folder;
    std::string file = folder / "level.json";
};

TEST_F(Sm64Levels, ObjectsNeedNotAllFitTheGamesPoolsAtOnce) {
    const auto verify_with = [&](int objects) {
        std::string triangles = "[0, 1, 2]";
        for (int more = 1; more < 100; ++more) {
            triangles += ", [0, 1, 2]";
        }
        std::string text = R"({"format": 1, "game": "sm64", "vertices": [], "triangles": [], "objects": [)";
        for (int i = 0; i < objects; ++i) {
            text += fmt::format(R"({}{{"name": "o{}", "position": [{}, 0, {}], "triangles": [{}],
                                       "vertices": [[200, 0, 200], [200, 0, 400], [400, 0, 200]]}})",
                                i == 0 ? "" : ",", i, i % 8 * 1024, i / 8 * 1024, triangles);
        }
        return std::vector<std::string>{"verify", "sm64/find_floor", "--cases",
                                        "200",    "--world",         folder.write("crowd.json", text + "]}")};
    };
    const testing::Ran ran = run_lockstep(verify_with(60));
    EXPECT_EQ(ran.status, 0) << ran.out << ran.err;
    testing::expect_refusal(verify_with(61), {"6100 triangles", "6000"});
}

TEST_F(Sm64Levels, TheClockHasItsCogsAndItsStart) {
    SKIP_WITHOUT_ROM("LOCKSTEP_SM64_ROM");
    const World world = imported("LOCKSTEP_SM64_ROM", "ttc");
    EXPECT_THAT(world.about, HasSubstr("act 1, with the clock stopped"));
    EXPECT_EQ(world.start.at(1).value, from_float(-4822));
    const std::vector<port::Object>& objects = world.as<port::World>().mesh().objects;
    EXPECT_EQ(objects.size(), 73U);
    const auto cog = std::ranges::find(objects, "ttc_cog_1", &port::Object::name);
    ASSERT_NE(cog, objects.end());
    EXPECT_TRUE(cog->pose.position == (port::Vec3{1490, -2088, -873}));
    EXPECT_EQ(cog->collision_distance.value(), 400);
}

TEST_F(Sm64Levels, TheDocksHaveTheirWhirlpoolTheirTunnelAndTheirRelease) {
    SKIP_WITHOUT_ROM("LOCKSTEP_SM64_JP_ROM");
    const World world = imported("LOCKSTEP_SM64_JP_ROM", "ddd-2");
    const auto& docks = world.as<port::World>();
    EXPECT_EQ(docks.variant().release, port::Release::jp);
    EXPECT_EQ(docks.environment().whirlpools, (std::vector<port::Whirlpool>{{{3355, -3575, -515}, -30}}));
    EXPECT_TRUE(docks.environment().wide_whirlpools);
    EXPECT_EQ(docks.environment().instant_warps,
              (std::vector<port::InstantWarp>{{port::SurfaceType::instant_warp_3, {8192, 0, 0}, true}}));
}

TEST_F(Sm64Levels, TheBattlefieldHasItsTreesAndNoEnemy) {
    SKIP_WITHOUT_ROM("LOCKSTEP_SM64_ROM");
    const World world = imported("LOCKSTEP_SM64_ROM", "bob");
    const port::Environment& around = world.as<port::World>().environment();
    const auto count = [&](port::Interaction kind) {
        return static_cast<std::size_t>(std::ranges::count(around.actors, kind, &port::Actor::interaction));
    };
    EXPECT_EQ(count(port::Interaction::pole), 17U);
    EXPECT_EQ(around.pushes.size(), 17U);
    EXPECT_EQ(count(port::Interaction::bounce_top) + count(port::Interaction::coin), 0U);
}

TEST_F(Sm64Levels, EveryAreaOfTheUsReleaseLoadsWithMarioOverAFloor) {
    SKIP_WITHOUT_ROM("LOCKSTEP_SM64_ROM");
    expect_every_area("LOCKSTEP_SM64_ROM");
}

TEST_F(Sm64Levels, EveryAreaOfTheJapaneseReleaseLoadsWithMarioOverAFloor) {
    SKIP_WITHOUT_ROM("LOCKSTEP_SM64_JP_ROM");
    expect_every_area("LOCKSTEP_SM64_JP_ROM");
}

}  // namespace
}  // namespace lockstep::games::sm64
