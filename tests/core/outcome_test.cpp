// Every game's frame ends with one type, which each game's headers and manual have their own words for.
#include <type_traits>

#include <gtest/gtest.h>

#include "lockstep/manic_miner/routines.hpp"
#include "lockstep/manic_miner/step.hpp"
#include "lockstep/sm64/step.hpp"
#include "lockstep/sonic1/step.hpp"
#include "lockstep/tutorials/stos_miner.hpp"

namespace {

using namespace lockstep;

static_assert(std::is_same_v<sm64::Outcome, guest::Outcome>);
static_assert(std::is_same_v<sonic1::Outcome, guest::Outcome>);
static_assert(std::is_same_v<manic_miner::Status, guest::Outcome>);
static_assert(std::is_same_v<stos_miner::Status, guest::Outcome>);

TEST(Outcome, SonicsIsComparedAndSwitchedOn) {
    using namespace sonic1;
    const auto words = [](Outcome outcome) {
        switch (outcome) {
            case Outcome::played: return "played";
            case Outcome::fell_out: return "fell out";
            default: return "neither";
        }
    };
    World world;
    world.bounds.bottom = 100;
    State sonic{.x = 100, .y = 0, .in_air = true};
    Outcome outcome = Outcome::played;
    EXPECT_STREQ(words(step(sonic, world, 0)), "played");
    for (int frame = 0; frame < 1000 && outcome != Outcome::fell_out; ++frame) {
        outcome = step(sonic, world, 0);
    }
    EXPECT_STREQ(words(outcome), "fell out");
    EXPECT_TRUE(outcome == Outcome::fell_out);
}

TEST(Outcome, WillysStatusStandsBesideHisOwnOutcomeAndExit) {
    using namespace manic_miner;
    static_assert(Exit::death != Exit::returned && Status::ok != Status::out_of_scope);
    State dead{.outcome = Outcome::dead};
    const Status status = step(dead, World(), {.right = true});
    EXPECT_TRUE(status == Status::ok);
}

TEST(Outcome, MariosGivesTheActionAndTheCause) {
    using namespace sm64;
    State mario{.action = Action::reading_sign};
    const auto [exit, action, cause] = step(mario, World(), {});
    EXPECT_EQ(exit, Exit::out_of_scope);
    EXPECT_EQ(name_of(action), "reading_sign");
    EXPECT_EQ(cause, "cutscenes are not modelled");
    EXPECT_EQ((Outcome{.action = Action::jump}).exit, Exit::returned);
}

}  // namespace
