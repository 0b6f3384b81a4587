// The check can fail: each fault is planted in a side that agrees without it, and must be caught and named.
#include <cmath>
#include <numbers>

#include <gmock/gmock.h>

#include "check/verification.hpp"
#include "formats/world_file.hpp"
#include "games/games.hpp"
#include "report/reports.hpp"
#include "support/function_side.hpp"
#include "support/program.hpp"
#include "support/scratch_folder.hpp"

namespace lockstep {
namespace {

using ::testing::ContainsRegex;
using ::testing::ElementsAre;
using testing::FunctionSide;
using ::testing::HasSubstr;

/// A check that keeps its sides alive.
struct Trial {
    Trial(std::string_view target, std::unique_ptr<Side> original_side, std::unique_ptr<Side> port_side,
          const VerifyOptions& options = {})
        : original(std::move(original_side)), port(std::move(port_side)) {
        const auto [game, routine] = parse_target(target, all_games());
        check = verify(*game, *routine, *original, *port, options);
    }

    const Difference& difference() const { return check.failure.value().difference; }
    std::string text() const { return report::verify_text({{check}}); }

    Value start(std::string_view name) const {
        return std::ranges::find(difference().start, name, &FieldValue::name)->value;
    }

    std::unique_ptr<Side> original;
    std::unique_ptr<Side> port;
    Check check{};
};

const Game& game_of(std::string_view target) {
    return *parse_target(target, all_games()).game;
}

std::unique_ptr<Side> stub_of(const Game& game) {
    return machine_side(game, {"stub", game.stub()});
}

Trial against_stub(std::string_view target, FunctionSide::Function port, const VerifyOptions& options = {}) {
    return {target, stub_of(game_of(target)), std::make_unique<FunctionSide>(game_of(target), std::move(port)),
            options};
}

Value word(Value value) {
    return wrap_to(Type::i16, value);
}

FunctionSide::Function falling(Value gravity, bool wraps) {
    return [=](StateView before, StateView after, Outcome&) {
        after["y_speed"] = wraps ? word(before["y_speed"] + gravity) : before["y_speed"] + gravity;
    };
}

TEST(PlantedFault, AConstantOffByOne) {
    EXPECT_FALSE(against_stub("sonic1/object_fall", falling(56, true)).check.failure);

    const Trial trial = against_stub("sonic1/object_fall", falling(57, true));
    EXPECT_THAT(names_of(trial.difference().fields), ElementsAre("y_speed"));
    EXPECT_THAT(trial.text(), HasSubstr("sonic1/object_fall differs (seed 1, case 1, shrunk)"));
    EXPECT_THAT(trial.text(), HasSubstr("x=0, x_sub=0, y=0, y_sub=0, x_speed=0, y_speed=0"));
    EXPECT_THAT(trial.text(), ContainsRegex(R"(y_speed +0 \(0x0000\) +56 \(0x0038\) +57 \(0x0039\))"));
    EXPECT_THAT(trial.text(), ContainsRegex(R"(> +0x[0-9A-F]{6} [^<>]*add[^<>]*38[^<>]*<- last wrote y_speed)"));
}

TEST(PlantedFault, AMissedWrap) {
    const Trial trial = against_stub("sonic1/object_fall", falling(56, false));
    EXPECT_EQ(trial.start("y_speed"), 32768 - 56);
    EXPECT_THAT(trial.text(), ContainsRegex(R"(-32768 \(0x8000\) +32768 \(0x8000\))"));
    EXPECT_THAT(trial.difference().hints, ElementsAre(HasSubstr("missed wrap")));
}

/// Drag alone, where Sonic cannot steer.
FunctionSide::Function dragging(bool (*applies)(Value y_speed)) {
    return [=](StateView before, StateView after, Outcome&) {
        if (before["roll_jump"] != 0) {
            after["x_speed"] = before["x_speed"] - (applies(before["y_speed"]) ? before["x_speed"] >> 5 : 0);
        }
    };
}

TEST(PlantedFault, LessThanForAtMost) {
    EXPECT_FALSE(
        against_stub("sonic1/jump_direction", dragging([](Value y) { return -1024 <= y && y < 0; })).check.failure);

    for (std::uint64_t seed = 1; seed <= 5; ++seed) {
        const Trial trial =
            against_stub("sonic1/jump_direction", dragging([](Value y) { return -1024 < y && y < 0; }), {.seed = seed});
        EXPECT_THAT(names_of(trial.difference().fields), ElementsAre("x_speed"));
        EXPECT_EQ(trial.start("y_speed"), -1024);
    }
}

float table_sine(Value angle) {
    const Value entry = (angle & 0xFFFF) >> 4;
    return entry == 2048 ? 0 : static_cast<float>(std::sin(static_cast<double>(entry) * std::numbers::pi / 2048));
}

FunctionSide::Function straining(float (*multiply_add)(float, float, float)) {
    return [=](StateView before, StateView after, Outcome& outcome) {
        // The console flushes a product that is too small, and this port does not.
        const auto is_tiny = [](float factor) { return factor != 0 && std::abs(factor) < 1e-10F; };
        if (outcome.completed() && before["stick_tilted"] != 0 && !is_tiny(before.real("intended_mag")) &&
            !is_tiny(after.real("forward_vel"))) {
            const Value yaw = before["face_yaw"];
            const float drift = before.real("intended_mag") / 32 * table_sine(before["intended_yaw"] - yaw) * 10;
            after.set_real("vel_x",
                           multiply_add(after.real("forward_vel"), table_sine(yaw), drift * table_sine(yaw + 0x4000)));
        }
    };
}

TEST(PlantedFault, AFusedMultiplyAdd) {
    const VerifyOptions no_wind{
        .world = read_world(find_game("sm64"), std::filesystem::path("tests/recordings/sm64/worlds/flat.json"))};
    const auto rounded_twice = [](float a, float b, float c) {
        const volatile float product = a * b;
        return product + c;
    };
    const auto fused = [](float a, float b, float c) { return std::fma(a, b, c); };
    const Trial control = against_stub("sm64/update_air_without_turn", straining(rounded_twice), no_wind);
    EXPECT_FALSE(control.check.failure) << control.text();

    const Trial trial = against_stub("sm64/update_air_without_turn", straining(fused), no_wind);
    EXPECT_THAT(names_of(trial.difference().fields), ElementsAre("vel_x"));
    EXPECT_THAT(trial.difference().hints, ElementsAre(HasSubstr("fused multiply-add"))) << trial.text();
}

TEST(PlantedFault, AWrongExit) {
    const Trial trial = against_stub("sonic1/jump", [](StateView, StateView, Outcome& outcome) { outcome = {}; });
    EXPECT_TRUE(trial.difference().fields.empty());
    EXPECT_NE(trial.difference().original.exit, "return");
    EXPECT_THAT(report::verify_json({{trial.check}}), HasSubstr(R"({"name": "exit", "before": null)"));
}

TEST(PlantedFault, APortCannotExcuseItselfAsOutOfScope) {
    const Trial trial = against_stub("sonic1/calc_sine", [](StateView before, StateView, Outcome& outcome) {
        outcome.exit = before["angle"] == 147 ? exits::out_of_scope : exits::returned;
    });
    EXPECT_EQ(trial.start("angle"), 147);
    EXPECT_FALSE(trial.check.exhaustive);
}

TEST(Verify, ComparingNothingIsAnError) {
    const Game& game = find_game("sonic1");
    const auto trapping = [](StateView, StateView, Outcome& outcome) { outcome.exit = exits::trap; };
    EXPECT_THAT(
        [&] {
            verify(game, game.routine("object_fall"), FunctionSide(game, trapping), FunctionSide(game, trapping), {});
        },
        ::testing::ThrowsMessage<Error>(HasSubstr("nothing was compared")));
}

using Code = std::vector<std::uint8_t>;

Code jump_to(cpu::Kind kind, cpu::Address target) {
    const auto byte = [&](unsigned shift) { return static_cast<std::uint8_t>(target >> shift); };
    switch (kind) {
        case cpu::Kind::m68000: return {0x4E, 0xF9, byte(24), byte(16), byte(8), byte(0)};
        case cpu::Kind::vr4300:
            return {static_cast<std::uint8_t>(0x08 | (byte(26) & 3)), byte(18), byte(10), byte(2), 0, 0, 0, 0};
        default: return {0xC3, byte(0), byte(8)};
    }
}

/// The stub, with more code run before the routine.
std::unique_ptr<Side> stub_after(std::string_view target, Code prologue) {
    const auto [game, routine] = parse_target(target, all_games());
    Binding binding = *game->stub();
    cpu::Address& entry = binding.routines.at(routine->name).entry;
    const Contents& image = *std::ranges::find_if(binding.contents, [&](const Contents& contents) {
        return Extent{contents.at, static_cast<std::uint32_t>(contents.bytes.size())}.contains(entry);
    });
    std::ranges::copy(jump_to(binding.cpu, entry), std::back_inserter(prologue));
    entry = (image.at + static_cast<cpu::Address>(image.bytes.size()) + 3) & ~3U;
    binding.contents.push_back({entry, std::move(prologue)});
    return machine_side(*game, {"faulty", std::make_shared<Binding>(std::move(binding)), {}, 20'000});
}

Trial faulty_port(std::string_view target, const Code& prologue) {
    return {target, reference_side(game_of(target)), stub_after(target, prologue), {.cases = 400}};
}

struct MachineFaults {
    const char* cpu;
    const char* target;
    Code stray_write;
    Code clobber;
    const char* clobbered;
    Code endless_loop;
};

class PlantedMachineFault : public ::testing::TestWithParam<MachineFaults> {};

INSTANTIATE_TEST_SUITE_P(
    , PlantedMachineFault,
    ::testing::Values(
        // not.b 0xFFD030; moveq #0, d7; bra .
        MachineFaults{"m68000", "sonic1/object_fall", {0x46, 0x38, 0xD0, 0x30}, {0x7E, 0x00}, "d7", {0x60, 0xFE}},
        // sb ra, 16(sp); move s7, zero; b .
        MachineFaults{"vr4300",
                      "sm64/apply_gravity",
                      {0xA3, 0xBF, 0, 16},
                      {0, 0, 0xB8, 0x25},
                      "s7",
                      {0x10, 0, 0xFF, 0xFF, 0, 0, 0, 0}},
        // ld (0xFFF0), a; ld iy, 0; jr .
        MachineFaults{"z80", "manic-miner/move_willy", {0x32, 0xF0, 0xFF}, {0xFD, 0x21, 0, 0}, "iy", {0x18, 0xFE}}),
    [](const auto& test) { return test.param.cpu; });

TEST_P(PlantedMachineFault, NoneAgrees) {
    const Trial trial = faulty_port(GetParam().target, {});
    EXPECT_FALSE(trial.check.failure) << trial.text();
}

TEST_P(PlantedMachineFault, AStrayWrite) {
    const Trial trial = faulty_port(GetParam().target, GetParam().stray_write);
    EXPECT_THAT(trial.difference().port.strays, ElementsAre(HasSubstr("stray write to 0x")));
    EXPECT_THAT(trial.difference().path.at(0).last_wrote, ElementsAre(HasSubstr("0x")));
}

TEST_P(PlantedMachineFault, AClobberedRegister) {
    const Trial trial = faulty_port(GetParam().target, GetParam().clobber);
    const std::string name = std::string("register ") + GetParam().clobbered;
    EXPECT_THAT(trial.difference().port.strays, ElementsAre(HasSubstr("clobbered " + name)));
    EXPECT_THAT(trial.difference().path.at(0).last_wrote, ElementsAre(name));
}

TEST_P(PlantedMachineFault, ARunawayLoop) {
    const Trial trial = faulty_port(GetParam().target, GetParam().endless_loop);
    EXPECT_EQ(trial.difference().port.exit, "budget");
    EXPECT_THAT(trial.text(), HasSubstr("still running"));
}

TEST(PlantedFault, AStrayBitBesideAFieldsBit) {
    const Trial trial =
        faulty_port("sonic1/jump_direction", {0x08, 0x68, 0x00, 0x03, 0x00, 0x22});  // bchg #3, 0x22(a0)
    EXPECT_THAT(trial.difference().port.strays, ElementsAre(HasSubstr("stray write to 0xFFD022")));
}

TEST(PlantedFault, AWriteToAFieldThatIsOnlyRead) {
    const Trial trial = faulty_port("sonic1/jump_height", {0x08, 0xF8, 0x00, 0x00, 0xF6, 0x02});  // bset #0, 0xFFF602
    EXPECT_THAT(names_of(trial.difference().fields), ElementsAre("held"));
}

void expect_missing_input(const Code& prologue, const std::string& input) {
    const char* target = "sonic1/object_fall";
    EXPECT_THAT([&] { Trial(target, stub_after(target, prologue), reference_side(game_of(target))); },
                ::testing::ThrowsMessage<Error>(::testing::AllOf(HasSubstr("misses an input"), HasSubstr(input))));
}

TEST(Verify, AnOriginalThatReadsNoiseIsNotThePortsFault) {
    expect_missing_input({0x31, 0x78, 0xD0, 0x40, 0x00, 0x12}, "memory at 0xFFD040");  // move.w 0xFFD040, 0x12(a0)
    expect_missing_input({0x31, 0x47, 0x00, 0x12}, "register d7");                     // move.w d7, 0x12(a0)
}

void rarely_wrong_in_the_air(StateView before, StateView after, Outcome& /*outcome*/) {
    if (before["in_air"] != 0 && before["y_speed"] < -1000 && before["x_speed"] > 300) {
        after["pressed"] ^= 1;
    }
}

TEST(Verify, FailingPlayShrinksToOneFrameAtAnyThreadCount) {
    const Game& game = find_game("sonic1");
    const auto on = [&](unsigned threads) {
        return Trial("sonic1/frame", reference_side(game),
                     std::make_unique<FunctionSide>(game, rarely_wrong_in_the_air), {.threads = threads});
    };
    const Trial trial = on(1);
    EXPECT_EQ(trial.difference().frame, 1U);
    EXPECT_EQ(trial.start("y_speed"), -1001);
    EXPECT_EQ(trial.start("x_speed"), 301);
    EXPECT_THAT(trial.text(), HasSubstr("  in a generated world, which --save keeps\n  not at their defaults:\n"
                                        "    x_speed=301, y_speed=-1001, in_air=1\n"));
    EXPECT_EQ(trial.text(), on(5).text());
}

TEST(Verify, SavedFailuresHoldTheOriginalsResultAndNeverReplaceEachOther) {
    const Game& game = find_game("sonic1");
    const testing::ScratchFolder folder;
    const auto one_further = [](StateView, StateView after, Outcome&) {
        after["distance"] = word(after["distance"] + 1);
    };
    const auto wrong = [&](auto function) { return std::make_unique<FunctionSide>(game, function); };
    const auto save = [&](const Check& check, const std::string& name) {
        save_failure(check, check.failure.value().shrunk, folder / name);
    };

    save(Trial("sonic1/find_floor", stub_of(game), wrong(one_further)).check, "right");
    save(Trial("sonic1/frame", reference_side(game), wrong(rarely_wrong_in_the_air)).check, "right");
    EXPECT_THAT(testing::run_lockstep({"test", folder / "right"}).out, HasSubstr("2 passed, 0 failed"));

    // With the fault in the original, the reference fails what is saved.
    const Trial call("sonic1/find_floor", wrong(one_further), reference_side(game));
    save(call.check, "wrong");
    save(call.check, "wrong");
    save(Trial("sonic1/frame", wrong(rarely_wrong_in_the_air), reference_side(game)).check, "wrong");
    const testing::Ran ran = testing::run_lockstep({"test", folder / "wrong"});
    EXPECT_EQ(ran.status, 1);
    EXPECT_THAT(ran.out, HasSubstr("0 passed, 3 failed"));
}

}  // namespace
}  // namespace lockstep
