#include "formats/state_json.hpp"

#include <algorithm>
#include <cmath>

#include <fmt/ranges.h>

#include "formats/logged_value.hpp"

namespace lockstep {
namespace {

Value read_value(const JsonNode& node, const Field& field, Bounds bounds) {
    const Range range = accepted_range(field);
    if (const auto bits = bounds != Bounds::open && node.is_text() ? parse_hex(node.text(), field) : std::nullopt) {
        if (bounds == Bounds::checked && !range.contains(*bits)) {
            node.fail(fmt::format("expected a whole number from {} to {}, found {}, which is {}", range.low, range.high,
                                  in_quotes(node.text()), *bits));
        }
        return with_own_sign(field, *bits);
    }
    if (field.type == Type::f32) {
        return from_float(bounds == Bounds::checked ? node.real() : node.any_real());
    }
    if (node.is_boolean() && field.limits().low == 0 && field.limits().high == 1) {
        return node.boolean() ? 1 : 0;
    }
    if (node.is_text() && !field.names.empty()) {
        const auto named = std::ranges::find(field.names, node.text(), &NamedValue::name);
        if (named == field.names.end()) {
            node.fail(unknown_name(field.name, node.text(), names_of(field.names)));
        }
        return named->value;
    }
    const Value value = bounds == Bounds::checked ? node.integer(range.low, range.high) : node.integer();
    return bounds == Bounds::open ? value : with_own_sign(field, value);
}

std::string field_json(const Field& field, std::span<const Value> state, Floats floats) {
    std::string text = value_json(field.type, state[field.slot], floats);
    for (const Value value : field.in(state).subspan(1)) {
        text += ", ";
        text += value_json(field.type, value, floats);
    }
    return field.count == 1 ? text : '[' + text + ']';
}

std::vector<std::string> members_of(const Game& game, const Input& input, bool with_defaults) {
    std::vector<std::string> held;
    for (std::size_t button = 0; button < game.buttons.size(); ++button) {
        if (input.holds(button)) {
            held.push_back(json_string(game.buttons[button]));
        }
    }
    std::vector<std::string> members;
    if (with_defaults || !held.empty()) {
        members.push_back(fmt::format("\"buttons\": [{}]", fmt::join(held, ", ")));
    }
    const Values axes(input.axes.begin(), input.axes.end());
    for (const Field& axis : game.axes) {
        if (with_defaults || std::ranges::any_of(axis.in(std::span(axes)), [](Value value) { return value != 0; })) {
            members.push_back(json_string(axis.name) + ": " + field_json(axis, axes, Floats::as_numbers));
        }
    }
    return members;
}

/// A whole row of a trace is a good start, so derived fields may be given, but only as what they come to.
void derive(const Game& game, const World& world, const Start& start, Values& state) {
    const auto player = game.reference_player();
    Values loaded(state.size());
    player->enter(world);
    player->start(state);
    player->read(loaded);
    for (const Field& field : game.fields) {
        if (field.role != Role::derived) {
            continue;
        }
        if (start.gives(field.name) && loaded[field.slot] != state[field.slot]) {
            start.refuse(field.name, "it cannot be set: it follows from other fields, which make it " +
                                         to_text(field.type, loaded[field.slot]));
        }
        state[field.slot] = loaded[field.slot];
    }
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

Values read_start(const Game& game, const World& world, const JsonNode& parent, std::string_view key) {
    const auto object = parent.find(key);
    Values state = game.fields.initial_values();
    const auto given = object ? read_state(*object, game.fields, state, Bounds::checked) : std::vector<const Field*>();
    const auto gives = [&](std::string_view name) { return std::ranges::count(given, name, &Field::name) != 0; };
    const auto refuse = [&](std::string_view name, const std::string& cause) {
        if (gives(name)) {
            (*object)[name].fail(cause);
        }
        parent.fail(fmt::format("{}.{} (left out): {}", key, name, cause));
    };
    const Start start{StateView(game.fields, state), gives, refuse};
    if (game.complete_start) {
        game.complete_start(world, start);
    }
    derive(game, world, start, state);
    return state;
}

Values read_call_state(const Routine& routine, const World& world, const JsonNode& object) {
    Values state = routine.fields.initial_values();
    read_state(object, routine.fields, state, Bounds::checked);
    Values allowed = state;
    if (routine.constrain) {
        routine.constrain(world, StateView(routine.fields, allowed));
    }
    if (const auto at = std::ranges::mismatch(allowed, state).in1; at != allowed.end()) {
        object.fail(fmt::format("{} has a value that {} cannot be called with here",
                                routine.fields.slot_name(static_cast<std::size_t>(at - allowed.begin())),
                                routine.name));
    }
    return state;
}

std::string value_json(Type type, Value value, Floats floats) {
    if (type != Type::f32) {
        return fmt::to_string(value);
    }
    // As binary64, so that a port that computes in doubles gets the very value.
    const double number = to_float(value);
    if (floats == Floats::as_bits || !std::isfinite(number)) {
        return '"' + to_hex(type, value) + '"';
    }
    std::string text = fmt::to_string(number);
    return text.find_first_of(".e") == std::string::npos ? text + ".0" : text;
}

StateWriter::StateWriter(std::span<const Field* const> fields, Floats floats) : floats_(floats) {
    for (const Field* field : fields) {
        keys_.emplace_back(field, (keys_.empty() ? "" : ", ") + json_string(field->name) + ": ");
    }
}

StateWriter::StateWriter(const Fields& fields, Floats floats)
    : StateWriter(fields.where([](const Field&) { return true; }), floats) {}

std::string StateWriter::operator()(std::span<const Value> state) const {
    std::string text = "{";
    for (const auto& [field, key] : keys_) {
        text += key;
        text += field_json(*field, state, floats_);
    }
    text += '}';
    return text;
}

std::string input_json(const Game& game, const Input& input) {
    return fmt::format("{{{}}}", fmt::join(members_of(game, input, true), ", "));
}

std::vector<std::string> input_members(const Game& game, const Input& input) {
    return members_of(game, input, false);
}

}  // namespace lockstep
