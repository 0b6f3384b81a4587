// What it costs to check a port as a shared library, beside checking the reference.
#include <stdexcept>

#include <sys/resource.h>

#include "check/verify.hpp"
#include "comparison.hpp"
#include "games/games.hpp"
#include "sides/sides.hpp"

namespace lockstep::benchmarks {
namespace {

/// A library runs in a child process, which Google Benchmark's clock leaves out.
double cpu_seconds_with_children() {
    double seconds = 0;
    for (const auto who : {RUSAGE_SELF, RUSAGE_CHILDREN}) {
        rusage usage{};
        getrusage(who, &usage);
        for (const timeval time : {usage.ru_utime, usage.ru_stime}) {
            seconds += static_cast<double>(time.tv_sec) + static_cast<double>(time.tv_usec) / 1e6;
        }
    }
    return seconds;
}

/// Against the reference, the cheapest original, so that the port's share of the time is greatest.
Measure verifying(const std::string& game_name, const std::string& routine, const std::string& port_name) {
    return [=](benchmark::State& state) {
        constexpr std::int64_t cases = 200'000;
        const Game& game = find_game(game_name);
        const double began = cpu_seconds_with_children();
        while (state.KeepRunningBatch(cases)) {
            SideChoice port(port_name, all_games());
            if (verify(game, game.routine(routine), *reference_side(game), *port.open(game), {.cases = cases})
                    .failure) {
                throw std::runtime_error(routine + " differs on " + port_name);
            }
        }
        state.counters["items_per_second"] =
            static_cast<double>(state.iterations()) / (cpu_seconds_with_children() - began);
    };
}

void add(const std::string& game, const std::string& routine, const std::string& library) {
    compare(game + '_' + routine, {"lib", verifying(game, routine, "lib:" PORT_LIBRARIES "/" + library)},
            {"reference_port", verifying(game, routine, "reference")});
}

}  // namespace

void add_library_benchmarks() {
    add("sonic1", "object_fall", "fall.so");
    add("sm64", "apply_gravity", "mario.so");
    add("tonypa", "frame", "tiles.so");
}

}  // namespace lockstep::benchmarks
