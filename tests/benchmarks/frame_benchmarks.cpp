// Frames a second: the reference, and the game's own code with and without the checks.
#include <cstdlib>
#include <set>

#include "check/playback.hpp"
#include "comparison.hpp"
#include "formats/file.hpp"
#include "formats/scenario_file.hpp"
#include "games/games.hpp"
#include "manic_miner/machine/binding.hpp"
#include "sides/sides.hpp"

namespace lockstep::benchmarks {
namespace {

namespace fs = std::filesystem;

struct Workload {
    const char* name;
    const char* rom_variable;
    const char* retail;     ///< The start of the scenarios' paths, under ../shared/recordings.
    const char* synthetic;  ///< The same under tests/recordings, for when that folder is absent.
};

/// Only the frames that the reference completes, so that every side does the same work.
Scenario completed_part(const Scenario& whole) {
    Scenario part = whole;
    part.inputs.clear();
    const auto player = whole.game->reference_player();
    player->enter(whole.world);
    Playback playback(whole, *player);
    play_rows(playback, [&] {
        if (playback.frame() != 0) {
            part.append(playback.last_input());
        }
    });
    return part;
}

std::vector<Scenario> scenarios_of(const Workload& workload, benchmark::State& state) {
    const fs::path shared = "../shared/recordings";
    const fs::path start =
        exists(shared) ? shared / workload.retail : fs::path("tests/recordings") / workload.synthetic;
    state.SetLabel(start.string() + '*');
    CaseReader reader(all_games());
    std::vector<Scenario> scenarios;
    for (const fs::path& path : std::set<fs::path>(fs::directory_iterator(start.parent_path()), {})) {
        if (path.extension() == ".json" && path.string().starts_with(start.string())) {
            scenarios.push_back(completed_part(reader.scenario(path)));
        }
    }
    return scenarios;
}

/// With `checked`, every field is read after each frame, as a comparison needs.
void play(benchmark::State& state, const std::vector<Scenario>& scenarios, const Side& side, bool checked) {
    std::map<const void*, std::unique_ptr<Player>> players;
    std::int64_t frames = 0;
    for (const Scenario& scenario : scenarios) {
        if (auto& player = players[scenario.world.data.get()]; !player) {
            player = side.player();
            player->enter(scenario.world);
        }
        frames += static_cast<std::int64_t>(scenario.frames());
    }
    Values row = scenarios.at(0).start;
    const auto play_all = [&] {
        for (const Scenario& scenario : scenarios) {
            Player& player = *players.at(scenario.world.data.get());
            player.start(scenario.start);
            for (const InputRun& run : scenario.inputs) {
                for (std::size_t frame = 0; frame < run.frames; ++frame) {
                    player.step(run.input, nullptr);
                    if (checked) {
                        player.read(row);
                    }
                }
            }
        }
    };
    play_all();  // Unicorn translates the code once.
    while (state.KeepRunningBatch(frames)) {
        play_all();
    }
    state.SetItemsProcessed(state.iterations());
}

Measure on_reference(const Workload& workload) {
    return [workload](benchmark::State& state) {
        const std::vector<Scenario> scenarios = scenarios_of(workload, state);
        play(state, scenarios, *reference_side(*scenarios.at(0).game), false);
    };
}

Measure on_rom(const Workload& workload, bool checked, Binding (*adapt)(Binding) = nullptr) {
    return [workload, checked, adapt](benchmark::State& state) {
        const char* path = std::getenv(workload.rom_variable);
        if (path == nullptr) {
            state.SkipWithError((workload.rom_variable + std::string(" is not set")).c_str());
            return;
        }
        const RecognisedRom found = recognise_rom(path, read_file(path), all_games()).value();
        Binding binding = adapt == nullptr ? *found.rom.binding : adapt(*found.rom.binding);
        if (!checked) {
            binding.lay_world = [lay = binding.lay_world](Console& console) {
                lay(console);
                console.machine.remove_hooks();
            };
        }
        const auto side = machine_side(*found.game, {"rom", std::make_shared<Binding>(std::move(binding))});
        play(state, scenarios_of(workload, state), *side, checked);
    };
}

}  // namespace

void add_frame_benchmarks() {
    for (const Workload& workload : {
             Workload{"sonic1", "LOCKSTEP_SONIC1_ROM", "sonic1/retail-ghz/", "sonic1/ground/"},
             Workload{"sm64", "LOCKSTEP_SM64_ROM", "sm64/retail-moves/bob", "sm64/moves/"},
             Workload{"manic_miner", "LOCKSTEP_MANIC_MINER_ROM", "manic-miner/retail-full/", "manic-miner/guardians/"},
         }) {
        const Contender unhooked{"rom_unhooked", on_rom(workload, false)};
        compare(workload.name, {"reference", on_reference(workload)}, unhooked);
        compare(workload.name, {"rom_checked", on_rom(workload, true)}, unhooked);
        if (workload.name == std::string_view("manic_miner")) {
            const Contender whole{"rom_whole_loop", on_rom(workload, false, games::manic_miner::with_nothing_skipped)};
            compare(workload.name, {"reference", on_reference(workload)}, whole);
            compare(workload.name, {"rom_checked", on_rom(workload, true)}, whole);
        }
    }
}

}  // namespace lockstep::benchmarks
