// Builds JSON from pieces that are JSON already, so that floats keep the exact form that formats/ gives them.
#pragma once

#include <string>
#include <vector>

#include <fmt/ranges.h>

#include "formats/json.hpp"
#include "report/text.hpp"

namespace lockstep::report {

class JsonObject {
public:
    JsonObject& raw(std::string_view key, std::string_view json) {
        members_.push_back(fmt::format("{}: {}", json_string(key), json));
        return *this;
    }

    JsonObject& text(std::string_view key, std::string_view value) { return raw(key, json_string(value)); }
    /// An integer or a bool.
    JsonObject& plain(std::string_view key, std::integral auto value) { return raw(key, fmt::to_string(value)); }

    std::string str() const { return fmt::format("{{{}}}", fmt::join(members_, ", ")); }
    /// As a command prints it.
    std::string line() const { return printable_json(str()) + '\n'; }

private:
    std::vector<std::string> members_;
};

template <class Items, class ToJson>
std::string json_array(const Items& items, const ToJson& to_json) {
    std::vector<std::string> pieces;
    pieces.reserve(items.size());
    for (const auto& item : items) {
        pieces.push_back(to_json(item));
    }
    return fmt::format("[{}]", fmt::join(pieces, ", "));
}

template <class Items>
std::string json_strings(const Items& items) {
    return json_array(items, json_string);
}

}  // namespace lockstep::report
