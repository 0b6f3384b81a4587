#pragma once

#include <vector>

#include "sonic1/cartridge.hpp"

namespace lockstep::games::sonic1 {

/// Unpacks Sega's LZSS variant. Throws Error for data that is damaged, or that gives more than `limit` bytes.
std::vector<u8> unpack_kosinski(const Cartridge& cartridge, std::size_t address, std::size_t limit);

}  // namespace lockstep::games::sonic1
