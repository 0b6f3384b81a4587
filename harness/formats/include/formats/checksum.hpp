#pragma once

#include <cstdint>
#include <span>
#include <string>

namespace lockstep {

/// zlib's CRC-32. `so_far` is that of the bytes before these.
std::uint32_t crc_of(std::span<const std::uint8_t> bytes, std::uint32_t so_far = 0);

/// A checksum of the program or module that is running, which holds the reference, the stubs and the emulated CPUs.
const std::string& this_build();

}  // namespace lockstep
