// Water, and the things that move Mario without touching him.
#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "core/sm64/stage.hpp"

namespace lockstep::sm64::testing {
namespace {

/// A slab at height 100, about the origin.
Level with_slab(const Path& path, bool is_ceiling = false) {
    const Mesh slab = (is_ceiling ? Level().ceiling(0) : Level().floor(0)).mesh;
    Level level = flat();
    level.mesh.objects.push_back({.name = "slab",
                                  .pose = {.position = {0, is_ceiling ? 300.0F : 100.0F, 0}},
                                  .vertices = slab.vertices,
                                  .triangles = slab.triangles,
                                  .path = path});
    return level;
}

TEST(Sm64Platforms, OneCarriesHimFromTheFrameAfterHeStandsOnIt) {
    Stage stage(with_slab({.motion = {.velocity = {3, 0, -2}}}), doing(Action::idle, 100, 0));
    stage.play();
    EXPECT_EQ(stage.mario.platform, 0);
    EXPECT_EQ(stage.mario.pos, (Vec3{1000, 100, 0}));
    stage.play(no_input, 10);
    EXPECT_EQ(stage.mario.pos, (Vec3{1030, 100, -20}));
    stage.play(hold_a, 5);
    EXPECT_EQ(stage.mario.pos.x.value(), 1033) << "he keeps none of its speed in the air";
}

TEST(Sm64Platforms, ACogTurnsHimAboutItsAxis) {
    Stage stage(with_slab({.motion = {.yaw = Angle(0x400)}}), doing(Action::idle, 100, 0));
    stage.play(no_input, 17);
    EXPECT_EQ(stage.mario.face_yaw, Angle(0x4000));
    EXPECT_NEAR(stage.mario.pos.x.value(), 0, 0.01);
    EXPECT_NEAR(stage.mario.pos.z.value(), -1000, 0.01);
}

TEST(Sm64Platforms, AListOfPosesRepeats) {
    Stage stage(
        with_slab({.poses = {{.position = {0, 100, 0}}, {.position = {8, 100, 0}}, {.position = {20, 100, 0}}}}),
        doing(Action::idle, 100, 0));
    std::vector<float> places;
    for (int frame = 0; frame < 5; ++frame) {
        stage.play();
        places.push_back(stage.mario.pos.x.value());
    }
    EXPECT_THAT(places, ::testing::ElementsAre(1000, 1012, 992, 1000, 1012));
}

TEST(Sm64Platforms, ADescendingCeilingSquishesHim) {
    Stage stage(with_slab({.motion = {.velocity = {0, -10, 0}}}, true), doing(Action::idle, 0, 0));
    stage.play(no_input, 14);
    EXPECT_EQ(stage.mario.action, Action::idle);
    stage.play();
    EXPECT_EQ(stage.mario.action, Action::squished);
}

TEST(Sm64Platforms, APushIsAShareOfTheWayOut) {
    Level level = flat();
    level.mesh.environment.pushes.push_back({.position = {1000, 0, -25}, .radius = 100});
    Stage stage(level, doing(Action::idle, 0, 0));
    stage.play();
    EXPECT_EQ(stage.mario.pos.z.value(), 18.75F);
}

TEST(Sm64Platforms, AnInstantWarpActsOnTheFloorOfTheFrameBefore) {
    Level level = Level().floor(0, -4000, 0).floor(0, 0, 4000, SurfaceType::instant_warp_1);
    level.mesh.environment.instant_warps.push_back({.displacement = {0, 0, -500}});
    Stage stage(level, doing(Action::idle, 0, 100));
    stage.play();
    EXPECT_EQ(stage.mario.pos.z.value(), 100);
    stage.play(no_input, 3);
    EXPECT_EQ(stage.mario.pos.z.value(), -400);
}

TEST(Sm64Water, HePlungesAndComesToRest) {
    Stage stage(flat().water(2000), doing(Action::freefall, 1800, 0, -60));
    stage.play();
    EXPECT_EQ(stage.mario.action, Action::water_plunge);
    stage.play(no_input, 100);
    EXPECT_EQ(stage.mario.action, Action::water_idle);
    EXPECT_LE(stage.mario.pos.y.value(), 1920);
}

TEST(Sm64Water, HeLosesHealthBelowAndRegainsItAtTheSurface) {
    const auto health_at = [](float y, Terrain terrain) {
        Level level = flat().water(2000);
        level.mesh.terrain = terrain;
        Stage stage(level, doing(Action::water_idle, y, 0));
        stage.mario.health = 0x400;
        stage.play();
        return stage.mario.health - 0x400;
    };
    EXPECT_EQ(health_at(1000, Terrain::grass), -1);
    EXPECT_EQ(health_at(1920, Terrain::grass), 0x1A);
    EXPECT_EQ(health_at(1920, Terrain::snow), -3);
}

TEST(Sm64Water, ACurrentCarriesASwimmerButNotMetalMario) {
    Level river = Level().floor(0, -4000, 4000, SurfaceType::flowing_water).water(2000);
    river.mesh.triangles[0].force = river.mesh.triangles[1].force = 0x100;
    Stage swimmer(river, doing(Action::water_idle, 1000, 0));
    swimmer.play();
    EXPECT_EQ(swimmer.mario.pos.z.value(), 12);
    Stage metal(river, doing(Action::metal_water_falling, 1000, 0));
    metal.mario.flags.set(Flag::metal_cap);
    metal.play();
    EXPECT_EQ(metal.mario.pos.z.value(), 0);
}

TEST(Sm64Water, RisingWaterLiftsNobodyButFallingWaterPullsHimDown) {
    const World world(flat().water(2000).mesh);
    const auto height_under = [&](i16 level) {
        State mario = doing(Action::water_idle, 1920, 0);
        step(mario, world, world.scene().with_water({{0, -4000, -4000, 4000, 4000, level}}), no_input);
        return mario.pos.y.value();
    };
    EXPECT_NEAR(height_under(3000), 1920, 2);
    EXPECT_EQ(height_under(1000), 920);
}

TEST(Sm64Water, ASwimmerAboveACeilingIsPutUnderIt) {
    Stage stage(flat().ceiling(500, 10).water(3000), doing(Action::flutter_kick, 2000, 5, 0, 12));
    stage.play(hold_a);
    EXPECT_EQ(stage.mario.pos.y.value(), 340);
}

}  // namespace
}  // namespace lockstep::sm64::testing
