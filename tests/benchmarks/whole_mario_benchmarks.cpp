// The whole of Super Mario 64 from power-on, on the interpreter and under the same driver on Unicorn.
#include <cstdlib>
#include <filesystem>

#include "comparison.hpp"
#include "formats/file.hpp"
#include "formats/movies/movie.hpp"
#include "sm64/whole_game/console.hpp"

namespace lockstep::benchmarks {
namespace {

using games::sm64::Build;
using games::sm64::Emulator;

/// In the 120-star run, that is the menus, the opening, the castle and the first star.
constexpr std::size_t frames_played = 3000;
constexpr const char* movie_path = "../shared/user-files/sm64-120star-us.m64";

void play_from_power_on(benchmark::State& state, const std::shared_ptr<const Build>& build, Emulator emulator,
                        std::span<const movies::Pad> pads) {
    while (state.KeepRunning()) {
        games::sm64::GameConsole console(build, emulator);
        for (const movies::Pad& pad : pads) {
            if (!console.play(pad).goes_on()) {
                state.SkipWithError("the game stopped");
                return;
            }
        }
    }
    state.SetItemsProcessed(state.iterations() * static_cast<std::int64_t>(pads.size()));
}

Measure whole_stub_on(Emulator emulator) {
    return [emulator](benchmark::State& state) {
        play_from_power_on(state, games::sm64::stub_build(), emulator,
                           std::vector(frames_played, movies::Pad{0, 40, 60}));
    };
}

Measure whole_rom_on(Emulator emulator) {
    return [emulator](benchmark::State& state) {
        const char* path = std::getenv("LOCKSTEP_SM64_ROM");
        if (path == nullptr || !std::filesystem::exists(movie_path)) {
            state.SkipWithError("it needs LOCKSTEP_SM64_ROM, and the 120-star movie in ../shared");
            return;
        }
        const std::string file = read_file(path);
        const std::span bytes(reinterpret_cast<const std::uint8_t*>(file.data()), file.size());
        auto release = games::sm64::read_cartridge(bytes);
        release = release ? std::move(release) : games::sm64::read_decompilation(bytes);
        const auto build = std::make_shared<const Build>(Build{path, 'E', release.value().image, release->symbols});
        const auto pads = movies::read_movie(movie_path, read_file(movie_path)).value().pads;
        play_from_power_on(state, build, emulator, std::span(pads).first(frames_played));
    };
}

}  // namespace

void add_whole_mario_benchmarks() {
    compare("sm64_whole_stub", {"interpreter", whole_stub_on(Emulator::interpreter)},
            {"unicorn", whole_stub_on(Emulator::unicorn)});
    compare("sm64_whole_game", {"interpreter", whole_rom_on(Emulator::interpreter)},
            {"unicorn", whole_rom_on(Emulator::unicorn)});
}

}  // namespace lockstep::benchmarks
