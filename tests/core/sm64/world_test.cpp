// The game's arithmetic, its loader and its collision queries.
#include <bit>
#include <limits>
#include <stdexcept>

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "core/sm64/stage.hpp"

namespace lockstep::sm64::testing {
namespace {

using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::IsEmpty;
using ::testing::ThrowsMessage;
using Limits = std::numeric_limits<float>;

u32 bits(Float value) {
    return std::bit_cast<u32>(value.value());
}

/// CRC-32 of big-endian words.
class Checksum {
public:
    void add(u32 word, int bytes) {
        for (int byte = bytes - 1; byte >= 0; --byte) {
            crc_ ^= (word >> (8 * byte)) & 0xFFU;
            for (int bit = 0; bit < 8; ++bit) {
                crc_ = (crc_ >> 1U) ^ ((crc_ & 1U) * 0xEDB88320U);
            }
        }
    }

    u32 value() const { return ~crc_; }

private:
    u32 crc_ = ~0U;
};

World triangle(Vertex a, Vertex b, Vertex c) {
    return World({.vertices = {a, b, c}, .triangles = {{{0, 1, 2}}}});
}

TEST(Sm64Numbers, TheTablesHaveTheGamesChecksums) {
    Checksum sines;
    for (int i = 0; i < 5120; ++i) {
        sines.add(bits(sine(Angle(i * 16))), 4);
    }
    EXPECT_EQ(sines.value(), 0x70B84A01);
    Checksum arctangents;
    for (int i = 0; i <= 1024; ++i) {
        arctangents.add(as_unsigned(yaw_of(1024, Float::from_integer(i)).units), 2);
    }
    EXPECT_EQ(arctangents.value(), 0x7B11C43E);
}

TEST(Sm64Numbers, YawInvertsSineAndCosineAllRound) {
    for (int units = 0; units < 0x10000; units += 16) {
        const Angle angle(units);
        ASSERT_LE((yaw_of(cosine(angle), sine(angle)) - angle).magnitude(), 6) << units;
    }
    EXPECT_EQ(yaw_of(0, 0).units, 0);
    EXPECT_EQ(yaw_of(-0.0F, -0.0F).units, 0);
    EXPECT_THROW(yaw_of(Limits::infinity(), Limits::infinity()), Halt);
}

TEST(Sm64Numbers, TruncationTrapsJustPast32Bits) {
    EXPECT_EQ(Float(-0x1p31F).truncated(), std::numeric_limits<i32>::min());
    EXPECT_EQ(Float(0x1.FFFFFEp30F).truncated(), 0x7FFFFF80);
    EXPECT_EQ(Float(-1.9F).truncated(), -1);
    for (const float value :
         {0x1p31F, -0x1.000002p31F, Limits::infinity(), Limits::quiet_NaN(), Limits::denorm_min()}) {
        EXPECT_THROW(Float(value).truncated(), Halt) << value;
    }
}

TEST(Sm64Numbers, UnderflowGivesASignedZeroAndOverflowInfinity) {
    EXPECT_EQ(bits(Float(Limits::min()) / 4.0F), 0);
    EXPECT_EQ(bits(Float(-Limits::min()) * 0.5F), 0x80000000);
    EXPECT_EQ((Float(Limits::max()) * 2.0F).value(), Limits::infinity());
    EXPECT_EQ((Float(1) / 0.0F).value(), Limits::infinity());
}

TEST(Sm64Numbers, InvalidOperationsTrapButADenormalMayBeCompared) {
    EXPECT_THROW(Float(Limits::infinity()) * 0.0F, Halt);
    EXPECT_THROW(Float(-1).sqrt(), Halt);
    EXPECT_THROW(-Float(Limits::denorm_min()), Halt);
    EXPECT_THROW(static_cast<void>(Float(Limits::quiet_NaN()) < 0.0F), Halt);
    EXPECT_TRUE(Float(Limits::denorm_min()) > 0.0F);
}

TEST(Sm64Loader, RefusesAVertexIndexOutOfRange) {
    Level level = flat();
    level.mesh.triangles[1].vertices[2] = 4;
    EXPECT_THAT([&] { return World(level.mesh); }, ThrowsMessage<std::invalid_argument>(HasSubstr("triangles[1][2]")));
}

TEST(Sm64Loader, DropsATriangleWithoutAreaButKeepsItsIndex) {
    Level level = flat();
    level.mesh.triangles.insert(level.mesh.triangles.begin(), Triangle{{0, 1, 1}});
    const World world(level.mesh);
    EXPECT_EQ(world.surface(0).kind, SurfaceKind::dropped);
    EXPECT_THAT(world.cell_list(SurfaceKind::floor, 8, 8), ElementsAre(1, 2));
    EXPECT_THAT(world.cell_list(SurfaceKind::wall, 4, 8), IsEmpty());
}

TEST(Sm64Loader, ACellsMarginIs49Units) {
    const auto listed = [](i16 from_x, i16 to_x, int cell) {
        return !triangle({from_x, 0, 100}, {from_x, 0, 200}, {to_x, 0, 200})
                    .cell_list(SurfaceKind::floor, cell, 8)
                    .empty();
    };
    EXPECT_TRUE(listed(49, 500, 7));
    EXPECT_FALSE(listed(50, 500, 7));
    EXPECT_TRUE(listed(500, 975, 9));
    EXPECT_FALSE(listed(500, 974, 9));
}

TEST(Sm64Loader, AHugeFloorsNormalWrapsAndMakesItACeiling) {
    EXPECT_EQ(triangle({-23000, 0, -23000}, {-23000, 0, 23000}, {23000, 0, 23000}).surface(0).kind, SurfaceKind::floor);
    EXPECT_EQ(triangle({-24000, 0, -24000}, {-24000, 0, 24000}, {24000, 0, 24000}).surface(0).kind,
              SurfaceKind::ceiling);
}

TEST(Sm64Collision, ALevelFloorAtZeroHasTheHeightMinusZero) {
    EXPECT_EQ(bits(World(flat().mesh).find_floor({1000, 0, 0}).height), 0x80000000);
}

TEST(Sm64Collision, TheFirstFloorByItsFirstVertexHidesAHigherOne) {
    const World world(Level().floor(100).strip({0, -100}, {400, 100}).mesh);
    EXPECT_EQ(world.find_floor({1000, 1000, 0}).height.value(), 100);
}

TEST(Sm64Collision, TheMapEndsAt8192AndRepeatsEvery65536) {
    const World world(Level().floor(0, -9000, 9000).mesh);
    EXPECT_NE(world.find_floor({0, 0, 8191.9F}).surface, no_surface);
    EXPECT_EQ(world.find_floor({0, 0, 8192}).surface, no_surface);
    EXPECT_EQ(world.find_floor({0, 0, -8192}).surface, no_surface);
    EXPECT_NE(world.find_floor({0, 65536, -3 * 65536}).surface, no_surface);
}

TEST(Sm64Collision, FloorsBelowMinus11000AndCeilingsAbove20000DoNotExist) {
    EXPECT_NE(World(Level().floor(-10999).mesh).find_floor({}).surface, no_surface);
    EXPECT_EQ(World(Level().floor(-11001).mesh).find_floor({}).surface, no_surface);
    EXPECT_NE(World(Level().ceiling(19999).mesh).find_ceil({}).surface, no_surface);
    EXPECT_EQ(World(Level().ceiling(20001).mesh).find_ceil({}).surface, no_surface);
}

TEST(Sm64Collision, AnIntangibleFloorRepeatsTheSearchFrom200Lower) {
    const auto under_intangible = [](i16 y) {
        return World(Level().floor(500, -4000, 4000, SurfaceType::intangible).floor(y).mesh).find_floor({0, 600, 0});
    };
    EXPECT_EQ(under_intangible(378).height.value(), 378);
    EXPECT_EQ(under_intangible(379).surface, no_surface);
    EXPECT_EQ(under_intangible(379).height.value(), 500);
}

TEST(Sm64Collision, WallsPushFromTheSamePointAndFourAreRemembered) {
    Level level;
    for (int i = 0; i < 5; ++i) {
        level.wall(100);
    }
    const WallPush push = World(level.mesh).find_wall_collisions({1000, 0, 60}, 30, 50);
    EXPECT_EQ(push.count, 5);
    EXPECT_EQ(push.pos.z.value(), 10);
    EXPECT_EQ(push.last_remembered(), 7);
}

TEST(Sm64Collision, AWallQueryNearZeroFlushesAsTheConsoleDoes) {
    // The distance is 0.6 of the smallest normal float, which the console makes 0.
    const World slanted = triangle({0, 500, 0}, {-400, -100, 300}, {400, -100, -300});
    ASSERT_EQ(slanted.surface(0).origin_offset.value(), 0);
    EXPECT_EQ(slanted.find_wall_collisions({Limits::min(), 0, 0}, 30, 0).count, 1);
    EXPECT_EQ(slanted.find_wall_collisions({4 * Limits::min(), 0, 0}, 30, 0).count, 0);
}

TEST(Sm64Collision, SomeSurfacesLetHimThrough) {
    const World grate(Level().wall(100, 0, 4000, SurfaceType::vanish_cap_wall).mesh);
    EXPECT_EQ(grate.find_wall_collisions({1000, 0, 60}, 30, 50, false).count, 1);
    EXPECT_EQ(grate.find_wall_collisions({1000, 0, 60}, 30, 50, true).count, 0);
    constexpr SurfaceType unseen = SurfaceType::camera_only;
    const World world(Level().wall(100, 0, 500, unseen).floor(0, 0, 500, unseen).ceiling(500, 0, 500, unseen).mesh);
    EXPECT_EQ(world.find_wall_collisions({1000, 0, 60}, 30, 50).count, 0);
    EXPECT_EQ(world.find_floor({1000, 0, 60}).surface, no_surface);
    EXPECT_EQ(world.find_ceil({1000, 0, 60}).surface, no_surface);
}

TEST(Sm64Collision, BoxesExcludeTheirEdgesAndOnlyMultiplesOfTenAreGas) {
    const World world({.water_boxes = {{55, 0, 0, 10, 10, 1}, {60, 0, 0, 10, 10, 2}, {49, 0, 0, 10, 10, 3}}});
    EXPECT_EQ(world.find_gas_level(5, 5), 2);
    EXPECT_EQ(world.find_water_level(0.01F, 9.99F), 3);
    EXPECT_EQ(world.find_water_level(0, 5), -11000);
    EXPECT_EQ(world.find_water_level(5, 10), -11000);
}

}  // namespace
}  // namespace lockstep::sm64::testing
