#include "us_release.hpp"

#include <array>

#include "formats/checksum.hpp"

namespace lockstep::games::sm64 {
namespace {

struct Fingerprint {
    std::string_view name;
    cpu::Address address;
    std::uint32_t size;
    std::uint32_t crc;
};

struct Named {
    std::string_view name;
    cpu::Address address;
};

constexpr auto main_routines = std::to_array<Fingerprint>({
    {"read_controller_inputs", 0x80248638, 0x1EC, 0xB5260173},
    {"execute_mario_action", 0x80254830, 0x2F0, 0xDD225050},
    {"perform_air_quarter_step", 0x802560AC, 0x434, 0x13691E4E},
    {"apply_gravity", 0x8025661C, 0x3DC, 0x7FF15B13},
    {"apply_vertical_wind", 0x802569F8, 0x12C, 0x2C7AC80B},
    {"perform_air_step", 0x80256B24, 0x1B4, 0x8B601C8A},
    {"update_air_without_turn", 0x8026AA48, 0x290, 0xE88DB264},
    {"load_patchable_table", 0x80279084, 0x0D4, 0xCDAA9B7C},
    {"geo_update_animation_frame", 0x8037C844, 0x1A4, 0x8288C562},
    {"find_wall_collisions", 0x80380E8C, 0x1AC, 0xA76FD5A8},
    {"find_ceil", 0x80381264, 0x20C, 0xD169E42C},
    {"find_floor", 0x80381900, 0x2A0, 0x5F2F9C4E},
    {"load_area_terrain", 0x803833B8, 0x1EC, 0x8281F33D},
});

constexpr auto other_routines = std::to_array<Named>({
    {"load_object_collision_model", 0x803839CC},
    {"clear_dynamic_surfaces", 0x803835A4},
    {"obj_build_transform_from_pos_and_angle", 0x802A2930},
    {"play_sound", 0x8031EB00},
    {"stop_sound", 0x80321474},
    {"set_sound_moving_speed", 0x803218D8},
    {"raise_background_noise", 0x80248CE8},
    {"lower_background_noise", 0x80248C58},
    {"fadeout_music", 0x8024922C},
    {"stop_cap_music", 0x80249448},
    {"fadeout_cap_music", 0x80249404},
    {"play_infinite_stairs_music", 0x80249070},
    {"set_camera_mode", 0x80286188},
    {"set_camera_shake_from_hit", 0x8027F590},
    {"play_transition", 0x8027B1A0},
    {"spawn_wind_particles", 0x802AE4C0},
    {"spawn_default_star", 0x802F2B88},
    {"__ll_lshift", 0x80324194},
    {"mario_execute_cutscene_action", 0x8025D798},
    {"mario_execute_submerged_action", 0x8027499C},
    {"load_level_init_text", 0x8024983C},
    {"mario_get_collided_object", 0x8024CBFC},
    {"obj_set_held_state", 0x8029E1B0},
    {"stop_shell_music", 0x8024934C},
    {"print_text_fmt_int", 0x802D62D8},
    {"osRecvMesg", 0x80322800},
    {"osContGetReadData", 0x80323B24},
});

constexpr auto globals = std::to_array<Named>({
    {"gGlobalTimer", 0x8032D5D4},
    {"gMarioState", 0x8032D93C},
    {"gCurrentArea", 0x8032DDCC},
    {"gAreaUpdateCounter", 0x8032DF08},
    {"gControllers", 0x8033AF90},
    {"gMarioStates", 0x8033B170},
    {"sDelayedWarpOp", 0x8033B252},
    {"gNumFindFloorMisses", 0x8033D264},
    {"gNumCalls", 0x8033D274},
    {"gMarioObject", 0x80361158},
    {"gCurrentObject", 0x80361160},
    {"gSurfacesAllocated", 0x80361170},
    {"sSurfaceNodePool", 0x8038EE98},
    {"sSurfacePool", 0x8038EE9C},
});

/// Empty unless the program loads all of them.
std::span<const std::uint8_t> bytes_at(const Program& program, cpu::Address address, std::size_t size) {
    for (const Contents& contents : program.contents) {
        if (address >= contents.at && address - contents.at + size <= contents.bytes.size()) {
            return std::span(contents.bytes).subspan(address - contents.at, size);
        }
    }
    return {};
}

}  // namespace

Symbols us_globals() {
    Symbols symbols;
    for (const auto& [name, address] : globals) {
        symbols.add(name, address);
    }
    return symbols;
}

Symbols us_symbols() {
    Symbols symbols = us_globals();
    for (const Fingerprint& routine : main_routines) {
        symbols.add(routine.name, routine.address);
    }
    for (const auto& [name, address] : other_routines) {
        symbols.add(name, address);
    }
    return symbols;
}

Resemblance compare_with_us_release(const Program& program) {
    constexpr std::uint32_t jr_ra = 0x03E00008;
    Resemblance result;
    for (const auto& [name, address, size, crc] : main_routines) {
        const auto code = bytes_at(program, address, size);
        if (code.empty() || word_at(code, size - 8) != jr_ra) {
            result.gone.push_back(name);
        } else {
            (crc_of({code.data(), size}) == crc ? result.same : result.changed).push_back(name);
        }
    }
    return result;
}

}  // namespace lockstep::games::sm64
