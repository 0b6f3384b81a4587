// Images of a console's memory, out of the byte orders in which copiers and emulators have saved them.
// Each is known by its content, since files are often named for another order than they have.
#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string_view>
#include <vector>

namespace lockstep {

struct ConsoleImage {
    std::vector<std::uint8_t> bytes;  ///< As the CPU sees them.
    std::string_view byte_order;      ///< The file's.
};

/// Nothing unless the file has a Mega Drive header: `plain`, `byte-swapped`, or interleaved as `smd`.
std::optional<ConsoleImage> mega_drive_cartridge(std::span<const std::uint8_t> file);

/// Nothing unless the file has a Nintendo 64 header: `z64`, `v64`, `n64` or `word-swapped`.
std::optional<ConsoleImage> n64_cartridge(std::span<const std::uint8_t> file);

/// Nothing unless the file is a Nintendo 64's RAM from its first address. Most emulators dump it in `n64` order.
std::optional<ConsoleImage> n64_ram_dump(std::span<const std::uint8_t> file);

}  // namespace lockstep
