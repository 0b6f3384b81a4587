#include <algorithm>

#include "manic_miner/game.hpp"

namespace lockstep::games::manic_miner {
namespace {

class CavernMaker {
public:
    explicit CavernMaker(Random& random) : random_(random), odd_(random.one_in(3)) {}

    Cavern make() {
        namespace number = port::cavern;
        cavern_.name = "generated";
        cavern_.terrain_only = false;
        cavern_.cavern_number = random_.one_in(2)
                                    ? below(number::count)
                                    : random_.pick({number::eugene, number::first_kong_beast, number::second_kong_beast,
                                                    number::skylabs, number::light_beam});
        choose_tiles();
        build_terrain();
        add_guardians();
        if (number::has_kong_beast(cavern_.cavern_number)) {
            build_kong_scenery();
        }
        place_willy_and_goals();
        draw_graphics();
        return cavern_;
    }

private:
    u8 below(std::size_t count) { return static_cast<u8>(random_.below(count)); }
    u8 between(int low, int high) { return random_.between<u8>(low, high); }
    bool oddly(std::size_t one_in) { return odd_ && random_.one_in(one_in); }

    void fill(std::size_t x, std::size_t y, std::size_t width, std::size_t height, u8 attribute) {
        for (std::size_t row = y; row < y + height; ++row) {
            for (std::size_t column = x; column < x + width; ++column) {
                cavern_.attributes[cell_at(column % port::columns, row % port::rows)] = attribute;
            }
        }
    }

    /// A guardian that touches a tile kills Willy, wherever he is.
    void clear_path(std::size_t x, std::size_t y, std::size_t width, std::size_t height) {
        if (!oddly(6)) {
            fill(x, y, width, height, cavern_.tiles.background.attribute);
        }
    }

    void choose_tiles() {
        port::Tiles& tiles = cavern_.tiles;
        for (const TileKind& kind : tile_kinds) {
            port::Tile& tile = tiles.*kind.tile;
            tile.attribute = below(256);
            std::ranges::generate(tile.pixels, [&] { return random_.one_in(5) ? u8{0} : below(256); });
        }
        // The light beam knows Willy only on green paper.
        const bool green = cavern_.cavern_number == port::cavern::light_beam && !random_.one_in(8);
        tiles.background = {green ? between(32, 38) : random_.pick<u8>({0, 0, 8, tiles.background.attribute})};
        if (oddly(4)) {
            tiles.background.pixels[below(port::cell_height)] = static_cast<u8>(1U << below(8));
        }
        while (oddly(2)) {
            const u8 shared = (tiles.*random_.pick(tile_kinds).tile).attribute;
            (tiles.*random_.pick(tile_kinds).tile).attribute = random_.one_in(4) ? shared | 7U : shared;
        }
    }

    u8 platform_attribute() {
        const port::Tiles& tiles = cavern_.tiles;
        if (oddly(5)) {
            return below(256);
        }
        return random_
            .pick({tiles.floor, tiles.floor, tiles.crumbling, tiles.crumbling, tiles.wall, tiles.conveyor, tiles.extra})
            .attribute;
    }

    void build_terrain() {
        const port::Tiles& tiles = cavern_.tiles;
        cavern_.attributes.fill(tiles.background.attribute);
        if (!oddly(2)) {
            fill(0, port::rows - 1, port::columns, 1, tiles.floor.attribute);
        }
        for (int platforms = between(6, 24); platforms > 0; --platforms) {
            const u8 x = below(port::columns);
            const u8 y = oddly(3) ? below(port::rows) : between(2, 14);
            const u8 width = oddly(8) ? port::columns : between(1, 9);
            fill(x, y, width, 1, platform_attribute());
        }
        for (int small = between(0, 12); small > 0; --small) {
            const u8 attribute = random_.pick({tiles.wall, tiles.wall, tiles.nasty1, tiles.nasty2}).attribute;
            const u8 x = below(port::columns);
            const u8 y = below(port::rows);
            fill(x, y, 1, attribute == tiles.wall.attribute ? between(1, 4) : 1, attribute);
        }
        for (const std::size_t side : {std::size_t{0}, port::columns - 1}) {
            if (!oddly(2)) {
                fill(side, 0, 1, port::rows, tiles.wall.attribute);
            }
        }

        port::Conveyor& conveyor = cavern_.conveyor;
        conveyor = {static_cast<port::ConveyorDirection>(below(odd_ ? 4 : 2)), between(1, 22), between(3, 14),
                    between(1, 8)};
        fill(conveyor.x, conveyor.y, conveyor.length, 1, tiles.conveyor.attribute);
        if (oddly(6)) {
            conveyor = {conveyor.direction, below(port::columns), below(port::rows), random_.pick<u8>({0, 3, 40})};
        }
    }

    port::HorizontalGuardian horizontal_guardian() {
        const u8 min_x = oddly(4) ? below(port::columns) : between(1, 24);
        const u8 max_x = between(min_x, std::min(min_x + 8, odd_ ? 31 : 29));
        const u8 x = oddly(8) ? below(port::columns) : between(min_x, max_x);
        const u8 y = below(odd_ ? port::rows : port::rows - 2);
        clear_path(min_x, y, max_x - min_x + 2U, 2);
        return {{x, y, below(8)}, min_x, max_x, random_.one_in(3), between(1, 126)};
    }

    port::VerticalGuardian vertical_guardian() {
        const bool skylab = cavern_.cavern_number == port::cavern::skylabs;
        const u8 x = oddly(4) ? random_.pick<u8>({0, 31}) : between(1, 29);
        const u8 min_y = below(80);
        const u8 max_y = oddly(3) ? between(100, skylab ? 124 : 160) : between(min_y + 1, std::min(min_y + 48, 100));
        const u8 y = between(min_y, std::min<int>(max_y, port::lines) - 1);
        const int speed = between(oddly(4) ? 0 : 1, 4);
        const auto dy = static_cast<i8>(skylab || random_.one_in(2) ? speed : -speed);
        for (std::size_t landing = 0; landing < (skylab ? 4 : 1); ++landing) {
            clear_path(x + 8 * landing, min_y / 8U, 2, (max_y + 18U) / 8 - min_y / 8U + 1);
        }
        return {{x, y, below(4), dy}, min_y, max_y, below(255)};
    }

    void add_guardians() {
        const u8 number = cavern_.cavern_number;
        for (auto& slot : cavern_.horizontal_guardians) {
            if (random_.one_in(2)) {
                slot = horizontal_guardian();
            }
        }
        if (number >= port::cavern::first_with_vertical_guardians) {
            std::generate_n(cavern_.vertical_guardians.begin(), below(port::guardian_slots + 1),
                            [&] { return vertical_guardian(); });
        }
        if (number == port::cavern::eugene) {
            clear_path(15, 0, 2, 13);
        }
    }

    void build_kong_scenery() {
        port::Tiles& tiles = cavern_.tiles;
        if (!oddly(6)) {
            tiles.extra.pixels[5] = 16;
        }
        clear_path(15, 0, 2, 2);
        fill(15, 2, 2, 1, tiles.floor.attribute);
        fill(17, 11, 1, 2, tiles.wall.attribute);
        for (const std::size_t x : {6U, 18U}) {
            fill(x - 1, 0, 4, 2, tiles.background.attribute);
            fill(x, 0, 1, 1, tiles.extra.attribute);
            fill(x - 1, 2, 4, 1, tiles.floor.attribute);
        }
    }

    void place_willy_and_goals() {
        cavern_.willy = {between(1, 29), static_cast<u8>(8 * below(14)), below(4), static_cast<port::Facing>(below(2))};
        cavern_.air = random_.one_in(4) ? between(least_air, least_air + 1) : most_air;
        cavern_.clock = oddly(4) ? below(256) : static_cast<u8>(4 * below(64));
        std::generate_n(cavern_.items.begin(), below(port::item_slots + 1), [&] {
            return port::Placed{below(port::columns), below(port::rows), between(1, 254)};
        });
        cavern_.portal = odd_ ? port::Placed{random_.pick<u8>({below(port::columns), 31}),
                                             random_.pick<u8>({below(port::rows), 14, 15}), below(256)}
                              : port::Placed{between(1, 29), between(10, 13), below(140)};
    }

    /// Sparse, so that sprites often overlap without touching.
    port::Sprite sprite() {
        port::Sprite made{};
        for (int dots = random_.pick({2, 8, 24, 90}); dots > 0; --dots) {
            const u8 line = below(made.size());
            made[line] |= static_cast<u16>(1U << below(16));
        }
        return made;
    }

    void draw_graphics() {
        std::ranges::generate(cavern_.willy_sprites, [&] { return sprite(); });
        std::ranges::generate(cavern_.guardian_sprites, [&] { return sprite(); });
        cavern_.item_pixels[below(port::cell_height)] = below(256);
        if (cavern_.cavern_number == port::cavern::eugene) {
            cavern_.eugene_sprite = sprite();
        }
        if (cavern_.cavern_number == port::cavern::with_picture) {
            for (auto& line : cavern_.picture) {
                line[below(port::columns)] = below(256);
            }
        }
    }

    Random& random_;
    bool odd_;
    Cavern cavern_;
};

}  // namespace

World generate_world(Random& random) {
    return World::of(CavernMaker(random).make());
}

}  // namespace lockstep::games::manic_miner
