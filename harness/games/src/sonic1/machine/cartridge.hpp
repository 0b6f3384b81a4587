// Reading a Mega Drive cartridge's data.
#pragma once

#include <span>
#include <vector>

#include <fmt/format.h>

#include "lockstep/guest/integers.hpp"
#include "model/error.hpp"

namespace lockstep::games::sonic1 {

struct Cartridge {
    std::vector<u8> bytes;  ///< As the 68000 sees them.

    /// These throw Error for a place past the end.
    std::span<const u8> at(std::size_t address, std::size_t size) const {
        if (address > bytes.size() || size > bytes.size() - address) {
            throw Error(
                fmt::format("the ROM is truncated or damaged: it ends at 0x{:X}, and {} bytes are needed at 0x{:X}",
                            bytes.size(), size, address));
        }
        return std::span(bytes).subspan(address, size);
    }

    u8 byte_at(std::size_t address) const { return at(address, 1)[0]; }
    u16 word_at(std::size_t address) const { return wrap<u16>(byte_at(address) << 8U | byte_at(address + 1)); }
    u32 long_at(std::size_t address) const { return u32{word_at(address)} << 16U | word_at(address + 2); }
};

/// Unpacks Sega's LZSS variant. Throws Error for data that is damaged, or that gives more than `limit` bytes.
std::vector<u8> unpack_kosinski(const Cartridge& cartridge, std::size_t address, std::size_t limit);

}  // namespace lockstep::games::sonic1
