// Flattens the tables of a world for C ports. docs/c-ports.md lists the results, which must not change.
#pragma once

#include <array>
#include <string>
#include <vector>

#include "model/game.hpp"

namespace lockstep::games {

/// Integers, flags and enumerators as one row.
constexpr auto row_of(auto... items) {
    return std::array{static_cast<std::int32_t>(items)...};
}

template <class Item>
void append_flat(std::vector<std::int32_t>& values, const Item& item) {
    if constexpr (std::is_integral_v<Item>) {
        values.push_back(item);
    } else {
        for (const auto& part : item) {
            append_flat(values, part);
        }
    }
}

/// Item is an integer, or a std::array of them to any depth.
template <class Item>
void append_shape(std::vector<std::size_t>& shape) {
    if constexpr (!std::is_integral_v<Item>) {
        shape.push_back(std::tuple_size_v<Item>);
        append_shape<typename Item::value_type>(shape);
    }
}

/// An element for each of the items, as `project` gives it.
template <class Items, class Project = std::identity>
WorldArray world_array(std::string name, const Items& items, Project project = {}) {
    WorldArray array{.shape = {items.size()}};
    array.name = std::move(name);
    append_shape<std::remove_cvref_t<std::invoke_result_t<Project, decltype(items[0])>>>(array.shape);
    for (const auto& item : items) {
        append_flat(array.values, std::invoke(project, item));
    }
    return array;
}

}  // namespace lockstep::games
