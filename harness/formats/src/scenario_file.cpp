#include "formats/scenario_file.hpp"

#include <algorithm>

#include <fmt/format.h>

#include "formats/state_json.hpp"
#include "formats/world_file.hpp"

namespace lockstep {
namespace {

/// A whole row of a trace is a good start, so derived fields may be given, but only as what they come to.
void check_derived(const Scenario& scenario, const JsonNode& start, std::span<const Field* const> given) {
    const auto player = scenario.game->reference_player();
    Values loaded(scenario.start.size());
    player->enter(scenario.world);
    player->start(scenario.start);
    player->read(loaded);
    for (const Field* field : given) {
        if (field->role == Role::derived && loaded[field->slot] != scenario.start[field->slot]) {
            start[field->name].fail(fmt::format("it cannot be set: it follows from other fields, which make it {}",
                                                to_text(field->type, loaded[field->slot])));
        }
    }
}

void read_start(Scenario& scenario, const JsonNode& root) {
    const Game& game = *scenario.game;
    const auto start = root.find("start");
    scenario.start = game.fields.initial_values();
    std::vector<const Field*> given;
    if (start) {
        given = read_state(*start, game.fields, scenario.start, Bounds::checked);
    }
    const auto gives = [&](std::string_view name) {
        return std::ranges::find(given, name, &Field::name) != given.end();
    };
    const auto refuse = [&](std::string_view name, const std::string& cause) {
        if (gives(name)) {
            (*start)[name].fail(cause);
        }
        root.fail(fmt::format("start.{} (left out): {}", name, cause));
    };
    if (game.complete_start) {
        game.complete_start(scenario.world, {StateView(game.fields, scenario.start), gives, refuse});
    }
    if (start) {
        check_derived(scenario, *start, given);
    }
}

std::vector<InputRun> read_inputs(const JsonNode& list, const Game& game) {
    std::vector<std::string_view> keys = names_of(game.axes);
    keys.insert(keys.begin(), {"frames", "buttons"});
    std::vector<InputRun> runs;
    std::size_t total = 0;
    for (const JsonNode& run : list.items()) {
        run.allow_only(keys);
        runs.push_back({run["frames"].integer<std::size_t>(0, most_frames), read_input(run, game)});
        if (total += runs.back().frames; total > most_frames) {
            run.fail(fmt::format("this goes past the limit of {} frames a scenario", most_frames));
        }
    }
    return runs;
}

std::string header(const Game& game, const std::string& about, const std::string& world) {
    std::string text = fmt::format("{{\n  \"format\": {},\n  \"game\": {},\n", format_version, json_string(game.name));
    if (!about.empty()) {
        text += fmt::format("  \"about\": {},\n", json_string(about));
    }
    return world.empty() ? text : text + fmt::format("  \"world\": {},\n", json_string(world));
}

/// A call's state goes to the routine as it is, so it must be one that the routine can take.
void check_constraints(const SavedCall& call, const JsonNode& state) {
    Values allowed = call.before;
    if (call.routine->constrain) {
        call.routine->constrain(call.world, StateView(call.routine->fields, allowed));
    }
    if (const auto at = std::ranges::mismatch(allowed, call.before).in1; at != allowed.end()) {
        state.fail(fmt::format("{} has a value that {} cannot be called with here",
                               call.routine->fields.slot_name(static_cast<std::size_t>(at - allowed.begin())),
                               call.routine->name));
    }
}

}  // namespace

World CaseReader::world(const Game& game, const std::filesystem::path& beside, const JsonNode& name) {
    if (!game.has_world()) {
        name.fail(game.name + " has no worlds");
    }
    const std::filesystem::path path = beside.parent_path() / name.text();
    std::error_code error;
    const std::filesystem::path key = std::filesystem::canonical(path, error);
    if (error) {
        name.fail(
            fmt::format("cannot read {}: {} (the path is relative to this file)", path.string(), error.message()));
    }
    const std::scoped_lock lock(mutex_);
    const auto known = worlds_.find({&game, key});
    return known != worlds_.end() ? known->second : worlds_[{&game, key}] = read_world(game, path);
}

Scenario CaseReader::scenario(const std::filesystem::path& path, const JsonNode& root) {
    Scenario scenario{.game = &game_of(root, games_)};
    root.allow_only({"format", "game", "about", "world", "start", "inputs"});
    if (const auto about = root.find("about")) {
        scenario.about = about->text();
    }
    if (scenario.game->has_world() || root.find("world")) {
        scenario.world = world(*scenario.game, path, root["world"]);
    }
    read_start(scenario, root);
    if (const auto inputs = root.find("inputs")) {
        scenario.inputs = read_inputs(*inputs, *scenario.game);
    }
    return scenario;
}

SavedCall CaseReader::saved_call(const std::filesystem::path& path, const JsonNode& root) {
    const Game& game = game_of(root, games_);
    root.allow_only({"format", "game", "about", "routine", "world", "state", "expect"});
    const JsonNode name = root["routine"];
    const auto routine = std::ranges::find(game.routines, name.text(), &Routine::name);
    if (routine == game.routines.end()) {
        name.fail(unknown_name("routine", name.text(), names_of(game.routines)));
    }
    if (routine->is_frame()) {
        name.fail("frames are saved as a scenario with its trace, not as a call");
    }
    SavedCall call{.game = &game, .routine = &*routine, .before = routine->fields.initial_values()};
    if (routine->needs_world) {
        call.world = world(game, path, root["world"]);
    }
    read_state(root["state"], routine->fields, call.before, Bounds::checked);
    check_constraints(call, root["state"]);

    const JsonNode expect = root["expect"];
    expect.allow_only({"state", "exit"});
    call.after = call.before;
    call.expected = read_state(expect["state"], routine->fields, call.after, Bounds::open);
    call.exit = expect["exit"].text();
    const std::vector<std::string_view> exits = routine->all_exits();
    if (std::ranges::find(exits, call.exit) == exits.end()) {
        expect["exit"].fail(unknown_name("exit", call.exit, exits));
    }
    if (call.expected.empty() && Outcome{call.exit}.completed()) {
        expect["state"].fail("it names no field, so nothing would be compared");
    }
    return call;
}

JsonKind kind_of(const JsonNode& root) {
    if (!root.is_object() || !root.find("game") || !root.find("format")) {
        return JsonKind::foreign;
    }
    if (root.find("routine") || root.find("expect")) {
        return JsonKind::saved_call;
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
    std::vector<std::string> runs;
    for (const InputRun& run : scenario.inputs) {
        std::vector<std::string> members = input_members(game, run.input);
        members.insert(members.begin(), fmt::format("\"frames\": {}", run.frames));
        runs.push_back(fmt::format("\n    {{{}}}", fmt::join(members, ", ")));
    }
    return fmt::format("{}  \"start\": {},\n  \"inputs\": [{}\n  ]\n}}\n", header(game, scenario.about, world),
                       state_json(given, scenario.start), fmt::join(runs, ","));
}

std::string saved_call_text(const SavedCall& call, const std::string& world) {
    return fmt::format("{}  \"routine\": {},\n  \"state\": {},\n  \"expect\": {{\"state\": {}, \"exit\": {}}}\n}}\n",
                       header(*call.game, "", world), json_string(call.routine->name),
                       state_json(call.routine->fields, call.before), state_json(call.expected, call.after),
                       json_string(call.exit));
}

}  // namespace lockstep
