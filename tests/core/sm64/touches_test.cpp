// Mario's answers to the actors that he touches.
#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "core/sm64/stage.hpp"

namespace lockstep::sm64::testing {
namespace {

constexpr Vec3 just_ahead{1000, 0, 60};

Level with_actor(Interaction interaction, Vec3 position = just_ahead, i32 value = 0) {
    Level level = flat();
    level.actor(interaction, position, value);
    return level;
}

State after_touch(const Level& level, const State& start = doing(Action::idle, 0, 0), const Input& input = no_input) {
    Stage stage(level, start);
    EXPECT_EQ(stage.play(input).exit, Exit::returned);
    return stage.mario;
}

TEST(Sm64Touches, TwoCylindersTouchInsideTheSumOfTheirRadii) {
    const auto heals = [](Vec3 coin, Action action = Action::idle) {
        return after_touch(with_actor(Interaction::coin, coin, 1), doing(action, 0, 0)).heal_counter > 0;
    };
    EXPECT_TRUE(heals({1000, 0, 86.99F}));
    EXPECT_FALSE(heals({1000, 0, 87}));
    EXPECT_TRUE(heals({1000, 160, 0}));
    EXPECT_FALSE(heals({1000, 160.01F, 0}));
    EXPECT_TRUE(heals({1000, -100, 0}));
    EXPECT_FALSE(heals({1000, -100.01F, 0}));
    EXPECT_FALSE(heals({1000, 101, 0}, Action::crouching));
}

TEST(Sm64Touches, ACoinGivesAWedgeOverFourFrames) {
    State mario = doing(Action::idle, 0, 0);
    mario.health = 0x480;
    Stage later(flat(), after_touch(with_actor(Interaction::coin, just_ahead, 1), mario));
    EXPECT_EQ(later.mario.health, 0x4C0);
    later.play(no_input, 10);
    EXPECT_EQ(later.mario.health, 0x580);
}

TEST(Sm64Touches, HeMissesAFifthActorAndASecondOfAKind) {
    Level level = flat();
    for (int coin = 0; coin < 4; ++coin) {
        level.actor(Interaction::coin, just_ahead, 1);
    }
    level.actor(Interaction::damage, just_ahead, 1);
    const State mario = after_touch(level);
    EXPECT_EQ(mario.action, Action::idle);
    EXPECT_EQ(mario.heal_counter, 3);
}

TEST(Sm64Touches, KnockbackGoesByTheDamageAndTheSide) {
    const auto hit = [](i32 wedges, float z) {
        return after_touch(with_actor(Interaction::damage, {1000, 0, z}, wedges));
    };
    EXPECT_EQ(hit(1, 60).action, Action::soft_backward_ground_kb);
    EXPECT_EQ(hit(2, 60).action, Action::backward_ground_kb);
    EXPECT_EQ(hit(4, 60).action, Action::hard_backward_ground_kb);
    EXPECT_EQ(hit(2, -60).action, Action::forward_ground_kb);
    EXPECT_EQ(hit(2, 60).hurt_counter, 7);
}

TEST(Sm64Touches, WithoutHisCapHeTakesHalfAsMuchAgainAndInMetalNothing) {
    const auto hurt_with = [](Bits<Flag> flags) {
        State mario = doing(Action::idle, 0, 0);
        mario.flags = flags;
        return after_touch(with_actor(Interaction::damage, just_ahead, 2), mario).hurt_counter;
    };
    EXPECT_EQ(hurt_with({}), 11);
    EXPECT_EQ(hurt_with(Bits<Flag>::of(Flag::metal_cap, Flag::cap_on_head)), 0);
}

TEST(Sm64Touches, OutsideItsHurtboxAnActorIsHarmless) {
    Level level = with_actor(Interaction::damage, just_ahead, 1);
    level.mesh.environment.actors[0].hitbox = {.hurt_radius = 60, .hurt_height = 100};
    EXPECT_EQ(after_touch(level).action, Action::idle);
    level.mesh.environment.actors[0].hitbox.hurt_radius = 61;
    EXPECT_EQ(after_touch(level).action, Action::soft_backward_ground_kb);
}

TEST(Sm64Touches, InvincibilityStandsStillWhileHeStaysInAnEnemy) {
    State mario = doing(Action::idle, 0, 0);
    mario.invincible_timer = 10;
    EXPECT_EQ(after_touch(flat(), mario).invincible_timer, 9);
    EXPECT_EQ(after_touch(with_actor(Interaction::damage, just_ahead, 1), mario).invincible_timer, 10);
}

TEST(Sm64Touches, HeBouncesFromTheTopOfTheHitbox) {
    Level level = with_actor(Interaction::bounce_top, just_ahead, 1);
    EXPECT_EQ(after_touch(level, jumping(50, 0, -10)).pos.y.value(), 130);
    level.mesh.environment.actors[0].subtypes.set(Subtype::twirl_bounce);
    const State spun = after_touch(level, jumping(50, 0, -10));
    EXPECT_EQ(spun.action, Action::twirling);
    EXPECT_EQ(spun.pos.y.value(), 180);
}

TEST(Sm64Touches, HePicksUpCarriesAndThrows) {
    Stage stage(with_actor(Interaction::grabbable, {1000, 0, 84}), doing(Action::idle, 0, 0));
    stage.play(hold_b);
    stage.play(no_input, 40);
    EXPECT_EQ(stage.mario.action, Action::hold_idle);
    EXPECT_EQ(stage.mario.held_object, 0);
    stage.play(hold_b);
    EXPECT_EQ(stage.mario.action, Action::throwing);
    stage.play(no_input, 7);
    EXPECT_EQ(stage.mario.held_object, no_object);
}

TEST(Sm64Touches, HeCatchesAPoleOnlyFromTheAir) {
    Level level = with_actor(Interaction::pole);
    level.mesh.environment.actors[0].hitbox.height = 1000;
    EXPECT_EQ(after_touch(level).action, Action::idle);
    EXPECT_EQ(after_touch(level, jumping(300, 0, 0, 10)).action, Action::grab_pole_slow);
    const State swung = after_touch(level, jumping(300, 0, 0, 11));
    EXPECT_EQ(swung.action, Action::grab_pole_fast);
    EXPECT_EQ(swung.pos, (Vec3{1000, 300, 60}));
}

TEST(Sm64Touches, ACapCaughtInTheAirWorksAtOnceAndOnFootIsACutscene) {
    Level level = with_actor(Interaction::cap);
    level.mesh.environment.actors[0].breed = Breed::wing_cap;
    const State mario = after_touch(level, jumping(50, 0));
    EXPECT_TRUE(mario.flags.has(Flag::wing_cap));
    EXPECT_EQ(mario.cap_timer, 1799);
    EXPECT_EQ(Stage(level, doing(Action::idle, 0, 0)).play().action, Action::putting_on_cap);
}

TEST(Sm64Touches, AStarEndsTheModelByItsCutscene) {
    const Outcome outcome = Stage(with_actor(Interaction::star_or_key), jumping(50, 0)).play();
    EXPECT_EQ(outcome.exit, Exit::out_of_scope);
    EXPECT_EQ(outcome.action, Action::fall_after_star_grab);
}

TEST(Sm64Touches, AnActorThatTheSceneLacksIsNotGuessedAt) {
    State mario = doing(Action::holding_pole, 300, 0);
    EXPECT_EQ(Stage(flat(), mario).play().exit, Exit::trap);
    mario.used_object = 7;
    EXPECT_EQ(Stage(flat(), mario).play().exit, Exit::out_of_scope);
}

TEST(Sm64Variants, OnlyTheUsReleaseReadsASignWithA) {
    Level level = with_actor(Interaction::text);
    level.mesh.environment.actors[0].subtypes.set(Subtype::sign);
    level.mesh.environment.actors[0].yaw = Angle(0x8000);
    EXPECT_EQ(Stage(level, doing(Action::idle, 0, 0)).play(hold_a).action, Action::reading_sign);
    level.mesh.variant.release = Release::jp;
    EXPECT_EQ(after_touch(level, doing(Action::idle, 0, 0), hold_a).action, Action::jump);
}

}  // namespace
}  // namespace lockstep::sm64::testing
