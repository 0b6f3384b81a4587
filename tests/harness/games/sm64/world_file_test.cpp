// What moves and acts on Mario, in world files and in stored scenes.
#include "formats/world_file.hpp"

#include <cmath>

#include <fmt/ranges.h>
#include <gmock/gmock.h>

#include "formats/json_output.hpp"
#include "games/games.hpp"
#include "lockstep/sm64/world.hpp"

namespace lockstep {
namespace {

World world_with_keys(const std::string& keys) {
    const std::string text = R"({"format": 1, "game": "sm64", "vertices": [], "triangles": [], )" + keys + "}";
    return read_world(find_game("sm64"), JsonDocument(text, "level.json").root());
}

sm64::Mesh mesh_with_keys(const std::string& keys) {
    return world_with_keys(keys).as<sm64::World>().mesh();
}

World written_and_read(const World& world) {
    const Game& game = find_game("sm64");
    return read_world(game, JsonDocument(world_text(game, world), "copy.json").root());
}

std::vector<Scene> scenes_from(const std::string& text, const World& world) {
    return find_game("sm64").read_scenes(JsonDocument(text, "scenes.json").root(), world);
}

const std::string any_shape = R"("vertices": [[0, 0, 0], [0, 0, 90], [90, 0, 0]], "triangles": [[0, 1, 2]])";

TEST(Sm64WorldFile, HasEachKeyWhereItBelongs) {
    const World world = read_world(find_game("sm64"), std::filesystem::path("tests/fuzz/seeds/mario-lively.json"));
    const sm64::Mesh& mesh = world.as<sm64::World>().mesh();
    using namespace sm64;
    EXPECT_EQ(mesh.variant, (Variant{Release::jp, Rounding::wii_vc}));
    EXPECT_EQ(mesh.objects.at(0).id, 7);
    EXPECT_EQ(mesh.objects.at(0).path, (Path{.motion = {.velocity = {1, 0, 0.5F}, .yaw = Angle(200)}}));
    const Object& lift = mesh.objects.at(1);
    EXPECT_EQ(lift.id, no_object);
    EXPECT_EQ(lift.vertices, mesh.objects[0].vertices);
    EXPECT_EQ(lift.pose, (Pose{.position = {300, 9, 0}}));
    EXPECT_EQ(lift.path, (Path{.poses = {lift.pose, {.position = {0, 2, 0}, .pitch = Angle(16), .scale = {2, 1, 2}}}}));

    const Actor goomba{.name = "goomba",
                       .interaction = Interaction::bounce_top,
                       .subtypes = {0x8080},
                       .position = {40, 0, 0},
                       .hitbox = {72, 50, 0, 42, 40},
                       .at_contact = PlacedHitbox{{41, 0, 0}},
                       .value = 1};
    Actor twin = goomba;
    twin.id = 9;
    twin.interaction = Interaction::coin;
    twin.breed = Breed::wing_cap;
    twin.lock = Lock::shut;
    twin.spent = true;
    twin.at_contact.reset();
    const Environment expected{.actors = {goomba, twin},
                               .platforms = {{3, {{0, 0, 9}}, {{}, Angle(1), Angle(2), Angle(3)}}},
                               .pushes = {{{5, 0, 0}, 70, 200, Push::When::after_update}},
                               .whirlpools = {{{0, -100, 0}, 20}},
                               .wide_whirlpools = true,
                               .instant_warps = {{SurfaceType::instant_warp_1, {0, 10, -5}}},
                               .paintings = {SurfaceType::first_painting},
                               .signals = Bits<Signal>::of(Signal::shockwave),
                               .look = {.head_yaw = Angle(5)},
                               .progress = {.stars = 70}};
    EXPECT_EQ(mesh.environment, expected);
    EXPECT_EQ(written_and_read(world).as<sm64::World>().mesh(), mesh);
}

TEST(Sm64WorldFile, GeneratedWorldsAreReadAsTheyWereWritten) {
    Random random(1);
    std::size_t actors = 0;
    for (int round = 0; round < 20; ++round) {
        const World world = find_game("sm64").generate_world(random);
        const sm64::Mesh& mesh = world.as<sm64::World>().mesh();
        EXPECT_EQ(written_and_read(world).as<sm64::World>().mesh(), mesh) << round;
        actors += mesh.environment.actors.size();
    }
    EXPECT_GT(actors, 100U);
}

TEST(Sm64WorldFile, KeepsEveryBitOfAFloatAndLeavesOutDefaults) {
    const World world = world_with_keys(R"("actors": [{"position": [-0.0, 0, 0], "forward_vel": "0x7FC00001"}],
        "pushes": [{"radius": "0x00000001"}, {"reach": "0xFF800000"}])");
    const sm64::Environment around = written_and_read(world).as<sm64::World>().environment();
    EXPECT_TRUE(std::signbit(around.actors.at(0).position.x.value()));
    EXPECT_EQ(from_float(around.actors[0].forward_vel.value()), 0x7FC00001);
    EXPECT_EQ(from_float(around.pushes.at(0).radius.value()), 1);
    EXPECT_EQ(json_line(find_game("sm64").write_world(world)["pushes"][1]), R"({"reach": "0xFF800000"})");
    EXPECT_EQ(json_line(find_game("sm64").write_world(world_with_keys(R"("actors": [{}])"))),
              R"({"terrain": 0, "vertices": [], "triangles": [], "water_boxes": [], "actors": [{"id": 0}]})");
}

TEST(Sm64WorldFile, ABadOneIsRefusedWithItsPlace) {
    const auto objects = [](const std::string& first, const std::string& second = "") {
        return fmt::format(R"("objects": [{{{1}"name": "a", {0}}}, {{{2}"name": "b", {0}}}])", any_shape, first,
                           second);
    };
    const std::string moves = R"("velocity": [1, 0, 0], )";
    for (const auto& [keys, message] : std::vector<std::pair<std::string, std::string>>{
             {R"("variant": {"release": "eu"})", R"(variant.release: unknown release "eu")"},
             {R"("variant": "jp")", "variant: expected an object"},
             {R"("actors": [{"interaction": "bounce_tpo"}])", "bounce_top"},
             {R"("actors": [{"subtypes": "harmless"}])", "actors[0].subtypes: expected an array"},
             {R"("actors": [{"breed": 1}])", "actors[0].breed: expected a string"},
             {R"("actors": [{"radios": 1}])", "radius"},
             {R"("actors": [{"id": 1}, {}])", "actors[1]: an earlier one also has the id 1"},
             {R"("actors": [{"id": 240}])", "actors[0].id: expected a whole number from 0 to 239"},
             {R"("actors": [{"like": 0}])", "actors[0].like: expected an index into the 0 earlier ones"},
             {R"("whirlpools": [{}, {}, {}])", "whirlpools: expected 0 to 2 items"},
             {R"("instant_warps": [{"floor": 0}])", "instant_warps[0].floor: expected a whole number from 27 to 30"},
             {R"("paintings": [5])", "paintings[0]: expected a whole number from 211 to 255"},
             {R"("objects": [{"name": "a", "vertices": []}])", R"(objects[0]: the key "triangles" is missing)"},
             {objects(R"("poses": [], )"), "objects[0].poses: expected 1 to 100000 items"},
             {objects(R"("poses": [{"yaw": 1}], )"), R"(objects[0].poses[0]: unknown key "yaw")"},
             {objects(moves + R"("poses": [{}], )"), "objects[0].poses: an object has either poses or velocities"},
             {objects(moves, R"("id": 0, )"), "objects[1]: a also has the id 0, and one of the two moves"},
             {objects(moves) + R"(, "platforms": [{"id": 0}])", "objects[0]: it moves, but one of the world's"}}) {
        EXPECT_THAT([text = keys] { mesh_with_keys(text); },
                    ::testing::ThrowsMessage<Error>(
                        ::testing::AllOf(::testing::StartsWith("level.json: "), ::testing::HasSubstr(message))));
    }
}

TEST(Sm64WorldFile, ManyCopiesOfALargeObjectAreRefused) {
    std::string keys = R"("objects": [{"name": "a", "triangles": [], "vertices": [[0, 0, 0])";
    for (int i = 0; i < 10'000; ++i) {
        keys += ", [0, 0, 0]";
    }
    keys += "]}";
    for (int i = 0; i < 500; ++i) {
        keys += fmt::format(R"(, {{"name": "b{}", "like": 0}})", i);
    }
    EXPECT_THAT([&] { mesh_with_keys(keys + "]"); },
                ::testing::ThrowsMessage<Error>(::testing::HasSubstr("past the limit of 4000000")));
}

/// Takes some of the things, and changes a few of those.
sm64::Scene stirred(const sm64::World& world, const sm64::Environment& other, Random& random) {
    std::vector<sm64::Object> objects = world.mesh().objects;
    sm64::Environment around = random.one_in(5) ? other : world.environment();
    std::erase_if(objects, [&](const auto&) { return random.one_in(6); });
    std::erase_if(around.actors, [&](const auto&) { return random.one_in(10); });
    for (sm64::Object& object : objects) {
        object.path.reset();
        object.pose.yaw += sm64::Angle(random.pick({0, 0, 100}));
        object.id = random.one_in(5) ? sm64::no_object : object.id;
        object.vertices.resize(object.vertices.size() + random.below(2));
    }
    for (sm64::Actor& actor : around.actors) {
        actor.position.x += random.pick({0.0F, 0.0F, 1.5F});
        actor.at_contact = random.one_in(3) ? std::nullopt : actor.at_contact;
    }
    const sm64::Scene scene =
        sm64::Scene(world, objects).with_environment(random.one_in(8) ? sm64::Environment{} : around);
    return random.one_in(3) ? scene.with_water({}) : scene;
}

TEST(Sm64StoredScenes, AreReadAsTheyWereWrittenTogetherOrAlone) {
    const Game& game = find_game("sm64");
    Random random(2);
    for (int round = 0; round < 8; ++round) {
        const World world = game.generate_world(random);
        const auto& level = world.as<sm64::World>();
        const sm64::Environment other = game.generate_world(random).as<sm64::World>().environment();
        std::vector<Scene> scenes(12);
        std::ranges::generate(scenes, [&] { return Scene::of(stirred(level, other, random)); });
        const std::vector<Scene> read = scenes_from(json_line(game.write_scenes(scenes, world)), world);
        ASSERT_EQ(read.size(), scenes.size());
        const auto mesh_in = [&](const Scene& scene) { return level.starting_in(scene.as<sm64::Scene>()).mesh(); };
        for (std::size_t i = 0; i < read.size(); ++i) {
            EXPECT_EQ(mesh_in(read[i]), mesh_in(scenes[i])) << round << ", " << i;
            const JsonDocument alone(json_line(game.write_scene(scenes[i], world)), "scene.json");
            EXPECT_EQ(mesh_in(game.read_scene(alone.root(), world)), mesh_in(scenes[i])) << round << ", " << i;
        }
    }
}

TEST(Sm64StoredScenes, HaveEachShapeOnceAndThenOnlyWhatChanges) {
    const World world = world_with_keys(fmt::format(
        R"("objects": [{{"name": "a", {0}}}, {{"name": "b", "velocity": [0, 2, 0], {0}}}], "actors": [{{}}], "stars": 3)",
        any_shape));
    const auto& level = world.as<sm64::World>();
    const std::vector scenes{Scene::of(level.scene_after(1)), Scene::of(level.scene_after(2)),
                             Scene::of(level.scene_after(2))};
    const Json stored = find_game("sm64").write_scenes(scenes, world);
    EXPECT_EQ(stored["objects"][1]["like"], 0);
    EXPECT_FALSE(stored["objects"][1].contains("vertices"));
    EXPECT_EQ(json_line(stored["list"][1]),
              R"({"continues": true, "changes": {"objects": {"1": {"position": )"
              R"([0.0, 4.0, 0.0]}}, "platforms": {"0": {"position": [0.0, 4.0, 0.0]}}}})");
    EXPECT_EQ(json_line(stored["list"][2]), R"({"continues": true})");
}

TEST(Sm64StoredScenes, OneThatDoesNotContinueTakesTheWorldsButKeepsTheChanges) {
    const World world = world_with_keys(R"("actors": [{"name": "own"}], "stars": 3)");
    const std::vector<Scene> scenes = scenes_from(R"({"actors": [{"name": "visitor"}], "list": [
        {"actors": [0], "stars": 4, "changes": {"actors": {"0": {"value": 2}}}}, {}, {"actors": [0]}]})",
                                                  world);
    const auto around = [&](std::size_t i) {
        return sm64::WorldView(world.as<sm64::World>(), scenes.at(i).as<sm64::Scene>()).environment();
    };
    EXPECT_EQ(around(0).progress.stars, 4);
    EXPECT_EQ(around(1), world.as<sm64::World>().environment());
    EXPECT_EQ(around(2).actors, (std::vector<sm64::Actor>{{.name = "visitor", .value = 2}}));
}

TEST(Sm64StoredScenes, ATablePastItsLimitIsRefused) {
    const std::string text =
        fmt::format(R"({{"actors": [{}], "list": []}})", fmt::join(std::vector<std::string_view>(100'001, "{}"), ","));
    EXPECT_THAT([&] { scenes_from(text, world_with_keys(R"("stars": 0)")); },
                ::testing::ThrowsMessage<Error>(::testing::HasSubstr("actors: 100001 is past the limit of 100000")));
}

TEST(Sm64StoredScenes, BadChangesAreRefusedWithTheirPlace) {
    const World world = world_with_keys(R"("stars": 0)");
    for (const auto& [list, message] : std::vector<std::pair<std::string, std::string>>{
             {R"({"continues": true})", "list[0].continues: there is no scene before the first"},
             {R"({"changes": {"actors": {"2": {}}}})", "changes.actors.2: expected an index into the 2 actors"},
             {R"({"changes": {"pushes": {}}})", R"(list[0].changes: unknown key "pushes")"},
             {R"({"changes": {"objects": {"0": {"velocity": [1, 0, 0]}}}})", R"(unknown key "velocity")"},
             {R"({"objects": [0], "changes": {"objects": {"0": {"vertices": []}}}})", "there is no vertex 0"},
             {R"({"actors": [0, 1], "changes": {"actors": {"0": {"id": 1}}}})",
              "actors[1]: an earlier one also has"}}) {
        const std::string text = fmt::format(
            R"({{"objects": [{{"name": "a", {}}}], "actors": [{{}}, {{}}], "list": [{}]}})", any_shape, list);
        EXPECT_THAT([&] { scenes_from(text, world); }, ::testing::ThrowsMessage<Error>(::testing::HasSubstr(message)));
    }
}

}  // namespace
}  // namespace lockstep
