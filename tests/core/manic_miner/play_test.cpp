// The rules of a cavern, on worlds built in memory.
#include <algorithm>
#include <random>
#include <type_traits>
#include <vector>

#include <gmock/gmock.h>

#include "lockstep/manic_miner/step.hpp"

namespace lockstep::manic_miner {
namespace {

using ::testing::ElementsAre;

static_assert(std::is_trivially_copyable_v<State>);

constexpr u8 floor_tile = 4;
constexpr u8 crumbling = 6;
constexpr u8 wall = 41;
constexpr u8 belt = 5;
constexpr u8 spike = 66;
constexpr u8 lever = 69;
constexpr Buttons go_left{.left = true};
constexpr Buttons go_right{.right = true};
constexpr Buttons jump{.jump = true};

/// A floor along row 15, with Willy on it at column 4 and an item out of his reach.
class ManicMiner : public ::testing::Test {
protected:
    ManicMiner() {
        constexpr CellPixels solid{255, 255, 255, 255, 255, 255, 255, 255};
        world.tiles = {
            {0, {}},       {floor_tile, solid}, {crumbling, solid}, {wall, solid},
            {belt, solid}, {spike, solid},      {67, solid},        {lever, {255, 255, 255, 255, 255, 16, 255, 255}}};
        fill(0, 15, columns, floor_tile);
        world.willy = {.cell_x = 4, .y = 104};
        world.items[0] = {30, 3, 3};
        world.portal = {28, 3, 14};
        world.conveyor = {.y = 15};
        for (Sprite& sprite : world.willy_sprites) {
            sprite.fill(0x0FF0);
        }
        for (Sprite& sprite : world.guardian_sprites) {
            sprite.fill(0x0180);
        }
    }

    void fill(std::size_t x, std::size_t y, std::size_t width, u8 attribute) {
        std::fill_n(&world.attributes[y * columns + x], width, attribute);
    }

    void enter() { state = start(world); }

    void play(int frames, Buttons buttons = {}) {
        for (int frame = 0; frame < frames; ++frame) {
            ASSERT_EQ(step(state, world, buttons), Status::ok);
        }
    }

    /// The frames until he dies or leaves, up to 2000.
    int frames_to_end(Buttons buttons = {}) {
        int frames = 0;
        for (; state.outcome == Outcome::alive && frames < 2000; ++frames) {
            play(1, buttons);
        }
        return frames;
    }

    int pixel_x() const { return 8 * state.willy.cell_x + 2 * state.willy.anim; }

    World world;
    State state;
};

TEST_F(ManicMiner, AJumpIsASteppedParabolaOf36Pixels) {
    enter();
    play(1, {.right = true, .jump = true});
    EXPECT_EQ(state.willy.y, 104) << "the take-off frame only moves sideways";
    std::vector<int> heights;
    for (int frame = 0; frame < 18; ++frame) {
        play(1, go_left);
        heights.push_back(104 - state.willy.y);
    }
    EXPECT_THAT(heights, ElementsAre(4, 8, 11, 14, 16, 18, 19, 20, 20, 20, 19, 18, 16, 14, 11, 8, 4, 0));
    EXPECT_EQ(pixel_x(), 32 + 36);
}

TEST_F(ManicMiner, TurningWhileJumpingGoesStraightUp) {
    enter();
    play(19, {.left = true, .jump = true});
    EXPECT_EQ(state.willy.facing, Facing::left);
    EXPECT_EQ(pixel_x(), 32);
}

TEST_F(ManicMiner, BothDirectionsKeepThePresentMotion) {
    enter();
    play(3, {.left = true, .right = true});
    EXPECT_EQ(pixel_x(), 32);
    play(1, go_right);
    play(3, {.left = true, .right = true});
    EXPECT_EQ(pixel_x(), 40);
}

TEST_F(ManicMiner, AFallOfFiveCellsKillsAndOneOfFourDoesNot) {
    world.willy.y = 104 - 4 * 8;
    enter();
    play(20);
    EXPECT_EQ(state.outcome, Outcome::alive);
    world.willy.y = 104 - 5 * 8;
    enter();
    EXPECT_EQ(frames_to_end(), 12);
    EXPECT_EQ(state.willy.airborne, airborne::killed);
}

TEST_F(ManicMiner, AFloorCrumblesInAsManyFramesAsItHasLines) {
    fill(4, 15, 2, crumbling);
    enter();
    play(7);
    EXPECT_EQ(state.lasting.attributes[15 * columns + 4], crumbling);
    play(1);
    EXPECT_EQ(state.lasting.attributes[15 * columns + 4], 0);
    EXPECT_EQ(state.willy.airborne, airborne::standing) << "the working copy holds him for that frame";
}

TEST_F(ManicMiner, AConveyorIsAHeldKey) {
    fill(0, 15, columns, belt);
    enter();
    play(5, go_right);
    EXPECT_EQ(pixel_x(), 32) << "he stalls";
    play(3);
    EXPECT_EQ(pixel_x(), 28);
}

TEST_F(ManicMiner, ANastyInTheFloorKills) {
    fill(6, 15, 1, spike);
    enter();
    EXPECT_EQ(frames_to_end(go_right), 4);
}

TEST_F(ManicMiner, ThePortalOpensInTheFrameOfTheLastItem) {
    world.items[0] = {6, 13, 3};
    world.portal = {5, 13, 14};
    enter();
    EXPECT_EQ(frames_to_end(go_right), 4);
    EXPECT_EQ(state.outcome, Outcome::exited);
    EXPECT_EQ(state.score, 100);
    const State at_the_end = state;
    play(1, jump);
    EXPECT_EQ(state, at_the_end);
}

TEST_F(ManicMiner, AWhiteGuardianCollectsItems) {
    world.horizontal_guardians[0] = {{29, 3, 0}, 29, 29, false, 7};
    enter();
    play(1);
    EXPECT_EQ(items_mask(state), 0);
}

TEST_F(ManicMiner, AirRunsOutOnFrame1792) {
    enter();
    EXPECT_EQ(frames_to_end(), 1792);
    EXPECT_EQ(state.willy.airborne, airborne::standing);
}

TEST_F(ManicMiner, GuardiansKillByPixelsNotByCells) {
    world.horizontal_guardians[0] = {{4, 13, 0}, 4, 4, false, 2};
    world.guardian_sprites[1].fill(0xF00F);
    enter();
    play(1);
    EXPECT_EQ(state.outcome, Outcome::alive);
    play(1);
    EXPECT_EQ(state.outcome, Outcome::dead);
}

TEST_F(ManicMiner, AGuardianThatTouchesATileKillsWillyFromAfar) {
    world.cavern_number = cavern::first_with_vertical_guardians;
    world.vertical_guardians[0] = {{20, 100, 0, 1}, 0, 110, 2};
    enter();
    EXPECT_EQ(frames_to_end(), 5);
}

TEST_F(ManicMiner, CrossingASideChangesHisRowButNotHisY) {
    world.willy = {.cell_x = 0, .y = 104, .facing = Facing::left};
    enter();
    play(1, go_left);
    EXPECT_EQ(state.willy.cell_x, 31);
    EXPECT_EQ(state.willy.cell_y, 12);
    EXPECT_EQ(state.willy.y, 104);
}

TEST_F(ManicMiner, CrossingTheLeftSideInRow0IsOutOfScope) {
    fill(0, 2, 2, floor_tile);
    world.willy = {.facing = Facing::left};
    enter();
    EXPECT_EQ(step(state, world, go_left), Status::out_of_scope);
}

TEST_F(ManicMiner, TheRightSwitchWorksOnlyAfterTheLeft) {
    world.cavern_number = cavern::first_kong_beast;
    fill(6, 0, 1, lever);
    fill(18, 0, 1, lever);
    fill(18, 2, 2, floor_tile);
    world.willy = {.cell_x = 18};
    enter();
    play(3);
    EXPECT_EQ(switches(state, world), 0);
    set_switches(state, world, 1);
    play(30);
    EXPECT_EQ(switches(state, world), 3);
    EXPECT_EQ(state.special_state, 2);
    EXPECT_EQ(state.score, 2500);
}

TEST_F(ManicMiner, TheLightBeamTakesFourMoreBreathsForEachCellOfWilly) {
    world.cavern_number = cavern::light_beam;
    world.tiles.background.attribute = 32;
    std::replace(world.attributes.begin(), world.attributes.end(), 0, 32);
    world.willy.cell_x = 23;
    enter();
    play(1);
    EXPECT_EQ(state.clock, 252 - 4 * (1 + 2 * 4));
}

// The sanitizers are the real judges here. No byte is held to the range that its field has in the harness.
TEST_F(ManicMiner, AnyStateInAnyWorldStepsOrLeavesTheScope) {
    std::mt19937 random(1);
    const auto byte = [&](unsigned usual_limit) {
        return wrap<u8>(random() % 16 == 0 ? random() : random() % usual_limit);
    };
    int completed = 0;
    for (int round = 0; round < 2000; ++round) {
        world.cavern_number = byte(cavern::count);
        world.conveyor = {ConveyorDirection{byte(4)}, byte(32), byte(16), byte(256)};
        world.portal = {byte(32), byte(16), byte(256)};
        world.items[byte(5) % item_slots] = {byte(32), byte(16), byte(256)};
        world.horizontal_guardians[1] = {{byte(32), byte(16), byte(8)}, byte(32), byte(32), false, byte(128)};
        world.vertical_guardians[2] = {{byte(32), byte(128), byte(8), as_signed(byte(4))}, byte(64), byte(256), 1};
        world.willy = {byte(32), byte(128), byte(4), Facing{byte(2)}};
        enter();
        state.willy.cell_y = byte(32);
        state.willy.airborne = byte(3);
        state.willy.jump_counter = byte(18);
        state.special_state = byte(3);
        state.special_y = byte(128);
        set_switches(state, world, byte(4));
        const Buttons buttons{byte(2) == 0, byte(2) == 0, byte(2) == 0};
        for (int frame = 0; frame < 8 && step(state, world, buttons) == Status::ok; ++frame) {
            ASSERT_LT(state.willy.y, lines);
            ++completed;
        }
    }
    EXPECT_GT(completed, 5000);
}

}  // namespace
}  // namespace lockstep::manic_miner
