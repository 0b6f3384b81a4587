#include "formats/scenario_file.hpp"

#include <algorithm>

#include <fmt/format.h>

#include "formats/json_output.hpp"
#include "formats/state_json.hpp"
#include "formats/world_file.hpp"

namespace lockstep {
namespace {

constexpr std::size_t longest_path = 4096;

Circumstances read_circumstances(const JsonNode& run, const Game& game, std::span<const Scene> scenes) {
    Circumstances around;
    if (const auto scene = run.find("scene")) {
        if (scenes.empty()) {
            scene->fail("the scenario has no scenes");
        }
        around.scene = scenes[scene->integer<std::size_t>(0, std::ssize(scenes) - 1)];
    }
    if (const auto set = run.find("set")) {
        Values state(game.fields.slots());
        for (const Field* field : read_state(*set, game.fields, state, Bounds::checked)) {
            for (std::size_t slot = field->slot; slot < field->slot + field->count; ++slot) {
                around.set.emplace_back(slot, state[slot]);
            }
        }
    }
    if (const auto outside = run.find("outside")) {
        around.outside = outside->text();
    }
    return around;
}

Json set_json(const Fields& fields, const Circumstances& around) {
    Values state(fields.slots());
    std::vector<const Field*> given;
    for (const auto& [slot, value] : around.set) {
        state[slot] = value;
        if (const Field& field = fields.owner_of(slot); field.slot == slot) {
            given.push_back(&field);
        }
    }
    return json_of(given, state);
}

std::vector<InputRun> read_inputs(const JsonNode& list, const Game& game, std::span<const Scene> scenes) {
    std::vector<std::string_view> keys = names_of(game.axes);
    keys.insert(keys.begin(), {"frames", "buttons", "scene", "set", "outside"});
    std::vector<InputRun> runs;
    std::size_t total = 0;
    for (const JsonNode& run : list.items()) {
        run.allow_only(keys);
        runs.push_back({run["frames"].integer<std::size_t>(0, most_frames), read_input(run, game)});
        if (run.find("scene") || run.find("set") || run.find("outside")) {
            if (runs.back().frames == 0) {
                run.fail("a run of no frames can have no scene, set or outside");
            }
            runs.back().around = std::make_shared<const Circumstances>(read_circumstances(run, game, scenes));
        }
        if (total += runs.back().frames; total > most_frames) {
            run.fail(fmt::format("this goes past the limit of {} frames a scenario", most_frames));
        }
    }
    return runs;
}

/// A file that another names. It must not be a pipe or a terminal, which the user would wait for unawares.
std::filesystem::path file_named(const JsonNode& name, const std::filesystem::path& beside) {
    if (name.text().size() > longest_path) {
        name.fail(fmt::format("longer than the limit of {} bytes a path", longest_path));
    }
    std::filesystem::path path = beside.parent_path() / name.text();
    if (std::error_code error; !std::filesystem::is_regular_file(path, error)) {
        name.fail(fmt::format("cannot read {}: {} (the path is relative to this file)", path.string(),
                              error ? error.message() : "it is not a regular file"));
    }
    return path;
}

void choose_variant(Scenario& scenario, const JsonNode& root) {
    if (const auto variant = root.find("variant")) {
        if (!scenario.game->with_variant) {
            variant->fail(scenario.game->name + " has no variants");
        }
        scenario.world = scenario.game->with_variant(scenario.world, *variant);
    }
}

std::string binding_path(const Game& game, const std::filesystem::path& beside) {
    namespace fs = std::filesystem;
    // A link to the binding file stays a link, since the file's own paths are relative to where it was found.
    const fs::path folder =
        fs::proximate(fs::absolute(game.binding_file).parent_path(), fs::absolute(beside).parent_path());
    return (folder / game.binding_file.filename()).lexically_normal().generic_string();
}

}  // namespace

World CaseReader::world(const Game& game, const std::filesystem::path& beside, const JsonNode& name) {
    if (!game.has_world()) {
        name.fail(game.name + " has no worlds");
    }
    const std::filesystem::path path = file_named(name, beside);
    const std::filesystem::path key = std::filesystem::canonical(path);
    std::unique_lock lock(mutex_);
    if (const auto known = worlds_.find({&game, key}); known != worlds_.end()) {
        return known->second;
    }
    // Two threads may then read the same world, which takes no longer than for one to wait.
    lock.unlock();
    const JsonDocument document(path);
    World world = read_world(game, document.root());
    world.path = path;
    if (!document.root().find(level_start_key)) {
        world.start.clear();  // It was inferred, and stored traces were recorded without it.
    }
    lock.lock();
    return worlds_.emplace(std::pair(&game, key), std::move(world)).first->second;
}

Scenario CaseReader::scenario(const std::filesystem::path& path, const JsonNode& root) {
    Scenario scenario{.game = &game_of(root, games_)};
    root.allow_only({"format", "game", "about", "world", "variant", "start", "scenes", "inputs"});
    if (const auto about = root.find("about")) {
        scenario.about = about->text();
    }
    if (scenario.game->has_world() || root.find("world")) {
        scenario.world = world(*scenario.game, path, root["world"]);
    }
    choose_variant(scenario, root);
    scenario.start = read_start(*scenario.game, scenario.world, root, "start");
    std::vector<Scene> scenes;
    if (const auto stored = root.find("scenes")) {
        if (!scenario.game->read_scenes) {
            stored->fail(scenario.game->name + " has no scenes");
        }
        scenes = scenario.game->read_scenes(*stored, scenario.world);
    }
    if (const auto inputs = root.find("inputs")) {
        scenario.inputs = read_inputs(*inputs, *scenario.game, scenes);
    }
    return scenario;
}

Scenario CaseReader::beginning(const std::filesystem::path& path, const JsonNode& root) {
    const Game& game = game_of(root, games_);
    // A scenario of a game without worlds may have no key that tells it from one.
    if (kind_of(root) == JsonKind::world && game.has_world()) {
        Scenario beginning{.game = &game, .world = read_world(game, root)};
        beginning.world.path = path;
        beginning.start = game.default_start(beginning.world);
        return beginning;
    }
    Scenario beginning = scenario(path, root);
    if (game.has_world() && beginning.frames() == 0) {  // With nothing recorded, an inferred start holds too.
        beginning.world = read_world(game, file_named(root["world"], path));
        choose_variant(beginning, root);
        beginning.start = read_start(game, beginning.world, root, "start");
    }
    return beginning;
}

const Game& CaseReader::bound_game(const std::filesystem::path& beside, const JsonNode& root) {
    check_version(root);
    root.allow_only({"format", "binding", "about", "routine", "state", "expect"});
    return bindings_.game(file_named(root["binding"], beside));
}

SavedCall CaseReader::saved_call(const std::filesystem::path& path, const JsonNode& root) {
    const Game& game = root.is_object() && root.find("binding") ? bound_game(path, root) : game_of(root, games_);
    root.allow_only({"format", "game", "binding", "about", "routine", "world", "state", "expect"});
    const JsonNode name = root["routine"];
    const Routine& routine = name.choice("routine", game.routines);
    if (routine.is_frame()) {
        name.fail("frames are saved as a scenario with its trace, not as a call");
    }
    SavedCall call{.game = &game, .routine = &routine};
    if (routine.needs_world) {
        call.world = world(game, path, root["world"]);
    }
    call.before = read_call_state(routine, call.world, root["state"]);

    const JsonNode expect = root["expect"];
    expect.allow_only({"state", "exit"});
    call.after = call.before;
    call.expected = read_state(expect["state"], routine.fields, call.after, Bounds::recorded);
    call.exit = expect["exit"].text();
    const std::vector<std::string_view> exits = routine.all_exits();
    if (std::ranges::find(exits, call.exit) == exits.end()) {
        expect["exit"].fail(unknown_name("exit", call.exit, exits));
    }
    if (call.expected.empty() && Outcome{call.exit}.completed()) {
        expect["state"].fail("it names no field, so nothing would be compared");
    }
    return call;
}

JsonKind kind_of(const JsonNode& root) {
    if (!root.is_object()) {
        return JsonKind::foreign;
    }
    // A case that lacks a key must get its error, rather than be passed over.
    const bool has_header = root.find("format") && (root.find("game") || root.find("binding"));
    if (root.find("expect") || (has_header && (root.find("routine") || root.find("binding")))) {
        return JsonKind::saved_call;
    }
    if (!has_header) {
        const bool has_play = root.find("inputs") && (root.find("game") || root.find("world") || root.find("start"));
        return has_play ? JsonKind::scenario : JsonKind::foreign;
    }
    return root.find("inputs") || root.find("start") || root.find("world") ? JsonKind::scenario : JsonKind::world;
}

std::string scenario_text(const Scenario& scenario, const std::string& world) {
    const Game& game = *scenario.game;
    // One field's default may follow another's value, so only the long arrays are ever left out.
    const Values defaults = game.default_start(scenario.world);
    const auto given = game.fields.where([&](const Field& field) {
        return field.role != Role::derived &&
               (field.count == 1 ||
                !std::ranges::equal(field.in(std::span(defaults)), field.in(std::span(scenario.start))));
    });
    Json head = file_header({{"game", game.name}, {"about", scenario.about}, {"world", world}});
    head["start"] = json_of(given, scenario.start);
    std::vector<Scene> scenes;
    std::map<const void*, std::size_t> scene_numbers;
    for (const InputRun& run : scenario.inputs) {
        const Scene& scene = run.circumstances().scene;
        if (scene.data && scene_numbers.try_emplace(scene.data.get(), scenes.size()).second) {
            scenes.push_back(scene);
        }
    }
    if (!scenes.empty()) {
        head["scenes"] = game.write_scenes(scenes, scenario.world);
    }
    return json_file(head, "inputs", scenario.inputs.size(), [&](std::size_t index) {
        const InputRun& run = scenario.inputs[index];
        Json json{{"frames", run.frames}};
        json.update(json_of(game, run.input));
        const Circumstances& around = run.circumstances();
        if (around.scene.data) {
            json["scene"] = scene_numbers.at(around.scene.data.get());
        }
        if (!around.set.empty()) {
            json["set"] = set_json(game.fields, around);
        }
        if (!around.outside.empty()) {
            json["outside"] = around.outside;
        }
        return json;
    });
}

std::string saved_call_text(const SavedCall& call, const std::string& world, const std::filesystem::path& path,
                            const std::string& about) {
    const Game& game = *call.game;
    Json file = game.binding_file.empty() ? file_header({{"game", game.name}, {"about", about}, {"world", world}})
                                          : file_header({{"binding", binding_path(game, path)}, {"about", about}});
    file["routine"] = call.routine->name;
    file["state"] = json_of(call.routine->fields, call.before);
    file["expect"] = {{"state", json_of(call.expected, call.after)}, {"exit", call.exit}};
    return json_file(file);
}

}  // namespace lockstep
