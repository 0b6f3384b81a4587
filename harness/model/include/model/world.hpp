// A game's terrain and what surrounds its player, both opaque to everything but that game.
#pragma once

#include <filesystem>
#include <memory>
#include <string>
#include <type_traits>
#include <utility>
#include <vector>

#include "model/field.hpp"

namespace lockstep {

/// Immutable, and cheap to copy.
struct Opaque {
    std::shared_ptr<const void> data;

    /// T is the type that the game put there.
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

/// What surrounds the player on one frame, such as objects in their poses.
struct Scene : Opaque {
    template <class T>
    static Scene of(T objects) {
        return {{std::make_shared<const T>(std::move(objects))}};
    }
};

/// The level that never changes, with the scene that play begins in. Empty for a game or routine that needs none.
struct World : Opaque {
    std::string about;
    std::string level;              ///< The retail level that it holds, if any.
    std::filesystem::path path;     ///< Empty unless it was read from a file.
    std::vector<NamedValue> start;  ///< Where the level begins: the defaults of these fields.

    template <class T>
    static World of(T terrain) {
        return {{std::make_shared<const T>(std::move(terrain))}};
    }
};

}  // namespace lockstep
