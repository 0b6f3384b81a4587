#include "sonic1/machine/cartridge.hpp"

#include <fmt/format.h>

#include "formats/console_image.hpp"
#include "model/error.hpp"

namespace lockstep::games::sonic1 {
namespace {

constexpr std::size_t header = 0x100;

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
    std::optional<ConsoleImage> image = mega_drive_cartridge(file);
    if (!image) {
        return std::nullopt;
    }
    if (image->bytes.size() > largest) {
        throw Error(fmt::format("a Mega Drive ROM of {} bytes; the limit is {}", file.size(), largest));
    }
    return Cartridge{std::move(image->bytes), image->byte_order};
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
