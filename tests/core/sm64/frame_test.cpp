// The action loop, the edges of the model, and well-known glitches.
#include <algorithm>
#include <limits>

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "core/sm64/stage.hpp"

namespace lockstep::sm64::testing {
namespace {

using ::testing::Each;
using ::testing::ElementsAre;
using ::testing::HasSubstr;

constexpr float map_period = 65536;

/// Empty unless the frame traps.
std::string trap_of(const Level& level, const State& start, const Input& input = no_input) {
    const Outcome outcome = Stage(level, start).play(input);
    return outcome.exit == Exit::trap ? std::string(outcome.cause) : "";
}

TEST(Sm64Actions, EachIsFoundByItsNumber) {
    EXPECT_TRUE(is_modelled(Action::jump));
    EXPECT_FALSE(is_modelled(Action::standing_death));
    for (const ActionInfo& known : known_actions()) {
        EXPECT_EQ(is_modelled(known.action), known.modelled) << known.name;
        EXPECT_EQ(name_of(known.action), known.name);
    }
    EXPECT_EQ(name_of(Action{0x880}), "") << "the id of a jump without its traits";
    EXPECT_FALSE(is_modelled(Action::none));
}

TEST(Sm64Actions, EachRunsUnderEveryCombinationOfControls) {
    Level level = flat().ceiling(1000, -4000, 4000, SurfaceType::hangable);
    level.actor(Interaction::grabbable, {1000, 0, 0}).tangible = false;
    Stage stage(level, {});
    for (const ActionInfo& known : known_actions()) {
        EXPECT_EQ(known.modelled, known.family != Family::cutscenes) << known.name;
        for (int controls = 0; controls < 16; ++controls) {
            stage.mario = doing(known.action, 0, 0, 0, 12);
            stage.mario.held_object = stage.mario.used_object = 0;
            const Outcome outcome = stage.play({{wrap<u16>(controls / 2 * 0x2000)}, wrap<i8>(controls % 2 * 70)});
            EXPECT_EQ(outcome.exit, known.modelled ? Exit::returned : Exit::out_of_scope)
                << known.name << ": " << outcome.cause;
        }
    }
}

TEST(Sm64Loop, RunsSeveralActionsInOneFrame) {
    Stage stage(flat(), doing(Action::idle, 0, 0));
    stage.play({Bits<Button>::of(Button::a, Button::b)});
    EXPECT_THAT(stage.entered, ElementsAre(Action::jump, Action::jump_kick));
    EXPECT_EQ(stage.mario.prev_action, Action::jump);
    EXPECT_EQ(stage.mario.pos.y.value(), 20);
}

TEST(Sm64Loop, ASlideEndsAtOnceOnLevelGround) {
    Stage stage(flat(), doing(Action::butt_slide, 0, 0));
    stage.play(toward_z);
    EXPECT_THAT(stage.entered, ElementsAre(Action::butt_slide_stop, Action::walking));
}

TEST(Sm64Loop, AHangOfTheConsoleIsAnOutcome) {
    State mario = doing(Action::walking, 0, 0);
    mario.action_timer = 4;
    const Outcome outcome = Stage(flat(), mario).play(toward_z);
    EXPECT_EQ(outcome.exit, Exit::endless_loop);
    EXPECT_EQ(outcome.action, Action::walking);
}

TEST(Sm64Ledges, HeLetsGoOfALedgeThatIsGone) {
    for (const Action action :
         {Action::ledge_grab, Action::ledge_climb_slow_1, Action::ledge_climb_fast, Action::ledge_climb_down}) {
        Stage stage(flat(), doing(action, 500, 0));
        stage.play();
        EXPECT_THAT(stage.entered, ElementsAre(Action::soft_bonk));
        EXPECT_EQ(stage.mario.pos.y.value(), 400);
        EXPECT_EQ(stage.mario.pos.z.value(), -68);
    }
}

TEST(Sm64Ledges, ClimbingNeeds160OfRoom) {
    const auto press_a_under = [](i16 ceiling) {
        Stage stage(flat().floor(400, 100).ceiling(ceiling, 100), doing(Action::ledge_grab, 400, 110));
        stage.play(hold_a);
        return stage.mario.action;
    };
    EXPECT_EQ(press_a_under(560), Action::ledge_climb_fast);
    EXPECT_EQ(press_a_under(559), Action::ledge_grab);
}

TEST(Sm64Scope, ACutsceneEndsTheModelByName) {
    Stage stage(flat(), doing(Action::idle, 0, 0));
    stage.mario.health = 0xFF;
    const Outcome outcome = stage.play();
    EXPECT_EQ(outcome.exit, Exit::out_of_scope);
    EXPECT_EQ(outcome.action, Action::standing_death);
}

TEST(Sm64Actions, ALongFallIntoSnowSticksHimThere) {
    Level snow = flat();
    snow.mesh.terrain = Terrain::snow;
    Stage stage(snow, jumping(10, 0, -75));
    stage.mario.peak_height = 2000;
    EXPECT_EQ(stage.play(no_input, 20).exit, Exit::returned);
    EXPECT_EQ(stage.mario.action, Action::feet_stuck_in_ground);
    stage.play(no_input, 200);
    EXPECT_EQ(stage.mario.action, Action::idle);
}

TEST(Sm64Actions, TheWingCapsTripleJumpTakesOffAsHeBeginsToFall) {
    Stage stage(flat(), doing(Action::double_jump_land, 0, 0));
    stage.mario.flags.set(Flag::wing_cap);
    stage.play(hold_a);
    EXPECT_EQ(stage.mario.action, Action::flying_triple_jump);
    EXPECT_EQ(stage.mario.pos.y.value(), 82);
    stage.play(hold_a, 20);
    EXPECT_EQ(stage.mario.action, Action::flying);
}

TEST(Sm64Scope, PunchingOnInstantQuicksandKills) {
    Stage stage(Level().floor(0, -4000, 4000, SurfaceType::instant_quicksand), doing(Action::punching, 0, 0));
    EXPECT_EQ(stage.play().action, Action::quicksand_death);
}

TEST(Sm64Scope, ReadsOfStrayMemoryAreNotGuessedAt) {
    State falling = doing(Action::freefall, 500, 0);
    falling.action_arg = 3;
    State punching = doing(Action::punching, 0, 0);
    punching.action_arg = 1;
    punching.action_timer = 8;
    State unknown_animation = doing(Action::jump_kick, 500, 0);
    unknown_animation.action_state = 1;
    unknown_animation.animation.loaded = animation_count;
    for (const State& start : {falling, punching, unknown_animation}) {
        EXPECT_EQ(Stage(flat(), start).play().exit, Exit::out_of_scope);
    }
    Level sand = Level().floor(0, -4000, 4000, SurfaceType::moving_quicksand);
    sand.mesh.triangles[0].force = sand.mesh.triangles[1].force = 0x400;
    EXPECT_EQ(Stage(sand, doing(Action::idle, 0, 0)).play().exit, Exit::out_of_scope);
}

TEST(Sm64Traps, AFrameThatStopsLeavesTheStateAsItWas) {
    Stage stage(flat(), jumping(500, 0, 1e10F, 10));
    EXPECT_THAT(std::string(stage.play(hold_a).cause), HasSubstr("too large for an integer"));
    EXPECT_EQ(stage.mario.forward_vel.value(), 10);
    EXPECT_EQ(stage.mario.held.word, 0);
    EXPECT_EQ(stage.mario.global_timer, 0);
}

TEST(Sm64Traps, TheWalkingAnimationOverflowsAtSpeed131072) {
    // Each quarter step is one period of the map, to within the floor's width.
    const auto decelerate = [](float speed) { return trap_of(flat(), doing(Action::decelerating, 0, 0, 0, speed)); };
    EXPECT_THAT(decelerate(4 * map_period + 5), HasSubstr("too large"));
    EXPECT_EQ(decelerate(1000), "");
    const auto walk_off_edge = [](float speed) {
        return trap_of(flat(), doing(Action::walking, 0, 0, 0, speed), toward_z);
    };
    EXPECT_EQ(walk_off_edge(-4 * map_period), "") << "backwards, the stick sets the pace";
}

TEST(Sm64Traps, ADenormalOrNaNTrapsOnlyAsAnOperand) {
    constexpr float denormal = std::numeric_limits<float>::denorm_min();
    constexpr float nan = std::numeric_limits<float>::quiet_NaN();
    EXPECT_THAT(trap_of(flat(), jumping(500, 0, denormal)), HasSubstr("denormal"));
    EXPECT_THAT(trap_of(flat(), jumping(500, 0, nan)), HasSubstr("NaN"));
    EXPECT_EQ(trap_of(flat(), doing(Action::idle, 0, 0, denormal)), "");
    EXPECT_EQ(trap_of(flat(), doing(Action::idle, 0, 0, 0, nan)), "");
}

TEST(Sm64Traps, ANaNThatOnlyChoosesASoundOrAnimationStillTraps) {
    constexpr float nan = std::numeric_limits<float>::quiet_NaN();
    EXPECT_THAT(trap_of(flat(), doing(Action::double_jump, 500, 0, nan), hold_b), HasSubstr("NaN"));
    State knocked = doing(Action::backward_air_kb, 500, 0, 0, nan);
    EXPECT_THAT(trap_of(flat(), knocked), HasSubstr("NaN"));
    knocked.action_arg = 1;
    EXPECT_EQ(trap_of(flat(), knocked), "");
}

TEST(Sm64Traps, HangingWithNoCeilingFollowsANullPointer) {
    EXPECT_THAT(trap_of(flat(), doing(Action::hanging, 500, 0), hold_a), HasSubstr("null pointer"));
    EXPECT_EQ(trap_of(flat(), doing(Action::hanging, 500, 0)), "") << "he lets go first";
}

TEST(Sm64Traps, GrabbingAnIntangibleLedgeOverNothingFollowsANullPointer) {
    const Level level = Level().floor(0, -4000, 100).wall(100, 0, 400).floor(400, 100, 4000, SurfaceType::intangible);
    EXPECT_THAT(trap_of(level, jumping(280, 49, 0, 10)), HasSubstr("null pointer"));
}

TEST(Sm64Traps, CrawlingWhereFloatsAreTooCoarseBreaksTheDrawingMatrix) {
    Input crawl = toward_z;
    crawl.buttons = hold_z.buttons;
    EXPECT_EQ(trap_of(flat(), doing(Action::crawling, 0, 0x1p24F), crawl), "");
    EXPECT_THAT(trap_of(flat(), doing(Action::crawling, 0, 0x1.8p30F), crawl), HasSubstr("NaN"));
}

TEST(Sm64Glitches, AParallelUniverseHasFloorsButNoWalls) {
    Stage at_home(flat().wall(100), doing(Action::idle, 0, 0));
    Stage away(flat().wall(100), doing(Action::idle, 0, map_period));
    at_home.play(toward_z, 20);
    away.play(toward_z, 20);
    EXPECT_EQ(at_home.mario.pos.z.value(), 50);
    EXPECT_GT(away.mario.pos.z.value(), map_period + 200);
    EXPECT_EQ(away.mario.action, Action::walking);
}

TEST(Sm64Glitches, AnOverflowJumpLandsOnAFloorAbove) {
    Stage stage(flat().floor(3000), jumping(500, 0, -160000));
    stage.play();
    EXPECT_EQ(stage.mario.pos.y.value(), 3000);
}

TEST(Sm64Glitches, APedroSpotBuildsSpeedInPlace) {
    Stage stage(flat().floor(500, 100).ceiling(650, 100), doing(Action::freefall, 500, 99, 0, 10));
    stage.play(toward_z, 200);
    EXPECT_GT(stage.mario.forward_vel.value(), 50);
    EXPECT_EQ(stage.mario.pos.y.value(), 500);
    EXPECT_EQ(stage.mario.pos.z.value(), 99);
}

TEST(Sm64Glitches, ALongJumpCapsOnlyForwardSpeed) {
    const auto launched = [](float speed) {
        Stage stage(flat(), doing(Action::long_jump_land, 0, 0, 0, speed));
        stage.play({Bits<Button>::of(Button::a, Button::z)});
        return stage.mario.forward_vel.value();
    };
    EXPECT_EQ(launched(100), 48 - 0.35F);
    EXPECT_EQ(launched(-100), -150 + 0.35F + 2);
}

TEST(Sm64Glitches, AnyCeilingGrabsWhileAHangableOneIsRemembered) {
    Stage stage(flat().ceiling(3000, -4000, 100, SurfaceType::hangable).ceiling(500, 101), jumping(400, 99, 10, 20));
    stage.play(hold_a, 2);
    EXPECT_EQ(stage.mario.action, Action::start_hanging);
    EXPECT_EQ(stage.mario.pos.y.value(), 2840);
}

TEST(Sm64Glitches, AnExposedCeilingIsAWallAtAnyHeight) {
    Stage stage(flat().ceiling(200, 100), jumping(3000, 99, -4, 20));
    stage.play();
    EXPECT_THAT(stage.steps, Each(HasSubstr("hit a ceiling from the side")));
    EXPECT_EQ(stage.mario.action, Action::soft_bonk);
}

TEST(Sm64Glitches, AFirstFrameWallKickHasOneFrameAndKeepsTheSpeed) {
    const auto kick_after = [](int wait) {
        Stage stage(flat().wall(100), jumping(1000, 49, 0, 30));
        stage.play(no_input, 1 + wait);
        stage.play(hold_a);
        return stage.mario;
    };
    EXPECT_GT(kick_after(0).forward_vel.value(), 29);
    EXPECT_EQ(kick_after(1).forward_vel.value(), 24 - 0.35F);
    EXPECT_EQ(kick_after(4).action, Action::wall_kick_air);
    EXPECT_EQ(kick_after(5).action, Action::soft_bonk);
}

TEST(Sm64Glitches, OutOfBoundsHeReturnsToWhereHeWasDrawnOrDies) {
    Stage stage(flat(), doing(Action::idle, 0, 0));
    stage.mario.pos.z = 5000;
    stage.play();
    EXPECT_EQ(stage.mario.pos.z.value(), 0);
    stage.mario.pos.z = stage.mario.gfx_pos.z = 5000;
    stage.play();
    EXPECT_EQ(stage.mario.warp, Warp::death);
}

}  // namespace
}  // namespace lockstep::sm64::testing
