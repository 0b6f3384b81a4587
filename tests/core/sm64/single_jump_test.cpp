// Each branch of the single jump, with its boundary. The recordings of the seed suite show the same on the real code.
#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "core/sm64/stage.hpp"

namespace lockstep::sm64::testing {
namespace {

using ::testing::Each;
using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::IsEmpty;

State after(const Level& level, const State& start, const Input& input = no_input) {
    Stage stage(level, start);
    EXPECT_EQ(stage.play(input).exit, Exit::returned);
    return stage.mario;
}

Level ledge() {
    return flat().wall(100, 0, 400).floor(400, 100);
}

TEST(Sm64JumpEntry, TakesAQuarterOfForwardSpeedUpAndKeepsFourFifths) {
    Stage stage(flat(), doing(Action::walking, 0, 0, 0, 20));
    stage.play(hold_a);
    EXPECT_THAT(stage.entered, ElementsAre(Action::jump));
    EXPECT_EQ(stage.mario.pos.y.value(), 47);
    EXPECT_EQ(stage.mario.forward_vel.value(), 16 - 0.35F);
}

TEST(Sm64JumpEntry, QuicksandOrASquishTurnsADoubleJumpIntoHalfASingleOne) {
    State landing = doing(Action::jump_land, 0, 0);
    EXPECT_EQ(after(flat(), landing, hold_a).action, Action::double_jump);
    const State sunk = after(Level().floor(0, -4000, 4000, SurfaceType::shallow_quicksand), landing, hold_a);
    landing.squish_timer = 5;
    for (const State& hampered : {sunk, after(flat(), landing, hold_a)}) {
        EXPECT_EQ(hampered.action, Action::jump);
        EXPECT_EQ(hampered.pos.y.value(), 21);
    }
}

TEST(Sm64JumpEntry, FromDepthElevenThereIsOnlyAHop) {
    const Level sand = Level().floor(0, -4000, 4000, SurfaceType::quicksand);
    State mario = doing(Action::idle, 0, 0);
    mario.quicksand_depth = 10.25F;
    EXPECT_EQ(after(sand, mario, hold_a).action, Action::jump);
    mario.quicksand_depth = 10.5F;
    EXPECT_EQ(after(sand, mario, hold_a).action, Action::quicksand_jump_land);
}

TEST(Sm64JumpCancels, ComeInTheOrderWaterSquishUpdraft) {
    Level level = Level().floor(-3000, -4000, 4000, SurfaceType::vertical_wind).ceiling(-2860);
    const auto entered = [&] {
        Stage stage(level, jumping(-2990, 0));
        stage.play();
        return stage.entered.at(0);
    };
    EXPECT_EQ(entered(), Action::vertical_wind);
    level.mesh.triangles[2].dynamic = level.mesh.triangles[3].dynamic = true;
    EXPECT_EQ(entered(), Action::squished);
    level.mesh.water_boxes = {{0, -4000, -4000, 4000, 4000, -2890}};
    EXPECT_EQ(entered(), Action::squished) << "exactly 100 under water";
    level.mesh.water_boxes[0].y = -2889;
    EXPECT_EQ(entered(), Action::water_plunge);
}

TEST(Sm64JumpButtons, BKicksUpToSpeed28AndDivesAbove) {
    EXPECT_EQ(after(flat(), jumping(500, 0, 0, 28), hold_b).action, Action::jump_kick);
    EXPECT_EQ(after(flat(), jumping(500, 0, 0, 28.01F), hold_b).action, Action::dive);
}

TEST(Sm64JumpButtons, ZGroundPoundsUnlessBIsPressedToo) {
    EXPECT_EQ(after(flat(), jumping(500, 0), hold_z).action, Action::ground_pound);
    EXPECT_EQ(after(flat(), jumping(500, 0), {Bits<Button>::of(Button::b, Button::z)}).action, Action::jump_kick);
}

TEST(Sm64JumpButtons, ASquishMutesBAndZ) {
    State mario = jumping(500, 0);
    mario.squish_timer = 2;
    EXPECT_EQ(after(flat(), mario, {Bits<Button>::of(Button::b, Button::z)}).action, Action::jump);
}

TEST(Sm64JumpStrain, AddsSpeedForwardsAndDriftSidewaysWithoutTurning) {
    EXPECT_EQ(after(flat(), jumping(500, 0, 0, 10), toward_z).forward_vel.value(), 10 - 0.35F + 1.5F);
    EXPECT_EQ(after(flat(), jumping(500, 0, 0, 40), toward_z).forward_vel.value(), 40 - 0.35F + 1.5F - 1);
    EXPECT_EQ(after(flat(), jumping(500, 0, 0, -20)).forward_vel.value(), -20 + 0.35F + 2);
    const State sideways = after(flat(), jumping(500, 0), {.stick_x = 80});
    EXPECT_EQ(sideways.vel.x.value(), 10);
    EXPECT_EQ(sideways.face_yaw.units, 0);
}

TEST(Sm64AirStep, OutOfBoundsAtFloorHeightLands) {
    Stage stage(flat(), jumping(5, 3999, -20, 11));
    stage.play();
    EXPECT_THAT(stage.steps, ElementsAre("landed on the old floor, kept in bounds"));
    EXPECT_EQ(stage.mario.pos.z.value(), 3999);
}

TEST(Sm64AirStep, OutOfBoundsHigherUpIsAWallThatCannotBeKicked) {
    EXPECT_EQ(after(flat(), jumping(500, 3999, 0, 16)).action, Action::jump);
    EXPECT_EQ(after(flat(), jumping(500, 3999, 0, 17)).action, Action::soft_bonk);
    EXPECT_EQ(after(flat(), jumping(500, 3999, 0, 40)).action, Action::backward_air_kb);
}

TEST(Sm64AirStep, SnapsUpToAFloor78AboveTheTruncatedHeight) {
    const Level step_up = flat().floor(200, 100);
    EXPECT_EQ(after(step_up, jumping(122, 99, 0, 10)).pos.y.value(), 200);
    EXPECT_EQ(after(step_up, jumping(121.9F, 99, 0, 10)).pos.y.value(), 121.9F);
}

TEST(Sm64AirStep, AGapOf160LandsHimWithoutLettingHimIn) {
    const auto land_under = [](i16 ceiling) {
        return after(flat().floor(200, 100).ceiling(ceiling, 100), jumping(199, 99, 0, 10));
    };
    EXPECT_EQ(land_under(360).action, Action::jump_land);
    EXPECT_EQ(land_under(360).pos.z.value(), 99);
    EXPECT_EQ(land_under(360).floor_height.value(), 0);
    EXPECT_EQ(land_under(361).floor_height.value(), 200);
}

TEST(Sm64AirStep, RisingIntoACeilingStopsTheRiseButExactly160UnderIsFree) {
    Stage stage(flat().ceiling(500), jumping(336, 0, 16));
    stage.play();
    EXPECT_THAT(stage.steps,
                ElementsAre("moved freely", "stopped rising at a ceiling", "moved freely", "moved freely"));
    EXPECT_EQ(stage.mario.pos.y.value(), 340);
}

TEST(Sm64AirStep, RisingIntoAHangableCeilingGrabsIt) {
    EXPECT_EQ(after(flat().ceiling(500, -4000, 4000, SurfaceType::hangable), jumping(339, 0, 16)).action,
              Action::start_hanging);
}

TEST(Sm64AirStep, FallingIntoACeilingsSideIsAWallOrALanding) {
    Stage stage(flat().ceiling(100, 100), jumping(8, 99, -16, 10));
    stage.play();
    EXPECT_THAT(stage.steps, ElementsAre(HasSubstr("as if it were a wall"), HasSubstr("landed")));
    const Level over_pit = Level().floor(0, -4000, 100).floor(-500, 100).ceiling(100, 100);
    Stage kept_back(over_pit, jumping(4, 99, -16, 10));
    kept_back.play();
    EXPECT_THAT(kept_back.steps, ElementsAre("landed on the old floor, kept back by a ceiling"));
}

TEST(Sm64AirStep, GrabsALedgeOnlyWhenNotRising) {
    const State grabbed = after(ledge(), jumping(280, 49, 0, 10));
    EXPECT_EQ(grabbed.action, Action::ledge_grab);
    EXPECT_EQ(grabbed.pos.y.value(), 400);
    EXPECT_EQ(grabbed.pos.z.value(), 110);
    Stage rising(ledge(), jumping(280, 49, 0.5F, 30));
    rising.play();
    EXPECT_THAT(rising.steps, Each("passed a ledge without grabbing it"));
    EXPECT_THAT(rising.entered, IsEmpty());
}

TEST(Sm64AirStep, ALedgeMustBeMoreThan100Above) {
    EXPECT_EQ(after(ledge(), jumping(300, 49, 0, 10)).action, Action::jump);
    EXPECT_EQ(after(ledge(), jumping(299.5F, 49, 0, 10)).action, Action::ledge_grab);
}

TEST(Sm64AirStep, NoGrabWhenTheWallPushesAlongHisVelocity) {
    EXPECT_EQ(after(ledge(), jumping(345, 60, -240, -4)).action, Action::jump);
    EXPECT_EQ(after(ledge(), jumping(345, 60, -240, 4)).action, Action::ledge_grab);
}

TEST(Sm64AirStep, ALavaWallBoostsHim) {
    const State burnt = after(flat().wall(100, 0, 4000, SurfaceType::lava), jumping(500, 49, 0, 10));
    EXPECT_EQ(burnt.action, Action::lava_boost);
    EXPECT_EQ(burnt.face_yaw, half_turn);
    EXPECT_EQ(burnt.health, full_health - 0x40);
}

TEST(Sm64AirStep, AWallIsHitWithin45DegreesOfHeadOnAndOtherwiseGrazed) {
    State mario = jumping(500, 49, 0, 30);
    mario.face_yaw = Angle(0x1FFF);
    EXPECT_EQ(after(flat().wall(100), mario).action, Action::air_hit_wall);
    mario.face_yaw = Angle(0x2000);
    EXPECT_EQ(after(flat().wall(100), mario).action, Action::jump);
    EXPECT_EQ(after(flat().wall(100), jumping(500, 49, 0, 16)).forward_vel.value(), 0);
}

TEST(Sm64AirStep, QuartersGoOnAfterAWallAndALaterLandingWins) {
    Stage stage(flat().wall(100), jumping(10, 49, -16, 30));
    stage.play();
    EXPECT_THAT(stage.steps, ElementsAre("hit a wall", "hit a wall", "landed"));
    EXPECT_EQ(stage.mario.action, Action::jump_land);
}

TEST(Sm64JumpGravity, PeakHeightFollowsHimUntilHeFalls) {
    EXPECT_EQ(after(flat(), jumping(500, 0, 8)).peak_height.value(), 508);
    EXPECT_EQ(after(flat(), jumping(500, 0, -8)).peak_height.value(), 500);
}

TEST(Sm64JumpGravity, LettingGoOfAQuartersASpeedAbove20) {
    EXPECT_EQ(after(flat(), jumping(500, 0, 40)).vel.y.value(), 10);
    EXPECT_EQ(after(flat(), jumping(500, 0, 40), hold_a).vel.y.value(), 36);
    EXPECT_EQ(after(flat(), jumping(500, 0, 20)).vel.y.value(), 16);
}

TEST(Sm64JumpGravity, FallsNoFasterThan75) {
    EXPECT_EQ(after(flat(), jumping(500, 0, -73)).vel.y.value(), -75);
}

TEST(Sm64JumpGravity, TheWingCapFluttersTowardHalfThat) {
    const auto flutter = [](float vel_y, const Input& input) {
        State mario = jumping(500, 0, vel_y);
        mario.flags.set(Flag::wing_cap);
        return after(flat(), mario, input).vel.y.value();
    };
    EXPECT_EQ(flutter(-10, hold_a), -12);
    EXPECT_EQ(flutter(-37, hold_a), -37.5F);
    EXPECT_EQ(flutter(-75, hold_a), -73);
    EXPECT_EQ(flutter(-10, no_input), -14);
}

TEST(Sm64JumpGravity, AnUpdraftLiftsBetweenMinus4500And500) {
    const Level shaft = Level().floor(-9000, -4000, 4000, SurfaceType::vertical_wind);
    const auto lifted = [&](float y, float vel_y) {
        return after(shaft, doing(Action::vertical_wind, y - vel_y, 0, vel_y)).vel.y.value();
    };
    EXPECT_EQ(lifted(500, 0), -4);
    EXPECT_EQ(lifted(-700, 0), -4 + 1.25F);
    EXPECT_EQ(lifted(-700, 20), 16) << "a speed above the limit is left alone";
    EXPECT_EQ(lifted(-4499, 0), -4 + 6.25F);
    EXPECT_EQ(lifted(-4499, 52), 50);
    EXPECT_EQ(lifted(-4500, 0), -4);
}

TEST(Sm64JumpLanding, HurtsFromAbove1150AndKnocksDownFromAbove3000) {
    const auto fallen = [](float height, Terrain terrain = Terrain::grass) {
        Level level = flat();
        level.mesh.terrain = terrain;
        State mario = jumping(10, 0, -75);
        mario.peak_height = height;
        return after(level, mario);
    };
    EXPECT_EQ(fallen(1150).health, full_health);
    EXPECT_EQ(fallen(1151).hurt_counter, 7);
    EXPECT_EQ(fallen(3000).action, Action::jump_land);
    EXPECT_EQ(fallen(3001).action, Action::hard_backward_ground_kb);
    EXPECT_EQ(fallen(1000, Terrain::snow).action, Action::jump_land);
    EXPECT_EQ(fallen(1001, Terrain::snow).action, Action::feet_stuck_in_ground);
}

}  // namespace
}  // namespace lockstep::sm64::testing
