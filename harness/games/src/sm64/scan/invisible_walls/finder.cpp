// Halves each cell into tiles, and asks the game only about the columns that geometry and vectors leave in doubt.
#include <limits>
#include <optional>
#include <set>
#include <vector>

#include "sm64/scan/definitions.hpp"
#include "sm64/scan/geometry.hpp"
#include "sm64/scan/lanes.hpp"

namespace lockstep::scan {
namespace {

/// The longest side of a tile whose columns are tested with vectors.
constexpr int small_side = 32;
/// The height of the highest floor in a column that has none.
constexpr float bottomless = -std::numeric_limits<float>::infinity();

bool is_regular(const Piece& floor) {
    return !floor.facet->redirects_queries() && floor.heights.within({sm64::no_floor_height + 1, plain_heights});
}

bool in_same_cell(const Facet& a, const Facet& b) {
    return a.cell.x.first == b.cell.x.first && a.cell.z.first == b.cell.z.first;
}

/// A height for each column of a small tile and of the ring around it.
class HeightMap {
public:
    explicit HeightMap(const Area& area) : area_(area) { heights_.fill(bottomless); }

    float* at(int x, int z) { return &heights_[as_unsigned((z - area_.z.first) * stride + x - area_.x.first)]; }
    Lanes load(int x, int z) { return Lanes::load_unaligned(at(x, z)); }

    /// From above, a query returns the first floor in the list that has the column. Returns how many tests it made.
    std::size_t lay(std::span<const Piece> floors, sm64::Owner owner) {
        std::size_t tests = 0;
        for (int z = area_.z.first; z <= area_.z.last; ++z) {
            Span bare = area_.x;
            for (auto floor = floors.begin(); floor != floors.end() && !bare.empty(); ++floor) {
                if (floor->facet->owner == owner && floor->bounds.z.contains(z)) {
                    const Span span = (floor->fills ? floor->bounds.x : floor->row(z)) & bare;
                    lay(*floor->facet->surface, span, z);
                    bare = without_covered_start(bare, span, z);
                    tests += as_unsigned(1 + span.size() / lane_count);
                }
            }
        }
        return tests;
    }

    void raise_to(const HeightMap& other) {
        std::ranges::transform(heights_, other.heights_, heights_.begin(),
                               [](float a, float b) { return std::max(a, b); });
    }

private:
    void lay(const sm64::Surface& floor, Span span, int z) {
        for (int x = span.first; x <= span.last; x += lane_count) {
            const Lanes xs = counting_from(x);
            const Mask is_first = within(xs, span) & (load(x, z) == Lanes(bottomless));
            xsimd::select(is_first, height_on(floor, xs, in_all_lanes(z)), load(x, z)).store_unaligned(at(x, z));
        }
    }

    Span without_covered_start(Span bare, Span laid, int z) {
        bare.first = laid.contains(bare.first) ? laid.last + 1 : bare.first;
        while (!bare.empty() && *at(bare.first, z) > bottomless) {
            ++bare.first;
        }
        return bare;
    }

    static constexpr int side = small_side + 2;
    static constexpr int stride = side + lane_count;

    Area area_;
    std::array<float, std::size_t{side} * stride> heights_;
};

HeightMap tops_by_vectors(const Area& area, std::span<const Piece> floors, const Queries& queries) {
    HeightMap tops(area);
    queries.add_work(tops.lay(floors, sm64::Owner::level));
    if (std::ranges::any_of(floors, [](const Piece& floor) { return floor.facet->owner == sm64::Owner::objects; })) {
        HeightMap of_objects(area);
        queries.add_work(of_objects.lay(floors, sm64::Owner::objects));
        tops.raise_to(of_objects);
    }
    return tops;
}

HeightMap tops_by_queries(const Area& area, const Queries& queries) {
    HeightMap tops(area);
    for (int z = area.z.first; z <= area.z.last; ++z) {
        for (int x = area.x.first; x <= area.x.last; ++x) {
            if (const sm64::SurfaceHit top = queries.top({x, z}); top.surface != sm64::no_surface) {
                *tops.at(x, z) = top.height.value();
            }
        }
    }
    return tops;
}

/// Appends the columns of a row for which `test(x)` sets a lane.
void collect(std::vector<Column>& columns, Span span, int z, const auto& test) {
    for (int first = span.first; first <= span.last; first += lane_count) {
        const Mask chosen = test(first) & within(counting_from(first), span);
        if (xsimd::any(chosen)) {
            const auto flags = each_lane(chosen);
            for (int lane = 0; lane < lane_count; ++lane) {
                if (flags[as_unsigned(lane)] != 0) {
                    columns.push_back({first + lane, z});
                }
            }
        }
    }
}

/// A part of a cell, with the floors and ceilings that could make an invisible wall in it.
class Tile {
public:
    /// `floors` reach one column beyond `area`, and so may be of several cells. Each list is in the game's order.
    Tile(const Area& area, std::vector<Piece> floors, std::vector<Piece> ceilings)
        : area_(area), floors_(std::move(floors)), ceilings_(std::move(ceilings)) {
        const Interval heights = heights_of(floors_);
        const auto is_absent = [&](const Piece& piece) {
            const sm64::Object* object = piece.facet->object;
            const Solid solid = solidity(object, area_.grown(1), heights);
            if (solid == Solid::at_times) {
                unsteady_.insert(object);
            }
            return solid == Solid::never;
        };
        std::erase_if(floors_, is_absent);
        std::erase_if(ceilings_, is_absent);
        if (unsteady_.empty()) {
            drop_hidden_floors();
        }
        irregular_ = !std::ranges::all_of(floors_, is_regular);
        constexpr double infinity = std::numeric_limits<double>::infinity();
        if (!unsteady_.empty()) {
            // Whichever objects are solid, floors that each fill it all leave no hole, and neither does one of the
            // level.
            const auto fills_all = [&](const Piece& floor) {
                return floor.fills && floor.bounds.columns() == area_.grown(1).columns();
            };
            const auto is_ground = [&](const Piece& floor) {
                return floor.facet->object == nullptr && fills_all(floor);
            };
            may_have_holes_ =
                irregular_ || !(std::ranges::all_of(floors_, fills_all) || std::ranges::any_of(floors_, is_ground));
            drop_covered_ceilings({-infinity, heights.high});
            return;
        }

        const Interval tops = heights_of(floors_);
        int filled = 0;
        const Facet* last_to_fill = nullptr;
        for (const Piece& floor : floors_) {
            if (floor.fills && (last_to_fill == nullptr || !in_same_cell(*last_to_fill, *floor.facet))) {
                filled += floor.bounds.columns();
                last_to_fill = floor.facet;
            }
        }
        may_have_holes_ = !floors_.empty() && (irregular_ || filled < (area_.grown(1) & whole_map).columns());
        drop_covered_ceilings({may_have_holes_ ? -infinity : tops.low, tops.high});
    }

    const Area& area() const { return area_; }
    std::size_t piece_count() const { return floors_.size() + ceilings_.size(); }

    Tile part(const Area& area) const { return {area, pieces_in(floors_, area.grown(1)), pieces_in(ceilings_, area)}; }

    /// Geometry alone shows that it has no invisible wall.
    bool is_clear() const { return ceilings_.empty() && !may_have_holes_; }

    /// Every column that is an invisible wall, and few others. Nothing if too many objects come and go in it.
    /// Wherever Mario is, some set of the unsteady objects is solid, so each set is tried.
    std::optional<std::vector<Column>> suspects(const Queries& queries) const {
        constexpr std::size_t most_unsteady = 3;
        if (unsteady_.size() > (irregular_ ? 0 : most_unsteady)) {
            return std::nullopt;
        }
        std::vector<Column> columns;
        for (unsigned set = 0; set < 1U << unsteady_.size(); ++set) {
            const auto solid_of = [&](std::vector<Piece> pieces) {
                std::erase_if(pieces, [&](const Piece& piece) {
                    const auto object = unsteady_.find(piece.facet->object);
                    return object != unsteady_.end() &&
                           (set >> as_unsigned(std::distance(unsteady_.begin(), object))) % 2 == 0;
                });
                return pieces;
            };
            add_suspects(queries, solid_of(floors_), solid_of(ceilings_), columns);
        }
        std::ranges::sort(columns, &Column::comes_before);
        columns.erase(std::unique(columns.begin(), columns.end()), columns.end());
        return columns;
    }

private:
    /// What follows a regular floor in its list is never the highest in a column of that floor.
    void drop_hidden_floors() {
        const Facet* cover = nullptr;
        std::size_t kept = 0;
        bool all_regular = true;
        for (const Piece& floor : floors_) {
            if (cover == nullptr || cover->owner != floor.facet->owner || !in_same_cell(*cover, *floor.facet)) {
                floors_[kept++] = floor;
                // An intangible floor sends the query lower, where it may pass the cover by.
                all_regular = all_regular && is_regular(floor);
                cover = floor.fills && all_regular ? floor.facet : nullptr;
            }
        }
        floors_.erase(floors_.begin() + as_signed(kept), floors_.end());
    }

    /// An exposed ceiling lies between the highest floors of two columns.
    void drop_covered_ceilings(Interval tops) {
        std::erase_if(ceilings_, [&](const Piece& ceil) { return !ceil.heights.overlaps(tops); });
    }

    void add_suspects(const Queries& queries, std::span<const Piece> floors, std::span<const Piece> ceilings,
                      std::vector<Column>& columns) const {
        const Area area = area_.grown(1);
        HeightMap tops = irregular_ ? tops_by_queries(area, queries) : tops_by_vectors(area, floors, queries);
        queries.add_work(ceilings.size() * as_unsigned(area_.columns() / lane_count));
        for (int z = area_.z.first; z <= area_.z.last; ++z) {
            const auto is_hole = [&](int x) {
                const auto has_floor = [&](int right, int down) {
                    return tops.load(x + right, z + down) > Lanes(bottomless);
                };
                return ~has_floor(0, 0) & ((has_floor(-1, 0) & has_floor(1, 0)) | (has_floor(0, -1) & has_floor(0, 1)));
            };
            if (may_have_holes_) {
                collect(columns, area_.x, z, is_hole);
            }
            for (const Piece& ceil : ceilings) {
                collect(columns, ceil.row(z), z, [&](int x) {
                    const Lanes height = height_on(*ceil.facet->surface, counting_from(x), in_all_lanes(z));
                    const Lanes highest_beside = xsimd::max(xsimd::max(tops.load(x - 1, z), tops.load(x + 1, z)),
                                                            xsimd::max(tops.load(x, z - 1), tops.load(x, z + 1)));
                    return (tops.load(x, z) < height) & (height < highest_beside);
                });
            }
        }
    }

    Area area_;
    std::vector<Piece> floors_;
    std::vector<Piece> ceilings_;
    std::set<const sm64::Object*> unsteady_;  ///< Solid for Mario on only some of the floors.
    bool irregular_ = false;  ///< Some floor is intangible, or at a height from which queries may not return it.
    bool may_have_holes_ = false;
};

using Walls = Tally<InvisibleWall>;
using sm64::SurfaceKind;

void ask_every_column(const Queries& queries, const Area& area, Walls& walls) {
    const auto tops_of_row = [&](int z) {
        std::vector<sm64::SurfaceHit> tops;
        for (int x = area.x.first - 1; x <= area.x.last + 1; ++x) {
            tops.push_back(queries.top({x, z}));
        }
        return tops;
    };
    auto before = tops_of_row(area.z.first - 1);
    auto row = tops_of_row(area.z.first);
    for (int z = area.z.first; z <= area.z.last; ++z) {
        auto after = tops_of_row(z + 1);
        for (int x = area.x.first; x <= area.x.last; ++x) {
            const std::size_t i = as_unsigned(x - area.x.first + 1);
            const Tops tops{row[i], {row[i - 1], row[i + 1], before[i], after[i]}};
            for (const InvisibleWall& wall : walls_at(queries, {x, z}, tops)) {
                walls.add(wall);
            }
        }
        before = std::exchange(row, std::move(after));
    }
}

void scan_tiles(const Queries& queries, Cell cell, const Area& area, Walls& walls) {
    std::vector<Facet> floors;
    for (const Cell near : cells_touching(area.grown(1))) {
        std::ranges::copy(facets_in(queries.world(), SurfaceKind::floor, near), std::back_inserter(floors));
    }
    const std::vector<Facet> ceilings = facets_in(queries.world(), SurfaceKind::ceiling, cell);
    std::vector<Tile> waiting{Tile(area, pieces_in(floors, area.grown(1)), pieces_in(ceilings, area))};
    while (!waiting.empty()) {
        const Tile tile = std::move(waiting.back());
        waiting.pop_back();
        queries.add_work(tile.piece_count());
        if (tile.is_clear()) {
            continue;
        }
        const bool is_small = tile.area().longer_side() <= small_side;
        if (!is_small && is_worth_halving(tile.area(), tile.piece_count())) {
            for (const Area& half : tile.area().halves()) {
                waiting.push_back(tile.part(half));
            }
            continue;
        }
        const auto suspects = is_small ? tile.suspects(queries) : std::nullopt;
        if (!suspects) {
            ask_every_column(queries, tile.area(), walls);
            continue;
        }
        for (const Column column : *suspects) {
            for (const InvisibleWall& wall : walls_at(queries, column)) {
                walls.add(wall);
            }
        }
    }
}

}  // namespace

std::vector<InvisibleWall> find_invisible_walls(const sm64::World& world, const Method& method) {
    const Queries queries(world, method.work);
    return scan_cells<InvisibleWall>(method, [&](Cell cell, const Area& area, Walls& walls) {
        const auto has_floors = [&](Cell near) { return near.has_any(world, SurfaceKind::floor); };
        if (std::ranges::none_of(cells_touching(area.grown(1)), has_floors)) {
            return;
        }
        if (method.brute_force) {
            ask_every_column(queries, area, walls);
        } else {
            scan_tiles(queries, cell, area, walls);
        }
    });
}

}  // namespace lockstep::scan
