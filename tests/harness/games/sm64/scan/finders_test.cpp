// The scans against brute force, and against worlds whose answers can be worked out by hand.
#include "sm64/scan/finders.hpp"

#include <cmath>
#include <set>

#include <fmt/format.h>
#include <gmock/gmock.h>

#include "model/random.hpp"
#include "support/piles.hpp"

namespace lockstep::scan {

void PrintTo(const PedroSpot& spot, std::ostream* out) {  // NOLINT(readability-identifier-naming)
    *out << fmt::format("floor {} ceil {} kind {} at ({}, {}, {}) from ({}, {}), {} columns", spot.floor, spot.ceil,
                        static_cast<int>(spot.kind), spot.column.x, spot.y, spot.column.z, spot.from.x, spot.from.z,
                        spot.columns);
}

void PrintTo(const InvisibleWall& wall, std::ostream* out) {  // NOLINT(readability-identifier-naming)
    *out << fmt::format("kind {} triangle {} at ({}, {}) from ({}, {}), {} columns, {} blocking",
                        static_cast<int>(wall.kind), wall.triangle, wall.column.x, wall.column.z, wall.from.x,
                        wall.from.z, wall.columns, wall.blocking);
}

namespace {

using sm64::Mesh;
using sm64::SurfaceType;
using sm64::Vertex;
using ::testing::IsEmpty;
using ::testing::SizeIs;

Vertex vertex(int x, int y, int z) {
    const auto fitted = [](int value) { return wrap<i16>(std::clamp(value, -0x8000, 0x7FFF)); };
    return {fitted(x), fitted(y), fitted(z)};
}

/// To a mesh or an object.
void add_triangle(auto& shape, std::array<Vertex, 3> corners, SurfaceType type = SurfaceType::plain) {
    const auto first = static_cast<u32>(shape.vertices.size());
    shape.vertices.insert(shape.vertices.end(), corners.begin(), corners.end());
    shape.triangles.push_back({{first, first + 1, first + 2}, type});
}

void add_floor(auto& shape, Area area, int y, SurfaceType type = SurfaceType::plain) {
    const auto [x, z] = area;
    add_triangle(shape, {vertex(x.first, y, z.first), vertex(x.first, y, z.last), vertex(x.last, y, z.last)}, type);
    add_triangle(shape, {vertex(x.first, y, z.first), vertex(x.last, y, z.last), vertex(x.last, y, z.first)}, type);
}

void add_ceiling(auto& shape, Area area, int y) {
    add_floor(shape, {area.x, {area.z.last, area.z.first}}, y);
}

/// Triangles around a small window, at heights near every threshold of the queries.
class Tangle {
public:
    explicit Tangle(std::uint64_t seed, int radius = 20) : random_(seed), radius_(radius) {
        const auto coordinate = [&] {
            return random_.pick({0, 1024, -3072, 8180, -8180, random_.between(-8000, 8000)});
        };
        centre_ = {coordinate(), coordinate()};
        base_ = random_.one_in(4) ? random_.pick({-11'000, 19'900, 32'600, -32'700}) : random_.between(-5000, 5000);
    }

    Area window() const { return Area{{centre_.x, centre_.x}, {centre_.z, centre_.z}}.grown(radius_); }

    Mesh mixed() {
        Mesh mesh;
        if (!random_.one_in(3)) {
            add_floor(mesh, window().grown(5), base_ - random_.pick({0, 100, 400}));
        }
        fill(mesh, random_.between(2, 14));
        if (random_.one_in(2)) {
            fill(mesh.objects.emplace_back(sm64::Object{.collision_distance = 1e6F}), random_.between(1, 8));
        }
        return mesh;
    }

    /// With objects whose collision distances end within the window, and often with many layers.
    Mesh wavering() {
        Mesh mesh = mixed();
        for (int count = random_.between(1, 3); count > 0; --count) {
            sm64::Object& object = mesh.objects.emplace_back();
            fill(object, random_.between(2, 8));
            const Vertex edge = point(radius_);
            const auto away = random_.pick<std::array<int, 3>>({{0, 0, 15}, {0, 60, 0}, {-200, 300, 600}});
            const Vertex origin = vertex(edge.x + away[0], edge.y + away[1], edge.z + away[2]);
            for (Vertex& corner : object.vertices) {
                corner = {wrap<i16>(corner.x - origin.x), wrap<i16>(corner.y - origin.y),
                          wrap<i16>(corner.z - origin.z)};
            }
            object.pose.position = Column{origin.x, origin.z}.at(origin.y);
            object.collision_distance = static_cast<float>(std::hypot(away[0], away[1], away[2]));
        }
        return mesh;
    }

    Mesh crowded() {
        Mesh mesh;
        base_ = 0;
        for (int i = 0; i < 400; ++i) {
            add_triangle(mesh, scrap(point(radius_), 12));
        }
        return mesh;
    }

private:
    int height() {
        return base_ + random_.pick({0, 0, 1, 2, 77, 78, 79, 100, 101, 160, 161, 200, random_.between(-300, 300)});
    }

    Vertex point(int reach) {
        const int x = centre_.x + random_.between(-reach, reach);
        const int y = height();
        return vertex(x, y, centre_.z + random_.between(-reach, reach));
    }

    std::array<Vertex, 3> scrap(Vertex near, int reach) {
        const int tilt = random_.pick({0, 0, 2, 40, 900});
        std::array<Vertex, 3> corners;
        for (Vertex& corner : corners) {
            const std::array offset{random_.between(-reach, reach), random_.between(-tilt, tilt),
                                    random_.between(-reach, reach)};
            corner = vertex(near.x + offset[0], near.y + offset[1], near.z + offset[2]);
        }
        return corners;
    }

    /// The same outline a little higher, facing either way.
    std::array<Vertex, 3> echo(std::array<Vertex, 3> corners) {
        const int rise = height() - base_;
        for (Vertex& corner : corners) {
            corner = vertex(corner.x, corner.y + rise + (random_.one_in(4) ? 1 : 0), corner.z);
        }
        std::swap(corners[1], corners[random_.between<std::size_t>(1, 2)]);
        return corners;
    }

    std::array<Vertex, 3> wall() {
        const Vertex a = point(90);
        const Vertex b = point(90);
        return {vertex(a.x, base_ - 400, a.z), vertex(b.x, base_ - 400, b.z), vertex(a.x, base_ + 900, a.z)};
    }

    void fill(auto& shape, int count) {
        std::array<Vertex, 3> last = scrap(point(radius_), 60);
        for (int i = 0; i < count; ++i) {
            const SurfaceType type = random_.one_in(8)
                                         ? random_.pick({SurfaceType::intangible, SurfaceType::camera_only})
                                         : SurfaceType::plain;
            switch (random_.below(10)) {
                case 0: add_triangle(shape, wall(), type); continue;
                case 1: add_triangle(shape, {last[0], last[1], last[0]}, type); continue;
                case 2:
                case 3:
                case 4: last = echo(last); break;
                case 5: last = {last[1], last[0], point(60)}; break;
                default: {
                    // The largest make the game's 32-bit products wrap.
                    const int reach = random_.pick({3, 30, 30, 90, 90, 3000, 32'000, 60'000});
                    last = scrap(point(radius_), reach);
                }
            }
            add_triangle(shape, last, type);
        }
    }

    Random random_;
    int radius_;
    Column centre_;
    int base_ = 0;
};

constexpr std::uint64_t seeds = 250;

/// Returns the rows.
template <class Row>
std::vector<Row> expect_same_as_brute_force(std::vector<Row> (*find)(const sm64::World&, const Method&),
                                            const Mesh& mesh, Area area) {
    const sm64::World world(mesh, sm64::Lookup::cell_lists);
    std::vector<Row> rows = find(world, {.brute_force = true, .area = area});
    EXPECT_EQ(find(world, {.area = area}), rows);
    return rows;
}

template <class Row>
std::size_t kinds_met_in_tangles(std::vector<Row> (*find)(const sm64::World&, const Method&)) {
    std::set<int> kinds;
    for (std::uint64_t seed = 1; seed <= seeds && !::testing::Test::HasFailure(); ++seed) {
        SCOPED_TRACE(fmt::format("seed {}", seed));
        Tangle tangle(seed);
        for (const Row& row : expect_same_as_brute_force(find, tangle.mixed(), tangle.window())) {
            kinds.insert(static_cast<int>(row.kind));
        }
    }
    return kinds.size();
}

TEST(ScanFinders, PedroSpotsAreThoseOfBruteForceInGeneratedMeshes) {
    EXPECT_EQ(kinds_met_in_tangles(find_pedro_spots), 4U);
}

TEST(ScanFinders, InvisibleWallsAreThoseOfBruteForceInGeneratedMeshes) {
    EXPECT_EQ(kinds_met_in_tangles(find_invisible_walls), 2U);
}

TEST(ScanFinders, BothAreThoseOfBruteForceWhereObjectsComeAndGo) {
    int changed = 0;
    for (std::uint64_t seed = 1; seed <= seeds / 3 && !HasFailure(); ++seed) {
        SCOPED_TRACE(fmt::format("seed {}", seed));
        Tangle tangle(seed, seed % 10 == 0 ? 45 : 14);
        Mesh mesh = tangle.wavering();
        const auto spots = expect_same_as_brute_force(find_pedro_spots, mesh, tangle.window());
        expect_same_as_brute_force(find_invisible_walls, mesh, tangle.window());
        for (sm64::Object& object : mesh.objects) {
            object.collision_distance = 1e6F;
        }
        const sm64::World unlimited(mesh, sm64::Lookup::cell_lists);
        changed += find_pedro_spots(unlimited, {.area = tangle.window()}) != spots ? 1 : 0;
    }
    EXPECT_GT(changed, 20);
}

TEST(ScanFinders, ACrowdedCellIsSplitWithoutLoss) {
    Tangle tangle(3, 30);
    Mesh mesh = tangle.crowded();
    // Into the middle of one cell.
    const Column by{500 - tangle.window().x.first, 500 - tangle.window().z.first};
    for (Vertex& corner : mesh.vertices) {
        corner = vertex(corner.x + by.x, corner.y, corner.z + by.z);
    }
    const Area area{{500, 560}, {500, 560}};
    EXPECT_GT(expect_same_as_brute_force(find_pedro_spots, mesh, area).size(), 100U);
    EXPECT_GT(expect_same_as_brute_force(find_invisible_walls, mesh, area).size(), 20U);
}

TEST(ScanFinders, ATriangleWhoseEdgeTestWrapsHasTheColumnsThatTheGameGivesIt) {
    // Its normal wraps too, so the game takes it for a ceiling, which lies beyond its tip and not within it.
    Mesh mesh;
    add_triangle(mesh, {vertex(-32'768, 0, -32'768), vertex(0, 0, 4700), vertex(24'575, 0, -32'768)});
    const Area area = Area{{0, 0}, {4700, 4700}}.grown(20);
    add_floor(mesh, area, -100);
    const auto spots = expect_same_as_brute_force(find_pedro_spots, mesh, area);
    EXPECT_THAT(spots, ::testing::Not(IsEmpty()));
    for (const PedroSpot& spot : spots) {
        EXPECT_GE(spot.column.z, 4700);
    }
}

TEST(ScanFinders, WorldsWithoutSurfacesGiveNothing) {
    Mesh without_area;
    add_triangle(without_area, {vertex(0, 0, 0), vertex(50, 0, 50), vertex(100, 0, 100)});
    add_triangle(without_area, {vertex(9, 90, 9), vertex(9, 90, 9), vertex(9, 90, 9)});
    for (const Mesh& mesh : {Mesh{}, without_area}) {
        for (const bool brute_force : {false, true}) {
            EXPECT_THAT(find_pedro_spots(sm64::World(mesh), {.brute_force = brute_force}), IsEmpty());
            EXPECT_THAT(find_invisible_walls(sm64::World(mesh), {.brute_force = brute_force}), IsEmpty());
        }
    }
}

constexpr Area yard{{-100, 100}, {-100, 100}};
constexpr Area ledge{{-10, 10}, {-10, 10}};

std::vector<PedroSpot> spots_on_ledge(int height, int gap, unsigned threads = 1) {
    Mesh mesh;
    add_floor(mesh, ledge, height);
    add_ceiling(mesh, ledge, height + gap);
    add_floor(mesh, yard, 0);
    return find_pedro_spots(sm64::World(mesh), {.threads = threads});
}

TEST(ScanFinders, AGapIsFrom2To160) {
    EXPECT_THAT(spots_on_ledge(500, 1), IsEmpty());
    EXPECT_THAT(spots_on_ledge(500, 161), IsEmpty());
    for (const int gap : {2, 160}) {
        std::uint64_t columns = 0;
        for (const PedroSpot& spot : spots_on_ledge(500, gap)) {
            columns += spot.columns;
        }
        EXPECT_EQ(columns, 21U * 21U) << gap;
    }
}

TEST(ScanFinders, AHoverIsMoreThan100AboveTheFloorBeside) {
    EXPECT_EQ(spots_on_ledge(100, 150).at(0).kind, PedroKind::edge);
    const PedroSpot spot = spots_on_ledge(101, 150).at(0);
    EXPECT_EQ(spot.kind, PedroKind::hover);
    EXPECT_EQ(spot.column, (Column{-10, -10}));
    EXPECT_EQ(spot.from, (Column{-11, -10}));
}

TEST(ScanFinders, ThreadsChangeNothing) {
    EXPECT_EQ(spots_on_ledge(500, 100, 3), spots_on_ledge(500, 100));
}

TEST(ScanFinders, AFloorThatOnlyAnIntangibleOneLeadsToIsFound) {
    Mesh mesh;
    add_floor(mesh, ledge, 1000, SurfaceType::intangible);
    add_floor(mesh, ledge, 500, SurfaceType::intangible);
    add_ceiling(mesh, ledge, 600);
    const auto spots = expect_same_as_brute_force(find_pedro_spots, mesh, ledge);
    ASSERT_THAT(spots, ::testing::Not(IsEmpty()));
    EXPECT_EQ(spots[0].floor, 2);
    EXPECT_EQ(spots[0].kind, PedroKind::gap);
}

std::vector<InvisibleWall> walls_beside_crack(int width) {
    Mesh mesh;
    add_floor(mesh, {{1000, 1023}, {10, 19}}, 0);
    add_floor(mesh, {{1024 + width, 1050}, {10, 19}}, 30);
    return find_invisible_walls(sm64::World(mesh), {});
}

TEST(ScanFinders, AHoleIsOneColumnWide) {
    EXPECT_THAT(walls_beside_crack(0), IsEmpty());
    EXPECT_THAT(walls_beside_crack(2), IsEmpty());
    const auto walls = walls_beside_crack(1);
    ASSERT_THAT(walls, SizeIs(2));
    EXPECT_EQ(walls[1], (InvisibleWall{WallKind::hole, 1, {1024, 10}, sm64::no_ceil_height, {1023, 10}, 0, 9, 9}));
    EXPECT_EQ(walls[0].columns, 1U);
}

std::vector<InvisibleWall> walls_around_slab(int overhang, int ground) {
    Mesh mesh;
    add_floor(mesh, ledge, 500);
    add_ceiling(mesh, {{ledge.x.first, ledge.x.last + overhang}, ledge.z}, 400);
    add_floor(mesh, yard, ground);
    return find_invisible_walls(sm64::World(mesh), {});
}

TEST(ScanFinders, ACeilingIsExposedWhereItSticksOutFromUnderAFloor) {
    EXPECT_THAT(walls_around_slab(0, 0), IsEmpty());
    EXPECT_THAT(walls_around_slab(1, 400), IsEmpty());
    for (const int ground : {398, 399}) {
        std::uint64_t columns = 0;
        for (const InvisibleWall& wall : walls_around_slab(5, ground)) {
            EXPECT_EQ(wall.kind, WallKind::exposed_ceiling);
            EXPECT_EQ(wall.column.x, 11);
            EXPECT_EQ(wall.from_y, 500);
            EXPECT_EQ(wall.blocking, ground == 398 ? wall.columns : 0);
            columns += wall.columns;
        }
        EXPECT_EQ(columns, 21U);
    }
}

TEST(ScanFinders, ASpotIsEnteredOnlyFromWhereItsObjectsAreSolid) {
    Mesh mesh;
    add_floor(mesh, yard, 0);
    add_floor(mesh, ledge, 500);
    // The columns within 11 of the middle are one more than the ledge has along each axis.
    add_ceiling(mesh.objects.emplace_back(sm64::Object{.pose = {.position = {0, 500, 0}}}), ledge, 100);
    const auto best_kind = [&](float distance) {
        mesh.objects[0].collision_distance = distance;
        return std::ranges::max(expect_same_as_brute_force(find_pedro_spots, mesh, ledge), {}, &PedroSpot::kind).kind;
    };
    EXPECT_EQ(best_kind(11), PedroKind::step);
    EXPECT_EQ(best_kind(11.01F), PedroKind::hover);
}

TEST(ScanFinders, AnObjectFarBelowNeitherFillsACrackNorStopsMario) {
    Mesh mesh;
    add_floor(mesh, {{-20, -1}, ledge.z}, 0);
    add_floor(mesh, {{1, 20}, ledge.z}, 0);
    sm64::Object& below = mesh.objects.emplace_back(sm64::Object{.pose = {.position = {0, -1500, 0}}});
    add_floor(below, ledge, 0);
    add_ceiling(below, ledge, 300);
    const auto kinds = [&](float distance) {
        below.collision_distance = distance;
        std::set<WallKind> found;
        for (const InvisibleWall& wall : expect_same_as_brute_force(find_invisible_walls, mesh, ledge)) {
            found.insert(wall.kind);
        }
        return found;
    };
    EXPECT_EQ(kinds(1000), std::set{WallKind::hole});
    EXPECT_EQ(kinds(2000), std::set{WallKind::exposed_ceiling});
}

/// Returns the work of the default, and of brute force.
template <class Row>
std::pair<std::uint64_t, std::uint64_t> work_of(std::vector<Row> (*find)(const sm64::World&, const Method&),
                                                const Mesh& mesh) {
    const sm64::World world(mesh, sm64::Lookup::cell_lists);
    const Area area{{470, 549}, {470, 549}};
    Work fast{0};
    Work brute{0};
    EXPECT_EQ(find(world, {.area = area, .work = &fast}),
              find(world, {.brute_force = true, .area = area, .work = &brute}));
    return {fast, brute};
}

TEST(ScanFinders, NoPileOfTrianglesTakesTheWorkOfBruteForce) {
    for (const testing::Pile& pile : testing::piles()) {
        for (const int layers : {3, 16}) {
            SCOPED_TRACE(fmt::format("{} of {}", pile.name, layers));
            const Mesh mesh = pile.make(layers);
            const auto [spots, spots_by_force] = work_of(find_pedro_spots, mesh);
            EXPECT_GT(spots, 0U);
            EXPECT_LT(2 * spots, spots_by_force);
            const auto [walls, walls_by_force] = work_of(find_invisible_walls, mesh);
            EXPECT_LT(walls, walls_by_force);
        }
    }
}

TEST(ScanFinders, WorkGrowsMoreSlowlyThanTheCopiesOfATriangle) {
    const auto work = [](int layers) { return work_of(find_pedro_spots, testing::piles()[0].make(layers)).first; };
    EXPECT_LT(work(32), 32 * work(1));
}

}  // namespace
}  // namespace lockstep::scan
