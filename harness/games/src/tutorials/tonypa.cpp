#include "lockstep/tutorials/tonypa.hpp"

#include <algorithm>
#include <cmath>

#include <fmt/ranges.h>

#include "core_game.hpp"
#include "core_space.hpp"
#include "formats/json_output.hpp"
#include "formats/world_file.hpp"
#include "model/art/artist.hpp"
#include "tutorials/game.hpp"

namespace lockstep::games::tutorials {
namespace {

constexpr char free_tile = '.';
constexpr Range half_sizes{1, tonypa::tile_size / 2};

World read_map(const JsonNode& root) {
    constexpr std::size_t most_rows = 1'000'000;
    allow_world_keys(root, {"rows"});
    tonypa::World map;
    for (const JsonNode& node : root["rows"].items(1, most_rows)) {
        const std::string_view row = node.text();
        if (const std::size_t odd = row.find_first_not_of("#. "); odd != std::string_view::npos) {
            node.fail(fmt::format(R"(expected "#" for solid, or "." or a space for free, in column {})", odd));
        }
        if (row.empty()) {
            node.fail("expected at least one tile");
        }
        if (!map.rows.empty() && row.size() != map.rows.front().size()) {
            node.fail(fmt::format("expected {} characters like the first row, found {}", map.rows.front().size(),
                                  row.size()));
        }
        map.rows.emplace_back(row);
    }
    return World::of(std::move(map));
}

Json write_map(const World& world) {
    return {{"rows", world.as<tonypa::World>().rows}};
}

std::vector<WorldArray> map_arrays(const World& world) {
    const auto& rows = world.as<tonypa::World>().rows;
    WorldArray solid{.name = "solid", .shape = {rows.size(), rows.front().size()}};
    for (const std::string& row : rows) {
        for (const char tile : row) {
            solid.values.push_back(tile == tonypa::solid_tile ? 1 : 0);
        }
    }
    return {solid};
}

World generate_map(Random& random) {
    const auto width = random.between<std::size_t>(4, 16);
    const auto one_solid_in = random.between<std::size_t>(3, 12);
    tonypa::World map{std::vector(random.between<std::size_t>(3, 14), std::string(width, free_tile))};
    for (std::string& row : map.rows) {
        std::ranges::generate(row, [&] { return random.one_in(one_solid_in) ? tonypa::solid_tile : free_tile; });
    }
    map.rows[1][2] = free_tile;
    return World::of(std::move(map));
}

void complete_start(const World& /*world*/, const Start& start) {
    if (!start.gives("y")) {
        start.state["y"] = tonypa::start(1, wrap<i32>(start.state["half_height"])).y;
    }
}

/// With his feet on the lower edge of any tile.
void place_hero(const World& world, Random& random, StateView state) {
    const auto& rows = world.as<tonypa::World>().rows;
    const auto any_tile = [&](std::size_t count) {
        return static_cast<Value>(random.below(count)) * tonypa::tile_size;
    };
    state["half_width"] = random.between(half_sizes.low, half_sizes.high);
    state["half_height"] = random.between(half_sizes.low, half_sizes.high);
    state["x"] = any_tile(rows.front().size()) + tonypa::tile_size / 2;
    state["y"] = any_tile(rows.size()) + tonypa::tile_size - state["half_height"];
}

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
        const art::Box& window = camera.window;
        for (i64 row = tile_of(window.top); row <= tile_of(window.bottom); ++row) {
            i64 first = tile_of(window.left);
            for (i64 column = first, end = tile_of(window.right) + 1; column <= end; ++column) {
                if (column == end || !is_solid(column, row)) {
                    sketch.rectangle(art::Ink::solid,
                                     {edge_of(first), edge_of(row), edge_of(column), edge_of(row + 1)});
                    first = column + 1;
                }
            }
        }
    }
};

/// The model has so few states that breadth-first usually sees them all.
class TonypaSpace final : public CoreSpace<tonypa::State> {
public:
    using CoreSpace::CoreSpace;

    search::Advice advice() const override {
        return {.moves = "left|right?+jump?",
                .bins = "x/4,y/4,y_speed,airborne",
                .kinds = "y/30",
                .breadth_first_share = 8};
    }
};

}  // namespace

Game describe_tonypa() {
    using tonypa::State;
    const State& state = CoreGame<State, tonypa::World>::state;
    const State at_first = tonypa::start();
    CoreGame<State, tonypa::World> game({.name = "tonypa",
                                         .title = "Tonypa's tile-based jump (Flash)",
                                         .follows = "the text of Tonu Paldra's tutorial, not a recording",
                                         .buttons = {"left", "right", "jump"},
                                         .read_world = read_map,
                                         .write_world = write_map,
                                         .generate_world = generate_map,
                                         .complete_start = complete_start,
                                         .place = place_hero,
                                         .world_arrays = map_arrays,
                                         .search_space = make_space<TonypaSpace>,
                                         .artist = std::make_shared<TonypaArtist>()});
    game.field({.name = "x", .about = "the hero's centre, px", .initial = at_first.x}, state.x);
    game.field({.name = "y", .about = "the hero's centre, px, growing downward", .initial = at_first.y}, state.y);
    game.field({.name = "half_width", .about = "px", .range = half_sizes, .initial = at_first.half_width},
               state.half_width);
    game.field({.name = "half_height", .about = "px", .range = half_sizes, .initial = at_first.half_height},
               state.half_height);
    game.field({.name = "y_speed",
                .about = "px a frame; it keeps its value on the ground",
                .range = Range{-tonypa::tile_size, tonypa::tile_size}},
               state.y_speed);
    game.field({.name = "airborne", .about = "jumping or falling"}, state.airborne);
    return game.finish({.about = "One frame of the movie"},
                       [](State& moved, const tonypa::World& map, const Input& input) {
                           step(moved, map, {input.holds(0), input.holds(1), input.holds(2)});
                       });
}

}  // namespace lockstep::games::tutorials
