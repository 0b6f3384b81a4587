// What has been published about Sonic's jump, claim by claim, and the quirks that ports get wrong.
#include <algorithm>
#include <cmath>
#include <numbers>
#include <type_traits>

#include <gtest/gtest.h>

#include "lockstep/sonic1/routines.hpp"
#include "lockstep/sonic1/step.hpp"

namespace lockstep::sonic1 {
namespace {

static_assert(std::is_trivially_copyable_v<State>);

/// He stands at x = 256 on a floor whose top pixel is y = 512, and which ends at x = 1024.
class Sonic : public ::testing::Test {
protected:
    Sonic() {
        world.shapes[1] = Shape::full();
        world.block_shapes[1] = 1;
        world.chunks[1][0].fill(1 | cell::solid);
        std::fill_n(world.layout[2].begin(), 4, 1);
    }

    void play(Buttons held, int frames = 1) {
        for (int frame = 0; frame < frames; ++frame) {
            ASSERT_EQ(step(sonic, world, held), Outcome::played);
        }
    }

    double exact_y() const { return sonic.y + sonic.y_sub / 65536.0; }

    struct Flight {
        double apex = 0;  ///< The rise of his feet, in pixels.
        int updates = 0;  ///< After the frame of the press, up to that of the landing.
    };

    /// The button is down for `frames` frames, that of the press included.
    Flight jump_holding(int frames) {
        play(button::a);
        const double curled_y = exact_y();
        Flight flight;
        while (sonic.in_air && flight.updates < 1000) {
            play(++flight.updates < frames ? button::a : 0);
            flight.apex = std::max(flight.apex, curled_y - exact_y());
        }
        return flight;
    }

    /// Far from the floor, and falling.
    void drop(i16 y_speed) { sonic = {.x = 2000, .y = 100, .y_speed = y_speed, .in_air = true}; }

    World world;
    State sonic{.x = 256, .y = 492};
};

using SonicJump = Sonic;

TEST_F(SonicJump, TakesOffAt0x680) {
    play(button::a);
    EXPECT_EQ(sonic.y_speed, -0x680);
    EXPECT_EQ(sonic.x_speed, 0);
}

TEST_F(SonicJump, TakesOffAt0x380UnderWater) {
    sonic.underwater = true;
    play(button::c);
    EXPECT_EQ(sonic.y_speed, -0x380);
}

TEST_F(SonicJump, GoesAlongTheNormalAndAddsToHisSpeed) {
    sonic.angle = 236;
    sonic.x_speed = 1000;
    sonic.y_speed = -500;
    play(button::b);
    EXPECT_EQ(sonic.x_speed, 1000 - 780);
    EXPECT_EQ(sonic.y_speed, -500 - 1463);
}

TEST_F(SonicJump, StandsStillOnThePressFrame) {
    sonic.x_speed = sonic.ground_speed = 0x600;
    play(button::a | button::right);
    EXPECT_TRUE(sonic.in_air);
    EXPECT_EQ(sonic.x, 256);
    EXPECT_EQ(sonic.y + sonic.y_radius, 511);
}

TEST_F(SonicJump, CurlsUpAndDrops5Pixels) {
    play(button::a);
    EXPECT_EQ(sonic.y, 492 + 5);
    EXPECT_EQ(sonic.x_radius, 7);
    EXPECT_EQ(sonic.y_radius, 14);
}

TEST_F(SonicJump, GravityIs0x38WhetherHeldOrNot) {
    for (const Buttons held : {button::a, Buttons{0}}) {
        drop(-0x100);
        sonic.jumping = true;
        play(held, 10);
        EXPECT_EQ(sonic.y_speed, -0x100 + 10 * 0x38);
    }
}

TEST_F(SonicJump, MovesByTheSpeedFromBeforeGravity) {
    play(button::a, 2);
    EXPECT_EQ(exact_y(), 497 - 6.5);
    EXPECT_EQ(sonic.y_speed, -0x680 + 0x38);
}

TEST_F(SonicJump, ReleaseCutsTheRiseToMinus0x400BeforeTheMove) {
    play(button::a);
    play(0);
    EXPECT_EQ(exact_y(), 497 - 4);
    EXPECT_EQ(sonic.y_speed, -0x400 + 0x38);
}

TEST_F(SonicJump, IsUnderTheCutAfter12Updates) {
    play(button::a, 1 + 11);
    EXPECT_EQ(sonic.y_speed, -1048);
    play(button::a);
    EXPECT_EQ(sonic.y_speed, -992);
}

TEST_F(SonicJump, TappedApexIs38Point59375) {
    const Flight flight = jump_holding(1);
    EXPECT_EQ(flight.apex, 38.59375);
    EXPECT_EQ(flight.updates, 38);
}

TEST_F(SonicJump, HeldApexIs99Point84375) {
    const Flight flight = jump_holding(13);
    EXPECT_EQ(flight.apex, 99.84375);
    EXPECT_EQ(flight.updates, 61);
}

TEST_F(SonicJump, HasNoCoyoteTime) {
    sonic.x = 1000;
    sonic.ground_speed = 0x600;
    State on_the_edge;
    for (int frame = 0; frame < 100 && !sonic.in_air; ++frame) {
        on_the_edge = sonic;
        play(button::right);
    }
    play(button::a);
    EXPECT_FALSE(sonic.jumping);
    EXPECT_EQ(sonic.y_speed, 0x38);

    sonic = on_the_edge;
    play(button::a);
    EXPECT_TRUE(sonic.jumping);
}

TEST_F(SonicJump, HasNoFallCapUntilTheSpeedOverflows) {
    drop(0);
    sonic.y = -30000;
    play(0, 585);
    EXPECT_EQ(sonic.y_speed, 585 * 0x38);
    play(0);
    EXPECT_EQ(sonic.y_speed, 586 * 0x38 - 0x10000);
}

TEST_F(SonicJump, OnlyARiseThatIsNoJumpIsLimitedTo0xFC0) {
    drop(-0x2000);
    play(button::a);
    EXPECT_EQ(sonic.y_speed, -0xFC0 + 0x38);

    drop(-0x2000);
    sonic.jumping = true;
    play(button::a);
    EXPECT_EQ(sonic.y_speed, -0x2000 + 0x38);
}

TEST_F(SonicJump, NeedsAFreshPressOfAnyOfThreeButtons) {
    sonic.held = button::a;
    play(button::a);
    EXPECT_FALSE(sonic.in_air);
    play(button::a | button::b);
    EXPECT_TRUE(sonic.in_air);
}

TEST_F(SonicJump, Needs6PixelsOfHeadroom) {
    world.chunks[2][13].fill(1 | cell::solid_sides);  // Its lowest pixel is y = 479.
    world.layout[1].fill(2);
    sonic.pressed = button::a;
    sonic.y = 480 + 19 + 5;
    EXPECT_FALSE(jump(sonic, world));
    ++sonic.y;
    EXPECT_TRUE(jump(sonic, world));
}

TEST_F(SonicJump, FromARollKeepsStandingRadiiAndLands5PixelsHigh) {
    sonic.ground_speed = 0x200;
    play(button::down);
    ASSERT_TRUE(sonic.rolling);
    play(button::a);
    EXPECT_EQ(sonic.y_radius, 19);
    for (int frame = 0; frame < 100 && sonic.in_air; ++frame) {
        play(0);
    }
    EXPECT_EQ(sonic.y, 492 - 5);
}

TEST_F(Sonic, BrakingOntoZeroTurnsHimRoundOnlyFromTheLeft) {
    sonic.ground_speed = 128;
    play(button::left);
    EXPECT_EQ(sonic.ground_speed, 0);
    sonic.ground_speed = -128;
    play(button::right);
    EXPECT_EQ(sonic.ground_speed, 128);
}

TEST_F(Sonic, DragStopsAt31GoingRightAndAt0GoingLeft) {
    drop(-1);
    for (const auto& [from, to] : {std::pair<i16, i16>{200, 31}, {-200, 0}}) {
        sonic.x_speed = from;
        for (int frame = 0; frame < 200; ++frame) {
            jump_direction(sonic);
        }
        EXPECT_EQ(sonic.x_speed, to);
    }
}

TEST_F(Sonic, AStepPastXZeroPutsHimAtTheRightBound) {
    world.bounds.right = 600;
    sonic.x = 16;
    sonic.ground_speed = -0x1400;
    play(0);
    EXPECT_EQ(sonic.x, 600 + 360);
}

TEST_F(Sonic, FallsOutOfTheLevelAScreenBelowTheBottomBound) {
    world.bounds.bottom = 0;
    drop(0x100);
    sonic.y = 224;
    play(0);
    EXPECT_EQ(step(sonic, world, 0), Outcome::fell_out);
}

TEST(SonicTables, SinesFollowTheFormulaButForTwo) {
    for (int angle = 0; angle < 256; ++angle) {
        const int expected =
            angle == 147 || angle == 237 ? -117 : static_cast<int>(256 * std::sin(angle * std::numbers::pi / 128));
        EXPECT_EQ(calc_sine(wrap<Angle>(angle)).sine, expected) << angle;
        EXPECT_EQ(calc_sine(wrap<Angle>(angle - 64)).cosine, expected) << angle;
    }
}

TEST(SonicTables, ArctangentsFollowTheFormula) {
    for (i16 slope = 0; slope <= 256; ++slope) {
        EXPECT_EQ(calc_angle(256, slope), std::lround(std::atan(slope / 256.0) * 128 / std::numbers::pi)) << slope;
    }
    EXPECT_EQ(calc_angle(0, 0), 64);
    EXPECT_EQ(calc_angle(-32768, -32768), 160);
}

}  // namespace
}  // namespace lockstep::sonic1
