// Draws a cavern as it begins, by the kinds of its cells and not by its graphics.
#include "model/art/artist.hpp"

#include "manic_miner/game.hpp"

namespace lockstep::games::manic_miner {
namespace {

using art::Box;
using art::Ink;

constexpr double cell = port::cell_height;
constexpr double sprite = 2 * cell;
constexpr double willy_width = 10;

Box square(double x, double y, double side) {
    return {x, y, x + side, y + side};
}

/// A cell may be of several kinds. This is the one that matters most to Willy.
std::optional<Ink> ink_of(u8 attribute, const port::Tiles& tiles) {
    const auto is = [&](const port::Tile& tile) { return tile.attribute == attribute; };
    if (is(tiles.background)) {
        return std::nullopt;
    }
    if (is(tiles.nasty1) || is(tiles.nasty2)) {
        return Ink::hazard;
    }
    if (is(tiles.wall)) {
        return Ink::solid;
    }
    if (is(tiles.crumbling)) {
        return Ink::crumbling;
    }
    return is(tiles.conveyor) ? Ink::conveyor : Ink::platform;
}

class WillyArtist final : public Artist {
public:
    WillyArtist()
        : Artist({.stature = sprite,
                  .caveat = "The cells are drawn as the world begins. A start, or play, may have changed some.",
                  .other = "guardian"}) {}

    std::optional<art::Figure> locate(const art::Reading& read) const override {
        const auto column = read("cell_x");
        const auto top = read("y");
        if (!column || !top) {
            return std::nullopt;
        }
        const double airborne = read("airborne").value_or(0);
        return art::Figure{.x = *column * cell + 2 * read("anim").value_or(0) + willy_width / 2,
                           .y = *top + cell,
                           .half_width = willy_width / 2,
                           .above = cell,
                           .below = cell,
                           .airborne = airborne != port::airborne::standing && airborne != port::airborne::killed};
    }

    std::vector<Box> others(const World& world, const art::Camera& /*camera*/,
                            const art::Reading& read) const override {
        const auto& cavern = world.as<Cavern>();
        std::vector<Box> guardians;
        for (std::size_t slot = 0; slot < port::guardian_slots; ++slot) {
            const auto& across = cavern.horizontal_guardians[slot];
            if (const auto column = read(guardian_field('h', slot, "x")); across && column) {
                const double row = read(guardian_field('h', slot, "y")).value_or(across->start.y);
                guardians.push_back(square(*column * cell, row * cell, sprite));
            }
            const auto column = read(guardian_field('v', slot, "x"));
            const auto top = read(guardian_field('v', slot, "y"));
            if (cavern.vertical_guardians[slot] && column && top) {
                guardians.push_back(square(*column * cell, *top, sprite));
            }
        }
        return guardians;
    }

    void draw(const World& world, const art::Camera& /*camera*/, art::Sketch& sketch) const override {
        const auto& cavern = world.as<Cavern>();
        const auto place = [](std::size_t x, std::size_t y, double side) {
            return square(static_cast<double>(x % port::columns) * cell, static_cast<double>(y % port::rows) * cell,
                          side);
        };
        for (std::size_t index = 0; index < port::cell_count; ++index) {
            if (const auto ink = ink_of(cavern.attributes[index], cavern.tiles)) {
                sketch.rectangle(*ink, place(index, index / port::columns, cell));
            }
        }
        for (const auto& item : cavern.items) {
            if (item) {
                sketch.rectangle(Ink::item, place(item->x, item->y, cell).grown(-2));
            }
        }
        sketch.rectangle(Ink::portal, place(cavern.portal.x, cavern.portal.y, sprite));
        sketch.rectangle(Ink::limit, {0, 0, port::columns * cell, port::lines});
    }
};

}  // namespace

std::shared_ptr<const Artist> artist() {
    return std::make_shared<WillyArtist>();
}

}  // namespace lockstep::games::manic_miner
