// Cartridges: which release an image is, and the program in it.
#include <array>

#include <fmt/ranges.h>

#include "formats/checksum.hpp"
#include "formats/console_image.hpp"
#include "model/error.hpp"
#include "releases.hpp"

namespace lockstep::games::sm64 {
namespace {

/// How a program's routines compare with the released ones, at the released addresses.
struct Resemblance {
    std::vector<std::string_view> same;
    std::vector<std::string_view> changed;  ///< Other bytes, but it still ends where it did.
    std::vector<std::string_view> gone;
};

Resemblance compare_with_release(const Program& program) {
    constexpr std::uint32_t jr_ra = 0x03E00008;
    Resemblance result;
    for (const auto& [name, us, jp] : main_routines()) {
        const auto& [address, size, crc] = program.release == port::Release::jp ? jp : us;
        const auto code = program.bytes_at(address, size);
        if (code.empty() || word_at(code, size - 8) != jr_ra) {
            result.gone.push_back(name);
        } else {
            (crc_of({code.data(), size}) == crc ? result.same : result.changed).push_back(name);
        }
    }
    return result;
}

constexpr std::size_t header_size = 0x40;
constexpr std::size_t game_code = 0x3C;
constexpr std::size_t country = 0x3E;
constexpr std::size_t version = 0x3F;

constexpr std::size_t released_size = 0x800000;

/// It has no code if the image is too short.
Program load(std::span<const std::uint8_t> image, const Cartridge& layout) {
    Program program{.symbols = released_symbols(layout.release), .release = layout.release};
    if (image.size() <= layout.animations_offset) {
        return program;
    }
    for (const Segment& segment : {layout.main, layout.engine}) {
        const auto bytes = image.subspan(segment.offset, segment.zeroes - segment.code);
        program.add_code(segment.code, bytes.first(segment.data - segment.code));
        program.add_data(segment.data, bytes.subspan(segment.data - segment.code));
        program.add_zeroes({segment.zeroes, segment.end - segment.zeroes});
    }
    program.add_zeroes(layout.buffers);
    for (const auto& [name, address] : program.symbols) {
        for (const Segment& segment : {layout.main, layout.engine}) {
            if (address >= segment.code && address < segment.data) {
                program.labels.emplace(address, name);
            }
        }
    }
    return program;
}

void require_in_place(std::span<const std::uint8_t> image, const Cartridge& layout, const Program& program,
                      const Resemblance& resemblance) {
    constexpr std::string_view advice = "Give the build's ELF file instead, which has symbols";
    if (!resemblance.gone.empty()) {
        throw Error(
            fmt::format("a modified Super Mario 64 whose routines are not where the {} release has them: {}. {}",
                        layout.name, fmt::join(resemblance.gone, ", "), advice));
    }
    const std::size_t mario_pointer = program.symbols.at("gMarioState") - layout.main.code + layout.main.offset;
    if (word_at(image, mario_pointer) != program.symbols.at("gMarioStates")) {
        throw Error(fmt::format("a modified Super Mario 64 whose variables are not where the {} release has them. {}",
                                layout.name, advice));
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

}  // namespace

bool has_released_routines(const Program& program) {
    return compare_with_release(program).same.size() == main_routines().size();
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
    const Cartridge* layout = nullptr;
    Program program;
    Resemblance resemblance;
    // A hack may rewrite the header, so code that is a release's outweighs it.
    const auto try_as = [&](port::Release release) {
        layout = &cartridge_of(release);
        program = load(image, *layout);
        resemblance = compare_with_release(program);
        return !resemblance.same.empty() && resemblance.gone.empty();
    };
    if (!try_as(port::Release::us)) {
        const bool has_some_code = !resemblance.same.empty();
        if (!try_as(port::Release::jp)) {
            if (!has_some_code && (image[game_code] != 'S' || image[game_code + 1] != 'M')) {
                return std::nullopt;
            }
            try_as(supported_country(image) == 'J' ? port::Release::jp : port::Release::us);
        }
    }
    if (program.contents.empty()) {
        throw Error(fmt::format("a truncated Super Mario 64 ({}): it has {} bytes, and the cartridge has {}",
                                layout->name, bytes.size(), released_size));
    }
    require_in_place(image, *layout, program, resemblance);
    program.add_animations(std::span(image).subspan(layout->animations_offset));

    Rom rom = describe_cartridge(*cartridge, layout->crc, resemblance);
    return Release{std::move(rom), std::move(program), layout->release == port::Release::jp ? 'J' : 'E',
                   std::move(cartridge->bytes)};
}

}  // namespace lockstep::games::sm64
