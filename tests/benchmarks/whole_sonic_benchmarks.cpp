// The whole of Sonic, beside the user's libretro core with its picture and sound switched off.
#include <cstdlib>
#include <string>

#include "comparison.hpp"
#include "formats/file.hpp"
#include "games/games.hpp"
#include "sides/libretro_core.hpp"
#include "sides/whole_game.hpp"

namespace lockstep::benchmarks {
namespace {

/// Null, and skipped, without the cartridge and the core.
std::shared_ptr<const WholeProgram> sonic_beside_a_core(benchmark::State& state) {
    const char* rom = std::getenv("LOCKSTEP_SONIC1_ROM");
    if (rom == nullptr || std::getenv("LOCKSTEP_LIBRETRO_CORE") == nullptr) {
        state.SkipWithError("LOCKSTEP_SONIC1_ROM and LOCKSTEP_LIBRETRO_CORE are not both set");
        return nullptr;
    }
    return find_game("sonic1").recognise(bytes_of(read_file(rom))).value().whole;
}

// Both play the same frames, of the first demo that the game shows if it is left alone.
constexpr std::size_t frames_before_the_demo = 1250;
constexpr std::size_t demo_frames = 1500;

void play_on_our_console(benchmark::State& state) {
    if (const auto program = sonic_beside_a_core(state)) {
        const auto whole = program->open({.demo = "attract-ghz1"});
        const std::string start = whole->save();
        while (state.KeepRunningBatch(demo_frames)) {
            whole->restore(start);
            for (std::size_t frame = 0; frame < demo_frames; ++frame) {
                whole->step(frame, nullptr, nullptr);
            }
        }
        state.SetItemsProcessed(state.iterations());
    }
}

void play_on_the_core(benchmark::State& state) {
    constexpr std::size_t game_mode = 0xF600;
    constexpr std::uint8_t demo_mode = 8;
    if (const auto program = sonic_beside_a_core(state)) {
        // Its process must have ended before its time can be read, so a run that only gets to the demo is taken off.
        const auto seconds_for = [&](std::size_t frames) {
            const double began = cpu_seconds_with_children();
            {
                LibretroCore core(std::getenv("LOCKSTEP_LIBRETRO_CORE"), program->image(), std::chrono::seconds(60));
                core.run(std::vector<movies::Pad>(frames_before_the_demo));
                if (core.ram()[game_mode] != demo_mode) {
                    throw std::runtime_error("the core has not reached the demo");
                }
                core.run(std::vector<movies::Pad>(frames));
            }
            return cpu_seconds_with_children() - began;
        };
        // Only our own time counts toward a repetition, so one long batch keeps the library from asking for more.
        while (state.KeepRunningBatch(state.max_iterations)) {
            state.counters["items_per_second"] = demo_frames / (seconds_for(demo_frames) - seconds_for(0));
        }
    }
}

}  // namespace

void add_whole_sonic_benchmarks() {
    compare("whole_sonic1", {"lockstep", play_on_our_console}, {"libretro_core", play_on_the_core});
}

}  // namespace lockstep::benchmarks
