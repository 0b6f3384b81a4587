#include "formats/state_json.hpp"

#include <algorithm>
#include <cmath>

#include <fmt/format.h>

namespace lockstep {
namespace {

Value read_value(const JsonNode& node, const Field& field, Bounds bounds) {
    if (field.type == Type::f32) {
        return from_float(node.real());
    }
    if (node.is_text() && !field.names.empty()) {
        const auto named = std::ranges::find(field.names, node.text(), &NamedValue::name);
        if (named == field.names.end()) {
            node.fail(unknown_name(field.name, node.text(), names_of(field.names)));
        }
        return named->value;
    }
    return bounds == Bounds::checked ? node.integer(field.limits().low, field.limits().high) : node.integer();
}

std::string member_json(const Field& field, std::span<const Value> state) {
    std::vector<std::string> values;
    for (const Value value : field.in(state)) {
        values.push_back(value_json(field.type, value));
    }
    return field.count == 1 ? fmt::format("{}: {}", json_string(field.name), values[0])
                            : fmt::format("{}: [{}]", json_string(field.name), fmt::join(values, ", "));
}

}  // namespace

void read_field(const JsonNode& node, const Field& field, std::span<Value> state, Bounds bounds) {
    std::size_t slot = field.slot;
    for (const JsonNode& item : field.count == 1 ? std::vector{node} : node.items(field.count)) {
        state[slot++] = read_value(item, field, bounds);
    }
}

std::vector<const Field*> read_state(const JsonNode& object, const Fields& fields, std::span<Value> state,
                                     Bounds bounds) {
    std::vector<const Field*> given;
    for (const JsonNode& member : object.members()) {
        const Field* field = fields.find(member.key());
        if (field == nullptr) {
            object.fail(unknown_name("field", member.key(), names_of(fields)));
        }
        read_field(member, *field, state, bounds);
        given.push_back(field);
    }
    return given;
}

Input read_input(const JsonNode& object, const Game& game) {
    Input input;
    if (const auto buttons = object.find("buttons")) {
        for (const JsonNode& button : buttons->items()) {
            const auto known = std::ranges::find(game.buttons, button.text());
            if (known == game.buttons.end()) {
                button.fail(unknown_name("button", button.text(), {game.buttons.begin(), game.buttons.end()}));
            }
            input.buttons |= 1U << (known - game.buttons.begin());
        }
    }
    Values axes(game.axes.slots());
    for (const Field& axis : game.axes) {
        if (const auto given = object.find(axis.name)) {
            read_field(*given, axis, axes, Bounds::checked);
        }
    }
    std::ranges::transform(axes, input.axes.begin(), [](Value value) { return static_cast<std::int32_t>(value); });
    return input;
}

std::string value_json(Type type, Value value) {
    if (type != Type::f32) {
        return fmt::to_string(value);
    }
    // As binary64, so that a port that computes in doubles gets the very value.
    const double number = to_float(value);
    if (!std::isfinite(number)) {
        return json_string(to_hex(type, value));
    }
    return number == 0 && std::signbit(number) ? "-0.0" : fmt::to_string(number);
}

std::string state_json(std::span<const Field* const> fields, std::span<const Value> state) {
    std::vector<std::string> members;
    for (const Field* field : fields) {
        members.push_back(member_json(*field, state));
    }
    return fmt::format("{{{}}}", fmt::join(members, ", "));
}

std::string state_json(const Fields& fields, std::span<const Value> state) {
    return state_json(fields.where([](const Field&) { return true; }), state);
}

std::vector<std::string> input_members(const Game& game, const Input& input) {
    std::vector<std::string> held;
    for (std::size_t button = 0; button < game.buttons.size(); ++button) {
        if (input.holds(button)) {
            held.push_back(json_string(game.buttons[button]));
        }
    }
    std::vector<std::string> members;
    if (!held.empty()) {
        members.push_back(fmt::format("\"buttons\": [{}]", fmt::join(held, ", ")));
    }
    const Values axes(input.axes.begin(), input.axes.end());
    for (const Field& axis : game.axes) {
        if (std::ranges::any_of(axis.in(std::span(axes)), [](Value value) { return value != 0; })) {
            members.push_back(member_json(axis, axes));
        }
    }
    return members;
}

}  // namespace lockstep
