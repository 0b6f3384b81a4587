// Cartridges: which release an image is, and where things are in the US one.
#include <array>

#include <fmt/ranges.h>

#include "formats/checksum.hpp"
#include "formats/console_image.hpp"
#include "model/error.hpp"
#include "program.hpp"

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
    {"gEnvironmentRegions", 0x80361184},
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

/// How a program's routines compare with the released ones, at the released addresses.
struct Resemblance {
    std::vector<std::string_view> same;
    std::vector<std::string_view> changed;  ///< Other bytes, but it still ends where it did.
    std::vector<std::string_view> gone;
};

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

/// What the game copies to RAM as it starts: code, then data, then zeroes.
struct Segment {
    std::size_t offset;
    cpu::Address code;
    cpu::Address data;
    cpu::Address zeroes;
    cpu::Address end;
};

constexpr Segment main_segment{0x001000, 0x80246000, 0x8032D560, 0x8033A580, 0x80367460};
constexpr Segment engine_segment{0x0F5580, 0x80378800, 0x80385F90, 0x8038BC90, 0x8038EEF0};
constexpr Extent buffers{0x801C1000, 0x85000};  // Frames read the saved games and a random number for sounds.
constexpr std::size_t animations_offset = 0x4EC000;

constexpr std::size_t header_size = 0x40;
constexpr std::size_t game_code = 0x3C;
constexpr std::size_t country = 0x3E;
constexpr std::size_t version = 0x3F;

constexpr std::size_t released_size = 0x800000;
constexpr std::uint32_t released_crc = 0x3CE60709;
constexpr std::uint32_t japanese_crc = 0xDD801954;

Program load(std::span<const std::uint8_t> image) {
    Program program{.symbols = us_globals()};
    for (const Fingerprint& routine : main_routines) {
        program.symbols.add(routine.name, routine.address);
    }
    for (const auto& [name, address] : other_routines) {
        program.symbols.add(name, address);
    }
    for (const Segment& segment : {main_segment, engine_segment}) {
        const auto bytes = image.subspan(segment.offset, segment.zeroes - segment.code);
        program.add_code(segment.code, bytes.first(segment.data - segment.code));
        program.add_data(segment.data, bytes.subspan(segment.data - segment.code));
        program.add_zeroes({segment.zeroes, segment.end - segment.zeroes});
    }
    program.add_zeroes(buffers);
    for (const auto& [name, address] : program.symbols) {
        program.labels.emplace(address, name);
    }
    return program;
}

void require_in_place(std::span<const std::uint8_t> image, const Program& program, const Resemblance& resemblance) {
    constexpr std::string_view advice = "Give the build's ELF file instead, which has symbols";
    if (!resemblance.gone.empty()) {
        throw Error(
            fmt::format("a modified Super Mario 64 whose routines are not where the US release has them: {}. {}",
                        fmt::join(resemblance.gone, ", "), advice));
    }
    const std::size_t mario_pointer = program.symbols.at("gMarioState") - main_segment.code + main_segment.offset;
    if (word_at(image, mario_pointer) != program.symbols.at("gMarioStates")) {
        throw Error(
            fmt::format("a modified Super Mario 64 whose variables are not where the US release has them. {}", advice));
    }
}

std::string modification_warning(const Resemblance& resemblance) {
    const std::string warning = "not the released cartridge byte for byte, so results describe this build";
    return resemblance.changed.empty() ? warning
                                       : fmt::format("{}; changed: {}", warning, fmt::join(resemblance.changed, ", "));
}

Rom describe_cartridge(const ConsoleImage& cartridge, std::uint32_t crc, const Resemblance& resemblance) {
    Rom rom{.unmodified = cartridge.bytes.size() == released_size && crc_of(cartridge.bytes) == crc,
            .facts = {{"byte_order", std::string(cartridge.byte_order)}}};
    if (!rom.unmodified) {
        rom.warnings.push_back(modification_warning(resemblance));
    }
    return rom;
}

Release read_japanese(ConsoleImage cartridge) {
    if (cartridge.bytes.size() <= animations_offset) {
        throw Error(fmt::format("a truncated Super Mario 64 (Japanese): it has {} bytes, and the cartridge has {}",
                                cartridge.bytes.size(), released_size));
    }
    Rom rom = describe_cartridge(cartridge, japanese_crc, {});
    return {.rom = std::move(rom), .country = 'J', .image = std::move(cartridge.bytes)};
}

}  // namespace

Symbols us_globals() {
    Symbols symbols;
    for (const auto& [name, address] : globals) {
        symbols.add(name, address);
    }
    return symbols;
}

bool has_released_routines(const Program& program) {
    return compare_with_us_release(program).same.size() == main_routines.size();
}

char supported_country(std::span<const std::uint8_t> header) {
    if (header[country] == 'E' || (header[country] == 'J' && header[version] != 3)) {
        return static_cast<char>(header[country]);
    }
    std::string release = fmt::format("release for country code 0x{:02X}", header[country]);
    if (header[country] == 'J') {
        release = "Shindou release";
    } else if (header[country] == 'P') {
        release = "European (PAL) release";
    }
    throw Error(fmt::format("the {} of Super Mario 64; only the US and Japanese releases are supported", release));
}

std::optional<Release> read_cartridge(std::span<const std::uint8_t> bytes) {
    std::optional<ConsoleImage> cartridge = n64_cartridge(bytes);
    if (!cartridge || cartridge->bytes.size() < header_size) {
        return std::nullopt;
    }
    const std::vector<std::uint8_t>& image = cartridge->bytes;
    const bool long_enough = image.size() > animations_offset;
    Program program = long_enough ? load(image) : Program{};
    const Resemblance resemblance = compare_with_us_release(program);

    // A hack may rewrite the header, so code that is the US release's outweighs it.
    if (resemblance.same.empty() || !resemblance.gone.empty()) {
        if (resemblance.same.empty() && (image[game_code] != 'S' || image[game_code + 1] != 'M')) {
            return std::nullopt;
        }
        if (supported_country(image) == 'J') {
            return read_japanese(std::move(*cartridge));
        }
    }
    if (!long_enough) {
        throw Error(fmt::format("a truncated Super Mario 64: it has {} bytes, and the cartridge has {}", bytes.size(),
                                released_size));
    }
    require_in_place(image, program, resemblance);
    program.add_animations(std::span(image).subspan(animations_offset));

    Rom rom = describe_cartridge(*cartridge, released_crc, resemblance);
    return Release{std::move(rom), std::move(program), 'E', std::move(cartridge->bytes)};
}

}  // namespace lockstep::games::sm64
