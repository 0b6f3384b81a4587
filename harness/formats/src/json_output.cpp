// The library's own layouts put either everything, without a space, or each number on a line.
#include "formats/json_output.hpp"

#include <algorithm>
#include <cmath>

#include <fmt/format.h>

#include "formats/json.hpp"

namespace lockstep {
namespace {

constexpr std::size_t line_width = 120;

std::string scalar_text(const Json& json) {
    if (json.is_binary()) {
        return {json.get_binary().begin(), json.get_binary().end()};
    }
    if (json.type() == Json::value_t::number_integer) {  // Most values are, and `dump` is slow to start.
        return fmt::to_string(json.get<std::int64_t>());
    }
    return json.dump(-1, ' ', false, Json::error_handler_t::replace);
}

std::string key_text(const Json& container, const Json::const_iterator& member) {
    return container.is_object() ? scalar_text(member.key()) + ": " : "";
}

/// Gives up once the text is longer than `limit`.
// NOLINTNEXTLINE(misc-no-recursion): our trees are shallow.
void append_line(std::string& text, const Json& json, std::size_t limit = std::string::npos) {
    if (!json.is_structured()) {
        text += scalar_text(json);
        return;
    }
    text += json.is_object() ? '{' : '[';
    for (auto member = json.begin(); member != json.end() && text.size() <= limit; ++member) {
        text += (member == json.begin() ? "" : ", ") + key_text(json, member);
        append_line(text, *member, limit);
    }
    text += json.is_object() ? '}' : ']';
}

// NOLINTNEXTLINE(misc-no-recursion): our trees are shallow.
void append_lines(std::string& text, const Json& json, std::size_t indent) {
    const auto end_of_line = [&] { return text.rfind('\n') + line_width; };
    const std::size_t start = text.size();
    const std::size_t limit = end_of_line();
    append_line(text, json, limit);
    if (!json.is_structured() || json.empty() || (indent != 0 && text.size() <= limit)) {
        return;
    }
    text.resize(start + 1);
    for (auto member = json.begin(); member != json.end(); ++member) {
        const bool is_first = member == json.begin();
        const bool joins_row = json.is_array() && member->is_number() && !is_first &&
                               text.size() + scalar_text(*member).size() + 2 <= end_of_line();
        text += is_first ? "" : ",";
        text += joins_row ? " " : '\n' + std::string(indent + 2, ' ') + key_text(json, member);
        append_lines(text, *member, indent + 2);
    }
    text += '\n' + std::string(indent, ' ') + (json.is_object() ? '}' : ']');
}

Json json_of_field(const Field& field, std::span<const Value> state) {
    const auto one = [&](Value value) { return json_of(field.type, value); };
    return field.count == 1 ? one(state[field.slot]) : json_list(field.in(state), one);
}

}  // namespace

Json json_of(Type type, Value value) {
    if (type != Type::f32) {
        return value;
    }
    return std::isfinite(to_float(value)) ? Json(to_float(value)) : Json(to_hex(type, value));
}

Json json_of(std::span<const Field* const> fields, std::span<const Value> state) {
    Json::object_t members;
    members.reserve(fields.size());
    for (const Field* field : fields) {
        members.emplace_back(field->name, json_of_field(*field, state));  // Unlike [], it does not search.
    }
    return members;
}

Json json_of(const Fields& fields, std::span<const Value> state) {
    return json_of(fields.where([](const Field&) { return true; }), state);
}

Json json_of(const Game& game, const Input& input, Defaults defaults) {
    Json object = Json::object();
    if (defaults == Defaults::written) {
        object["buttons"] = Json::array();
    }
    for (std::size_t button = 0; button < game.buttons.size(); ++button) {
        if (input.holds(button)) {
            object["buttons"].push_back(game.buttons[button]);
        }
    }
    const Values axes(input.axes.begin(), input.axes.end());
    for (const Field& axis : game.axes) {
        if (defaults == Defaults::written ||
            std::ranges::any_of(axis.in(std::span(axes)), [](Value value) { return value != 0; })) {
            object[axis.name] = json_of_field(axis, axes);
        }
    }
    return object;
}

Json json_digits(std::string_view digits) {
    return Json::binary(std::vector<std::uint8_t>(digits.begin(), digits.end()));
}

std::string json_line(const Json& json) {
    std::string text;
    append_line(text, json);
    return text;
}

std::string json_file(const Json& json) {
    std::string text;
    append_lines(text, json, 0);
    text += '\n';
    return text;
}

std::string json_file(const Json& head, std::string_view key, std::size_t count,
                      const std::function<Json(std::size_t)>& item) {
    Json object = head;
    object[std::string(key)] = Json::array();
    std::string text = json_file(object);
    const std::string ending = text.substr(text.rfind(']'));
    text.resize(text.size() - ending.size());
    for (std::size_t index = 0; index < count; ++index) {
        text += index == 0 ? "\n    " : ",\n    ";
        append_line(text, item(index));
    }
    text += count == 0 ? ending : "\n  " + ending;
    return text;
}

std::string valid_utf8(std::string_view text) {
    return std::string(JsonDocument(scalar_text(text), "").root().text());
}

}  // namespace lockstep
