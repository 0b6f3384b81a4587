#include <algorithm>

#include "manic_miner/port.hpp"

namespace lockstep::games::manic_miner {
namespace {

u32 read_word(const u8* lines) {
    return u32{lines[0]} << 24U | u32{lines[1]} << 16U | u32{lines[2]} << 8U | lines[3];
}

void write_word(u32 word, u8* lines) {
    lines[0] = wrap<u8>(word >> 24U);
    lines[1] = wrap<u8>(word >> 16U);
    lines[2] = wrap<u8>(word >> 8U);
    lines[3] = wrap<u8>(word);
}

}  // namespace

PackedPixels pack_pixels(const port::Screen& screen) {
    PackedPixels packed;
    const u8* lines = screen.pixels.data();
    for (std::size_t column = 0; column < port::columns; ++column) {
        for (std::size_t cell = column; cell < port::cell_count; cell += port::columns, lines += port::cell_height) {
            packed[2 * cell] = read_word(lines);
            packed[2 * cell + 1] = read_word(lines + 4);
        }
    }
    return packed;
}

void unpack_pixels(const PackedPixels& packed, port::Screen& screen) {
    u8* lines = screen.pixels.data();
    for (std::size_t column = 0; column < port::columns; ++column) {
        for (std::size_t cell = column; cell < port::cell_count; cell += port::columns, lines += port::cell_height) {
            write_word(packed[2 * cell], lines);
            write_word(packed[2 * cell + 1], lines + 4);
        }
    }
}

port::Screen screen_of(std::span<const Value> attributes, std::span<const Value> pixels) {
    port::Screen screen;
    std::ranges::transform(attributes, screen.attributes.begin(), [](Value value) { return wrap<u8>(value); });
    PackedPixels packed;
    std::ranges::transform(pixels, packed.begin(), [](Value value) { return wrap<u32>(value); });
    unpack_pixels(packed, screen);
    return screen;
}

void put_screen(const port::Screen& screen, std::span<Value> attributes, std::span<Value> pixels) {
    std::ranges::copy(screen.attributes, attributes.begin());
    std::ranges::copy(pack_pixels(screen), pixels.begin());
}

std::size_t lines_sunk(const port::Screen& screen, std::size_t cell) {
    const u8* const top = &screen.pixels[top_of(cell)];
    return static_cast<std::size_t>(std::find_if(top, top + port::cell_height, [](u8 line) { return line != 0; }) -
                                    top);
}

u32 crumble_sum(const port::Screen& screen, const Cavern& cavern) {
    std::size_t sum = 0;
    for (std::size_t cell = 0; cell < port::cell_count; ++cell) {
        if (cavern.attributes[cell] == cavern.tiles.crumbling.attribute) {
            sum += (cell + 1) * lines_sunk(screen, cell);
        }
    }
    return static_cast<u32>(sum);
}

u32 attr_sum(const port::Screen& screen, const Cavern& cavern) {
    u32 sum = 0;
    for (u32 cell = 0; cell < port::cell_count; ++cell) {
        sum += (cell + 1) * (screen.attributes[cell] ^ cavern.attributes[cell]);
    }
    return sum;
}

}  // namespace lockstep::games::manic_miner
