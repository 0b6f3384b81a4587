// A game that is resumed from a savestate must go on as one that was never stopped.
#include <gmock/gmock.h>

#include "formats/file.hpp"
#include "sm64/whole_game/call_stack.hpp"
#include "sm64/whole_game/savestate.hpp"
#include "support/savestates.hpp"
#include "support/scratch_folder.hpp"

namespace lockstep::games::sm64 {
namespace {

using ::testing::HasSubstr;
using ::testing::ThrowsMessage;

/// The stub's own loop runs, as it would in an emulator, and is saved on the way.
class Sm64Resume : public ::testing::Test {
protected:
    static constexpr std::size_t frames = 40;

    Sm64Resume() {
        thread.registers[register_index("sp")] = at("gThread5Stack") + 0x2000;
        thread.registers[register_index("fcsr")] = 0x01000800;
        thread.pc = at("thread5_game_loop");
        emulator.memory().write(at("gGlobalTimer"), u32{0});  // The thread starts the game up once more.
    }

    static std::size_t register_index(std::string_view name) {
        return cpu::architecture(cpu::Kind::vr4300).find_register(name).value().index;
    }
    static movies::Pad pad_of(std::size_t frame) { return {0, wrap<i8>(frame * 37 + 20), wrap<i8>(frame * 91 + 50)}; }
    cpu::Address at(std::string_view name) const { return build->symbols->at(name); }

    void run_to(std::string_view routine) {
        emulator.run_until(thread.registers, thread.pc, at(routine));
        thread.pc = at(routine);
    }

    /// Stops where that frame asks for its pad.
    void run_to_frame(std::size_t frame) {
        run_to("osContStartReadData");
        for (std::size_t played = 0; played < frame; ++played) {
            answer_with(pad_of(played), "gControllerPads", 0);
            run_to("level_script_execute");
            run_to("osContStartReadData");
        }
    }

    void answer_with(const movies::Pad& pad, std::string_view buffer, u32 offset) {
        emulator.memory().write(at(buffer) + offset + 2, pad.x);
        emulator.memory().write(at(buffer) + offset + 3, pad.y);
    }

    /// As an old Mupen does, on an interrupt of the game's thread.
    testing::SavestateWriter saved() const {
        const auto ram = emulator.memory().bytes(0x80000000, 0x800000);
        testing::SavestateWriter state{.ram = {ram.begin(), ram.end()}, .cpu = movies::SavedCpu{thread, true}};
        state.put(at("__osRunningThread"), {at("gGameLoopThread")});
        return state;
    }

    /// The same, while the game's thread waits and another runs.
    testing::SavestateWriter saved_waiting() const {
        testing::SavestateWriter state = saved();
        const cpu::Address kept = at("gGameLoopThread");
        state.cpu = movies::SavedCpu{.interrupted = true};
        state.put(at("__osRunningThread"), {0});
        state.put_halves(kept + 0x10, {8});
        state.put(kept + 0x9C, {thread.registers[register_index("s0")]});
        state.put(kept + 0xF4, {thread.registers[register_index("sp")]});
        state.put(kept + 0x104, {thread.registers[register_index("ra")]});
        state.put(kept + 0x11C, {thread.pc});
        state.put(kept + 0x12C, {thread.registers[register_index("fcsr")]});
        return state;
    }

    /// `first` is the frame that the movie's first sample must go to.
    void expect_to_go_on(const testing::SavestateWriter& state, std::size_t first) const {
        folder.write("run.st", state.bytes());
        GameConsole resumed(build);
        resume(resumed, source);
        GameConsole unbroken(build);
        for (std::size_t frame = 0; frame < frames; ++frame) {
            unbroken.play(pad_of(frame));
            ASSERT_TRUE(frame < first || resumed.play(pad_of(frame)).completed());
        }
        const u32 size = at("zeroes_end") - at("gGlobalTimer");
        EXPECT_TRUE(std::ranges::equal(resumed.memory().bytes(at("gGlobalTimer"), size),
                                       unbroken.memory().bytes(at("gGlobalTimer"), size)));
        EXPECT_EQ(resumed.script(), unbroken.script());
    }

    void expect_refused(const std::string& cause) const {
        GameConsole console(build);
        EXPECT_THAT([&] { resume(console, source); }, ThrowsMessage<Error>(HasSubstr(cause)));
    }

    void expect_refused(const testing::SavestateWriter& state, const std::string& cause) const {
        folder.write("run.st", state.bytes());
        expect_refused(cause);
    }

    std::shared_ptr<const Build> build = stub_build();
    GameConsole emulator{build};
    ThreadContext thread;
    testing::ScratchFolder folder;
    MovieSource source{.path = folder / "run.m64"};
};

TEST_F(Sm64Resume, ANewMupenSavesBeforeTheFramesSample) {
    run_to_frame(9);
    testing::SavestateWriter state = saved();
    state.cpu->interrupted = false;
    expect_to_go_on(state, 9);
    expect_refused(saved(), "halfway through asking for the pads");
}

TEST_F(Sm64Resume, AFrameThatWaitsForItsPadTakesTheOneThatMupenHasAlreadyGiven) {
    run_to_frame(9);
    answer_with(pad_of(9), "__osContPifRam", 4);
    run_to("osRecvMesg");
    expect_to_go_on(saved_waiting(), 10);
}

TEST_F(Sm64Resume, AFrameIsFinishedFromWhereverItWasInterrupted) {
    run_to_frame(9);
    answer_with(pad_of(9), "gControllerPads", 0);
    answer_with(pad_of(9), "__osContPifRam", 4);
    for (const char* routine : {"select_gfx_pool", "load_object", "air_quarter_step", "find_floor", "count_frame"}) {
        SCOPED_TRACE(routine);
        run_to(routine);
        expect_to_go_on(saved(), 10);
    }
}

TEST_F(Sm64Resume, ACopyFromTheCartridgeThatWasAskedForIsMade) {
    run_to_frame(4);
    answer_with(pad_of(4), "__osContPifRam", 4);
    run_to("osPiStartDma");
    const cpu::Address stack = thread.registers[register_index("sp")];
    const auto to = emulator.memory().read<u32>(stack + 16);
    const auto size = emulator.memory().read<u32>(stack + 20);
    const u32 from = thread.registers[register_index("a3")];
    expect_refused(saved(), "halfway through asking for a copy");

    run_to("osRecvMesg");
    emulator.load(to, std::vector<u8>(size));
    testing::SavestateWriter state = saved_waiting();
    state.put(at("gDmaIoMesg") + 8, {to, from, size});
    expect_to_go_on(state, 5);
}

TEST_F(Sm64Resume, WhatCannotGoOnExactlyIsRefusedWithItsCause) {
    expect_refused("there is no run.st beside it");
    folder.write("run.st", "Hello");
    expect_refused("not a savestate");
    expect_refused(testing::mario_in_a_yard(testing::jp_variables),
                   "it is of Super Mario 64 (Japanese), and the ROM is the stub");

    run_to_frame(9);
    run_to("find_floor");
    const auto changed = [&](cpu::Address address, u32 word) {
        testing::SavestateWriter state = saved_waiting();
        state.put(address, {word});
        return state;
    };
    expect_refused(changed(at("find_ceil"), 0), "it differs in 1 instruction");
    expect_refused(changed(at("gGameLoopThread") + 0x10, 0x00010002), "crashed");
    expect_refused(changed(at("gGameLoopThread") + 0x11C, 0x12345678), "does not get from 0x12345678");
    testing::SavestateWriter only_ram = saved();
    only_ram.cpu.reset();
    expect_refused(only_ram, "not the CPU's registers");
}

TEST_F(Sm64Resume, AnotherRomWithTheSameCodeGetsAWarning) {
    run_to_frame(9);
    run_to("find_floor");
    testing::SavestateWriter state = saved();
    const auto warnings = [&] {
        folder.write("run.st", state.bytes());
        GameConsole console(build);
        std::vector<std::string> said;
        resume(console, source, &said);
        return said;
    };
    const std::string warning = warnings().at(0);
    constexpr std::string_view before_md5 = "this one's is ";
    state.md5 = warning.substr(warning.find(before_md5) + before_md5.size(), 32);
    EXPECT_THAT(warnings(), ::testing::IsEmpty());
}

TEST(Sm64CallStack, ARoutineIsLeftFromBeforeWithinAndAfterItsFrame) {
    const std::vector<u32> code{
        0x0C000404, 0,           // jal 0x80001010
        0x1000FFFF, 0,           // b .
        0x27BDFFE0,              // addiu sp, sp, -32
        0xAFBF001C, 0xAFB00018,  // sw ra, 28(sp); sw s0, 24(sp)
        0x50400003, 0x8FBF001C,  // beqzl v0, past the loop; lw ra, 28(sp)
        0x1000FFFD, 0,           // b back
        0x8FB00018, 0x03E00008,  // lw s0, 24(sp); jr ra
        0x27BD0020,              // addiu sp, sp, 32
    };
    const std::array regions{cpu::Region{0x80001000, 0x1000, true}};
    cpu::Memory ram(cpu::architecture(cpu::Kind::vr4300), regions);
    for (u32 i = 0; i < code.size(); ++i) {
        ram.write(0x80001000 + 4 * i, code[i]);
    }
    const auto expect_left = [&](cpu::Address pc, u32 sp, u32 ra, u32 s0) {
        ThreadContext thread{.pc = pc};
        thread.registers[29] = sp;
        thread.registers[31] = ra;
        thread.registers[16] = s0;
        const std::vector<OpenCall> calls = open_calls(ram, thread);
        ASSERT_EQ(calls.size(), 1U);
        EXPECT_EQ(calls[0].routine, 0x80001010U);
        EXPECT_EQ(calls[0].after.pc, 0x80001008U);
        EXPECT_EQ(calls[0].after.registers[29], 0x80001820U);
        EXPECT_EQ(calls[0].after.registers[16], 7U);
    };
    expect_left(0x80001010, 0x80001820, 0x80001008, 7);
    ram.write(0x80001818, 7U);
    ram.write(0x8000181C, 0x80001008U);
    expect_left(0x80001024, 0x80001800, 0, 99);
    expect_left(0x80001030, 0x80001800, 0x80001008, 7);
}

}  // namespace
}  // namespace lockstep::games::sm64
