// The expected figures are computed from the tutorials' texts.
#include <limits>
#include <vector>

#include <gmock/gmock.h>

#include "lockstep/tutorials/stos_miner.hpp"
#include "lockstep/tutorials/tonypa.hpp"

using ::testing::ElementsAre;
using ::testing::ElementsAreArray;

namespace lockstep::stos_miner {
namespace {

void play(State& state, int frames, Buttons buttons) {
    for (int frame = 0; frame < frames; ++frame) {
        ASSERT_EQ(step(state, buttons), Status::ok);
    }
}

TEST(StosMiner, AJumpIsHalfASineWaveOf90FramesWithoutControl) {
    State state;
    std::vector<int> heights;
    for (int frame = 1; frame <= 90; ++frame) {
        play(state, 1, frame == 1 ? Buttons{.right = true, .jump = true} : Buttons{.left = true});
        heights.push_back(floor_y - state.y);
    }
    EXPECT_THAT(heights, ElementsAreArray({0,  1,  2,  2,  3,  4,  4,  5,  6,  6,  7,  8,  8,  9,  9,  10, 11, 11,
                                           12, 12, 13, 13, 14, 14, 15, 15, 16, 16, 16, 17, 17, 17, 18, 18, 18, 19,
                                           19, 19, 19, 19, 19, 19, 19, 19, 20, 19, 19, 19, 19, 19, 19, 19, 19, 19,
                                           18, 18, 18, 17, 17, 17, 16, 16, 16, 15, 15, 14, 14, 13, 13, 12, 12, 11,
                                           11, 10, 10, 9,  8,  8,  7,  6,  6,  5,  4,  4,  3,  2,  2,  1,  0,  0}));
    EXPECT_EQ(state.x, 16 + 90);
    EXPECT_FALSE(state.jumping);
}

TEST(StosMiner, LeftWinsAndHeJumpsTheNewWay) {
    State state;
    play(state, 3, {.left = true, .right = true, .jump = true});
    EXPECT_EQ(state.x, 13);
    EXPECT_EQ(walk_picture(state), 2);
}

TEST(StosMiner, AFallStartsAFrameLateAndHeCanJumpOutOfIt) {
    State state{.y = 40};
    play(state, 1, {});
    EXPECT_EQ(state.y, 40);
    play(state, 5, {});
    EXPECT_EQ(state.y, 45);
    play(state, 45, {.jump = true});
    EXPECT_EQ(state.y, 25);
}

TEST(StosMiner, LeavingTheScreenIsARunTimeError) {
    State state;
    play(state, 16, {.left = true});
    EXPECT_EQ(step(state, {.left = true}), Status::trap);
}

}  // namespace
}  // namespace lockstep::stos_miner

namespace lockstep::tonypa {
namespace {

/// Heights above the start, frame by frame, with jump held.
std::vector<int> jump_heights(State state, const World& world, int frames) {
    const int ground = state.y;
    std::vector<int> heights;
    for (int frame = 0; frame < frames; ++frame) {
        step(state, world, {.jump = true});
        heights.push_back(ground - state.y);
    }
    return heights;
}

TEST(Tonypa, AJumpRises72PixelsAndRepeatsOnFrame19) {
    State state = start();
    state.y += 3 * tile_size;
    EXPECT_THAT(jump_heights(state, {{"....", "....", "....", "....", "...."}}, 19),
                ElementsAre(16, 30, 42, 52, 60, 66, 70, 72, 72, 70, 66, 60, 52, 42, 30, 16, 0, 0, 16));
}

TEST(Tonypa, ACeilingStopsTheRise) {
    EXPECT_THAT(jump_heights(start(), {{"....", "....", "####"}}, 9), ElementsAre(16, 30, 40, 38, 34, 28, 20, 10, 0));
}

TEST(Tonypa, RightWinsAndAWallPutsHimAgainstIt) {
    State state = start();
    for (const int x : {79, 80, 80}) {
        step(state, {{"....", "...#", "####"}}, {.left = true, .right = true});
        EXPECT_EQ(state.x, x);
    }
}

/// Walks him off a ledge, and returns how far above the floor the fall ends.
int landing_height(i32 half_height, int drop) {
    World world{{"......", "......", "###..."}};
    world.rows.resize(2 + static_cast<std::size_t>(drop), "......");
    State state = start(10, half_height);
    while (!state.airborne) {
        step(state, world, {.right = true});
    }
    while (state.airborne) {
        step(state, world, {});
    }
    const State landed = state;
    step(state, world, {});
    EXPECT_EQ(state, landed) << "he stays there until he walks";
    return (2 + drop) * tile_size - half_height - state.y;
}

TEST(Tonypa, AFastFallLandsInMidAir) {
    EXPECT_EQ(landing_height(10, 5), 0);
    EXPECT_EQ(landing_height(10, 6), tile_size);
    EXPECT_EQ(landing_height(15, 4), 0);
    EXPECT_EQ(landing_height(15, 5), tile_size);
    EXPECT_EQ(landing_height(15, 6), tile_size);
}

TEST(Tonypa, FarOutsideTheMapIsSolid) {
    constexpr i32 far = std::numeric_limits<i32>::max();
    State state{far, far, far, far, far, true};
    step(state, {{"."}}, {.right = true});
    EXPECT_FALSE(state.airborne);
}

}  // namespace
}  // namespace lockstep::tonypa
