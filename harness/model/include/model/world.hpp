// A game's terrain, opaque to everything but that game.
#pragma once

#include <filesystem>
#include <memory>
#include <string>
#include <type_traits>
#include <utility>
#include <vector>

#include "model/field.hpp"

namespace lockstep {

/// Cheap to copy. Empty for a game or routine that needs none.
struct World {
    std::shared_ptr<const void> data;
    std::string about;
    std::string level;              ///< The retail level that it holds, if any.
    std::filesystem::path path;     ///< Empty unless it was read from a file.
    std::vector<NamedValue> start;  ///< Where the level begins: the defaults of these fields.

    template <class T>
    static World of(T terrain) {
        return {.data = std::make_shared<const T>(std::move(terrain))};
    }

    /// T is the type that the game gave to `of`.
    template <class T>
    const T& as() const {
        if constexpr (std::is_empty_v<T>) {
            static constexpr T nothing{};
            return nothing;
        } else {
            return *static_cast<const T*>(data.get());
        }
    }
};

}  // namespace lockstep
