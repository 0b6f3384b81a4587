#include "invisible_walls/tile.hpp"

#include <limits>

#include "lanes.hpp"

namespace lockstep::scan {
namespace {

/// The height of the highest floor in a column that has none.
constexpr float bottomless = -std::numeric_limits<float>::infinity();

bool is_regular(const Piece& floor) {
    return !floor.facet->is_intangible() && floor.heights.within({sm64::no_floor_height + 1, plain_heights});
}

bool in_same_cell(const Facet& a, const Facet& b) {
    return a.cell.x.first == b.cell.x.first && a.cell.z.first == b.cell.z.first;
}

/// A height for each column of a small tile and of the ring around it.
class HeightMap {
public:
    explicit HeightMap(const Area& area) : origin_{area.x.first, area.z.first} { heights_.fill(bottomless); }

    float* at(int x, int z) { return &heights_[as_unsigned((z - origin_.z) * stride + x - origin_.x)]; }
    Lanes load(int x, int z) { return Lanes::load_unaligned(at(x, z)); }

    /// From above, a query returns the first floor in the list that has the column; so they are laid last to first.
    void lay(std::span<const Piece> floors, sm64::Owner owner) {
        std::for_each(floors.rbegin(), floors.rend(), [&](const Piece& floor) {
            if (floor.facet->owner == owner) {
                lay(floor);
            }
        });
    }

    void raise_to(const HeightMap& other) {
        std::ranges::transform(heights_, other.heights_, heights_.begin(),
                               [](float a, float b) { return std::max(a, b); });
    }

private:
    void lay(const Piece& floor) {
        for (int z = floor.bounds.z.first; z <= floor.bounds.z.last; ++z) {
            const Span span = floor.fills ? floor.bounds.x : floor.row(z);
            for (int x = span.first; x <= span.last; x += lane_count) {
                const Lanes xs = counting_from(x);
                const Lanes height = height_on(*floor.facet->surface, xs, in_all_lanes(z));
                xsimd::select(within(xs, span), height, load(x, z)).store_unaligned(at(x, z));
            }
        }
    }

    static constexpr int side = Tile::small_side + 2;
    static constexpr int stride = side + lane_count;

    Column origin_;
    std::array<float, std::size_t{side} * stride> heights_;
};

HeightMap tops_by_vectors(const Area& area, std::span<const Piece> floors) {
    HeightMap tops(area);
    tops.lay(floors, sm64::Owner::level);
    if (std::ranges::any_of(floors, [](const Piece& floor) { return floor.facet->owner == sm64::Owner::objects; })) {
        HeightMap of_objects(area);
        of_objects.lay(floors, sm64::Owner::objects);
        tops.raise_to(of_objects);
    }
    return tops;
}

HeightMap tops_by_queries(const Area& area, const Queries& queries) {
    HeightMap tops(area);
    for (int z = area.z.first; z <= area.z.last; ++z) {
        for (int x = area.x.first; x <= area.x.last; ++x) {
            if (const sm64::SurfaceHit top = queries.highest_floor({x, z}); top.surface != sm64::no_surface) {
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
            std::array<float, Lanes::size> flags{};
            xsimd::select(chosen, Lanes(1.0F), Lanes(0.0F)).store_unaligned(flags.data());
            for (int lane = 0; lane < lane_count; ++lane) {
                if (flags[as_unsigned(lane)] != 0) {
                    columns.push_back({first + lane, z});
                }
            }
        }
    }
}

}  // namespace

Tile::Tile(const Area& area, std::vector<Piece> floors, std::vector<Piece> ceilings)
    : area_(area), floors_(std::move(floors)), ceilings_(std::move(ceilings)) {
    drop_hidden_floors();
    irregular_ = !std::ranges::all_of(floors_, is_regular);

    constexpr double infinity = std::numeric_limits<double>::infinity();
    Interval tops{infinity, -infinity};
    int filled = 0;
    const Facet* last_to_fill = nullptr;
    for (const Piece& floor : floors_) {
        tops = {std::min(tops.low, floor.heights.low), std::max(tops.high, floor.heights.high)};
        if (floor.fills && (last_to_fill == nullptr || !in_same_cell(*last_to_fill, *floor.facet))) {
            filled += floor.bounds.columns();
            last_to_fill = floor.facet;
        }
    }
    may_have_holes_ = !floors_.empty() && (irregular_ || filled < (area_.grown(1) & whole_map).columns());
    drop_covered_ceilings({may_have_holes_ ? -infinity : tops.low, tops.high});
}

Tile Tile::part(const Area& area) const {
    return {area, pieces_in(floors_, area.grown(1)), pieces_in(ceilings_, area)};
}

/// What follows a regular floor in its list is never the highest in a column of that floor.
void Tile::drop_hidden_floors() {
    const Facet* cover = nullptr;
    std::size_t kept = 0;
    for (const Piece& floor : floors_) {
        if (cover == nullptr || cover->owner != floor.facet->owner || !in_same_cell(*cover, *floor.facet)) {
            floors_[kept++] = floor;
            // An intangible floor sends the query lower, where it may pass the cover by.
            cover =
                floor.fills && std::ranges::all_of(std::span(floors_).first(kept), is_regular) ? floor.facet : nullptr;
        }
    }
    floors_.erase(floors_.begin() + as_signed(kept), floors_.end());
}

/// An exposed ceiling lies between the highest floors of two columns.
void Tile::drop_covered_ceilings(Interval tops) {
    std::erase_if(ceilings_, [&](const Piece& ceil) { return !ceil.heights.overlaps(tops); });
}

std::vector<Column> Tile::suspects(const Queries& queries) const {
    HeightMap tops = irregular_ ? tops_by_queries(area_.grown(1), queries) : tops_by_vectors(area_.grown(1), floors_);
    std::vector<Column> columns;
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
        for (const Piece& ceil : ceilings_) {
            collect(columns, ceil.row(z), z, [&](int x) {
                const Lanes height = height_on(*ceil.facet->surface, counting_from(x), in_all_lanes(z));
                const Lanes highest_beside = xsimd::max(xsimd::max(tops.load(x - 1, z), tops.load(x + 1, z)),
                                                        xsimd::max(tops.load(x, z - 1), tops.load(x, z + 1)));
                return (tops.load(x, z) < height) & (height < highest_beside);
            });
        }
    }
    std::ranges::sort(columns, &Column::comes_before);
    columns.erase(std::unique(columns.begin(), columns.end()), columns.end());
    return columns;
}

}  // namespace lockstep::scan
