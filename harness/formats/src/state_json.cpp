#include "formats/state_json.hpp"

#include <algorithm>
#include <cmath>

#include <fmt/format.h>

#include "formats/json_output.hpp"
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
        return node.choice(field.name, field.names).value;
    }
    const Value value = bounds == Bounds::checked ? node.integer(range.low, range.high) : node.integer();
    return bounds == Bounds::open ? value : with_own_sign(field, value);
}

/// As `json_line` would, without making a tree.
void append_value(std::string& text, Type type, Value value, Floats floats) {
    if (type != Type::f32) {
        text += fmt::to_string(value);
    } else if (const double number = to_float(value); floats == Floats::as_bits || !std::isfinite(number)) {
        text += '"' + to_hex(type, value) + '"';
    } else {
        const std::string digits = fmt::to_string(number);
        text += digits;
        text += digits.find_first_of(".e") == std::string::npos ? ".0" : "";
    }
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

StateWriter::StateWriter(std::span<const Field* const> fields, Floats floats) : floats_(floats) {
    for (const Field* field : fields) {
        keys_.emplace_back(field, (keys_.empty() ? "" : ", ") + json_line(field->name) + ": ");
    }
}

StateWriter::StateWriter(const Fields& fields, Floats floats)
    : StateWriter(fields.where([](const Field&) { return true; }), floats) {}

std::string StateWriter::operator()(std::span<const Value> state) const {
    std::string text = "{";
    for (const auto& [field, key] : keys_) {
        text += key;
        text += field->count == 1 ? "" : "[";
        for (std::size_t item = 0; item < field->count; ++item) {
            text += item == 0 ? "" : ", ";
            append_value(text, field->type, state[field->slot + item], floats_);
        }
        text += field->count == 1 ? "" : "]";
    }
    text += '}';
    return text;
}

}  // namespace lockstep
