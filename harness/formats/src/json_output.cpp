// The library's own layouts put either everything or each number on a line, and print a float with a double's digits.
#include "formats/json_output.hpp"

#include <cmath>

namespace lockstep {
namespace {

constexpr std::size_t line_width = 120;

std::string scalar_text(const Json& json) {
    if (json.is_number_float() && json.get<double>() == json.get<float>() && std::isfinite(json.get<float>())) {
        return to_text(Type::f32, from_float(json.get<float>()));
    }
    return json.dump(-1, ' ', false, Json::error_handler_t::replace);
}

std::string key_text(const Json& container, const Json::const_iterator& member) {
    return container.is_object() ? scalar_text(member.key()) + ": " : "";
}

/// Gives up once the text is longer than `limit`.
void append_line(std::string& text, const Json& json, std::size_t limit) {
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

void append_lines(std::string& text, const Json& json, std::size_t indent) {
    const std::size_t start = text.size();
    const std::size_t limit = text.rfind('\n') + line_width;
    append_line(text, json, limit);
    if (!json.is_structured() || json.empty() || (indent != 0 && text.size() <= limit)) {
        return;
    }
    text.resize(start + 1);
    for (auto member = json.begin(); member != json.end(); ++member) {
        const bool is_first = member == json.begin();
        const bool joins_row = json.is_array() && member->is_number() && !is_first &&
                               text.size() + scalar_text(*member).size() + 2 <= text.rfind('\n') + line_width;
        text += is_first ? "" : ",";
        text += joins_row ? " " : '\n' + std::string(indent + 2, ' ') + key_text(json, member);
        append_lines(text, *member, indent + 2);
    }
    text += '\n' + std::string(indent, ' ') + (json.is_object() ? '}' : ']');
}

}  // namespace

Json json_of(Type type, Value value) {
    if (type != Type::f32) {
        return value;
    }
    return std::isfinite(to_float(value)) ? Json(to_float(value)) : Json(to_hex(type, value));
}

std::string json_line(const Json& json) {
    std::string text;
    append_line(text, json, std::string::npos);
    return text;
}

std::string json_file(const Json& json) {
    std::string text;
    append_lines(text, json, 0);
    return text + '\n';
}

}  // namespace lockstep
