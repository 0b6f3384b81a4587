// The fields that are made from the lasting screen.
#pragma once

#include <array>
#include <span>

#include "manic_miner/game.hpp"

namespace lockstep::games::manic_miner {

/// The field `pixels`: two words a cell, four lines a word, with the top line in the high byte.
inline constexpr std::size_t pixel_words = 2 * port::cell_count;
using PackedPixels = std::array<u32, pixel_words>;

PackedPixels pack_pixels(const port::Screen& screen);
void unpack_pixels(const PackedPixels& packed, port::Screen& screen);

/// A screen from and to the values of the fields `attributes` and `pixels`.
port::Screen screen_of(std::span<const Value> attributes, std::span<const Value> pixels);
void put_screen(const port::Screen& screen, std::span<Value> attributes, std::span<Value> pixels);

/// The blank lines at the top of a cell.
std::size_t lines_sunk(const port::Screen& screen, std::size_t cell);

/// Checksums that let a trace show a change to any cell.
u32 crumble_sum(const port::Screen& screen, const Cavern& cavern);
u32 attr_sum(const port::Screen& screen, const Cavern& cavern);

}  // namespace lockstep::games::manic_miner
