#pragma once

#include <cstdint>
#include <span>

namespace lockstep {

/// zlib's CRC-32. `so_far` is that of the bytes before these.
std::uint32_t crc_of(std::span<const std::uint8_t> bytes, std::uint32_t so_far = 0);

}  // namespace lockstep
