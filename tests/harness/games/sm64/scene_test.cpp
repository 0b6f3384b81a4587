// Mario among objects and water that change between frames.
#include <fmt/format.h>
#include <gmock/gmock.h>

#include "formats/json.hpp"
#include "formats/json_output.hpp"
#include "games/games.hpp"
#include "lockstep/sm64/world.hpp"
#include "sides/sides.hpp"
#include "sm64/game.hpp"
#include "support/outside_files.hpp"

namespace lockstep {
namespace {

/// Mostly a little further on. Now and then an object loses its area, or the last ones go.
std::vector<sm64::Object> moved_on(std::vector<sm64::Object> objects, int frame, Random& random) {
    for (sm64::Object& object : objects) {
        object.pose.yaw += sm64::Angle(150 * frame);
        object.pose.position.x += static_cast<float>(3 * frame);
        object.pose.position.y += random.real(-5, 5);
        if (random.one_in(20)) {
            object.pose.scale.x = 0;
        }
    }
    if (random.one_in(10)) {
        objects.resize(random.below(objects.size()));
    }
    return objects;
}

/// In the air, about to meet the surface.
void send_toward(const sm64::Surface& surface, StateView state) {
    const auto& [a, b, c] = surface.vertices;
    const auto before = [](int sum, sm64::Float normal) { return static_cast<float>(sum) / 3 + 70 * normal.value(); };
    state.set_real("x", before(a.x + b.x + c.x, surface.normal.x));
    state.set_real("y", before(a.y + b.y + c.y, surface.normal.y) - 30);
    state.set_real("z", before(a.z + b.z + c.z, surface.normal.z));
    state.set_real("forward_vel", 15);
    state["face_yaw"] = (surface.yaw + sm64::half_turn).units;
    state["action"] = static_cast<Value>(sm64::Action::freefall);
}

/// Plays on `moving` with a new scene on most frames. `expected` plays each frame from the same state, in a world that
/// was built whole with those objects, or else is given the same scenes.
struct MovingObjects {
    Player& moving;
    Player& expected;
    bool in_whole_worlds;
    const Game& game = find_game("sm64");
    Random random{1};
    int frames_on_objects = 0;
    int frames_at_their_walls = 0;

    void change_scene(const sm64::World& level, int frame, const Values& state) {
        const auto objects = moved_on(level.mesh().objects, frame, random);
        const Scene scene = Scene::of(sm64::Scene(level, objects));
        moving.set_scene(scene);
        if (in_whole_worlds) {
            sm64::Mesh mesh = level.mesh();
            mesh.objects = objects;
            expected.enter(World::of(sm64::World(std::move(mesh), sm64::Lookup::cell_lists)));
            expected.start(state);
        } else {
            expected.set_scene(scene);
        }
    }

    void play(const World& world) {
        const auto& level = world.as<sm64::World>();
        Values state = game.default_start(world);
        const StateView view(game.fields, state);
        send_toward(random.pick(level.scene().surfaces()), view);
        if (in_whole_worlds) {
            expected.enter(world);
        }
        moving.start(state);
        expected.start(state);
        Input input{.axes = {random.between(-80, 80), random.between(-80, 80)}};
        for (int frame = 0; frame < 16; ++frame) {
            // The first frames show that a start returns to the world's own scene.
            if (frame >= 2 && frame % 4 != 3) {
                change_scene(level, frame, state);
            }
            input.buttons = random.one_in(6) ? 1 : 0;
            const Outcome outcome = moving.step(input, nullptr);
            if (outcome.exit == exits::out_of_scope) {
                return;
            }
            ASSERT_EQ(expected.step(input, nullptr).exit, outcome.exit) << "frame " << frame;
            if (!outcome.goes_on()) {
                return;
            }
            Values other(state.size());
            moving.read(state);
            expected.read(other);
            ASSERT_EQ(state, other) << "frame " << frame;
            frames_on_objects += view["floor"] >= std::ssize(level.mesh().triangles) ? 1 : 0;
            frames_at_their_walls += view["wall"] >= std::ssize(level.mesh().triangles) ? 1 : 0;
        }
    }
};

void expect_the_same_play(Player& moving, Player& expected, bool in_whole_worlds) {
    MovingObjects trial{moving, expected, in_whole_worlds};
    for (int round = 0; round < 8; ++round) {
        const World world = World::of(sm64::World(games::sm64::generate_mesh(trial.random)));
        if (world.as<sm64::World>().mesh().objects.empty()) {
            continue;
        }
        moving.enter(world);
        expected.enter(world);
        for (int run = 0; run < 20 && !::testing::Test::HasFailure(); ++run) {
            SCOPED_TRACE(::testing::Message() << "round " << round << ", run " << run);
            trial.play(world);
        }
    }
    EXPECT_GT(trial.frames_on_objects, 100);
    EXPECT_GT(trial.frames_at_their_walls, 30);
}

TEST(Sm64Scene, PlaysAsAWorldThatWasBuiltWithItsObjects) {
    const Game& game = find_game("sm64");
    expect_the_same_play(*game.reference_player(), *game.reference_player(), true);
}

TEST(Sm64Scene, PlaysOnTheRealCodeAsOnTheReference) {
    SKIP_WITHOUT_ROM("LOCKSTEP_SM64_ROM");
    const Game& game = find_game("sm64");
    SideChoice rom("rom:" + testing::environment("LOCKSTEP_SM64_ROM"), all_games());
    expect_the_same_play(*game.reference_player(), *rom.require(game, game.frame()).player(), false);
}

World pond() {
    return World::of(sm64::World({.vertices = {{-4000, 0, -4000}, {0, 0, 4000}, {4000, 0, -4000}},
                                  .triangles = {{{0, 1, 2}}},
                                  .water_boxes = {{0, -500, -500, 500, 500, 20}}}));
}

void expect_water_to_follow_the_scene(Player& player) {
    const Game& game = find_game("sm64");
    const World world = pond();
    const sm64::Scene own(world.as<sm64::World>(), {});
    Values state = game.default_start(world);
    const auto level_in = [&](const std::optional<sm64::Scene>& scene) {
        if (scene) {
            player.set_scene(Scene::of(*scene));
        }
        EXPECT_EQ(player.step({}, nullptr).exit, exits::returned);
        player.read(state);
        return StateView(game.fields, state)["water_level"];
    };
    player.enter(world);
    player.start(state);
    EXPECT_EQ(level_in(own.with_water({{0, 600, 0, 700, 9, 1}, {1, -9, -9, 9, 9, 45}})), 45);
    EXPECT_EQ(level_in(own), 20);
    EXPECT_EQ(level_in(own.with_water({})), -11000);
    player.start(state);
    EXPECT_EQ(level_in(std::nullopt), 20);
    player.enter(game.with_scene(world, Scene::of(own.with_water({{0, -9, -9, 9, 9, 33}}))));
    player.start(state);
    EXPECT_EQ(level_in(std::nullopt), 33);
}

TEST(Sm64Scene, HasItsOwnWaterOrTheWorlds) {
    expect_water_to_follow_the_scene(*find_game("sm64").reference_player());
}

TEST(Sm64Scene, HasItsWaterOnTheRealCode) {
    SKIP_WITHOUT_ROM("LOCKSTEP_SM64_ROM");
    const Game& game = find_game("sm64");
    SideChoice rom("rom:" + testing::environment("LOCKSTEP_SM64_ROM"), all_games());
    expect_water_to_follow_the_scene(*rom.require(game, game.frame()).player());
}

std::vector<Scene> scenes_in(const std::string& text, const World& world) {
    return find_game("sm64").read_scenes(JsonDocument(text, "scenes.json").root(), world);
}

TEST(Sm64Scene, IsStoredWithEachObjectOnce) {
    const World world = pond();
    const auto& level = world.as<sm64::World>();
    const sm64::Object post{"post", {}, {{0, 0, 0}, {0, 0, 90}, {90, 5, 0}}, {{{0, 1, 2}}}};
    sm64::Object lift = post;
    lift.name = "lift";
    sm64::Object raised = lift;
    raised.pose.position.y = 0.1F;
    const std::vector scenes{Scene::of(sm64::Scene(level, {post, lift})),
                             Scene::of(sm64::Scene(level, {raised, post}).with_water({})),
                             Scene::of(sm64::Scene(level, {lift}).with_water({{50, 1, 2, 3, 4, 5}}))};
    const Json stored = find_game("sm64").write_scenes(scenes, world);
    EXPECT_EQ(stored["objects"].size(), 2U);
    const std::vector<Scene> read = scenes_in(json_line(stored), world);
    ASSERT_EQ(read.size(), scenes.size());
    for (std::size_t i = 0; i < read.size(); ++i) {
        EXPECT_EQ(level.starting_in(read[i].as<sm64::Scene>()).mesh(),
                  level.starting_in(scenes[i].as<sm64::Scene>()).mesh());
    }
}

TEST(Sm64Scene, ABadOneIsRefusedWithItsPlace) {
    const std::string objects = R"("objects": [{"name": "a", "vertices": [], "triangles": []},
        {"name": "b", "position": [1e30, 0, 0], "vertices": [[0, 0, 0]], "triangles": []}], )";
    for (const auto& [list, message] : std::vector<std::pair<std::string, std::string>>{
             {R"({}, {"objects": [2]})", "list[1].objects[0]: expected an index into the 2 objects"},
             {R"({"objects": [0, 0]})", "list[0].objects[1]: an earlier object of this scene is also named a"},
             {R"({"objects": [1]})", "list[0]: objects[0]: the console would crash"},
             {R"({"water_boxes": [[0, 1]]})", "list[0].water_boxes[0]"},
             {R"({"water": []})", "water_boxes"}}) {
        const std::string text = fmt::format(R"({{{}"list": [{}]}})", objects, list);
        EXPECT_THAT([&] { scenes_in(text, pond()); }, ::testing::ThrowsMessage<Error>(::testing::HasSubstr(message)));
    }
}

}  // namespace
}  // namespace lockstep
