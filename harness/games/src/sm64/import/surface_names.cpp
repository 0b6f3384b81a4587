#include <algorithm>
#include <map>

#include <fmt/format.h>

#include "drawn_mesh.hpp"
#include "formats/number.hpp"
#include "model/error.hpp"

namespace lockstep::games::sm64 {
namespace {

const std::map<std::string, int, std::less<>>& surface_types() {
    static const auto types = [] {
        // clang-format off
        const std::initializer_list<std::pair<std::string_view, int>> singles{
            {"DEFAULT", 0x00}, {"BURNING", 0x01}, {"0004", 0x04}, {"HANGABLE", 0x05}, {"SLOW", 0x09},
            {"DEATH_PLANE", 0x0A}, {"CLOSE_CAMERA", 0x0B}, {"WATER", 0x0D}, {"FLOWING_WATER", 0x0E},
            {"INTANGIBLE", 0x12}, {"VERY_SLIPPERY", 0x13}, {"SLIPPERY", 0x14}, {"NOT_SLIPPERY", 0x15},
            {"TTM_VINES", 0x16}, {"MGR_MUSIC", 0x1A}, {"INSTANT_WARP_1B", 0x1B}, {"INSTANT_WARP_1C", 0x1C},
            {"INSTANT_WARP_1D", 0x1D}, {"INSTANT_WARP_1E", 0x1E}, {"SHALLOW_QUICKSAND", 0x21},
            {"DEEP_QUICKSAND", 0x22}, {"INSTANT_QUICKSAND", 0x23}, {"DEEP_MOVING_QUICKSAND", 0x24},
            {"SHALLOW_MOVING_QUICKSAND", 0x25}, {"QUICKSAND", 0x26}, {"MOVING_QUICKSAND", 0x27}, {"WALL_MISC", 0x28},
            {"NOISE_DEFAULT", 0x29}, {"NOISE_SLIPPERY", 0x2A}, {"HORIZONTAL_WIND", 0x2C},
            {"INSTANT_MOVING_QUICKSAND", 0x2D}, {"ICE", 0x2E}, {"LOOK_UP_WARP", 0x2F}, {"HARD", 0x30}, {"WARP", 0x32},
            {"TIMER_START", 0x33}, {"TIMER_END", 0x34}, {"HARD_SLIPPERY", 0x35}, {"HARD_VERY_SLIPPERY", 0x36},
            {"HARD_NOT_SLIPPERY", 0x37}, {"VERTICAL_WIND", 0x38}, {"BOSS_FIGHT_CAMERA", 0x65},
            {"CAMERA_FREE_ROAM", 0x66}, {"THI3_WALLKICK", 0x68}, {"CAMERA_8_DIR", 0x69}, {"CAMERA_MIDDLE", 0x6E},
            {"CAMERA_ROTATE_RIGHT", 0x6F}, {"CAMERA_ROTATE_LEFT", 0x70}, {"CAMERA_BOUNDARY", 0x72},
            {"NOISE_VERY_SLIPPERY_73", 0x73}, {"NOISE_VERY_SLIPPERY_74", 0x74}, {"NOISE_VERY_SLIPPERY", 0x75},
            {"NO_CAM_COLLISION", 0x76}, {"NO_CAM_COLLISION_77", 0x77}, {"NO_CAM_COL_VERY_SLIPPERY", 0x78},
            {"NO_CAM_COL_SLIPPERY", 0x79}, {"SWITCH", 0x7A}, {"VANISH_CAP_WALLS", 0x7B}, {"TTC_PAINTING_1", 0xF4},
            {"TTC_PAINTING_2", 0xF5}, {"TTC_PAINTING_3", 0xF6}, {"WOBBLING_WARP", 0xFD}, {"TRAPDOOR", 0xFF},
            {"CAMERA_PLATFORM", 0x69},  // Fast64 keeps this older name.
        };
        // clang-format on
        std::map<std::string, int, std::less<>> all;
        for (const auto& [name, type] : singles) {
            all.emplace(fmt::format("SURFACE_{}", name), type);
        }
        for (int type = 0xA6; type <= 0xFC; ++type) {
            all.emplace(fmt::format("SURFACE_PAINTING_{}_{:X}", type < 0xD3 ? "WOBBLE" : "WARP", type), type);
        }
        return all;
    }();
    return types;
}

}  // namespace

std::optional<port::SurfaceType> surface_type_named(std::string_view name) {
    if (const auto found = surface_types().find(name); found != surface_types().end()) {
        return static_cast<port::SurfaceType>(found->second);
    }
    if (name == "SURFACE_SUPER_SLIPPERY") {
        return port::SurfaceType{0x07};
    }
    // HackerSM64 names each unused type by its number.
    if (name.starts_with("SURFACE_00") && name.size() == surface_prefix.size() + 4) {
        if (const auto number = parse_all<u8>(name.substr(surface_prefix.size()), 16)) {
            return port::SurfaceType{*number};
        }
    }
    return std::nullopt;
}

bool is_retail(port::SurfaceType type) {
    return std::ranges::any_of(surface_types(),
                               [&](const auto& each) { return each.second == static_cast<int>(type); });
}

bool is_water_surface(std::string_view name) {
    return name == "SURFACE_NEW_WATER" || name == "SURFACE_NEW_WATER_BOTTOM";
}

bool is_misspelt_surface(std::string_view name) {
    return std::ranges::any_of(surface_types(), [&](const auto& each) {
        const std::string_view known = each.first;
        const auto same_start = std::ranges::mismatch(name, known).in1 - name.begin();
        const auto same_end =
            std::mismatch(name.rbegin(), name.rend(), known.rbegin(), known.rend()).first - name.rbegin();
        return same_start + same_end + 2 >= std::max(std::ssize(name), std::ssize(known));
    });
}

std::string unknown_surface(std::string_view name) {
    std::vector<std::string_view> known;
    for (const auto& [each, type] : surface_types()) {
        known.emplace_back(each);
    }
    const std::string_view nearest = nearest_name(name, known);
    return fmt::format("unknown surface type {}{}", in_quotes(name),
                       nearest.empty() ? "" : fmt::format("; did you mean {}?", in_quotes(nearest)));
}

}  // namespace lockstep::games::sm64
