// What it costs to check someone's port, beside checking the reference.
#include <chrono>
#include <sstream>
#include <stdexcept>

#include "check/verify.hpp"
#include "cli/command_line.hpp"
#include "comparison.hpp"
#include "games/games.hpp"
#include "sides/sides.hpp"

namespace lockstep::benchmarks {
namespace {

/// Against the reference, the cheapest original, so that the port's share of the time is greatest. Its start counts.
Measure verifying(const std::string& game_name, const std::string& routine_name, const std::string& side) {
    return [=](benchmark::State& state) {
        constexpr std::int64_t cases = 200'000;
        const Game& game = find_game(game_name);
        const Routine& routine = game.routine(routine_name);
        const double began = cpu_seconds_with_children();
        while (state.KeepRunningBatch(cases)) {
            SideChoice port(side, {&game, 1});
            if (verify(game, routine, *reference_side(game), port.require(game, routine), {.cases = cases}).failure) {
                throw std::runtime_error("a routine differs on " + side);
            }
        }
        state.counters["items_per_second"] =
            static_cast<double>(state.iterations()) / (cpu_seconds_with_children() - began);
    };
}

void add(const std::string& game, const std::string& routine, const std::string& name, const std::string& side) {
    compare(game + '_' + routine, {name, verifying(game, routine, side)},
            {"reference_port", verifying(game, routine, "reference")});
}

/// By the clock on the wall, with the start and the end of the port's processes.
Measure testing(const std::string& side, const std::string& threads) {
    return [=](benchmark::State& state) {
        const auto began = std::chrono::steady_clock::now();
        while (state.KeepRunning()) {
            std::ostringstream out;
            if (cli::run({"test", "tests/recordings/sm64", "--on", side, "--threads", threads}, out, out) != 0) {
                throw std::runtime_error("the recordings fail on " + side + ":\n" + out.str());
            }
        }
        const std::chrono::duration<double> spent = std::chrono::steady_clock::now() - began;
        state.counters["items_per_second"] = static_cast<double>(state.iterations()) / spent.count();
    };
}

void add_threads(const std::string& name, const std::string& side) {
    compare("test_sm64_on_" + name, {"two_threads", testing(side, "2")}, {"one_thread", testing(side, "1")});
}

}  // namespace

void add_port_benchmarks() {
    add("sonic1", "object_fall", "node", "exec:node docs/examples/sonic-js/adapter.js");
    add("sonic1", "object_fall", "python", "exec:python3 tests/benchmarks/object_fall.py");
    add("sonic1", "object_fall", "lib", "lib:" PORT_LIBRARIES "/fall.so");
    add("sm64", "apply_gravity", "lib", "lib:" PORT_LIBRARIES "/mario.so");
    add("tonypa", "frame", "lib", "lib:" PORT_LIBRARIES "/tiles.so");

    const std::string library = "lib:" PORT_LIBRARIES "/mario_frames.so";
    const std::string served = "exec:'" LOCKSTEP_PROGRAM "' serve";
    add("sm64", "frame", "lib", library);
    add("sm64", "frame", "exec", served);
    add_threads("lib", library);
    add_threads("exec", served);
}

}  // namespace lockstep::benchmarks
