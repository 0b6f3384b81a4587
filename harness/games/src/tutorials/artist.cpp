#include "model/art/artist.hpp"

#include <cmath>

#include "lockstep/tutorials/stos_miner.hpp"
#include "lockstep/tutorials/tonypa.hpp"
#include "tutorials/game.hpp"

namespace lockstep::games::tutorials {
namespace {

using art::Box;
using art::Ink;

/// The model gives him no size. He is drawn as large as Willy, from the top left.
class StosArtist final : public Artist {
public:
    StosArtist() : Artist({.stature = height}) {}

    std::optional<art::Figure> locate(const art::Reading& read) const override {
        const std::optional<art::Figure> corner = Artist::locate(read);
        if (!corner) {
            return corner;
        }
        return art::Figure{.x = corner->x + width / 2,
                           .y = corner->y + height / 2,
                           .half_width = width / 2,
                           .above = height / 2,
                           .below = height / 2,
                           .airborne = read("jumping").value_or(0) != 0 || corner->y < stos_miner::floor_y};
    }

    void draw(const World& /*world*/, const art::Camera& /*camera*/, art::Sketch& sketch) const override {
        constexpr double floor = stos_miner::floor_y + height;
        sketch.rectangle(Ink::solid, {0, floor, stos_miner::screen_width, floor + height / 2});
    }

private:
    static constexpr double width = 10;
    static constexpr double height = 16;
};

class TonypaArtist final : public Artist {
public:
    TonypaArtist() : Artist({.stature = 20}) {}

    std::optional<art::Figure> locate(const art::Reading& read) const override {
        std::optional<art::Figure> figure = Artist::locate(read);
        if (figure) {
            figure->half_width = read("half_width").value_or(0);
            figure->above = figure->below = read("half_height").value_or(0);
            figure->airborne = read("airborne").value_or(0) != 0;
        }
        return figure;
    }

    void draw(const World& world, const art::Camera& camera, art::Sketch& sketch) const override {
        constexpr double tile = tonypa::tile_size;
        const auto& rows = world.as<tonypa::World>().rows;
        const auto is_solid = [&](i64 column, i64 row) {
            return row < 0 || row >= std::ssize(rows) || column < 0 || column >= std::ssize(rows.front()) ||
                   rows[as_unsigned(row)][as_unsigned(column)] == tonypa::solid_tile;
        };
        const auto tile_of = [](double pixel) { return static_cast<i64>(std::floor(pixel / tile)); };
        const auto edge_of = [](i64 index) { return static_cast<double>(index) * tile; };
        const Box& window = camera.window;
        for (i64 row = tile_of(window.top); row <= tile_of(window.bottom); ++row) {
            i64 first = tile_of(window.left);
            for (i64 column = first, end = tile_of(window.right) + 1; column <= end; ++column) {
                if (column == end || !is_solid(column, row)) {
                    sketch.rectangle(Ink::solid, {edge_of(first), edge_of(row), edge_of(column), edge_of(row + 1)});
                    first = column + 1;
                }
            }
        }
    }
};

}  // namespace

std::shared_ptr<const Artist> stos_miner_artist() {
    return std::make_shared<StosArtist>();
}

std::shared_ptr<const Artist> tonypa_artist() {
    return std::make_shared<TonypaArtist>();
}

}  // namespace lockstep::games::tutorials
