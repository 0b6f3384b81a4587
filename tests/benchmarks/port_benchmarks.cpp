// How fast a port in another language is checked.
#include <stdexcept>

#include <sys/resource.h>

#include "check/verify.hpp"
#include "comparison.hpp"
#include "games/games.hpp"
#include "sides/sides.hpp"

namespace lockstep::benchmarks {
namespace {

/// Of this process, and of the ports that have ended.
double cpu_seconds() {
    double seconds = 0;
    for (const auto who : {RUSAGE_SELF, RUSAGE_CHILDREN}) {
        rusage usage{};
        getrusage(who, &usage);
        for (const timeval& time : {usage.ru_utime, usage.ru_stime}) {
            seconds += static_cast<double>(time.tv_sec) + static_cast<double>(time.tv_usec) / 1e6;
        }
    }
    return seconds;
}

void check_object_fall(const std::string& side, std::uint64_t cases) {
    const Game& game = find_game("sonic1");
    const Routine& routine = game.routine("object_fall");
    SideChoice port(side, {&game, 1});
    if (verify(game, routine, *reference_side(game), port.require(game, routine), {.cases = cases}).failure) {
        throw std::runtime_error("object_fall differs on " + side);
    }
}

/// The time includes the port's start.
Measure checking(const std::string& side) {
    return [side](benchmark::State& state) {
        constexpr std::int64_t cases = 200'000;
        const double before = cpu_seconds();
        while (state.KeepRunningBatch(cases)) {
            check_object_fall(side, cases);
        }
        // SetItemsProcessed would divide by the time of this process alone.
        state.counters["items_per_second"] = static_cast<double>(state.iterations()) / (cpu_seconds() - before);
    };
}

}  // namespace

void add_port_benchmarks() {
    const Contender baseline{"reference", checking("reference")};
    compare("exec_port", {"node", checking("exec:node docs/examples/sonic-js/adapter.js")}, baseline);
    compare("exec_port", {"python", checking("exec:python3 tests/benchmarks/object_fall.py")}, baseline);
}

}  // namespace lockstep::benchmarks
