#include "fuzz/uses.hpp"

#include <sstream>

#include "check/cpu_test.hpp"
#include "check/openggf_import.hpp"
#include "check/playback.hpp"
#include "cli/command_line.hpp"
#include "formats/file.hpp"
#include "formats/scenario_file.hpp"
#include "formats/world_file.hpp"
#include "formats/zip.hpp"
#include "games/games.hpp"
#include "games/sm64/scan/sweep.hpp"
#include "manic_miner/spectrum_file.hpp"
#include "problem.hpp"
#include "random_play.hpp"
#include "report/compare_report.hpp"
#include "report/reports.hpp"
#include "search/search.hpp"
#include "sides/serve.hpp"
#include "sm64/machine/binding.hpp"
#include "sonic1/kosinski.hpp"

namespace lockstep::fuzz {
namespace {

namespace fs = std::filesystem;

constexpr std::uint64_t budget = 100'000;
constexpr std::size_t most_frames_played = 20;

template <class T>
T recognised(std::optional<T> found) {
    if (!found) {
        throw Error("not of this kind");
    }
    return std::move(*found);
}

/// What lockstep has written, it must be able to read.
void expect_readable(const auto& read) {
    try {
        read();
    } catch (const Error& error) {
        throw std::logic_error(std::string("it cannot read what it wrote: ") + error.what());
    }
}

void expect_json(const std::string& text) {
    expect_readable([&] { JsonDocument(text, "the output").root(); });
}

// NOLINTNEXTLINE(misc-no-recursion): a document's depth is limited.
void walk(const JsonNode& node) {
    const auto attempt = [](const auto& read) {
        try {
            read();
        } catch (const Error&) {
            return false;
        }
        return true;
    };
    std::vector<JsonNode> children;
    if (node.is_object()) {
        children = node.members();
    } else if (!attempt([&] { children = node.items(); })) {
        attempt([&] { node.any_real(), node.real(), node.integer(); });
    }
    for (const JsonNode& child : children) {
        walk(child);
    }
}

void play(const Game& game, const Side& side, const World& world, Random& random) {
    const auto player = side.player();
    Values state = random_start(game, world, random);
    player->enter(world);
    player->start(state);
    RandomHands hands(game, random);
    std::vector<std::string> why;
    for (std::size_t frame = 0; frame < most_frames_played && player->step(hands.next(random), &why).goes_on();
         ++frame) {
        player->read(state);
    }
}

/// One routine, or a few frames.
void run_something(const Game& game, const Side& side, const World& world, Random& random) {
    const Routine& routine = random.one_in(2) ? game.frame() : random.pick(game.routines);
    if (!side.has(routine)) {
        return;
    }
    if (routine.is_frame()) {
        play(game, side, world, random);
        return;
    }
    const auto caller = side.caller(routine);
    caller->prepare(routine.needs_world ? world : World(), 1);
    Values state = valid_arguments(routine, world);
    caller->call(state);
}

void use_world(const Game& game, const World& world, Random& random) {
    const std::string text = world_text(game, world);
    expect_readable([&] { read_world(game, JsonDocument(text, "the output").root()); });
    game.world_arrays(world);
    play(game, *reference_side(game), world, random);
    if (game.stub && random.one_in(4)) {
        run_something(game, *machine_side(game, {"stub", game.stub(), {}, budget}), world, random);
    }
}

void replay_on(const std::string& name, const TestOptions& options) {
    SideChoice side(name, all_games());
    const TestRun run = replay_all(std::array{fs::path("play.json")}, all_games(), side, options);
    report::test_text(run);
    report::test_junit(run);
    expect_json(report::test_json(run));
    if (!run.errors.empty()) {
        throw Error(run.errors.front().message);
    }
}

void compare(const fs::path& original, const fs::path& port, const CompareOptions& options) {
    const TraceComparison comparison = compare_traces(original, port, all_games(), options);
    report::compare_text(comparison, options.leniency.deviations);
    expect_json(report::compare_json(comparison, options.leniency.deviations));
}

void run_program(const std::vector<std::string>& arguments) {
    std::ostringstream out;
    std::ostringstream err;
    const int status = cli::run(arguments, out, err);
    const std::string message = err.str();
    if (message.find("unexpected error") != std::string::npos || message.find("out of memory") != std::string::npos) {
        throw std::logic_error(message);
    }
    if (status == 2) {
        throw Error(message);
    }
}

void import_and_splice(const std::string& movie, const std::string& extension) {
    run_program({"inspect", movie, "--json"});
    run_program({"import", movie, "--world=world.json", "-o", "play.json"});
    if (!read_file(movie).starts_with("Gens")) {
        run_program({"export", "route.json", "--into", movie, "--at=1", "-o", "out" + extension});
    }
}

}  // namespace

World small_world(const Game& game) {
    static std::map<const Game*, World> smallest;
    if (game.has_world() && !smallest.contains(&game)) {
        std::map<std::size_t, World> by_size;
        for (Random random(1); by_size.size() < 6;) {
            const World world = game.generate_world(random);
            by_size.emplace(world_text(game, world).size(), world);
        }
        smallest[&game] = by_size.begin()->second;
    }
    return smallest[&game];
}

Values valid_arguments(const Routine& routine, const World& world) {
    Values state = routine.fields.initial_values();
    if (routine.constrain) {
        routine.constrain(routine.needs_world ? world : World(), StateView(routine.fields, state));
    }
    return state;
}

WalkCheckpoint walk_checkpoint(const fs::path& path) {
    const Game& game = find_game("sonic1");
    const auto side = reference_side(game);
    return {path, game, game.routine("calc_angle"), *side, *side, {.exhaustive = true}};
}

void walk_json(const Trial& trial) {
    walk(JsonDocument(trial.bytes, trial.file).root());
}

void play_world(const Trial& trial) {
    const JsonDocument document(trial.bytes, trial.file);
    const Game& game = game_of(document.root(), all_games());
    use_world(game, read_world(game, document.root()), trial.random);
}

void play_mesh(const Trial& trial) {
    const ImportedWorld imported = recognised(import_world(trial.file, trial.bytes, all_games()));
    use_world(*imported.game, imported.world, trial.random);
}

void play_scenario(const Trial& trial) {
    static CaseReader reader(all_games());
    const Scenario whole = reader.scenario(trial.file);
    const Scenario scenario = search::cut_to(whole, std::min(whole.frames(), most_frames_played));
    record_trace(scenario, *reference_side(*scenario.game), scenario.game->columns(scenario.world));
    const std::string text = scenario_text(scenario, scenario.game->has_world() ? "world.json" : "");
    expect_readable([&] { reader.scenario(trial.file, JsonDocument(text, "the output").root()); });
}

void replay(const Trial& trial) {
    replay_on("reference", {.each_frame = trial.random.one_in(2)});
}

void replay_on_port(const Trial& trial) {
    replay_on(R"(exec:sh -c 'while read -r _ && IFS= read -r reply <&3; do printf "%s\n" "$reply"; done 3<"$0"' )" +
                  trial.file,
              {});
}

void answer_requests(const Trial& trial) {
    SideChoice side("reference", all_games());
    std::istringstream in(trial.bytes);
    std::stringstream out;
    serve(side, all_games(), in, out);
    for (std::string reply; std::getline(out, reply);) {
        expect_json(reply);
    }
    if (const std::size_t at = out.str().find(R"({"error")"); at != std::string::npos) {
        throw Error(out.str().substr(at));
    }
}

void compare_logs(const Trial& trial) {
    CompareOptions options;
    if (trial.bytes != trial.seed.bytes) {
        options.game = trial.random.one_in(2) ? &trial.random.pick(all_games()) : nullptr;
        options.offset = trial.random.pick<Value>({0, 0, 0, 1, -2});
        options.hex = trial.random.pick({HexFiles::unstated, HexFiles::whichever, HexFiles::both, HexFiles::none});
    }
    const bool first = trial.random.one_in(2);
    compare(first ? trial.file : "play.csv", first ? "play.csv" : trial.file, options);
}

void apply_deviations(const Trial& trial) {
    compare("play.csv", "port.csv", {.leniency = {.deviations = read_deviations(trial.file)}});
}

void import_openggf(const Trial& /*trial*/) {
    const Game& game = find_game(openggf::game);
    const ImportedPlay play = import_play(openggf::read(".", game.fields), {0, 100}, game, small_world(game));
    write_file("world.json", world_text(game, small_world(game)));
    const std::string text = scenario_text(play.scenario, "world.json");
    static CaseReader reader(all_games());
    expect_readable([&] { reader.scenario("play.json", JsonDocument(text, "the output").root()); });
}

void run_vectors(const Trial& trial) {
    run_cpu_vectors(trial.file);
}

void verify_binding(const Trial& trial) {
    const Game game = read_binding_file(trial.file);
    const auto side = machine_side(game, {"its own", game.stub(), {}, budget});
    report::list_text({&game, 1}, {});
    verify(game, trial.random.pick(game.routines), *side, *side, {.cases = 8, .budget = budget});
}

void resume_search(const Trial& trial) {
    const Game& game = find_game("tonypa");
    const World world = read_world(game, fs::path("world.json"));
    const Scenario scenario{.game = &game, .world = world, .start = game.default_start(world)};
    const auto space = game.search_space(game, world);
    fs::copy_file(trial.file, "resumed", fs::copy_options::overwrite_existing);  // A search rewrites it.
    search::Search search(scenario, *space, {.goal = "y > 225 and airborne == 0", .checkpoint = "resumed"}, 1);
    int turns = 0;
    search.run([&](const search::Progress&) { return ++turns < 4; });
}

void resume_walk(const Trial& trial) {
    walk_checkpoint(trial.file).read();
}

void pose_search(const Trial& trial) {
    using search::Options;
    static const std::map<std::string, std::optional<std::string> Options::*> options{
        {"--goal", &Options::goal},
        {"--progress", &Options::progress},
        {"--maximize", &Options::maximize},
        {"--moves", &Options::moves},
        {"--bins", &Options::bins}};
    const Game& game = find_game(trial.seed.words.at(0));
    const World world = small_world(game);
    const auto space = game.search_space(game, world);
    Options given{.goal = game.fields[0].name + " > 0"};
    given.*options.at(trial.seed.words.at(1)) = trial.bytes;
    const search::Problem problem({.game = &game, .world = world, .start = game.default_start(world)}, *space, given);
    search::Runner runner(problem);
    runner.play(static_cast<search::MoveId>(trial.random.below(problem.moves.size())));
    runner.bin(runner.cost());
}

void pose_sweep(const Trial& trial) {
    static const sm64::Mesh mesh = read_world(find_game("sm64"), fs::path("world.json")).as<sm64::World>().mesh();
    std::vector<std::string> ranges;
    for (const std::string_view line : search::split(trial.bytes, '\n')) {
        if (!line.empty()) {
            ranges.emplace_back(line);
        }
    }
    const scan::Sweep sweep(ranges, mesh);
    scan::pose_text(sweep.settings(sweep.poses() - 1));
    sm64::World(sweep.posed(mesh, trial.random.below(sweep.poses())), sm64::Lookup::cell_lists).surfaces();
}

void run_command(const Trial& trial) {
    std::vector<std::string> arguments = trial.seed.words;
    arguments.back() += trial.bytes.substr(0, trial.bytes.find('\0'));
    run_program(arguments);
}

void use_movie(const Trial& trial) {
    import_and_splice(trial.file, trial.seed.words[0]);
}

void use_input_log(const Trial& trial) {
    write_file("run.bk2", zipped({{"Header.txt", trial.seed.words[1]}, {"Input Log.txt", trial.bytes}}));
    import_and_splice("run.bk2", trial.seed.words[0]);
}

void use_state_log(const Trial& trial) {
    run_program({"import", "run.m64", "--world=world.json", "--start", trial.file, "--camera-yaw", trial.file, "-o",
                 "play.json"});
    run_program({"export", "play.json", "--camera-yaw", trial.file, "-o", "out.m64"});
}

void run_rom(const Trial& trial) {
    const auto [game, rom] = recognised(recognise_rom(trial.file, trial.bytes, all_games()));
    if (!rom.levels.empty()) {
        const std::string& level = trial.random.pick(trial.seed.words.empty() ? rom.levels : trial.seed.words);
        const auto index = static_cast<std::size_t>(std::ranges::find(rom.levels, level) - rom.levels.begin());
        use_world(*game, rom.import_level(index), trial.random);
    }
    run_something(*game, *machine_side(*game, {"rom", rom.binding, {}, budget}), small_world(*game), trial.random);
}

/// Without the self-test, which only the real code can pass.
void bind_n64_cartridge(const Trial& trial) {
    games::sm64::bind(recognised(games::sm64::read_cartridge(bytes_of(trial.bytes))).program);
}

void unpack_chunks(const Trial& trial) {
    games::sonic1::unpack_kosinski({{trial.bytes.begin(), trial.bytes.end()}}, 0, 256);
}

void load_spectrum_file(const Trial& trial) {
    // A string has spare bytes after its end, where a sanitizer would not see a read.
    const std::vector<std::uint8_t> bytes(trial.bytes.begin(), trial.bytes.end());
    const auto is_wanted = [](auto memory) { return memory[35000] == 1; };
    if (recognised(games::manic_miner::read_spectrum_file(bytes, is_wanted)).memory.size() != 0x10000) {
        throw std::logic_error("its memory is not 64K");
    }
}

}  // namespace lockstep::fuzz
