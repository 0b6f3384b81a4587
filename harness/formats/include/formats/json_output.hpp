// Writing JSON: a tree is built with the library, and laid out here.
#pragma once

#include <string>

#include <nlohmann/json.hpp>

#include "model/game.hpp"

namespace lockstep {

/// A float that is not finite is a string of its bits.
Json json_of(Type type, Value value);

/// On one line, with no newline. Floats are as `to_text` gives them, and bytes that are not UTF-8 become U+FFFD.
std::string json_line(const Json& json);
/// As a file that people edit: what is too long for a line has a line for each member, or rows of numbers.
std::string json_file(const Json& json);

/// An array of `to_json` of each item.
template <class Items, class ToJson>
Json json_list(const Items& items, const ToJson& to_json) {
    Json list = Json::array();
    for (const auto& item : items) {
        list.push_back(to_json(item));
    }
    return list;
}

}  // namespace lockstep
