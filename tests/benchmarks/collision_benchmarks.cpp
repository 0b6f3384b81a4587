// Mario's collision index against the game's cell lists: frames, queries, batches, and loading.
#include <cmath>
#include <set>

#include "comparison.hpp"
#include "formats/file.hpp"
#include "formats/scenario_file.hpp"
#include "formats/world_file.hpp"
#include "games/games.hpp"
#include "games/sm64/batch.hpp"
#include "sm64/game.hpp"

namespace lockstep::benchmarks {
namespace {

namespace fs = std::filesystem;
namespace port = lockstep::sm64;
using port::Lookup;

struct Run {
    port::State start;
    std::vector<port::Input> inputs;
};

struct Level {
    port::Mesh mesh;
    std::vector<Run> runs;
    std::string text;  ///< Of its world file.
    std::string label;
};

/// The game's own table of fields does the copying.
port::State state_of(const Scenario& scenario) {
    port::State copy;
    games::sm64::Description description({});
    games::sm64::add_fields(description);
    const auto keep = [&copy](port::State& state, const port::World&, const Input&) { copy = state; };
    const auto player = description.finish({}, keep).reference_player();
    player->enter(scenario.world);
    player->start(scenario.start);
    player->step({}, nullptr);
    return copy;
}

Run run_of(const Scenario& scenario) {
    Run run{state_of(scenario)};
    for (const auto& [frames, input, around] : scenario.inputs) {
        run.inputs.insert(run.inputs.end(), frames, games::sm64::pad_of(input));
    }
    return run;
}

/// Rolling ground of `across` squares each way, with a floating block over every fourth: 5 triangles a square.
port::Mesh hills(int across) {
    port::Mesh mesh;
    const auto quad = [&](std::array<port::Vertex, 4> corners) {
        const auto first = wrap<u32>(mesh.vertices.size());
        mesh.vertices.insert(mesh.vertices.end(), corners.begin(), corners.end());
        mesh.triangles.insert(mesh.triangles.end(), {{{first, first + 1, first + 2}}, {{first, first + 2, first + 3}}});
    };
    const auto at = [&](int column, int row, int up) {
        const int x = column * 16000 / across - 8000;
        const int z = row * 16000 / across - 8000;
        return port::Vertex{
            wrap<i16>(x), wrap<i16>(std::lround(400 * std::sin(x / 1500.0) * std::cos(z / 1900.0)) + up), wrap<i16>(z)};
    };
    for (int z = 0; z < across; ++z) {
        for (int x = 0; x < across; ++x) {
            const auto rim = [&](int up) {
                return std::array{at(x, z, up), at(x, z + 1, up), at(x + 1, z + 1, up), at(x + 1, z, up)};
            };
            quad(rim(0));
            if (x % 2 == 0 && z % 2 == 0) {
                const auto low = rim(250);
                const auto high = rim(500);
                quad(high);
                quad({low[3], low[2], low[1], low[0]});
                for (std::size_t side = 0; side < 4; ++side) {
                    quad({high[side], low[side], low[(side + 1) % 4], high[(side + 1) % 4]});
                }
            }
        }
    }
    return mesh;
}

Level generated_level(int across) {
    Level level{hills(across)};
    level.text = world_text(find_game("sm64"), World::of(port::World(level.mesh, Lookup::cell_lists)));
    level.label = "generated";
    Random random(1);
    for (int count = 0; count < 10; ++count) {
        Run& run =
            level.runs.emplace_back(Run{port::standing_at({random.real(-6000, 6000), 1000, random.real(-6000, 6000)})});
        while (run.inputs.size() < 250) {
            const port::Input pad{{random.pick<u16>({0, 0, 0x8000, 0x8000, 0x4000, 0x2000})},
                                  random.between<i8>(-80, 80),
                                  random.between<i8>(-80, 80)};
            run.inputs.insert(run.inputs.end(), 10, pad);
        }
    }
    return level;
}

/// Without ../shared, a generated level of about as many triangles.
Level retail_level(const std::string& name, int across_instead) {
    const fs::path folder = "../shared/recordings/sm64";
    if (!exists(folder)) {
        return generated_level(across_instead);
    }
    const fs::path world = folder / "worlds" / ("retail-" + name + "-1.json");
    Level level{.text = read_file(world), .label = "retail"};
    CaseReader reader(all_games());
    for (const fs::path& path : std::set<fs::path>(fs::directory_iterator(folder / "retail-moves"), {})) {
        if (path.extension() != ".json") {
            continue;
        }
        if (const Scenario scenario = reader.scenario(path); equivalent(scenario.world.path, world)) {
            level.mesh = scenario.world.as<port::World>().mesh();
            level.runs.push_back(run_of(scenario));
        }
    }
    return level;
}

/// It is made when it is first measured.
using LazyLevel = std::function<const Level&()>;

LazyLevel lazily(std::function<Level()> make) {
    return [make = std::move(make), made = std::make_shared<std::optional<Level>>()]() -> const Level& {
        return *made ? **made : made->emplace(make());
    };
}

void repeat(benchmark::State& state, const Level& level, std::size_t items, auto work) {
    state.SetLabel(level.label + ", " + std::to_string(level.mesh.triangles.size()) + " triangles");
    while (state.KeepRunningBatch(static_cast<std::int64_t>(items))) {
        work();
    }
    state.SetItemsProcessed(state.iterations());
}

Measure frames(const LazyLevel& level, Lookup lookup) {
    return [=](benchmark::State& state) {
        const port::World world(level().mesh, lookup);
        const auto play = [&, &runs = level().runs] {
            std::size_t played = 0;
            for (const Run& run : runs) {
                port::State mario = run.start;
                for (const port::Input& input : run.inputs) {
                    if (step(mario, world, input).exit != port::Exit::returned) {
                        break;
                    }
                    ++played;
                }
            }
            return played;
        };
        repeat(state, level(), play(), play);
    };
}

/// Evenly through the mesh's bounding box, and too many for the CPU to learn their branches.
struct Scatter {
    static constexpr std::size_t count = 65536;

    explicit Scatter(const port::Mesh& mesh) {
        Random random(1);
        for (const auto& [values, axis] :
             {std::pair{&x, &port::Vertex::x}, {&y, &port::Vertex::y}, {&z, &port::Vertex::z}}) {
            const auto [low, high] = std::ranges::minmax(mesh.vertices, {}, axis);
            while (values->size() < count) {
                values->push_back(random.real(low.*axis, high.*axis));
            }
        }
    }

    std::vector<float> x;
    std::vector<float> y;
    std::vector<float> z;
};

Measure queries(const LazyLevel& level, Lookup lookup, auto query) {
    return [=](benchmark::State& state) {
        const port::World world(level().mesh, lookup);
        const Scatter points(level().mesh);
        repeat(state, level(), Scatter::count, [&] {
            for (std::size_t i = 0; i < Scatter::count; ++i) {
                benchmark::DoNotOptimize(query(world, port::Vec3{points.x[i], points.y[i], points.z[i]}));
            }
        });
    };
}

Measure batches(const LazyLevel& level, decltype(batch::find_floors)* find) {
    return [=](benchmark::State& state) {
        if (batch::widest_vectors() != batch::Vectors::avx2) {
            state.SkipWithError("this CPU has no AVX2");
            return;
        }
        const port::World world(level().mesh);
        const Scatter points(level().mesh);
        std::vector<port::SurfaceHit> hits(Scatter::count);
        repeat(state, level(), hits.size(), [&] {
            find(world, {points.x, points.y, points.z}, hits, batch::Vectors::avx2);
        });
    };
}

/// An item is a whole world, from the text of its file, or from a mesh with no index.
Measure loading(const LazyLevel& level, Lookup lookup) {
    return [=](benchmark::State& state) {
        const Game& game = find_game("sm64");
        repeat(state, level(), 1, [&] {
            benchmark::DoNotOptimize(lookup == Lookup::index
                                         ? read_world(game, JsonDocument(level().text, "world.json").root())
                                         : World::of(port::World(level().mesh, lookup)));
        });
    };
}

void add_level(const std::string& name, const LazyLevel& level) {
    const std::string prefix = "collision/" + name + '/';
    compare(prefix + "frames", {"index", frames(level, Lookup::index)}, {"lists", frames(level, Lookup::cell_lists)});
    const auto add_query = [&](const char* kind, auto query, decltype(batch::find_floors)* in_batches) {
        const Contender lists{"lists", queries(level, Lookup::cell_lists, query)};
        compare(prefix + kind, {"index", queries(level, Lookup::index, query)}, lists);
        if (in_batches != nullptr) {
            compare(prefix + kind, {"avx2", batches(level, in_batches)}, lists);
        }
    };
    using port::Vec3;
    add_query(
        "floors", [](const port::World& world, const Vec3& pos) { return world.find_floor(pos); }, batch::find_floors);
    add_query(
        "ceilings", [](const port::World& world, const Vec3& pos) { return world.find_ceil(pos); },
        batch::find_ceilings);
    add_query(
        "walls",
        [](const port::World& world, const Vec3& pos) { return world.find_wall_collisions(pos, 60, 50).count; },
        nullptr);
    compare(prefix + "load", {"file", loading(level, Lookup::index)},
            {"lists_alone", loading(level, Lookup::cell_lists)});
}

}  // namespace

void add_collision_benchmarks() {
    add_level("bob", lazily([] { return retail_level("bob", 14); }));
    add_level("castle", lazily([] { return retail_level("castle-inside", 20); }));

    // Ten times the triangles should take at most ten times as long to load.
    const LazyLevel usual = lazily([] { return generated_level(22); });
    const LazyLevel tenfold = lazily([] { return generated_level(71); });
    compare("collision/growth/load", {"tenfold", loading(tenfold, Lookup::index)},
            {"usual", loading(usual, Lookup::index)});
    compare("collision/growth/frames", {"tenfold", frames(tenfold, Lookup::index)},
            {"usual", frames(usual, Lookup::index)});
}

}  // namespace lockstep::benchmarks
