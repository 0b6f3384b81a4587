// Objects: their poses, the scenes that they make, and the lists of their own that the game searches.
#include <stdexcept>

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "core/sm64/stage.hpp"

namespace lockstep::sm64::testing {
namespace {

using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::IsEmpty;
using ::testing::ThrowsMessage;

Level with_object(Level level, const Level& shape, const Pose& pose = {}, float distance = 10'000) {
    level.mesh.objects.push_back({"thing", pose, shape.mesh.vertices, shape.mesh.triangles, distance});
    return level;
}

Vertex posed(Vertex vertex, const Pose& pose) {
    return World({.objects = {{"thing", pose, {vertex}, {{{0, 0, 0}}}}}}).surface(0).vertices[0];
}

TEST(Sm64Objects, AVertexIsScaledThenRolledPitchedYawedAndMoved) {
    constexpr Vertex vertex{1, 20, 300};
    EXPECT_EQ(posed(vertex, {.roll = quarter_turn}), (Vertex{-20, 1, 300}));
    EXPECT_EQ(posed(vertex, {.pitch = quarter_turn}), (Vertex{1, -300, 20}));
    EXPECT_EQ(posed(vertex, {.yaw = quarter_turn}), (Vertex{300, 20, -1}));
    EXPECT_EQ(posed(vertex, {{1000, 2000, 3000}, quarter_turn, quarter_turn, quarter_turn, {2, 3, 4}}),
              (Vertex{1002, 800, 3060}));
}

TEST(Sm64Objects, AVertexIsTruncatedTowardZeroAndWraps) {
    EXPECT_EQ(posed({5, -5, 5}, {.position = {0.9F, -0.9F, 65536}}), (Vertex{5, -5, 5}));
    EXPECT_EQ(posed({5, -5, 0}, {.position = {-0.1F, 0.1F, 0}}), (Vertex{4, -4, 0}));
    EXPECT_EQ(posed({30000, 0, 0}, {.yaw = Angle(15)}), (Vertex{30000, 0, 0})) << "the low four bits are ignored";
}

TEST(Sm64Objects, APoseThatCrashesTheConsoleIsRefused) {
    EXPECT_THAT(
        [] {
            return posed({}, {.position = {3e9F, 0, 0}});
        },
        ThrowsMessage<std::invalid_argument>(HasSubstr("objects[0]: the console would crash")));
}

TEST(Sm64Objects, TheirSurfacesFollowTheLevelsAndHaveListsOfTheirOwn) {
    const World world(with_object(with_object(flat(), Level().floor(100)), Level().floor(200)).mesh);
    EXPECT_THAT(world.cell_list(SurfaceKind::floor, 8, 8), ElementsAre(0, 1));
    EXPECT_THAT(world.cell_list(SurfaceKind::floor, 8, 8, Owner::objects), ElementsAre(4, 5, 2, 3));
    EXPECT_THAT(world.cell_list(SurfaceKind::floor, 0, 0, Owner::objects), IsEmpty());
    EXPECT_EQ(world.object_of(no_surface), nullptr);
    EXPECT_EQ(world.object_of(1), nullptr);
    EXPECT_EQ(world.object_of(3), &world.mesh().objects.front());
    EXPECT_EQ(world.object_of(4), &world.mesh().objects.back());
}

TEST(Sm64Objects, TheirFloorOrCeilingWinsOnlyIfItIsNearer) {
    const auto wins = [](i16 floor, i16 ceiling) {
        const World world(with_object(flat().ceiling(500), Level().floor(floor).ceiling(ceiling)).mesh);
        return std::pair(world.surface(world.find_floor({1000, 200, 0}).surface).dynamic,
                         world.surface(world.find_ceil({1000, 200, 0}).surface).dynamic);
    };
    EXPECT_EQ(wins(1, 499), std::pair(true, true));
    EXPECT_EQ(wins(0, 500), std::pair(false, false));
}

TEST(Sm64Objects, TheirIntangibleFloorsAreSolid) {
    const World world(with_object(flat(), Level().floor(500, -4000, 4000, SurfaceType::intangible)).mesh);
    EXPECT_EQ(world.find_floor({1000, 600, 0}).height.value(), 500);
}

TEST(Sm64Objects, TheLevelsWallsPushFromWhereTheirsLeaveHim) {
    const auto push_with_wall_at = [](i16 z) {
        return World(with_object(Level().wall(z), Level().wall(100)).mesh).find_wall_collisions({1000, 0, 90}, 30, 50);
    };
    EXPECT_EQ(push_with_wall_at(110).count, 1) << "within reach only before the push";
    EXPECT_EQ(push_with_wall_at(10).count, 2) << "within reach only after it";
    EXPECT_EQ(push_with_wall_at(10).pos.z.value(), -40);
}

TEST(Sm64Objects, AGapOf150SquishesAndOneOf151IsAPedroSpot) {
    const auto under = [](i16 ceiling) { return with_object(flat(), Level().ceiling(ceiling, 100)); };
    const auto standing_under = [&](i16 ceiling) {
        Stage stage(under(ceiling), doing(Action::idle, 0, 200));
        stage.play();
        return stage.mario.action;
    };
    EXPECT_EQ(standing_under(150), Action::squished);
    EXPECT_EQ(standing_under(151), Action::idle);
    Stage entering(under(151), jumping(1, 99, -8, 20));
    entering.play();
    EXPECT_THAT(entering.steps, ElementsAre(HasSubstr("pedro spot")));
}

TEST(Sm64Objects, AreSolidAtLessThanTheirDistanceInThreeDimensions) {
    const Object object{.pose = {.position = {100, 200, 300}}, .collision_distance = default_collision_distance};
    EXPECT_FALSE(object.is_solid_for({100 + 360, 200 + 480, 300 + 800}));
    EXPECT_TRUE(object.is_solid_for({100 + 360, 200 + 479, 300 + 800}));
    // The exact distance is less than 1000, but the game's rounds to it.
    EXPECT_FALSE(Object{.collision_distance = 1000}.is_solid_for({std::nextafter(360.0F, 0.0F), 480, 800}));
    EXPECT_TRUE(Object{}.is_solid_for({2e9F, 0, -2e9F}));
}

TEST(Sm64Objects, OneThatIsTooFarHidesNothingAndMovesNoIndex) {
    const Level far = with_object(flat(), Level().floor(300).ceiling(600).wall(100), {}, 400);
    for (const Lookup lookup : {Lookup::index, Lookup::cell_lists}) {
        const World whole(with_object(far, Level().floor(200).ceiling(700)).mesh, lookup);
        const auto answers = [](const World& world) {
            return std::array{world.find_floor({1000, 400, 0}).surface, world.find_ceil({1000, 400, 0}).surface,
                              world.find_wall_collisions({1000, 0, 90}, 30, 50).count};
        };
        EXPECT_THAT(answers(whole), ElementsAre(3, 5, 1));
        EXPECT_THAT(answers(whole.around({0, 399, 0})), ElementsAre(3, 5, 1));
        EXPECT_THAT(answers(whole.around({0, 400, 0})), ElementsAre(9, 11, 0));
    }
}

TEST(Sm64Objects, WhereAFrameStartsDecidesForAllOfIt) {
    const Level level = with_object(Level().floor(-3000), Level().floor(0), {.position = {1000, 0, 0}}, 400);
    Stage leaving(level, jumping(10, 395, -20, 30));
    leaving.play();
    EXPECT_EQ(leaving.mario.pos.y.value(), 0);
    EXPECT_GT(leaving.mario.pos.z.value(), 400);
    leaving.play();
    EXPECT_EQ(leaving.mario.floor_height.value(), -3000);

    Stage arriving(level, jumping(10, -401, -20, 30));
    arriving.play();
    EXPECT_EQ(arriving.mario.pos.y.value(), -10);
    arriving.play();
    EXPECT_EQ(arriving.mario.pos.y.value(), 0);
}

TEST(Sm64Scenes, AnotherSceneMovesTheObjectsAndLeavesTheWorld) {
    const World world(with_object(flat(), Level().floor(100)).mesh);
    std::vector<Object> objects = world.mesh().objects;
    objects[0].pose.position.y = 50;
    const Scene raised(world, objects);
    EXPECT_EQ(WorldView(world, raised).find_floor({1000, 200, 0}).height.value(), 150);
    EXPECT_EQ(WorldView(world, raised).object_of(2), raised.objects().data());
    EXPECT_EQ(world.find_floor({1000, 200, 0}).height.value(), 100);
    EXPECT_EQ(world.object_of(2), world.mesh().objects.data());

    State mario = standing_at({1000, 100, 0});
    step(mario, world, raised, no_input);
    EXPECT_EQ(mario.pos.y.value(), 150);
    step(mario, world, Scene(world, {}), no_input);
    EXPECT_EQ(mario.action, Action::freefall);
}

TEST(Sm64Scenes, AWorldWithOtherObjectsSharesItsIndex) {
    const World world(with_object(flat(), Level().floor(100)).mesh);
    const Mesh other = with_object(flat(), Level().floor(30).ceiling(500)).mesh;
    const World changed = world.with(other.objects);
    EXPECT_EQ(changed.index(), world.index());
    EXPECT_EQ(changed.mesh(), other);
    EXPECT_EQ(changed.surfaces().size(), 6U);
    EXPECT_EQ(changed.find_floor({1000, 200, 0}).height.value(), 30);
}

TEST(Sm64Scenes, OneThatIsNumberedForAnotherLevelIsRefused) {
    const World world(flat().mesh);
    EXPECT_THROW(WorldView(world, World().scene()), std::invalid_argument);
}

TEST(Sm64Objects, ADistanceThatMeansNothingIsRefused) {
    for (const float distance : {-1.0F, 0.5F, NAN}) {
        EXPECT_THAT([&] { World(with_object({}, flat(), {}, distance).mesh); },
                    ThrowsMessage<std::invalid_argument>(HasSubstr("objects[0].collision_distance")));
    }
}

}  // namespace
}  // namespace lockstep::sm64::testing
