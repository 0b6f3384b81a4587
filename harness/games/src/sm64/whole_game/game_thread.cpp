#include "game_thread.hpp"

#include <algorithm>

#include <fmt/format.h>

#include "call_stack.hpp"
#include "ram.hpp"

namespace lockstep::games::sm64 {
namespace {

namespace os {
constexpr Symbol ask_for_pads{"osContStartReadData", 0x80323A60, 0x80322B30};
constexpr Symbol take_pads{"osContGetReadData", 0x80323B24, 0x80322BF4};
constexpr Symbol start_copy{"osPiStartDma", 0x80324460, 0x80323530};
constexpr Symbol wait{"osRecvMesg", 0x80322800, 0x803218D0};
}  // namespace os

/// Offsets in an OSThread. Its registers are doublewords.
namespace os_thread {
constexpr std::uint32_t state = 0x10;
constexpr std::uint32_t at = 0x20;  ///< And on to t9.
constexpr std::uint32_t gp = 0xE8;  ///< And on to ra.
constexpr std::uint32_t lo = 0x108;
constexpr std::uint32_t hi = 0x110;
constexpr std::uint32_t pc = 0x11C;
constexpr std::uint32_t fcsr = 0x12C;
constexpr std::uint32_t f0 = 0x130;
constexpr u16 stopped = 1;
}  // namespace os_thread

/// While another thread runs, the system keeps the registers.
ThreadContext game_thread(const GameRam& game, const Build& build, const movies::SavedCpu& cpu) {
    const cpu::Address thread = build.at({"gGameLoopThread", 0x8033AA90, 0x80339720});
    if (game.read<u32>(build.at({"__osRunningThread", 0x803359B0, 0x803348A0})) == thread) {
        return cpu.running;
    }
    if (game.read<u16>(thread + os_thread::state) <= os_thread::stopped) {
        throw Error("the game's thread has crashed, or has not started");
    }
    const auto index_of = [](std::string_view name) -> u32 {
        return cpu::architecture(cpu::Kind::vr4300).find_register(name).value().index;
    };
    const auto low_half = [&](u32 offset) { return game.read<u32>(thread + offset + 4); };
    ThreadContext saved{.pc = game.read<u32>(thread + os_thread::pc)};
    for (u32 number = 1; number <= index_of("t9"); ++number) {
        saved.registers[number] = low_half(os_thread::at + 8 * (number - 1));
    }
    for (u32 number = index_of("gp"); number <= index_of("ra"); ++number) {
        saved.registers[number] = low_half(os_thread::gp + 8 * (number - index_of("gp")));
    }
    for (u32 number = 0; number < 32; ++number) {
        saved.registers[index_of("f0") + number] = game.read<u32>(thread + os_thread::f0 + 4 * (number ^ 1U));
    }
    saved.registers[index_of("lo")] = low_half(os_thread::lo);
    saved.registers[index_of("hi")] = low_half(os_thread::hi);
    saved.registers[index_of("fcsr")] = game.read<u32>(thread + os_thread::fcsr);
    return saved;
}

/// A thread, once it has left the system or the sound driver, which do not run here.
class StoppedThread {
public:
    StoppedThread(const GameConsole& console, const ThreadContext& thread)
        : console_(console), stopped_at_(thread.pc), calls_(open_calls(console.memory(), thread)), context_(thread) {
        for (std::size_t depth = 0; depth < calls_.size(); ++depth) {
            left_ = console.stands_in_for(calls_[depth].routine) ? depth + 1 : left_;
        }
        if (left_ != 0) {
            constexpr std::size_t v0 = 2;
            context_ = calls_[left_ - 1].after;
            context_.registers[v0] = 0;
        }
    }

    const ThreadContext& context() const { return context_; }

    /// Whether that is the outermost routine that it had to leave.
    bool has_left(const Symbol& routine) const { return left_ != 0 && is(calls_[left_ - 1], routine); }
    /// Whether the routine that it left had called another.
    bool was_deeper() const { return left_ > 1; }
    bool was_waiting() const { return !calls_.empty() && is(calls_.front(), os::wait); }

    /// Whether a routine that it is still in has got past a call of this one.
    bool has_passed(const Symbol& routine) const {
        const auto address = console_.build().find(routine);
        for (std::size_t depth = left_; address && depth < calls_.size(); ++depth) {
            const cpu::Address reached = depth == 0 ? stopped_at_ : calls_[depth - 1].after.pc - 8;
            if (has_call(console_.memory(), calls_[depth].routine, reached, *address)) {
                return true;
            }
        }
        return false;
    }

    [[noreturn]] void refuse(std::string_view doing) const {
        throw Error(fmt::format("the game's thread was stopped at 0x{:08X}, halfway through {}", stopped_at_, doing));
    }

private:
    bool is(const OpenCall& call, const Symbol& routine) const {
        return console_.build().find(routine) == call.routine;
    }

    const GameConsole& console_;
    cpu::Address stopped_at_;
    std::vector<OpenCall> calls_;
    std::size_t left_ = 0;
    ThreadContext context_;
};

/// The game has asked for a copy, which another thread may not have made yet. To make it twice does no harm.
void finish_copy(GameConsole& console, const GameRam& game) {
    const cpu::Address request = console.build().at({"gDmaIoMesg", 0x8033AF48, 0x80339BD8});
    const auto to = game.read<u32>(request + 0x08);
    const auto from = game.read<u32>(request + 0x0C);
    const auto size = game.read<u32>(request + 0x10);
    const std::span<const std::uint8_t> rom = console.build().rom;
    if (std::size_t{from} + size > rom.size() || !console.memory().contains(to, size)) {
        throw Error(
            fmt::format("the game is loading {} bytes from 0x{:X} in the cartridge to 0x{:08X}", size, from, to));
    }
    console.load(to, rom.subspan(from, size));
}

/// Mupen answers a request for the pads at once, so this frame's are in the system's buffer.
void deliver_pad(GameConsole& console, const GameRam& game) {
    const Build& build = console.build();
    const cpu::Address first_reply = build.at({"__osContPifRam", 0x80367050, 0x80365CE0}) + 4;
    console.memory().write(build.at({"gControllerPads", 0x8033AFF8, 0x80339C88}), game.read<u32>(first_reply));
}

void require_in_loop(const GameRam& game, const Build& build) {
    if (game.read<u32>(build.at({"gGlobalTimer", 0x8032D5D4, 0x8032C694})) == 0) {
        throw Error("the game is still starting");
    }
    if (const auto resetting = build.find({"gResetTimer", 0x8032D584, 0x8032C644});
        resetting && game.read<u8>(*resetting) != 0) {
        throw Error("the console is being reset");
    }
    if ((game.read<u8>(build.at({"gControllerBits", 0x8033B078, 0x80339D08})) & 1U) == 0) {
        throw Error("the game has found no controller in the first port");
    }
}

}  // namespace

void finish_saved_frame(GameConsole& console, const movies::SavedCpu& cpu) {
    const Build& build = console.build();
    const GameRam game(console.memory(), build);
    require_in_loop(game, build);
    const StoppedThread stopped(console, game_thread(game, build, cpu));
    ThreadContext thread = stopped.context();
    const auto run_until = [&](const Symbol& routine) {
        console.run_until(thread.registers, thread.pc, build.at(routine));
        thread.pc = build.at(routine);
    };

    if (stopped.has_left(os::ask_for_pads)) {
        if (cpu.interrupted && !stopped.was_waiting()) {
            stopped.refuse("asking for the pads");
        }
    } else {
        if (stopped.has_left(os::start_copy) && !stopped.was_deeper()) {
            stopped.refuse("asking for a copy from the cartridge");
        }
        if (stopped.has_left(os::start_copy) || stopped.has_passed(os::start_copy)) {
            finish_copy(console, game);
        }
        if (!stopped.has_passed(os::take_pads)) {
            deliver_pad(console, game);
        }
        run_until(os::ask_for_pads);
    }

    // Only the compiler knows where the loop keeps its script. It shows in the next frame, which is then undone.
    constexpr std::size_t a0 = 4;
    const std::string at_start_of_frame = console.save();
    run_until({"level_script_execute", 0x803805C8, 0x803805C8});
    console.restore(at_start_of_frame);
    console.set_script(thread.registers[a0]);
}

}  // namespace lockstep::games::sm64
