#include "triangulation.hpp"

#include <algorithm>
#include <memory>
#include <numeric>
#include <optional>
#include <utility>

#include <geos_c.h>

#include "model/error.hpp"

namespace lockstep::games::sm64 {
namespace {

constexpr double no_area = 1e-6;

Point normal_of(std::span<const Point> face, const Corners& corners) {
    return sm64::normal_of(face[corners[0]], face[corners[1]], face[corners[2]]);
}

/// A convex quad is cut on its shorter diagonal, unless that leaves a sliver that rounding could turn over.
std::optional<std::vector<Corners>> split_quad(std::span<const Point> quad, const Point& normal) {
    constexpr double thinnest = 2;
    const auto diagonal = [&](std::size_t from) {
        return length_of(from_to(rounded(quad[from]), rounded(quad[from + 2])));
    };
    const std::vector<Corners> halves = diagonal(0) < diagonal(1) ? std::vector<Corners>{{0, 1, 2}, {0, 2, 3}}
                                                                  : std::vector<Corners>{{0, 1, 3}, {1, 2, 3}};
    const double least = thinnest * std::min(diagonal(0), diagonal(1)) * length_of(normal);
    const auto is_sound = [&](const Corners& half) { return dot(normal_of(quad, half), normal) > least; };
    return std::ranges::all_of(halves, is_sound) ? std::optional(halves) : std::nullopt;
}

GEOSContextHandle_t geos() {
    thread_local const std::unique_ptr<GEOSContextHandle_HS, void (*)(GEOSContextHandle_t)> handle(GEOS_init_r(),
                                                                                                   GEOS_finish_r);
    return handle.get();
}

struct DestroyShape {
    void operator()(GEOSGeometry* shape) const { GEOSGeom_destroy_r(geos(), shape); }
};
using Shape = std::unique_ptr<GEOSGeometry, DestroyShape>;

/// Some of a face's corners, seen along one axis.
class Outline {
public:
    Outline(std::span<const Point> face, std::size_t axis) : face_(face), axis_(axis), corners_(face.size()) {
        std::iota(corners_.begin(), corners_.end(), 0);
    }

    /// Leaves out spikes, and corners in a straight edge, which an editor's last decimal can put across another edge.
    void straighten() {
        constexpr double straight = 0.01;
        for (std::size_t i = 0; i < corners_.size() && corners_.size() > 3;) {
            const Point& before = face_[corners_[(i + corners_.size() - 1) % corners_.size()]];
            const Point& after = face_[corners_[(i + 1) % corners_.size()]];
            if (length_of(sm64::normal_of(before, face_[corners_[i]], after)) <=
                straight * length_of(from_to(before, after))) {
                corners_.erase(corners_.begin() + static_cast<std::ptrdiff_t>(std::exchange(i, 0)));
            } else {
                ++i;
            }
        }
    }

    /// The constrained Delaunay triangles, if they are exactly the outline. `as_parts` first parts it where it touches
    /// itself.
    std::optional<std::vector<Corners>> split(bool as_parts) const {
        Shape shape = polygon();
        if (shape && as_parts) {
            shape.reset(GEOSMakeValid_r(geos(), shape.get()));
        }
        const Shape pieces(shape ? GEOSConstrainedDelaunayTriangulation_r(geos(), shape.get()) : nullptr);
        if (!pieces) {
            return std::nullopt;
        }
        double area = 0;
        for (std::size_t i = 2; i < corners_.size(); ++i) {
            area += area_of({corners_[0], corners_[i - 1], corners_[i]});
        }
        std::vector<Corners> triangles;
        double covered = 0;
        for (int i = 0; i < GEOSGetNumGeometries_r(geos(), pieces.get()); ++i) {
            auto triangle = corners_of(GEOSGetGeometryN_r(geos(), pieces.get(), i));
            if (!triangle) {
                return std::nullopt;
            }
            covered += std::abs(area_of(*triangle));
            std::ranges::sort(*triangle);
            if ((area_of(*triangle) < 0) != (area < 0)) {
                std::swap((*triangle)[1], (*triangle)[2]);
            }
            triangles.push_back(*triangle);
        }
        std::ranges::sort(triangles);
        // Where an outline crosses itself, part of its area counts against the rest.
        return std::abs(covered - std::abs(area)) <= no_area * (1 + covered) ? std::optional(triangles) : std::nullopt;
    }

private:
    using Place = std::array<double, 2>;

    Place place_of(std::size_t corner) const {
        return {face_[corner][(axis_ + 1) % 3], face_[corner][(axis_ + 2) % 3]};
    }
    double area_of(const Corners& triangle) const { return normal_of(face_, triangle)[axis_] / 2; }

    Shape polygon() const {
        const auto count = static_cast<unsigned>(corners_.size());
        GEOSCoordSequence* ring = GEOSCoordSeq_create_r(geos(), count + 1, 2);
        for (unsigned i = 0; i <= count; ++i) {
            const auto [x, y] = place_of(corners_[i % count]);
            GEOSCoordSeq_setXY_r(geos(), ring, i, x, y);
        }
        return Shape(GEOSGeom_createPolygon_r(geos(), GEOSGeom_createLinearRing_r(geos(), ring), nullptr, 0));
    }

    /// Nothing if it has a corner that the face lacks.
    std::optional<Corners> corners_of(const GEOSGeometry* triangle) const {
        const GEOSCoordSequence* ring = GEOSGeom_getCoordSeq_r(geos(), GEOSGetExteriorRing_r(geos(), triangle));
        Corners corners{};
        for (unsigned i = 0; i < 3; ++i) {
            Place place{};
            GEOSCoordSeq_getXY_r(geos(), ring, i, place.data(), &place[1]);
            const auto found = std::ranges::find(corners_, place, [&](std::size_t corner) { return place_of(corner); });
            if (found == corners_.end()) {
                return std::nullopt;
            }
            corners[i] = *found;
        }
        return corners;
    }

    std::span<const Point> face_;
    std::size_t axis_;
    std::vector<std::size_t> corners_;
};

}  // namespace

std::vector<Corners> triangulate(std::span<const Point> face) {
    if (face.size() == 3) {
        return {{0, 1, 2}};
    }
    Point normal{};
    Point widest{};  // The lobes of an outline that crosses itself can cancel in `normal`.
    for (std::size_t i = 2; i < face.size(); ++i) {
        const Point part = normal_of(face, {0, i - 1, i});
        std::ranges::transform(normal, part, normal.begin(), std::plus());
        widest = length_of(part) > length_of(widest) ? part : widest;
    }
    if (length_of(widest) < no_area) {
        return {{0, 1, 2}};
    }
    if (const auto halves = face.size() == 4 ? split_quad(face, normal) : std::nullopt) {
        return *halves;
    }
    const Point& facing = length_of(normal) < no_area ? widest : normal;
    const auto axis = static_cast<std::size_t>(
        std::ranges::max_element(facing, {}, [](double part) { return std::abs(part); }) - facing.begin());
    // Every corner is kept if it can be, so that no crack opens beside a face that shares it.
    Outline outline(face, axis);
    auto triangles = outline.split(false);
    if (!triangles) {
        outline.straighten();
        triangles = outline.split(false);
    }
    if (!triangles) {
        triangles = outline.split(true);
    }
    if (!triangles) {
        throw Error("the outline of this face crosses itself; mend it, or export the mesh as triangles");
    }
    return triangles->empty() ? std::vector<Corners>{{0, 0, 0}} : *triangles;
}

}  // namespace lockstep::games::sm64
