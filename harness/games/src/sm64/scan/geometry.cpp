#include "sm64/scan/geometry.hpp"

#include <cmath>
#include <limits>

namespace lockstep::scan {
namespace {

constexpr double infinity = std::numeric_limits<double>::infinity();

Span whole_numbers_in(Interval interval) {
    if (interval.low > interval.high) {
        return {};
    }
    return {static_cast<int>(std::ceil(interval.low)), static_cast<int>(std::floor(interval.high))};
}

/// The game's test of an edge wraps at 32 bits, so a huge triangle has a second boundary where the sign bit flips.
/// Across one cell the value changes by less than 2^28, so only the nearer of the two can matter.
Linear edge_limit(sm64::Vertex from, sm64::Vertex to, sm64::SurfaceKind kind, const Area& cell) {
    const i64 sign = kind == sm64::SurfaceKind::floor ? 1 : -1;
    const i64 per_x = sign * (to.z - from.z);
    const i64 per_z = sign * (from.x - to.x);
    const u32 at_corner = wrap<u32>(per_x * (cell.x.first - from.x) + per_z * (cell.z.first - from.z));
    const bool near_zero = std::abs(i64{as_signed(at_corner)}) < i64{1} << 30;
    const i64 value = near_zero ? i64{as_signed(at_corner)} : i64{at_corner};
    const Linear side{static_cast<double>(per_x), static_cast<double>(per_z),
                      static_cast<double>(value - per_x * cell.x.first - per_z * cell.z.first)};
    // The value is whole at every column, so a limit halfway between two is safe from rounding.
    const double last_inside = kind == sm64::SurfaceKind::floor ? 0x1p31 - 1 : 0x1p31;
    return near_zero ? side.at_least(-0.5) : side.at_most(last_inside + 0.5);
}

Facet facet_of(const sm64::World& world, sm64::SurfaceId id, sm64::Owner owner, const Area& cell) {
    const sm64::Surface& surface = world.surface(id);
    const auto& [a, b, c] = surface.vertices;
    const double up = surface.normal.y.value();
    const Linear height{-surface.normal.x.value() / up, -surface.normal.z.value() / up,
                        -surface.origin_offset.value() / up};
    // No term is rounded more than four times on its way into a height, each time by at most 2^-24 of its size.
    const double terms =
        (std::abs(height.per_x) + std::abs(height.per_z)) * sm64::World::boundary + std::abs(height.constant);
    const auto edge = [&](sm64::Vertex from, sm64::Vertex to) { return edge_limit(from, to, surface.kind, cell); };
    return {id,     &surface,
            owner,  world.object_of(id),
            cell,   {edge(a, b), edge(b, c), edge(c, a)},
            height, 5 * 0x1p-24 * terms + 1e-6};
}

}  // namespace

Span admitted_in_row(std::span<const Linear> limits, Span span, int z) {
    Interval admitted{static_cast<double>(span.first), static_cast<double>(span.last)};
    for (const Linear& limit : limits) {
        const double at_zero = limit.at(0, z);
        if (limit.per_x > 0) {
            admitted.low = std::max(admitted.low, -at_zero / limit.per_x);
        } else if (limit.per_x < 0) {
            admitted.high = std::min(admitted.high, -at_zero / limit.per_x);
        } else if (at_zero < 0) {
            return {};
        }
    }
    return whole_numbers_in(admitted);
}

Outline::Outline(const Area& area) {
    const auto point = [](int x, int z) { return Point{static_cast<double>(x), static_cast<double>(z)}; };
    corners_[0] = point(area.x.first, area.z.first);
    corners_[1] = point(area.x.last, area.z.first);
    corners_[2] = point(area.x.last, area.z.last);
    corners_[3] = point(area.x.first, area.z.last);
}

void Outline::cut(std::span<const Linear> limits) {
    for (const Linear& limit : limits) {
        // Only rounding could make this many corners, and an outline that is too large is still sound.
        if (count_ != 0 && 2 * count_ <= capacity) {
            cut(limit);
        }
    }
}

void Outline::cut(const Linear& limit) {
    std::array<Point, capacity> kept;
    std::size_t count = 0;
    Point from = corners_[count_ - 1];
    double at_from = limit.at(from.x, from.z);
    for (const Point to : std::span(corners_).first(count_)) {
        const double at_to = limit.at(to.x, to.z);
        if ((at_from < 0) != (at_to < 0)) {
            const double share = at_from / (at_from - at_to);
            kept[count++] = {from.x + share * (to.x - from.x), from.z + share * (to.z - from.z)};
        }
        if (at_to < 0) {
            whole_ = false;
        } else {
            kept[count++] = to;
        }
        from = to;
        at_from = at_to;
    }
    std::copy_n(kept.begin(), count, corners_.begin());
    count_ = count;
}

Area Outline::bounds() const {
    constexpr double rounding = 1e-6;
    return {whole_numbers_in(range_of({.per_x = 1}).widened(rounding)),
            whole_numbers_in(range_of({.per_z = 1}).widened(rounding))};
}

Interval Outline::range_of(const Linear& function) const {
    Interval range{infinity, -infinity};
    for (const Point corner : std::span(corners_).first(count_)) {
        const double value = function.at(corner.x, corner.z);
        range = {std::min(range.low, value), std::max(range.high, value)};
    }
    return range;
}

std::vector<Facet> facets_in(const sm64::World& world, sm64::SurfaceKind kind, Cell cell) {
    std::vector<Facet> facets;
    // A copy of an earlier triangle is never found. Lists are sorted by height, so most copies are close together.
    const auto is_copy = [&](sm64::SurfaceId id) {
        const auto latest = std::span(facets).last(std::min<std::size_t>(facets.size(), 12));
        return std::ranges::any_of(latest, [&](const Facet& facet) {
            return facet.surface->vertices == world.surface(id).vertices && facet.object == world.object_of(id);
        });
    };
    for (const sm64::Owner owner : owners) {
        for (const sm64::SurfaceId id : world.cell_list(kind, cell.x, cell.z, owner)) {
            if (world.surface(id).type != sm64::SurfaceType::camera_only && !is_copy(id)) {
                facets.push_back(facet_of(world, id, owner, cell.area()));
            }
        }
    }
    return facets;
}

std::optional<Piece> piece_of(const Facet& facet, const Area& area) {
    const Area shared = area & facet.cell;
    if (shared.empty()) {
        return std::nullopt;
    }
    Outline outline(shared);
    outline.cut(facet.edges);
    const Area bounds = outline.bounds();
    if (bounds.empty()) {
        return std::nullopt;
    }
    return Piece{&facet, bounds, outline.range_of(facet.height).widened(facet.error), outline.is_whole()};
}

std::vector<Piece> pieces_in(std::span<const Facet> facets, const Area& area) {
    std::vector<Piece> inside;
    for (const Facet& facet : facets) {
        if (const auto piece = piece_of(facet, area)) {
            inside.push_back(*piece);
        }
    }
    return inside;
}

std::vector<Piece> pieces_in(std::span<const Piece> pieces, const Area& area) {
    std::vector<Piece> inside;
    inside.reserve(pieces.size());
    for (const Piece& larger : pieces) {
        if (const auto piece = (larger.bounds & area).empty() ? std::nullopt : piece_of(*larger.facet, area)) {
            inside.push_back(*piece);
        }
    }
    return inside;
}

Interval heights_of(std::span<const Piece> pieces) {
    Interval all{infinity, -infinity};
    for (const Piece& piece : pieces) {
        all = {std::min(all.low, piece.heights.low), std::max(all.high, piece.heights.high)};
    }
    return all;
}

Solid solidity(const sm64::Object* object, const Area& area, Interval heights) {
    if (object == nullptr) {
        return Solid::always;
    }
    Interval squared{0, 0};
    const auto add_axis = [&](sm64::Float origin, double low, double high) {
        const double below = low - origin.value();
        const double above = origin.value() - high;
        const double nearest = std::max({below, above, 0.0});
        const double farthest = std::min(below, above);
        squared = {squared.low + nearest * nearest, squared.high + farthest * farthest};
    };
    add_axis(object->pose.position.x, area.x.first, area.x.last);
    add_axis(object->pose.position.y, heights.low, heights.high);
    add_axis(object->pose.position.z, area.z.first, area.z.last);
    // The game's distance is rounded by less than 2^-21 of itself, and is infinite if its square overflows.
    constexpr double margin = 1 + 0x1p-18;
    const double distance = object->collision_distance.value();
    if (squared.high * margin < std::min(distance * distance, 1e38)) {
        return Solid::always;
    }
    return squared.low >= distance * distance * margin ? Solid::never : Solid::at_times;
}

}  // namespace lockstep::scan
