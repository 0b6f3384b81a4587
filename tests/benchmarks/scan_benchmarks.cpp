// Each scan beside its brute-force twin, on one thread.
#include <filesystem>
#include <stdexcept>

#include "comparison.hpp"
#include "formats/world_file.hpp"
#include "games/games.hpp"
#include "sm64/scan/finders.hpp"
#include "support/piles.hpp"

namespace lockstep::benchmarks {
namespace {

/// An item is a column of the map. Making the world's lists from its mesh counts; reading the file does not.
template <auto find>
Measure scanning(const std::filesystem::path& path, bool brute_force) {
    return [=](benchmark::State& state) {
        if (!std::filesystem::exists(path)) {
            state.SkipWithError((path.string() + " is absent").c_str());
            return;
        }
        const sm64::Mesh mesh = read_world(find_game("sm64"), path).as<sm64::World>().mesh();
        const auto expected = find(sm64::World(mesh), {});
        while (state.KeepRunning()) {
            if (find(sm64::World(mesh, sm64::Lookup::cell_lists), {.brute_force = brute_force}) != expected) {
                throw std::runtime_error("the two methods differ on " + path.string());
            }
        }
        state.SetItemsProcessed(state.iterations() * scan::whole_map.columns());
    };
}

template <auto find>
void add(const std::string& scan, const std::filesystem::path& world) {
    compare(scan + '_' + world.stem().string(), {"default", scanning<find>(world, false)},
            {"brute_force", scanning<find>(world, true)});
}

/// An item is a column of the area that the pile is on.
template <auto find>
void add_pile(const std::string& scan, const testing::Pile& pile) {
    const auto scanning_pile = [&](bool brute_force) -> Measure {
        return [brute_force, mesh = pile.make(32)](benchmark::State& state) {
            const scan::Area area{{384, 639}, {384, 639}};
            while (state.KeepRunning()) {
                const sm64::World world(mesh, sm64::Lookup::cell_lists);
                benchmark::DoNotOptimize(find(world, {.brute_force = brute_force, .area = area}));
            }
            state.SetItemsProcessed(state.iterations() * area.columns());
        };
    };
    compare(scan + "_pile_" + pile.name, {"default", scanning_pile(false)}, {"brute_force", scanning_pile(true)});
}

}  // namespace

void add_scan_benchmarks() {
    const std::filesystem::path own = "tests/recordings/sm64/worlds";
    const std::filesystem::path retail = "../shared/recordings/sm64/worlds";
    add<scan::find_pedro_spots>("pedro", own / "gaps.json");
    for (const char* level : {"castle-inside-1", "ccm-1", "sl-1", "ttm-1"}) {
        add<scan::find_pedro_spots>("pedro", retail / ("retail-" + std::string(level) + ".json"));
    }
    add<scan::find_invisible_walls>("walls", own / "gaps.json");
    add<scan::find_invisible_walls>("walls", retail / "retail-wf-1.json");
    for (const testing::Pile& pile : testing::piles()) {
        add_pile<scan::find_pedro_spots>("pedro", pile);
        add_pile<scan::find_invisible_walls>("walls", pile);
    }
}

}  // namespace lockstep::benchmarks
