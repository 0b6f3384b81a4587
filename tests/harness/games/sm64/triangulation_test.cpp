#include "sm64/import/triangulation.hpp"

#include <algorithm>
#include <numbers>

#include <gtest/gtest.h>

#include "model/error.hpp"
#include "model/random.hpp"

namespace lockstep::games::sm64 {
namespace {

/// Anticlockwise, at z = 0.
using Outline = std::vector<Point>;

double turn(const Point& a, const Point& b, const Point& c) {
    return normal_of(a, b, c)[2];
}

Outline star(Random& random, int least_radius, int most_radius) {
    Outline outline;
    const int count = random.between<int>(4, 14);
    for (int i = 0; i < count; ++i) {
        const double angle = 2 * std::numbers::pi * (i + 0.6 * random.real(0, 1)) / count;
        const auto radius = random.between<double>(least_radius, most_radius);
        outline.push_back({2 * std::round(radius * std::cos(angle)), 2 * std::round(radius * std::sin(angle)), 0});
    }
    return outline;
}

/// Columns side by side, so that many corners line up.
Outline skyline(Random& random) {
    const int columns = random.between<int>(2, 8);
    Outline outline{{0, 0, 0}, {40.0 * columns, 0, 0}};
    for (int column = columns; column > 0; --column) {
        const double height = 40 * random.between<double>(1, 4);
        outline.push_back({40.0 * column, height, 0});
        outline.push_back({40.0 * (column - 1), height, 0});
    }
    return outline;
}

/// A frame, with a cut from its first corner to the hole and back.
Outline keyhole(Random& random) {
    Outline hole = star(random, 40, 120);
    std::reverse(hole.begin(), hole.end());
    std::rotate(hole.begin(), std::ranges::max_element(hole), hole.end());
    Outline outline{{300, 300, 0}, {-300, 300, 0}, {-300, -300, 0}, {300, -300, 0}, {300, 300, 0}};
    outline.insert(outline.end(), hole.begin(), hole.end());
    outline.push_back(hole.front());
    return outline;
}

/// With corners that repeat, or lie halfway along an edge, and from any corner.
Outline any_outline(Random& random) {
    const std::size_t kind = random.below(4);
    const Outline plain = kind == 0 ? skyline(random) : kind == 1 ? keyhole(random) : star(random, 40, 200);
    Outline outline;
    for (std::size_t i = 0; i < plain.size(); ++i) {
        outline.insert(outline.end(), random.one_in(8) ? 2 : 1, plain[i]);
        const Point& next = plain[(i + 1) % plain.size()];
        if (random.one_in(5)) {
            outline.push_back({(plain[i][0] + next[0]) / 2, (plain[i][1] + next[1]) / 2, 0});
        }
    }
    std::rotate(outline.begin(), outline.begin() + random.between<int>(0, std::ssize(outline) - 1), outline.end());
    return outline;
}

/// In any plane and far from the origin; at whole coordinates, or at an editor's six decimals.
std::vector<Point> placed(const Outline& outline, Random& random) {
    const bool is_whole = random.one_in(2);
    const auto any = [&](int most) {
        const auto part = [&] { return random.between<double>(-most, most) + (is_whole ? 0 : random.real(0, 1)); };
        return Point{part(), part(), part()};
    };
    Point across{};
    Point up{};
    while (length_of(normal_of({}, across, up)) < 1) {
        across = any(2);
        up = any(2);
    }
    const Point origin = any(30'000);
    std::vector<Point> face;
    for (const Point& corner : outline) {
        Point& point = face.emplace_back();
        for (std::size_t axis = 0; axis < 3; ++axis) {
            point[axis] = std::round(1e6 * (origin[axis] + corner[0] * across[axis] + corner[1] * up[axis])) / 1e6;
        }
    }
    return face;
}

int winding_number(const Outline& outline, const Point& point) {
    int winding = 0;
    for (std::size_t i = 0; i < outline.size(); ++i) {
        const Point& from = outline[i];
        const Point& to = outline[(i + 1) % outline.size()];
        const bool rises = to[1] > point[1];
        if (rises != (from[1] > point[1]) && rises == (turn(from, to, point) > 0)) {
            winding += rises ? 1 : -1;
        }
    }
    return winding;
}

TEST(Sm64Triangulation, TrianglesCoverExactlyTheFaceAndPointItsWay) {
    for (std::uint64_t seed = 0; seed < 1000; ++seed) {
        SCOPED_TRACE(seed);
        Random random(seed);
        const Outline outline = any_outline(random);
        std::vector<Corners> split;
        EXPECT_NO_THROW(split = triangulate(placed(outline, random)));

        std::vector<Outline> triangles;
        double area = 0;
        for (const auto& [a, b, c] : split) {
            triangles.push_back({outline[a], outline[b], outline[c]});
            EXPECT_GT(turn(outline[a], outline[b], outline[c]), 0);
            area += turn(outline[a], outline[b], outline[c]);
        }
        for (std::size_t i = 2; i < outline.size(); ++i) {
            area -= turn(outline[0], outline[i - 1], outline[i]);
        }
        ASSERT_EQ(area, 0);
        for (int sample = 0; sample < 20; ++sample) {
            const Point point{random.between<double>(-400, 400) + 1 / std::numbers::pi,
                              random.between<double>(-400, 400) + 1 / std::numbers::e, 0};
            const auto holds = [&](const Outline& triangle) { return winding_number(triangle, point) != 0; };
            ASSERT_EQ(std::ranges::count_if(triangles, holds), winding_number(outline, point));
        }
    }
}

TEST(Sm64Triangulation, AQuadIsCutOnItsShorterDiagonalIfThatIsInside) {
    const std::vector<Corners> from_first{{0, 1, 2}, {0, 2, 3}};
    EXPECT_EQ(triangulate(Outline{{0, 0, 0}, {900, 0, -100}, {0, 40, -200}, {-900, 0, -100}}), from_first);
    EXPECT_EQ(triangulate(Outline{{0, 0, 0}, {100, 0, -900}, {0, 40, -1800}, {-100, 0, -900}}),
              (std::vector<Corners>{{0, 1, 3}, {1, 2, 3}}));
    EXPECT_EQ(triangulate(Outline{{0, 0, 0}, {500, 0, -2000}, {0, 0, -1500}, {-500, 0, -2000}}), from_first);
}

TEST(Sm64Triangulation, ASpikeWithoutWidthIsNoPartOfAFace) {
    const Outline spiked{{0, 0, 0}, {200, 0, 0}, {500, 0, 0}, {200, 0, 0}, {0, 200, 0}};
    EXPECT_EQ(triangulate(spiked), (std::vector<Corners>{{0, 1, 4}}));
}

TEST(Sm64Triangulation, AFaceMayNarrowToAPoint) {
    const Outline pinched{{0, 0, 0}, {100, 100, 0}, {200, 0, 0}, {200, 200, 0}, {100, 100, 0}, {0, 200, 0}};
    EXPECT_EQ(triangulate(pinched), (std::vector<Corners>{{0, 1, 5}, {1, 2, 3}}));
}

TEST(Sm64Triangulation, AnOutlineThatCrossesItselfIsRefused) {
    EXPECT_THROW(triangulate(Outline{{0, 0, 0}, {200, 200, 0}, {200, 0, 0}, {0, 200, 0}}), Error);
    EXPECT_THROW(triangulate(Outline{{0, 0, 0}, {900, 300, 0}, {900, -300, 0}, {0, 200, 0}}), Error);
    EXPECT_THROW(
        triangulate(Outline{{0, 0, 0}, {100, 100, 0}, {300, 300, 0}, {300, -100, 0}, {100, 100, 0}, {0, 200, 0}}),
        Error);
}

}  // namespace
}  // namespace lockstep::games::sm64
