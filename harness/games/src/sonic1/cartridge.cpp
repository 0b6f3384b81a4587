#include "sonic1/cartridge.hpp"

#include <array>

#include <fmt/format.h>

#include "model/error.hpp"

namespace lockstep::games::sonic1 {
namespace {

constexpr std::size_t header = 0x100;
constexpr std::size_t smd_preamble = 0x200;
constexpr std::size_t smd_block = 0x4000;

struct Form {
    std::string_view name;
    std::size_t (*offset_in_file)(std::size_t address);
};

/// Each block of an `.smd` holds its odd bytes, and then its even ones.
constexpr std::size_t offset_in_smd(std::size_t address) {
    const std::size_t in_block = address % smd_block;
    return smd_preamble + address - in_block + in_block / 2 + (address % 2 == 0 ? smd_block / 2 : 0);
}

constexpr std::array<Form, 3> forms{{
    {"plain", [](std::size_t address) { return address; }},
    {"byte-swapped", [](std::size_t address) { return address ^ 1U; }},
    {"smd", offset_in_smd},
}};

bool has_header(std::span<const u8> file, const Form& form) {
    std::size_t address = header;
    for (const char letter : std::string_view("SEGA")) {
        const std::size_t offset = form.offset_in_file(address++);
        if (offset >= file.size() || file[offset] != as_unsigned(letter)) {
            return false;
        }
    }
    return true;
}

std::string words_in(std::span<const u8> padded) {
    std::string words;
    for (const u8 byte : padded) {
        if (byte > ' ' && byte <= '~') {
            words += static_cast<char>(byte);
        } else if (!words.empty() && words.back() != ' ') {
            words += ' ';
        }
    }
    return words.substr(0, words.find_last_not_of(' ') + 1);
}

}  // namespace

std::optional<Cartridge> Cartridge::from_file(std::span<const u8> file) {
    constexpr std::size_t largest = 0x400000;
    for (const Form& form : forms) {
        if (!has_header(file, form)) {
            continue;
        }
        if (file.size() > largest + smd_preamble) {
            throw Error(fmt::format("a Mega Drive ROM of {} bytes; the limit is {}", file.size(), largest));
        }
        Cartridge cartridge{.byte_order = form.name};
        for (std::size_t address = 0; form.offset_in_file(address) < file.size(); ++address) {
            cartridge.bytes.push_back(file[form.offset_in_file(address)]);
        }
        return cartridge;
    }
    return std::nullopt;
}

std::span<const u8> Cartridge::at(std::size_t address, std::size_t size) const {
    if (address > bytes.size() || size > bytes.size() - address) {
        throw Error(fmt::format("the ROM is truncated or damaged: it ends at 0x{:X}, and {} bytes are needed at 0x{:X}",
                                bytes.size(), size, address));
    }
    return std::span(bytes).subspan(address, size);
}

std::string Cartridge::title() const {
    return words_in(at(header + 0x50, 48));
}

std::string Cartridge::serial() const {
    return words_in(at(header + 0x80, 14));
}

}  // namespace lockstep::games::sonic1
