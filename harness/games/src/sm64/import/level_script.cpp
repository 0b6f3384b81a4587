#include "level_script.hpp"

#include <algorithm>
#include <array>
#include <cctype>
#include <map>

#include <fmt/format.h>

#include "c_source.hpp"
#include "formats/file.hpp"
#include "model/error.hpp"

namespace lockstep::games::sm64 {
namespace {

namespace fs = std::filesystem;
using Area = LevelScripts::Area;

constexpr int folders_searched = 5;
constexpr int terrain_mask = 7;

/// In the order of Terrain.
constexpr std::array<std::string_view, terrain_mask + 1> terrain_names{
    "TERRAIN_GRASS",  "TERRAIN_STONE", "TERRAIN_SNOW",  "TERRAIN_SAND",
    "TERRAIN_SPOOKY", "TERRAIN_WATER", "TERRAIN_SLIDE", "TERRAIN_MASK",
};

std::optional<int> terrain_named(std::string_view name) {
    const auto* found = std::ranges::find(terrain_names, name);
    return found == terrain_names.end() ? std::nullopt : std::optional(static_cast<int>(found - terrain_names.begin()));
}

std::string_view name_of(int type) {
    return terrain_names.at(static_cast<std::size_t>(type));
}

/// script.c, custom.script.c, script.inc.c and the like; not an editor's backup of one.
std::vector<fs::path> scripts_in(const fs::path& folder) {
    std::vector<fs::path> scripts;
    std::error_code unreadable;
    for (fs::directory_iterator at(folder, unreadable), end; !unreadable && at != end; at.increment(unreadable)) {
        std::string name = at->path().filename().string();
        std::ranges::transform(name, name.begin(), [](unsigned char letter) { return std::tolower(letter); });
        std::error_code broken_link;
        if (name.find("script") != std::string::npos && !name.starts_with('.') &&
            (name.ends_with(".c") || name.ends_with(".h") || name.ends_with(".inc")) &&
            at->is_regular_file(broken_link)) {
            scripts.push_back(at->path());
        }
    }
    std::ranges::sort(scripts);
    return scripts;
}

/// Follows a script's commands from each AREA to its END_AREA, and into the arrays that they jump to.
class AreaFinder {
public:
    explicit AreaFinder(const CSource& script) : script_(script) {
        for (const CArray& array : script.arrays()) {
            arrays_.emplace(array.name, array.body);
        }
        follow(script.tokens(), 0);
    }

    std::vector<Area> areas;

private:
    // NOLINTNEXTLINE(misc-no-recursion): `deepest` bounds the depth.
    void follow(CTokens commands, int depth) {
        constexpr int deepest = 32;  // The game's own stack.
        constexpr std::size_t most_steps = 4 * CSource::largest;
        while (!commands.empty()) {
            const CToken first = commands.front();
            const bool matters = first.text == "AREA" || first.text == "END_AREA" || first.text == "TERRAIN" ||
                                 first.text == "TERRAIN_TYPE" || first.text == "JUMP_LINK" || first.text == "JUMP";
            const std::size_t length = commands.size();
            const auto call = matters ? take_call(commands) : std::nullopt;
            steps_ += matters && call ? length - commands.size() : 1;
            if (steps_ > most_steps || depth > deepest) {
                script_.fail(first.line, "the script jumps in circles");
            }
            if (matters && !call) {
                script_.fail(first.line, fmt::format("expected the arguments of {}", first.text));
            }
            if (call) {
                obey(*call, first.line, depth);
            } else {
                commands = commands.subspan(1);
            }
        }
    }

    // NOLINTNEXTLINE(misc-no-recursion): `follow` bounds the depth.
    void obey(const CCall& call, std::size_t line, int depth) {
        const std::string place = fmt::format("{}: line {}", script_.path().string(), line);
        if (call.name == "AREA" || call.name == "END_AREA") {
            in_area_ = call.name == "AREA";
            areas.resize(areas.size() + (in_area_ ? 1 : 0), {.place = place});
        }
        if (!in_area_ || call.arguments.size() != 1 || call.arguments[0].empty()) {
            return;
        }
        const std::string_view target = call.arguments[0].back().text;  // After any cast.
        if (call.name == "TERRAIN") {
            areas.back().collision = target;
        } else if (call.name == "TERRAIN_TYPE") {
            try {
                // The game ORs them together.
                const auto type = static_cast<int>(c_constant(call.arguments[0], terrain_named) & terrain_mask);
                areas.back().type = areas.back().type.value_or(0) | type;
            } catch (const Error& error) {
                areas.back().fault = fmt::format("{}: {}", place, error.what());
            }
        } else if (const auto array = arrays_.find(target); array != arrays_.end()) {
            follow(array->second, depth + 1);
        }
    }

    const CSource& script_;
    std::map<std::string_view, CTokens> arrays_;
    bool in_area_ = false;
    std::size_t steps_ = 0;
};

}  // namespace

LevelScripts::LevelScripts(const fs::path& collision, std::string_view text, std::span<const std::string_view> arrays) {
    read(collision, text, arrays);
    fs::path folder = fs::weakly_canonical(fs::absolute(collision));
    for (int step = 0; step < folders_searched && areas_.empty() && folder.has_relative_path(); ++step) {
        folder = folder.parent_path();
        for (const fs::path& script : scripts_in(folder)) {
            try {
                read(fs::proximate(script), read_file(script, CSource::largest), arrays);
            } catch (const Error& error) {
                fault_ = error.what();
            }
        }
    }
}

void LevelScripts::read(const fs::path& path, std::string_view text, std::span<const std::string_view> arrays) {
    if (text.find("AREA") == std::string_view::npos || text.find("TERRAIN") == std::string_view::npos) {
        return;
    }
    const auto add = [&](const CSource& script) {
        std::ranges::copy_if(AreaFinder(script).areas, std::back_inserter(areas_), [&](const Area& area) {
            return !area.collision.empty() && std::ranges::find(arrays, area.collision) != arrays.end();
        });
    };
    try {
        const CSource script(path, text);
        add(script);
        // Either side of a condition that the file does not settle may be the one that is built.
        if (!script.open_names().empty()) {
            add(CSource(path, text, script.open_names()));
        }
    } catch (const Error& error) {
        fault_ = error.what();
    }
}

bool LevelScripts::has_area_with(std::string_view array) const {
    return std::ranges::find(areas_, array, &Area::collision) != areas_.end();
}

LevelScripts::Answer LevelScripts::terrain_of(std::string_view array) const {
    const auto first = std::ranges::find(areas_, array, &Area::collision);
    if (first == areas_.end()) {
        return {.doubt = fault_.empty() ? "no level script in its folder or above has an area with it" : fault_};
    }
    const auto typed =
        std::find_if(first, areas_.end(), [&](const Area& area) { return area.collision == array && area.type; });
    if (!first->fault.empty() || typed == areas_.end()) {
        return {.doubt = first->fault.empty() ? first->place + ": the area has no TERRAIN_TYPE" : first->fault};
    }
    const int type = typed->type.value_or(0);
    if (type == terrain_mask) {
        return {.doubt = fmt::format("{}: the area's type is {}, which the game does not have", typed->place, type)};
    }
    Answer answer{.terrain = static_cast<port::Terrain>(type)};
    for (const Area& other : areas_) {
        if (other.collision == array && other.type.value_or(0) != type) {
            answer.doubt = fmt::format("{} (the area at {}) is taken, but it may be {} (at {})", name_of(type),
                                       typed->place, name_of(other.type.value_or(0)), other.place);
        }
    }
    return answer;
}

}  // namespace lockstep::games::sm64
