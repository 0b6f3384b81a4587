#include "model/features.hpp"
#include "wording.hpp"

namespace lockstep::report {
namespace {

std::string type_text(const Field& field) {
    return field.count == 1 ? std::string(name_of(field.type))
                            : fmt::format("{}[{}]", name_of(field.type), field.count);
}

std::string_view use_of(const Field& field, const Routine& routine) {
    if (routine.is_frame()) {
        constexpr std::array roles{"column", "derived", "hidden"};
        return roles.at(static_cast<std::size_t>(field.role));
    }
    if (field.read && field.written) {
        return "reads, writes";
    }
    return field.read ? "reads" : "writes";
}

Json sample_request(const Game& game, const Routine& routine) {
    if (routine.is_frame()) {
        return {{"op", "step"}, {"input", json_of(game, {.buttons = 1}, Defaults::written)}};
    }
    const Json state = json_of(routine.fields, routine.fields.initial_values());
    return {{"op", "call"}, {"routine", routine.name}, {"state", state}};
}

/// What a port of the routine may say that it has: `groups` and `kinds`.
Json features_json(const Game& game, const Routine& routine) {
    Json json{{"groups", Json::object()}, {"kinds", Json::object()}};
    for (const Feature& one : routine.is_frame() && game.features ? game.features->all : std::vector<Feature>()) {
        const bool is_kind = one.sort == Feature::Sort::kind;
        Json& entry = is_kind ? json["kinds"][one.name] : json["groups"][one.group];
        entry["assumed"] = one.assumed;
        if (is_kind) {
            entry["about"] = one.about;
        } else {
            entry["actions"].push_back(one.name);
        }
    }
    return json;
}

std::string features_text(const Json& features) {
    const auto marked = [](const std::string& name, const Json& entry) {
        return entry["assumed"] ? name + " *" : name;
    };
    std::string groups;
    for (const auto& [name, group] : features["groups"].items()) {
        groups += fmt::format("  {}\n{}", marked(name, group), wrapped(group["actions"], "    "));
    }
    Rows kinds;
    for (const auto& [name, kind] : features["kinds"].items()) {
        kinds.push_back({marked(name, kind), kind["about"]});
    }
    return groups.empty() ? ""
                          : fmt::format(
                                "\nA port that declares nothing is taken to have what is marked *.\n\n"
                                "groups, and their actions:\n{}\nkinds:\n{}",
                                groups, table(kinds, "<<", "  "));
}

std::string routine_text(const Game& game, const Routine& routine) {
    std::string text = fmt::format("{}/{}: {}\n", game.name, routine.name, routine.about);
    if (!routine.original.empty()) {
        text += fmt::format("original: {}\n", routine.original);
    }
    text += fmt::format("world: {}\nexits: {}\n\n", routine.needs_world ? "needed" : "none",
                        fmt::join(routine.all_exits(), ", "));
    std::vector<Row> rows{{"field", "type", "range", "use", "meaning and unit"}};
    for (const Field& field : routine.fields) {
        rows.push_back({field.name, type_text(field),
                        field.range ? fmt::format("{}..{}", field.range->low, field.range->high) : "",
                        std::string(use_of(field, routine)), field.about});
    }
    return fmt::format("{}{}{}\nsample request:\n{}", text, table(rows, "<<<<<"),
                       features_text(features_json(game, routine)), json_report(sample_request(game, routine)));
}

std::string game_text(const Game& game) {
    std::string text = fmt::format("{}: {}\n  follows: {}\n", game.name, one_line(game.title), one_line(game.follows));
    text += game.buttons.empty() ? "" : fmt::format("  buttons: {}\n", fmt::join(game.buttons, ", "));
    const std::string target = game.binding_file.empty() ? game.name : game.binding_file.string();
    for (const Field& axis : game.axes) {
        text += fmt::format("  {} ({}): {}\n", axis.name, type_text(axis), axis.about);
    }
    std::vector<Row> rows;
    for (const Routine& routine : game.routines) {
        rows.push_back({fmt::format("{}/{}", target, routine.name), routine.about});
    }
    return text + table(rows, "<<", "  ");
}

Json field_json(const Field& field, std::string_view use) {
    Json json{{"name", field.name}, {"type", name_of(field.type)}, {"count", field.count}, {"use", use}};
    if (field.type != Type::f32) {
        json["range"] = {field.limits().low, field.limits().high};
    }
    json["about"] = field.about;
    return json;
}

Json routine_json(const Game& game, const Routine& routine) {
    return {{"name", routine.name},
            {"original", routine.original},
            {"about", routine.about},
            {"needs_world", routine.needs_world},
            {"exits", routine.all_exits()},
            {"fields",
             json_list(routine.fields, [&](const Field& field) { return field_json(field, use_of(field, routine)); })},
            {"features", features_json(game, routine)},
            {"sample", sample_request(game, routine)}};
}

}  // namespace

std::string list_text(std::span<const Game> games, const Target& target) {
    if (target.routine != nullptr) {
        return printable(routine_text(*target.game, *target.routine));
    }
    std::string text;
    for (const Game& game : target.game != nullptr ? std::span(target.game, 1) : games) {
        text += game_text(game) + '\n';
    }
    return printable(text) + "`lockstep list GAME/ROUTINE` shows a routine's fields and exits.\n";
}

std::string list_json(std::span<const Game> games, const Target& target) {
    const auto game_json = [&](const Game& game) -> Json {
        const auto routines = target.routine != nullptr ? std::span(target.routine, 1) : std::span(game.routines);
        return {{"name", game.name},
                {"title", game.title},
                {"follows", game.follows},
                {"buttons", game.buttons},
                {"axes", json_list(game.axes, [](const Field& axis) { return field_json(axis, "input"); })},
                {"routines", json_list(routines, [&](const Routine& routine) { return routine_json(game, routine); })}};
    };
    return json_report({{"games", json_list(target.game != nullptr ? std::span(target.game, 1) : games, game_json)}});
}

}  // namespace lockstep::report
