// A Mega Drive cartridge, out of any of the forms in which files hold one.
#pragma once

#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "lockstep/guest/integers.hpp"

namespace lockstep::games::sonic1 {

struct Cartridge {
    std::vector<u8> bytes;  ///< As the 68000 sees them.
    std::string_view byte_order;

    /// Nothing unless the file has a Mega Drive header: plain, byte-swapped, or interleaved as in `.smd`.
    static std::optional<Cartridge> from_file(std::span<const u8> file);

    /// These throw Error for a place past the end.
    std::span<const u8> at(std::size_t address, std::size_t size) const;
    u8 byte_at(std::size_t address) const { return at(address, 1)[0]; }
    u16 word_at(std::size_t address) const { return wrap<u16>(byte_at(address) << 8U | byte_at(address + 1)); }
    u32 long_at(std::size_t address) const { return u32{word_at(address)} << 16U | word_at(address + 2); }

    /// From the header, without padding.
    std::string title() const;
    std::string serial() const;
};

/// Unpacks Sega's LZSS variant. Throws Error for data that is damaged, or that gives more than `limit` bytes.
std::vector<u8> unpack_kosinski(const Cartridge& cartridge, std::size_t address, std::size_t limit);

}  // namespace lockstep::games::sonic1
