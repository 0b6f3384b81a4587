// Draws the terrain as vertical sensors read it, to the pixel.
#include "model/art/artist.hpp"

#include <cmath>
#include <vector>

#include "sonic1/game.hpp"

namespace lockstep::games::sonic1 {
namespace {

using art::Ink;
using art::Point;

constexpr i64 cell_size = 16;

/// Joins neighbouring columns of pixels into one outline.
class Strip {
public:
    explicit Strip(art::Sketch& sketch) : sketch_(sketch) {}

    void add(Ink ink, const art::Box& column) {
        if (!tops_.empty() && (ink != ink_ || tops_.back().x != column.left)) {
            finish();
        }
        ink_ = ink;
        extend(tops_, column, column.top);
        extend(bottoms_, column, column.bottom);
    }

    void finish() {
        if (!tops_.empty()) {
            tops_.insert(tops_.end(), bottoms_.rbegin(), bottoms_.rend());
            sketch_.polygon(ink_, tops_);
        }
        tops_.clear();
        bottoms_.clear();
    }

private:
    static void extend(std::vector<Point>& edge, const art::Box& column, double y) {
        if (!edge.empty() && edge.back().y == y) {
            edge.back().x = column.right;
        } else {
            edge.insert(edge.end(), {{column.left, y}, {column.right, y}});
        }
    }

    art::Sketch& sketch_;
    Ink ink_ = Ink::solid;
    std::vector<Point> tops_;
    std::vector<Point> bottoms_;
};

/// Empty on the low plane, unless that is another chunk.
port::Cell cell_at(const Terrain& terrain, i64 column, i64 row, bool low_plane) {
    const u8 byte = terrain.layout[as_unsigned(row) / 16 % 8][as_unsigned(column) / 16 % 128];
    const int chunk = chunk_named(byte, low_plane);
    if (chunk == 0 || (low_plane && chunk == chunk_named(byte, false))) {
        return 0;
    }
    return terrain.chunks[as_unsigned(chunk)][as_unsigned(row) % 16][as_unsigned(column) % 16];
}

Ink ink_of(port::Cell cell) {
    if ((cell & port::cell::solid) == port::cell::solid) {
        return Ink::solid;
    }
    return (cell & port::cell::solid_top) != 0 ? Ink::platform : Ink::barrier;
}

void draw_cell(const Terrain& terrain, i64 column, i64 row, bool low_plane, Strip& strip) {
    const port::Cell cell = cell_at(terrain, column, row, low_plane);
    const unsigned block = cell & port::cell::block;
    if (block == 0 || (cell & port::cell::solid) == 0 || terrain.block_shapes[block] == 0) {
        return;
    }
    const auto& heights = terrain.shapes[terrain.block_shapes[block]].heights;
    const auto top = static_cast<double>(row * cell_size);
    for (i64 pixel = 0; pixel < cell_size; ++pixel) {
        const i64 line = (cell & port::cell::mirrored_x) != 0 ? cell_size - 1 - pixel : pixel;
        const i64 sign = (cell & port::cell::mirrored_y) != 0 ? -1 : 1;
        const auto height = static_cast<double>(std::clamp(sign * heights[as_unsigned(line)], -cell_size, cell_size));
        const auto x = static_cast<double>(column * cell_size + pixel);
        if (height != 0) {
            strip.add(low_plane ? Ink::other_plane : ink_of(cell),
                      height > 0 ? art::Box{x, top + cell_size - height, x + 1, top + cell_size}
                                 : art::Box{x, top, x + 1, top - height});
        }
    }
}

void draw_limits(const port::Bounds& bounds, const art::Box& window, art::Sketch& sketch) {
    for (const double x : {bounds.left + 16.0, bounds.right + (bounds.screen_locked ? 296.0 : 360.0)}) {
        if (x >= window.left && x <= window.right) {
            sketch.line(Ink::limit, {x, window.top}, {x, window.bottom});
        }
    }
    if (const double y = bounds.bottom + 224.0; y >= window.top && y <= window.bottom) {
        sketch.line(Ink::limit, {window.left, y}, {window.right, y});
    }
}

class SonicArtist final : public Artist {
public:
    SonicArtist() : Artist({.stature = 40}) {}

    std::optional<art::Figure> locate(const art::Reading& read) const override {
        if (const auto x = read("sensor_x"), y = read("sensor_y"); x && y) {
            // The caller of a sensor that looks up or left has mirrored its place within the cell.
            const auto unmirrored = [&](double place, std::string_view backward) {
                return read(backward).value_or(0) == 0 ? place : 32 * std::floor(place / 16) + 15 - place;
            };
            return art::Figure{unmirrored(*x, "leftward"), unmirrored(*y, "upward")};
        }
        std::optional<art::Figure> figure = Artist::locate(read);
        if (figure) {
            constexpr port::State standing;
            figure->x += read("x_sub").value_or(0) / 0x10000;
            figure->y += read("y_sub").value_or(0) / 0x10000;
            figure->half_width = read("x_radius").value_or(standing.x_radius);
            figure->above = figure->below = read("y_radius").value_or(standing.y_radius);
            figure->airborne = read("in_air").value_or(0) != 0;
        }
        return figure;
    }

    void draw(const World& world, const art::Camera& camera, art::Sketch& sketch) const override {
        const auto& terrain = world.as<Terrain>();
        const art::Box& window = camera.window;
        draw_limits(terrain.bounds, window, sketch);
        if (terrain.water_level) {
            sketch.rectangle(Ink::water,
                             window & art::Box{window.left, *terrain.water_level + 0.0, window.right, window.bottom});
        }
        const auto cell_of = [](double pixel) { return static_cast<i64>(std::floor(pixel / cell_size)); };
        const i64 last_column = cell_of(window.right);
        Strip strip(sketch);
        for (const bool low_plane : {false, true}) {
            for (i64 row = cell_of(window.top); row <= cell_of(window.bottom) && sketch.left_out() == 0; ++row) {
                for (i64 column = cell_of(window.left); column <= last_column; ++column) {
                    draw_cell(terrain, column, row, low_plane, strip);
                }
                strip.finish();
            }
        }
    }
};

}  // namespace

std::shared_ptr<const Artist> artist() {
    return std::make_shared<SonicArtist>();
}

}  // namespace lockstep::games::sonic1
