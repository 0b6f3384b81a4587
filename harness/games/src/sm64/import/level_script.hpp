// What a level's scripts say of its collision arrays.
#pragma once

#include <filesystem>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "sm64/port.hpp"

namespace lockstep::games::sm64 {

/// The areas that use any of a collision file's arrays. They are looked for in that file, and then in the scripts of
/// its folder and of those above it, as far as the first folder that has one.
class LevelScripts {
public:
    LevelScripts(const std::filesystem::path& collision, std::string_view text,
                 std::span<const std::string_view> arrays);

    bool has_area_with(std::string_view array) const;

    struct Answer {
        std::optional<port::Terrain> terrain;
        std::string doubt;  ///< Why there is none, or why it may be wrong.
    };
    Answer terrain_of(std::string_view array) const;

    struct Area {
        std::string collision;
        std::string place;  ///< `script.c: line 9`
        std::optional<int> type;
        std::string fault;
    };

private:
    void read(const std::filesystem::path& path, std::string_view text, std::span<const std::string_view> arrays);

    std::vector<Area> areas_;
    std::string fault_;  ///< Of a script that could not be read.
};

}  // namespace lockstep::games::sm64
