// A step that finishes allocates nothing, in any of the games.
#include <algorithm>
#include <cstdlib>
#include <new>
#include <random>
#include <set>

#include <gtest/gtest.h>

#include "core/sm64/stage.hpp"
#include "lockstep/manic_miner/step.hpp"
#include "lockstep/sonic1/step.hpp"

namespace {

thread_local std::size_t allocations = 0;

void* allocate(std::size_t size, std::align_val_t alignment = std::align_val_t{alignof(std::max_align_t)}) {
    ++allocations;
    const auto unit = static_cast<std::size_t>(alignment);
    return std::aligned_alloc(unit, (size / unit + 1) * unit);
}

}  // namespace

// The forms for arrays call these.
// NOLINTBEGIN(misc-new-delete-overloads, readability-inconsistent-declaration-parameter-name)
void* operator new(std::size_t size) {
    return allocate(size);
}
void* operator new(std::size_t size, const std::nothrow_t& /*tag*/) noexcept {
    return allocate(size);
}
void* operator new(std::size_t size, std::align_val_t alignment) {
    return allocate(size, alignment);
}
void operator delete(void* block) noexcept {
    std::free(block);
}
void operator delete(void* block, std::size_t /*size*/) noexcept {
    std::free(block);
}
void operator delete(void* block, std::align_val_t /*alignment*/) noexcept {
    std::free(block);
}
void operator delete(void* block, std::size_t /*size*/, std::align_val_t /*alignment*/) noexcept {
    std::free(block);
}
// NOLINTEND(misc-new-delete-overloads, readability-inconsistent-declaration-parameter-name)

namespace lockstep {
namespace {

class Allocation : public ::testing::Test {
protected:
    auto counted(auto work) {
        const std::size_t before = allocations;
        auto result = work();
        count += allocations - before;
        return result;
    }

    std::size_t count = 0;
    std::mt19937 random{1};
};

TEST_F(Allocation, IsCounted) {
    counted([] { return sm64::World(); });
    EXPECT_GT(count, 0U);
}

TEST_F(Allocation, NoneInAnyOfMariosActions) {
    using namespace sm64;
    auto level = sm64::testing::flat().wall(100, 0, 300).floor(300, 100).ceiling(700, -4000, 0, SurfaceType::hangable);
    const Mesh lift = sm64::testing::Level().floor(20, -900, -300).wall(-900, 0, 20).mesh;
    level.mesh.objects.push_back({"lift", {}, lift.vertices, lift.triangles});
    level.water(-100).mesh.environment.platforms.push_back({.motion = {.yaw = Angle(100)}});
    level.actor(Interaction::grabbable, {1000, 0, 0});
    level.actor(Interaction::bounce_top, {1000, 0, -200});
    level.actor(Interaction::pole, {800, 0, 0});
    int played = 0;
    int stopped = 0;
    for (const Lookup lookup : {Lookup::index, Lookup::cell_lists}) {
        const World world(level.mesh, lookup);
        const Scene scene(world, level.mesh.objects);
        for (const ActionInfo& known : known_actions()) {
            State mario = sm64::testing::doing(known.action, 0, 0, 0, 12);
            mario.held_object = mario.used_object = 0;
            Input input;
            for (int frame = 0; frame < 100 && known.modelled; ++frame) {
                if (frame % 8 == 1) {
                    input = {{wrap<u16>(random() & 0xE000)}, wrap<i8>(random()), wrap<i8>(random())};
                }
                const std::size_t before = count;
                const Scene& shown = frame % 2 == 0 ? world.scene() : scene;
                if (counted([&] { return step(mario, world, shown, input); }).exit != Exit::returned) {
                    count = before;
                    ++stopped;
                    break;
                }
                ++played;
            }
        }
    }
    EXPECT_GT(played, 400 * stopped);
    EXPECT_EQ(count, 0U);
}

TEST_F(Allocation, NoneInSonicsFrames) {
    using namespace sonic1;
    World world;
    world.shapes[1] = Shape::full();
    world.block_shapes[1] = 1;
    world.chunks[1][0].fill(1 | cell::solid);
    std::ranges::fill(world.layout[2], 1);
    State sonic{.x = 4000, .y = 492};
    std::set<bool> in_air;
    for (int press = 0; press < 100; ++press) {
        const auto held = wrap<Buttons>(random() & 0x4F);
        for (int frame = 0; frame < 20; ++frame) {
            ASSERT_EQ(counted([&] { return step(sonic, world, held); }), Outcome::played);
            in_air.insert(sonic.in_air);
        }
    }
    EXPECT_EQ(in_air.size(), 2U);
    EXPECT_EQ(count, 0U);
}

TEST_F(Allocation, NoneInWillysFrames) {
    using namespace manic_miner;
    World world;
    world.tiles = {{0, {}}, {4, {}}, {6, {}}, {41, {}}, {5, {}}, {66, {}}, {67, {}}, {69, {}}};
    for (std::size_t x = 0; x < columns; ++x) {
        world.attributes[15 * columns + x] = 4;
        world.attributes[13 * columns + x] = x % 4 == 0 ? 6 : 0;
    }
    world.willy = {.cell_x = 14, .y = 104};
    world.items[0] = {18, 12, 3};
    world.portal = {28, 3, 14};
    world.conveyor = {.y = 15};
    State state = start(world);
    for (int press = 0; press < 100; ++press) {
        const Buttons buttons{
            .left = state.willy.cell_x > 14, .right = state.willy.cell_x <= 14, .jump = random() % 2 == 0};
        for (int frame = 0; frame < 10; ++frame) {
            ASSERT_EQ(counted([&] { return step(state, world, buttons); }), Status::ok);
        }
        ASSERT_EQ(state.outcome, Outcome::alive);
    }
    EXPECT_EQ(count, 0U);
}

}  // namespace
}  // namespace lockstep
