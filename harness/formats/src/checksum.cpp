#include "formats/checksum.hpp"

#include <zlib.h>

namespace lockstep {

std::uint32_t crc_of(std::span<const std::uint8_t> bytes, std::uint32_t so_far) {
    // zlib takes a null pointer, which an empty span may have, as a request to start again.
    return bytes.empty() ? so_far : static_cast<std::uint32_t>(crc32_z(so_far, bytes.data(), bytes.size()));
}

}  // namespace lockstep
