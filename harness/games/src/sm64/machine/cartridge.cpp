// Super Mario 64 as a cartridge image.
#include <fmt/ranges.h>

#include "formats/checksum.hpp"
#include "formats/console_image.hpp"
#include "model/error.hpp"
#include "us_release.hpp"

namespace lockstep::games::sm64 {
namespace {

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

void load(Program& program, std::span<const std::uint8_t> image, const Segment& segment) {
    const auto bytes = image.subspan(segment.offset, segment.zeroes - segment.code);
    program.add_code(segment.code, bytes.first(segment.data - segment.code));
    program.add_data(segment.data, bytes.subspan(segment.data - segment.code));
    program.add_zeroes({segment.zeroes, segment.end - segment.zeroes});
}

Program load(std::span<const std::uint8_t> image) {
    Program program{.symbols = us_symbols()};
    load(program, image, main_segment);
    load(program, image, engine_segment);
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

}  // namespace

void require_us_header(std::span<const std::uint8_t> header) {
    if (header[country] == 'E') {
        return;
    }
    std::string release = fmt::format("release for country code 0x{:02X}", header[country]);
    if (header[country] == 'J') {
        release = header[version] == 3 ? "Shindou release" : "Japanese release";
    } else if (header[country] == 'P') {
        release = "European (PAL) release";
    }
    throw Error(fmt::format("the {} of Super Mario 64; only the US release is supported", release));
}

std::optional<Release> read_cartridge(std::span<const std::uint8_t> bytes) {
    const std::optional<ConsoleImage> cartridge = n64_cartridge(bytes);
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
        require_us_header(image);
    }
    if (!long_enough) {
        throw Error(fmt::format("a truncated Super Mario 64: it has {} bytes, and the cartridge has {}", bytes.size(),
                                released_size));
    }
    require_in_place(image, program, resemblance);
    program.add_animations(std::span(image).subspan(animations_offset));

    Rom rom{.unmodified = image.size() == released_size && crc_of(image) == released_crc,
            .facts = {{"byte_order", std::string(cartridge->byte_order)}}};
    if (!rom.unmodified) {
        rom.warnings.push_back(modification_warning(resemblance));
    }
    return Release{std::move(rom), std::move(program)};
}

}  // namespace lockstep::games::sm64
