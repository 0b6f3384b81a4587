#include "formats/state_json.hpp"
#include "report/json_text.hpp"
#include "report/reports.hpp"
#include "report/text.hpp"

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

std::string sample_request(const Game& game, const Routine& routine) {
    if (routine.is_frame()) {
        return JsonObject().text("op", "step").raw("input", input_json(game, {.buttons = 1})).str();
    }
    const std::string state = state_json(routine.fields, routine.fields.initial_values());
    return JsonObject().text("op", "call").text("routine", routine.name).raw("state", state).str();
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
    return fmt::format("{}{}\nsample request:\n{}\n", text, table(rows, "<<<<<"), sample_request(game, routine));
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

std::string field_json(const Field& field, std::string_view use) {
    JsonObject object;
    object.text("name", field.name).text("type", name_of(field.type)).plain("count", field.count).text("use", use);
    if (field.type != Type::f32) {
        object.raw("range", fmt::format("[{}, {}]", field.limits().low, field.limits().high));
    }
    return object.text("about", field.about).str();
}

std::string routine_json(const Game& game, const Routine& routine) {
    return JsonObject()
        .text("name", routine.name)
        .text("original", routine.original)
        .text("about", routine.about)
        .plain("needs_world", routine.needs_world)
        .raw("exits", json_strings(routine.all_exits()))
        .raw("fields",
             json_array(routine.fields, [&](const Field& field) { return field_json(field, use_of(field, routine)); }))
        .raw("sample", sample_request(game, routine))
        .str();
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
    const auto game_json = [&](const Game& game) {
        const auto routines = target.routine != nullptr ? std::span(target.routine, 1) : std::span(game.routines);
        return JsonObject()
            .text("name", game.name)
            .text("title", game.title)
            .text("follows", game.follows)
            .raw("buttons", json_strings(game.buttons))
            .raw("axes", json_array(game.axes, [](const Field& axis) { return field_json(axis, "input"); }))
            .raw("routines", json_array(routines, [&](const Routine& routine) { return routine_json(game, routine); }))
            .str();
    };
    const auto listed = target.game != nullptr ? std::span(target.game, 1) : games;
    return JsonObject().raw("games", json_array(listed, game_json)).line();
}

}  // namespace lockstep::report
