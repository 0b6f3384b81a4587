#include "formats/console_image.hpp"

#include <algorithm>
#include <array>

namespace lockstep {
namespace {

using namespace std::string_view_literals;

struct Form {
    std::string_view name;
    std::size_t (*offset_in_file)(std::size_t address);
};

template <std::size_t Bits>
constexpr std::size_t flipped(std::size_t address) {
    return address ^ Bits;
}

/// After a preamble, each block of an `.smd` holds its odd bytes, and then its even ones.
constexpr std::size_t offset_in_smd(std::size_t address) {
    constexpr std::size_t preamble = 0x200;
    constexpr std::size_t block = 0x4000;
    const std::size_t in_block = address % block;
    return preamble + address - in_block + in_block / 2 + (address % 2 == 0 ? block / 2 : 0);
}

constexpr std::array mega_drive_forms{Form{"plain", flipped<0>}, Form{"byte-swapped", flipped<1>},
                                      Form{"smd", offset_in_smd}};
constexpr std::array n64_forms{Form{"z64", flipped<0>}, Form{"v64", flipped<1>}, Form{"n64", flipped<3>},
                               Form{"word-swapped", flipped<2>}};

/// Bytes that every image of a kind has.
struct Mark {
    std::size_t address;
    std::string_view bytes;
};

bool has_mark(std::span<const std::uint8_t> file, const Form& form, Mark mark) {
    return std::ranges::all_of(mark.bytes, [&](char byte) {
        const std::size_t offset = form.offset_in_file(mark.address++);
        return offset < file.size() && file[offset] == static_cast<std::uint8_t>(byte);
    });
}

ConsoleImage unscrambled(std::span<const std::uint8_t> file, const Form& form) {
    ConsoleImage image{{file.begin(), file.end()}, form.name};
    if (form.offset_in_file(0) != 0) {
        std::size_t address = 0;
        for (; form.offset_in_file(address) < file.size() && address < file.size(); ++address) {
            image.bytes[address] = file[form.offset_in_file(address)];
        }
        image.bytes.resize(address);
    }
    return image;
}

std::optional<ConsoleImage> recognise(std::span<const std::uint8_t> file, std::span<const Form> forms,
                                      std::initializer_list<Mark> marks) {
    for (const Form& form : forms) {
        if (std::ranges::any_of(marks, [&](const Mark& mark) { return has_mark(file, form, mark); })) {
            return unscrambled(file, form);
        }
    }
    return std::nullopt;
}

}  // namespace

std::optional<ConsoleImage> mega_drive_cartridge(std::span<const std::uint8_t> file) {
    // The console's own check takes either.
    return recognise(file, mega_drive_forms, {{0x100, "SEGA"}, {0x100, " SEGA"}});
}

std::optional<ConsoleImage> n64_cartridge(std::span<const std::uint8_t> file) {
    // The bus timings, whose last byte is not the same in every cartridge.
    return recognise(file, n64_forms, {{0, "\x80\x37\x12"}});
}

std::optional<ConsoleImage> n64_ram_dump(std::span<const std::uint8_t> file) {
    // The system library's exception vector ends with `jr k0` and `nop`.
    return recognise(file, n64_forms, {{0x188, "\x03\x40\x00\x08\x00\x00\x00\x00"sv}});
}

}  // namespace lockstep
