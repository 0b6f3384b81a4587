#include <algorithm>
#include <bit>
#include <cstdlib>
#include <functional>
#include <span>
#include <vector>

#include "sonic1/game.hpp"

namespace lockstep::games::sonic1 {
namespace {

namespace cell = port::cell;

/// Positive inside solid ground, and growing with depth. It takes pixels within a chunk.
using Figure = std::function<int(int x, int y)>;

/// `solid` has a bit a pixel. A run that touches only the near edge is negative.
i8 extent_of(u16 solid) {
    const int count = std::popcount(solid);
    return wrap<i8>(bit_is_set(solid, 0) && !bit_is_set(solid, 15) ? -count : count);
}

port::Shape shape_of(const Figure& figure, int left, int top) {
    std::array<u16, 16> columns{};
    std::array<u16, 16> rows{};
    for (unsigned y = 0; y < 16; ++y) {
        for (unsigned x = 0; x < 16; ++x) {
            if (figure(left + as_signed(x), top + as_signed(y)) > 0) {
                columns[x] |= wrap<u16>(1U << y);
                rows[y] |= wrap<u16>(1U << x);
            }
        }
    }
    port::Shape shape;
    std::ranges::transform(columns, shape.heights.begin(), extent_of);
    std::ranges::transform(rows, shape.widths.begin(), extent_of);
    const port::Angle inward = port::calc_angle(wrap<i16>(figure(left + 15, top + 8) - figure(left, top + 8)),
                                                wrap<i16>(figure(left + 8, top + 15) - figure(left + 8, top)));
    shape.angle = wrap<port::Angle>((inward - 64) & ~1);
    return shape;
}

class Generator {
public:
    explicit Generator(Random& random) : random_(random) {}

    World generate() {
        terrain_.shapes[full_block] = port::Shape::full();
        terrain_.block_shapes[full_block] = full_block;
        draw_chunks();
        add_random_shapes();
        add(noise(random_.between(2, 12)));
        add(noise(1));
        fill_layout();
        choose_settings();
        return World::of(terrain_);
    }

private:
    static constexpr u8 full_block = 1;
    static constexpr u8 most_drawn_shapes = 200;

    /// Up to here, block n has shape n.
    u8 block_for(const port::Shape& shape) {
        auto* const end = terrain_.shapes.begin() + shapes_;
        const auto* found = std::find(terrain_.shapes.begin() + 1, end, shape);
        if (found != end) {
            return wrap<u8>(found - terrain_.shapes.begin());
        }
        if (shapes_ == most_drawn_shapes) {
            return full_block;
        }
        terrain_.shapes[shapes_] = shape;
        terrain_.block_shapes[shapes_] = shapes_;
        return shapes_++;
    }

    port::Chunk drawn(const Figure& figure, port::Cell solidity = cell::solid) {
        port::Chunk chunk{};
        for (int top = 0; top < 256; top += 16) {
            for (int left = 0; left < 256; left += 16) {
                const std::array corners{figure(left, top), figure(left + 15, top), figure(left, top + 15),
                                         figure(left + 15, top + 15)};
                const auto solid = std::ranges::count_if(corners, [](int depth) { return depth > 0; });
                if (solid != 0) {
                    const u8 block = solid == 4 ? full_block : block_for(shape_of(figure, left, top));
                    chunk[as_unsigned(top / 16)][as_unsigned(left / 16)] = block | solidity;
                }
            }
        }
        return chunk;
    }

    void draw_chunks() {
        const auto from_centre = [](int x, int y) { return (x - 128) * (x - 128) + (y - 128) * (y - 128); };
        const int room = random_.between(48, 124);
        const int ball = random_.between(32, 96);
        const int floor = random_.between(160, 240);
        const int slope = random_.between(1, 24);
        const int gap = random_.between(24, 56);

        add(drawn([=](int x, int y) { return from_centre(x, y) - room * room; }));
        add(drawn([=](int x, int y) { return y < 128 ? 0 : from_centre(x, y) - room * room; }));
        add(drawn([=](int x, int y) { return ball * ball - from_centre(x, y); }));
        add(drawn([=](int x, int y) { return 16 * (y - floor) + slope * x; },
                  random_.pick({cell::solid, cell::solid, cell::solid_top})));
        add(drawn([=](int /*x*/, int y) { return y - floor; }));
        add(drawn([=](int x, int y) { return x < 96 ? y - floor : std::max(y - floor, floor - gap - y); }));
        add(drawn([=](int x, int y) { return std::min(y - floor + 96, gap - std::abs(x - 128)); }));
        add(drawn([=](int x, int y) { return std::min(x % 128 < 80 ? 99 : 0, 12 - std::abs(y % 96 - gap)); },
                  cell::solid_top));
    }

    i8 random_extent() { return random_.one_in(64) ? random_.between<i8>(-128, 127) : random_.between<i8>(-16, 16); }

    /// Also gives every block so far unused a shape, or now and then none.
    void add_random_shapes() {
        for (port::Shape& shape : std::span(terrain_.shapes).subspan(shapes_)) {
            shape.angle = wrap<u8>(random_.one_in(3) ? 16 * random_.next() : random_.next());
            std::ranges::generate(shape.heights, [this] { return random_extent(); });
            std::ranges::generate(shape.widths, [this] { return random_extent(); });
        }
        for (u8& shape : std::span(terrain_.block_shapes).subspan(shapes_)) {
            shape = random_.one_in(8) ? 0 : wrap<u8>(random_.next());
        }
    }

    port::Chunk noise(int one_cell_in) {
        port::Chunk chunk{};
        for (auto& row : chunk) {
            for (port::Cell& placed : row) {
                if (random_.one_in(as_unsigned(one_cell_in))) {
                    placed = wrap<port::Cell>(random_.next() & (random_.one_in(16) ? 0xF801U : 0xFFFFU));
                }
            }
        }
        return chunk;
    }

    /// Adds the chunk and a mirror image of it.
    void add(const port::Chunk& chunk) {
        const auto mirror = random_.pick<port::Cell>(
            {cell::mirrored_x, cell::mirrored_x, cell::mirrored_y, cell::mirrored_x | cell::mirrored_y});
        port::Chunk image = chunk;
        if ((mirror & cell::mirrored_y) != 0) {
            std::ranges::reverse(image);
        }
        for (auto& row : image) {
            if ((mirror & cell::mirrored_x) != 0) {
                std::ranges::reverse(row);
            }
            std::ranges::for_each(row, [mirror](port::Cell& placed) { placed ^= mirror; });
        }
        chunks_.push_back(chunk);
        chunks_.push_back(image);
    }

    /// The numbers run on from one that includes 40, whose low plane is the odd one out, or up to the last that fits.
    void fill_layout() {
        const int count = static_cast<int>(chunks_.size());
        const int first = random_.pick({1, 30, 40, most_chunks_in_ram + 1 - count});
        terrain_.chunks[as_unsigned(port::low_plane_chunk(40))] = random_.pick(chunks_);
        std::ranges::copy(chunks_, terrain_.chunks.begin() + first);

        const auto one_empty_in = random_.between<std::size_t>(2, 6);
        for (auto& row : terrain_.layout) {
            for (u8& byte : row) {
                const int chunk = random_.between(first, first + count - 1);
                const bool two_planes = chunk != first + count - 1 && random_.one_in(chunk == 40 ? 2 : 4);
                byte = wrap<u8>(random_.one_in(one_empty_in) ? 0 : chunk | (two_planes ? Terrain::two_planes : 0));
            }
        }
    }

    void choose_settings() {
        port::Bounds& bounds = terrain_.bounds;
        bounds.left = random_.one_in(2) ? 0 : random_.between<u16>(0, 2000);
        bounds.right = wrapping_add(bounds.left, random_.pick({0, 600, 3000, 28'000}));
        bounds.bottom = random_.one_in(4) ? random_.between<i16>(1000, 2048) : i16{32'000};
        bounds.screen_locked = random_.one_in(4);

        switch (random_.below(3)) {
            case 0: terrain_.water_level = random_.between<i16>(0, 2047); break;
            case 1: spread_special_chunks(); break;
            default: break;
        }
    }

    /// Half of the layout becomes loops, or he would seldom be in one.
    void spread_special_chunks() {
        const auto any_byte = [this] { return random_.pick(random_.pick(terrain_.layout)); };
        const port::SpecialChunks special{any_byte(), any_byte(), {any_byte(), any_byte()}};
        terrain_.special_chunks = special;
        for (auto& row : terrain_.layout) {
            for (u8& byte : row) {
                byte = random_.pick({byte, byte, special.loop, special.loop_air_reset});
            }
        }
    }

    Random& random_;
    Terrain terrain_;
    u8 shapes_ = full_block + 1;
    std::vector<port::Chunk> chunks_;
};

}  // namespace

World generate_world(Random& random) {
    return Generator(random).generate();
}

}  // namespace lockstep::games::sonic1
