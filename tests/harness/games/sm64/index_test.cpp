// The index and the batches give what the game's cell lists give, to the bit, and trap where they do.
#include "lockstep/sm64/detail/index.hpp"

#include <bit>
#include <cmath>
#include <limits>

#include <gmock/gmock.h>

#include "games/sm64/batch.hpp"
#include "lockstep/sm64/routines.hpp"
#include "lockstep/sm64/step.hpp"
#include "sm64/game.hpp"

namespace lockstep::sm64 {
namespace {

using Limits = std::numeric_limits<float>;
using Words = std::vector<u32>;

void add(Words& words, Float value) {
    words.push_back(std::bit_cast<u32>(value.value()));
}

void add(Words& words, i32 value) {
    words.push_back(as_unsigned(value));
}

void add(Words& words, const Vec3& pos) {
    for (const Float part : {pos.x, pos.y, pos.z}) {
        add(words, part);
    }
}

void add(Words& words, SurfaceHit hit) {
    add(words, hit.surface);
    add(words, hit.height);
}

Words words_of(const auto&... parts) {
    Words words;
    (add(words, parts), ...);
    return words;
}

/// Keeps all that each quarter step found.
struct Steps : Observer {
    void action_entered(Action /*from*/, Action /*to*/, u32 /*argument*/, std::string_view /*cause*/) override {}
    void noted(std::string_view /*event*/, SurfaceId surface) override { add(words, surface); }
    void stepped(const StepReport& step) override {
        const Surroundings& found = step.found;
        std::ranges::copy(words_of(found.pos, found.lower_wall, found.upper_wall, found.floor, found.ceil),
                          std::back_inserter(words));
    }

    Words words;
};

/// Slivers, needles, leaning walls, steep floors, and triangles so large that the game's integers wrap.
Mesh degenerate_mesh(Random& random) {
    Mesh mesh;
    const auto coordinate = [&] {
        return random.pick({random.between(-300, 300), random.between(-300, 300),
                            random.between(-2, 2) * 1024 + random.between(-51, 51),
                            random.pick({-1, 1}) * (random.pick({8192, 24576, 32766}) + random.between(-2, 1))});
    };
    for (u32 first = 0; first < 3 * 40; first += 3) {
        const int size = random.pick({2, 40, 200, 200, 1500, 1500, 65535});
        const int rise = random.pick({0, size, size, 100 * size});
        const auto near = [&](Vertex at, int across, int up) {
            return Vertex{wrap<i16>(at.x + random.between(-across, across)), wrap<i16>(at.y + random.between(-up, up)),
                          wrap<i16>(at.z + random.between(-across, across))};
        };
        const Vertex a{wrap<i16>(coordinate()),
                       wrap<i16>(random.one_in(8) ? random.pick({-11000, 20000}) : coordinate()),
                       wrap<i16>(coordinate())};
        const Vertex b = near(a, size, rise);
        const Vertex c = random.one_in(2) ? near(a, size, rise) : near(b, random.pick({0, 1, size / 100}), size);
        mesh.vertices.insert(mesh.vertices.end(), {a, b, c});
        const auto type =
            random.one_in(5)
                ? random.pick({SurfaceType::intangible, SurfaceType::camera_only, SurfaceType::vanish_cap_wall})
                : SurfaceType::plain;
        mesh.triangles.push_back({{first, first + 1, first + 2}, type});
    }
    if (random.one_in(2)) {
        mesh.objects.push_back(
            {"twin", {.position = {30, 20, 10}}, mesh.vertices, {mesh.triangles.begin(), mesh.triangles.begin() + 8}});
    }
    return mesh;
}

/// So many long triangles in one cell that quartering it runs out of its allowance.
Mesh thicket(Random& random) {
    Mesh mesh;
    for (u32 first = 0; first < 3 * 300; first += 3) {
        const auto anywhere = [&] {
            return Vertex{random.between<i16>(60, 960), random.between<i16>(0, 900), random.between<i16>(60, 960)};
        };
        const Vertex a = anywhere();
        mesh.vertices.insert(mesh.vertices.end(), {a, anywhere(), random.one_in(3) ? Vertex{a.x, 0, a.z} : anywhere()});
        mesh.triangles.push_back({{first, first + 1, first + 2}});
    }
    return mesh;
}

struct Family {
    const char* name;
    Mesh (*make)(Random&);
    int worlds;
};

void PrintTo(const Family& family, std::ostream* out) {  // NOLINT(readability-identifier-naming)
    *out << family.name;
}

class Sm64Index : public ::testing::TestWithParam<Family> {
protected:
    void for_each_world(auto check) {
        for (int round = 0; round < GetParam().worlds && !HasFailure(); ++round) {
            SCOPED_TRACE(round);
            lists = World(GetParam().make(random), Lookup::cell_lists);
            indexed = World(lists.mesh());
            check();
        }
    }

    /// On a surface's outline or inside it, and then at one of the limits of its reach.
    Vec3 near_a_surface() {
        const Surface& surface = random.pick(lists.surfaces());
        const auto share = [&] { return random.pick({0.0F, 1.0F, random.real(0, 1), random.real(0, 1)}); };
        const std::array shares{share(), share()};
        const float out =
            surface.kind == SurfaceKind::wall ? random.pick({-50.0F, 24.0F, 49.9F, 50.0F, random.real(-50, 50)}) : 0;
        const auto along = [&](i16 Vertex::*axis, Float normal) {
            const auto& [a, b, c] = surface.vertices;
            return std::lerp(std::lerp(static_cast<float>(a.*axis), static_cast<float>(b.*axis), shares[0]),
                             static_cast<float>(c.*axis), shares[1]) +
                   out * normal.value();
        };
        Vec3 pos{along(&Vertex::x, surface.normal.x), along(&Vertex::y, 0), along(&Vertex::z, surface.normal.z)};
        pos.y += random.pick({0.0F, -30.0F, -60.0F, -150.0F, -78.0F, 78.0F, random.real(-200, 200)});
        return pos;
    }

    float disturbed(float value) {
        switch (random.below(120) / 3) {
            case 0: return value + 65536.0F * static_cast<float>(random.between(-2, 2));
            case 1: return random.real(-9000, 9000);
            case 2:
                return random.pick({-1.0F, 1.0F}) *
                       random.pick({0.0F, 0.5F, 1e-30F, Limits::min(), 8191.5F, 8192.0F, 24575.5F, 32767.5F, 0x1p31F,
                                    Limits::denorm_min(), Limits::infinity(), Limits::quiet_NaN()});
            case 3:
            case 4:
            case 5:
            case 6: return std::round(value / detail::tile_size) * detail::tile_size + random.real(-1.5, 1.5);
            default: return random.one_in(2) ? value : value + random.real(-1.5, 1.5);
        }
    }

    Vec3 any_point() {
        const Vec3 pos = near_a_surface();
        return {disturbed(pos.x.value()), disturbed(pos.y.value()), disturbed(pos.z.value())};
    }

    /// `ask` gives words of a world. A trap gives its cause.
    void expect_same(const Vec3& pos, auto ask) const {
        const auto answer = [&](const World& world) -> std::pair<Words, std::string_view> {
            try {
                return {ask(world), ""};
            } catch (const Halt& stop) {
                return {{}, stop.what()};
            }
        };
        ASSERT_EQ(answer(indexed), answer(lists))
            << std::hexfloat << pos.x.value() << ", " << pos.y.value() << ", " << pos.z.value();
    }

    Random random{1};
    World lists{{}, Lookup::cell_lists};
    World indexed;
};

INSTANTIATE_TEST_SUITE_P(, Sm64Index,
                         ::testing::Values(Family{"yards", games::sm64::generate_mesh, 8},
                                           Family{"degenerate", degenerate_mesh, 16}, Family{"thickets", thicket, 1}),
                         ::testing::PrintToStringParamName());

TEST_P(Sm64Index, AnswersQueriesAsTheListsDo) {
    int pushes = 0;
    int floors = 0;
    for_each_world([&] {
        for (int query = 0; query < 2000 && !HasFailure(); ++query) {
            const Vec3 pos = any_point();
            const float offset_y = random.one_in(8) ? disturbed(-10) : random.pick({0.0F, 30.0F, 60.0F, 150.0F});
            const float radius = random.one_in(8) ? disturbed(50) : random.pick({24.0F, 50.0F, 50.0F});
            const bool vanish_cap = random.one_in(2);
            expect_same(pos, [&](const World& world) {
                const SurfaceHit floor = world.find_floor(pos);
                floors += floor.surface != no_surface ? 1 : 0;
                return words_of(floor, world.find_ceil(pos));
            });
            expect_same(pos, [&](const World& world) {
                const WallPush push = world.find_wall_collisions(pos, offset_y, radius, vanish_cap);
                pushes += push.count;
                return words_of(push.pos, push.count, push.walls[0], push.walls[1], push.walls[2], push.walls[3]);
            });
        }
    });
    EXPECT_GT(floors, 200 * GetParam().worlds);
    EXPECT_GT(pushes, 100 * GetParam().worlds);
}

TEST_P(Sm64Index, GivesAStepWhatTheListsDo) {
    for_each_world([&] {
        for (int query = 0; query < 1000 && !HasFailure(); ++query) {
            State start = standing_at(any_point());
            start.action = random.pick({Action::freefall, Action::dive_slide});
            start.forward_vel = random.real(-60, 60);
            start.face_yaw = Angle(random.between(0, 0xFFFF));
            start.flags.set_if(random.one_in(2), Flag::vanish_cap);
            expect_same(start.pos, [&](const World& world) {
                Steps steps;
                State mario = start;
                air_quarter_step(mario, world, start.pos, Grabs::ledge, &steps);
                mario = start;
                add(steps.words, static_cast<i32>(step(mario, world, {}, &steps).exit));
                add(steps.words, mario.pos);
                add(steps.words, SurfaceHit{mario.ceil, mario.ceil_height});
                return steps.words;
            });
        }
    });
}

TEST_P(Sm64Index, AnswersABatchAsTheListsDo) {
    for_each_world([&] {
        std::array<std::vector<float>, 3> axes;
        std::vector<Words> expected;
        for (const auto count = random.between<std::size_t>(1000, 1100); expected.size() < count;) {
            const Vec3 pos = any_point();
            try {
                expected.push_back(words_of(lists.find_floor(pos), lists.find_ceil(pos)));
            } catch (const Halt&) {
                continue;
            }
            axes[0].push_back(pos.x.value());
            axes[1].push_back(pos.y.value());
            axes[2].push_back(pos.z.value());
        }
        std::vector<SurfaceHit> floors(expected.size());
        std::vector<SurfaceHit> ceilings(expected.size());
        for (const batch::Vectors vectors : {batch::widest_vectors(), batch::Vectors::none}) {
            batch::find_floors(indexed, {axes[0], axes[1], axes[2]}, floors, vectors);
            batch::find_ceilings(indexed, {axes[0], axes[1], axes[2]}, ceilings, vectors);
            for (std::size_t i = 0; i < expected.size(); ++i) {
                ASSERT_EQ(words_of(floors[i], ceilings[i]), expected[i]) << "point " << i;
            }
        }
    });
    if (batch::widest_vectors() == batch::Vectors::none) {
        GTEST_SKIP() << "this CPU has no AVX2, so points were only looked up one by one";
    }
}

Mesh one_triangle(Vertex a, Vertex b, Vertex c) {
    return {.vertices = {a, b, c}, .triangles = {{{0, 1, 2}}}};
}

TEST(Sm64IndexEdges, AWallPushesFromTheVeryEndOfItsReachInEveryTile) {
    // Each runs through the origin to the opposite of this end.
    for (const Vertex end :
         {Vertex{4000, 0, 370}, {4000, 0, -2900}, {370, 0, 4000}, {-370, 0, 4000}, {-2900, 0, 4000}}) {
        const World world(one_triangle({wrap<i16>(-end.x), 0, wrap<i16>(-end.z)}, end, {0, 30000, 0}));
        const Vec3 normal = world.surface(0).normal;
        for (int step = -7800; step < 7800; ++step) {
            const Float share = Float::from_integer(step) / 8000.0F;
            const float out = step % 2 == 0 ? 49.99F : -49.99F;
            const Vec3 pos{share * Float::from_integer(end.x) + normal.x * out, 0,
                           share * Float::from_integer(end.z) + normal.z * out};
            ASSERT_EQ(world.find_wall_collisions(pos, 1, 50).count, 1) << end.x << ", step " << step;
        }
    }
}

TEST(Sm64IndexEdges, AHugeTriangleIsFoundWhereverItsSidesWrap) {
    Random random(1);
    const auto far = [&] { return wrap<i16>(random.pick({-32768, 22576}) + random.between(0, 2000)); };
    for (int round = 0; round < 100; ++round) {
        const World lists(one_triangle({far(), 0, far()}, {far(), 0, far()}, {far(), 0, far()}), Lookup::cell_lists);
        const World indexed(lists.mesh());
        for (int query = 0; query < 100; ++query) {
            const Vec3 pos{random.real(-8192, 8192), 0, random.real(-8192, 8192)};
            ASSERT_EQ(words_of(indexed.find_floor(pos), indexed.find_ceil(pos)),
                      words_of(lists.find_floor(pos), lists.find_ceil(pos)))
                << round;
        }
    }
}

TEST(Sm64Batch, TrapsAsOneQueryDoesAndRefusesUnequalLengths) {
    std::vector<float> values(64);
    std::vector<SurfaceHit> hits(64);
    for (const Lookup lookup : {Lookup::index, Lookup::cell_lists}) {
        const World empty({}, lookup);
        for (const float bad : {Limits::quiet_NaN(), Limits::denorm_min(), 0x1p31F}) {
            values[21] = bad;
            EXPECT_THROW(batch::find_floors(empty, {values, values, values}, hits), Halt) << bad;
        }
        values[21] = -0x1p31F;
        batch::find_ceilings(empty, {values, values, values}, hits);
        EXPECT_EQ(words_of(hits[21]), words_of(SurfaceHit{no_surface, no_ceil_height}));
        EXPECT_THROW(batch::find_floors(empty, {values, {}, values}, hits), std::invalid_argument);
    }
}

TEST(Sm64IndexSize, IsBoundedWhereQuarteringDropsNothing) {
    Random random(1);
    const World world(thicket(random));
    const std::size_t listed = world.cell_list(SurfaceKind::floor, 8, 8).size();
    constexpr std::size_t list_ends = 257;
    EXPECT_LE(world.index()->floor_grid.entries.size(), 4096 + 2 * listed + list_ends);
}

}  // namespace
}  // namespace lockstep::sm64
