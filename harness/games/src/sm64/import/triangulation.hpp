// Splits a face into triangles.
#pragma once

#include <array>
#include <cmath>
#include <cstddef>
#include <span>
#include <vector>

namespace lockstep::games::sm64 {

using Point = std::array<double, 3>;

inline Point from_to(const Point& a, const Point& b) {
    return {b[0] - a[0], b[1] - a[1], b[2] - a[2]};
}

inline double dot(const Point& a, const Point& b) {
    return a[0] * b[0] + a[1] * b[1] + a[2] * b[2];
}

inline double length_of(const Point& vector) {
    return std::sqrt(dot(vector, vector));
}

/// Its length is twice the triangle's area.
inline Point normal_of(const Point& a, const Point& b, const Point& c) {
    const Point u = from_to(a, b);
    const Point v = from_to(a, c);
    return {u[1] * v[2] - u[2] * v[1], u[2] * v[0] - u[0] * v[2], u[0] * v[1] - u[1] * v[0]};
}

inline Point rounded(const Point& point) {
    return {std::round(point[0]), std::round(point[1]), std::round(point[2])};
}

using Corners = std::array<std::size_t, 3>;

/// Triangles of the face's own corners, which cover exactly the face and point its way. The outline may touch itself,
/// as it does round a hole. A face without area gives one triangle without area. Throws Error, with the cause alone, if
/// the outline crosses itself.
std::vector<Corners> triangulate(std::span<const Point> face);

}  // namespace lockstep::games::sm64
