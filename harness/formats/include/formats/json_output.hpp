// Writing JSON: a tree is built with the library, and laid out here.
#pragma once

#include <functional>
#include <span>
#include <string>

#include <nlohmann/json.hpp>

#include "model/game.hpp"

namespace lockstep {

/// A float has binary64's digits, so that a reader that computes in doubles gets the very value. One that is not finite
/// is a string of its bits.
Json json_of(Type type, Value value);
/// A state, as an object of those fields.
Json json_of(std::span<const Field* const> fields, std::span<const Value> state);
Json json_of(const Fields& fields, std::span<const Value> state);

enum class Defaults { left_out, written };

/// An input, as an object. A scenario leaves out the controls that are at rest, and a port gets them all.
Json json_of(const Game& game, const Input& input, Defaults defaults = Defaults::left_out);

/// A number with just these digits, which may be more than a double holds.
Json json_digits(std::string_view digits);

/// An array of `to_json` of each item.
template <class Items, class ToJson>
Json json_list(const Items& items, const ToJson& to_json) {
    Json list = Json::array();
    for (const auto& item : items) {
        list.push_back(to_json(item));
    }
    return list;
}

/// On one line, with no newline. Bytes that are not UTF-8 become U+FFFD.
std::string json_line(const Json& json);
/// As a file that people edit: what is too long for a line has a line for each member, or rows of numbers.
std::string json_file(const Json& json);
/// The same for an object that ends with an array too long to be a tree. Its items are made one at a time, a line each.
std::string json_file(const Json& head, std::string_view key, std::size_t count,
                      const std::function<Json(std::size_t)>& item);

}  // namespace lockstep
