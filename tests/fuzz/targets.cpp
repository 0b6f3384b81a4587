// A new kind of input needs a row in the table at the end.
#include "fuzz/targets.hpp"

#include <algorithm>
#include <fstream>
#include <iostream>
#include <iterator>
#include <sstream>

#include <fmt/format.h>

#include "cli/command_line.hpp"
#include "formats/checksum.hpp"
#include "formats/file.hpp"
#include "formats/json_output.hpp"
#include "formats/packed_file.hpp"
#include "formats/scenario_file.hpp"
#include "formats/world_file.hpp"
#include "fuzz/seeds.hpp"
#include "games/games.hpp"
#include "manic_miner/machine/spectrum_file.hpp"
#include "sm64/machine/program.hpp"
#include "sonic1/machine/cartridge.hpp"

namespace lockstep::fuzz {
namespace {

using Words = std::vector<std::string>;

/// What lockstep has written, it must be able to read.
void expect_readable(const std::function<void()>& read) {
    try {
        read();
    } catch (const Error& error) {
        throw std::logic_error(std::string("it cannot read what it wrote: ") + error.what());
    }
}

void expect_json(const std::string& text) {
    expect_readable([&] { JsonDocument(text, "the output").root(); });
}

/// Runs the program with the words of `command` and then `more`, and returns what it prints. Status 2 is an Error.
std::string run(const std::string& command, const Words& more = {}) {
    std::istringstream words(command);
    Words arguments{std::istream_iterator<std::string>(words), {}};
    arguments.insert(arguments.end(), more.begin(), more.end());
    const auto option = std::ranges::find(arguments, "-o");
    const std::string output = option == arguments.end() ? "" : option[1];
    std::error_code absent;
    std::filesystem::remove(output, absent);

    std::ostringstream out;
    std::ostringstream err;
    const int status = cli::run(arguments, out, err);
    const std::string message = err.str();
    if (message.find("unexpected error") != std::string::npos || message.find("out of memory") != std::string::npos) {
        throw std::logic_error(message);
    }
    if (status == 2) {
        throw Error(message + out.str());
    }
    if (command.ends_with("--json")) {
        expect_json(out.str());
    }
    if (std::filesystem::exists(output, absent)) {
        expect_readable([&] { run("inspect", {output}); });
    }
    return out.str();
}

std::function<void()> commands(const Words& lines) {
    return [lines] {
        for (const std::string& line : lines) {
            run(line);
        }
    };
}

/// A world that a file names is found from where the file was.
std::string sample(const std::filesystem::path& path) {
    constexpr std::string_view key = R"("world": ")";
    std::string text = read_file(path);
    if (const std::size_t at = text.find(key); at != std::string::npos) {
        text.insert(at + key.size(), (path.parent_path() / "").string());
    }
    return text;
}

std::function<Seeds()> samples(const std::string& folder, const Words& names, bool gzipped = false) {
    return [=] {
        Seeds seeds;
        for (const std::string& name : names) {
            seeds.push_back(gzipped ? gzip(sample(folder + name)) : sample(folder + name));
        }
        return seeds;
    };
}

const std::string examples = "project/docs/examples/";

std::string worlds_of(const std::string& game) {
    return "project/tests/recordings/" + game + "/worlds/";
}

void play_scenario() {
    constexpr std::size_t most_played = 200;
    static CaseReader reader(all_games());
    const JsonDocument document("play.json");
    const Scenario scenario = reader.scenario("play.json", document.root());
    const auto world = document.root().find("world");  // In another variant, the world that was read has no path.
    const std::string text = scenario_text(scenario, world ? std::string(world->text()) : "");
    expect_readable([&] { reader.scenario("play.json", JsonDocument(text, "the output").root()); });
    run(scenario.frames() <= most_played ? "run play.json" : "inspect play.json");
}

void play_world() {
    const JsonDocument document("world.json");
    const Game& game = game_of(document.root(), all_games());
    const std::string text = world_text(game, read_world(game, document.root()));
    expect_readable([&] { read_world(game, JsonDocument(text, "the output").root()); });
    const Json input{{"frames", 20}, {"buttons", Json::array({game.buttons[text.size() % game.buttons.size()]})}};
    const Json play{{"format", 1}, {"game", game.name}, {"world", "world.json"}, {"inputs", Json::array({input})}};
    std::ofstream("play.json") << json_line(play);
    run("run play.json");
    const Routine& routine = game.routines[text.size() % game.routines.size()];
    try {
        run("verify --world=world.json --cases=20 --threads=1 --budget=100000 --allow-skips",
            {game.name + '/' + routine.name,
             routine.needs_world && !routine.is_frame() ? "--original=stub" : "--original=reference"});
    } catch (const Error&) {
        // A sound world may give no case that can be compared.
    }
}

std::function<void()> import_and_play(const std::string& file, const Words& more = {}) {
    return [=] {
        run("import " + file + " -o world.json", more);
        play_world();
    };
}

/// Without a level, it only runs some of the code.
std::function<void()> use_rom(const std::string& routine, const std::string& level = "") {
    return [=] {
        if (!level.empty()) {
            import_and_play("game", {"--level", level})();
        }
        run("verify --original=rom:game --cases=4 --threads=1 --budget=100000 --allow-skips", {routine});
    };
}

Seeds traces() {
    write_file("play.json", sample(examples + "movies/run-up.json"));
    return {run("run play.json")};
}

std::string served(const std::string& requests) {
    const std::istringstream in(requests);
    const std::shared_ptr<std::streambuf> usual(std::cin.rdbuf(in.rdbuf()), [](auto* own) { std::cin.rdbuf(own); });
    return run("serve");
}

void answer_requests() {
    std::istringstream replies(served(read_file("requests")));
    for (std::string reply; std::getline(replies, reply);) {
        expect_json(reply);
        if (reply.starts_with(R"({"error")")) {
            throw Error(reply);
        }
    }
}

std::function<Seeds()> replies_to(const std::string& requests) {
    return [=] { return Seeds{served(read_file(requests))}; };
}

std::function<void()> replay_on_port(const std::string& file) {
    return [=] {
        run("test --threads=1 " + file + " --json",
            {R"(--on=exec:sh -c 'while read -r _ && IFS= read -r line <&3; do printf "%s\n" "$line"; done 3<replies')"});
    };
}

/// `extension` is that of a movie which a route can be spliced into.
std::function<void()> use_movie(const std::string& game, const std::string& extension) {
    return [=] {
        run("inspect movie --json");
        run("import movie -o play.json --world", {worlds_of(game) + "flat.json"});
        if (!read_file("movie").starts_with("Gens")) {
            run("export play.json --into=movie --at=1 -o out" + extension);
        }
    };
}

Seeds state_logs() {
    write_file("run.m64", mario_movies().front());
    return {"frame,x,y,action,camera_yaw\n0,1.5,0,idle,0x4000\n1,2,0,jump,-5\n2,2,9,jump,7\n3,0,0,idle,0\n"};
}

Seeds search_checkpoints() {
    const std::string file = read_file("project/tests/harness/search/format-1.checkpoint");
    return {file.substr(0, file.size() - 8)};
}

std::string with_checksum(std::string_view body) {
    return fmt::format("{}{:08x}", body, crc_of(bytes_of(body)));
}

void resume_search() {
    run("search project/tests/harness/search/shaft.json --checkpoint=kept --steps=100 --threads=1 -o route.json --goal",
        {"y > 225 and airborne == 0"});
}

struct OptionSample {
    std::string command;
    std::string option;
    std::string value;
};

const std::vector<OptionSample>& option_samples() {
    const auto search = [](const std::string& game, const std::string& more) {
        return "search " + examples + "five-jumps/" + game + ".json --steps=20 --threads=1 -o route.json " + more;
    };
    const std::string compare = "compare log.csv log.csv";
    const std::string verify = "verify sonic1/object_fall --original=reference --cases=20 --threads=1";
    // clang-format off
    static const std::vector<OptionSample> all{
        {search("mario", ""), "--goal=", "forward_vel < -2.5e2 and not (y <= 0x1F4 or action == idle) || !(x != +3)"},
        {search("willy", "--goal=y<0"), "--progress=", "(attributes[300] >= 7 && outcome == 2)"},
        {search("willy", ""), "--maximize=", "attributes[511]"},
        {search("sonic", "--goal=y<0"), "--moves=", "left|right?+a?, down,none"},
        {search("mario", "--goal=y<0"), "--moves=", "stick:127:-128|stick:0:9+camera_yaw:16384?+a|z?,b"},
        {search("mario", "--goal=y<0"), "--bins=", "x/16,y/0.5, forward_vel/4,action"},
        {search("willy", "--goal=y<0"), "--bins=", "cell_x/2,attributes[3],y"},
        {search("sonic", "--goal=y<0"), "--memory=", "512.5 MiB"},
        {"scan pedro " + examples + "scans/cogs.json --shard=1000000/1000000", "--sweep=", "upper.yaw=0..0x2AAA:16"},
        {compare, "--frames=", "1..4"},
        {compare, "--offset=", "-1"},
        {compare, "--map=", "x:3=bit,y=height"},
        {compare + " --offset=1", "--tolerance=", "x=1,y=0.25"},
        {"run " + examples + "physics/rise.json", "--explain=", "1,3..5"},
        {verify, "--shard=", "1/4"},
        {verify, "--seed=", "12"},
        {"list", "", "sonic1/jump"}};
    // clang-format on
    return all;
}

/// The first byte chooses the option, and the rest is its value.
Seeds option_values() {
    Seeds seeds;
    for (const OptionSample& sample : option_samples()) {
        seeds.push_back(static_cast<char>(seeds.size()) + sample.value);
    }
    return seeds;
}

void use_option() {
    const std::string input = read_file("option") + '\0';
    const OptionSample& sample = option_samples()[bytes_of(input)[0] % option_samples().size()];
    run(sample.command, {sample.option + input.substr(1, input.find('\0', 1) - 1)});
}

// The program takes these three only from the real game, so they call its readers.

/// A string has spare bytes after its end, where a sanitizer would not see a read.
std::vector<std::uint8_t> game_bytes() {
    const std::string file = read_file("game");
    return {file.begin(), file.end()};
}

void unpack_chunks() {
    games::sonic1::unpack_kosinski({game_bytes()}, 0, 256);
}

void bind_n64_cartridge() {
    const auto cartridge = games::sm64::read_cartridge(game_bytes());
    if (!cartridge) {
        throw Error("not a cartridge");
    }
    games::sm64::bind(cartridge->program);
}

void load_spectrum_file() {
    const auto is_wanted = [](auto memory) { return memory[35000] == 1; };
    const auto file = games::manic_miner::read_spectrum_file(game_bytes(), is_wanted);
    if (!file) {
        throw Error("not a Spectrum's file");
    }
    if (file->memory.size() != 0x10000) {
        throw std::logic_error("its memory is not 64K");
    }
}

Target in_image(Target target, const Image& (*image)()) {
    target.seeds = [image] { return image().seeds(); };
    target.wrap = [image](std::string_view input) { return image().with(input); };
    return target;
}

// clang-format off
std::vector<Target> table() {
    const Words logs{"log.csv", "spreadsheet.csv", "padded.txt"};
    const Words vectors{"z80.jsonl", "m68000.jsonl"};
    const Words scenarios{"physics/rise.json", "movies/run-up.json", "five-jumps/willy.json",
                          "tutorials/mid-air-landing.json", "tutorials/stos-jump.json"};
    const Words caverns{"treasure.json", "mural.json", "two-levers.json", "boulder-shaft.json", "rockfall.json",
                        "skylight.json"};
    const auto compare = commands({"compare log.csv table --json", "compare table log.csv --game=sonic1 --offset=1",
                                   "compare table table"});
    const auto openggf = commands({"import . --world=" + worlds_of("sonic1") + "flat.json --force -o play.json"});
    // CMakeLists.txt finds the names here.
    return {
        {"scenario", "play.json", samples(examples, scenarios), play_scenario},
        {"saved_call", "play.json", samples("", {"call.json", "world_call.json"}),
         commands({"test play.json --threads=1 --junit=out.xml --json", "test play.json --threads=1"})},
        {"sonic1_world", "world.json", samples(worlds_of("sonic1"), {"flat-puddle.json", "wrapping.json"}), play_world},
        {"sm64_world", "world.json", samples(worlds_of("sm64"), {"press.json", "pool.json"}), play_world},
        {"sm64_objects", "world.json", samples(examples, {"scans/cogs.json"}), play_world},
        {"sm64_environment", "world.json", samples("", {"mario-lively.json"}), play_world},
        {"manic_miner_world", "world.json", samples(worlds_of("manic-miner"), caverns), play_world},
        {"tonypa_world", "world.json", samples(examples, {"tutorials/pit.json"}), play_world},
        {"trace", "play.csv", traces,
         commands({"test play.json --threads=1", "test play.json --threads=1 --each-frame --json"})},
        {"log", "table", samples("", logs), compare},
        {"json_log", "table", samples("", {"log.jsonl", "log.json"}), compare},
        {"gzipped_log", "table", samples("", logs, true), compare},
        {"deviations", "known.json", samples("", {"deviations.json"}),
         commands({"compare log.csv spreadsheet.csv --deviations=known.json --json"})},
        {"lag_log", "lag.csv", samples("", {"lag.csv"}), commands({"run four-frames.gmv --on=stub --lag=lag.csv"})},
        {"sonic1_scenes", "play.json", [] { return Seeds{read_file("sonic-scenes.json")}; }, play_scenario},
        {"sm64_scenes", "play.json", samples("", {"mario-scenes.json", "mario-changes.json"}), play_scenario},
        {"openggf_table", "physics.csv", samples("", {"physics.csv"}), openggf},
        {"openggf_metadata", "metadata.json", samples("", {"metadata.json"}), openggf},
        {"cpu_vectors", "cases", samples("", vectors), commands({"cpu-test cases"})},
        {"gzipped_vectors", "cases", samples("", vectors, true), commands({"cpu-test cases"})},
        {"binding", "game.toml", binding_files,
         commands({"list game.toml", "verify game.toml --original=stub --port=stub --cases=8 --threads=1"})},
        {"search_checkpoint", "kept", search_checkpoints, resume_search, with_checksum},
        {"walk_checkpoint", "kept", samples("", {"walk.json"}),
         commands({"verify sonic1/calc_sine --original=reference --exhaustive --checkpoint=kept --threads=1"})},
        {"requests", "requests", samples("", {"call_requests.jsonl", "frame_requests.jsonl"}), answer_requests},
        {"call_replies", "replies", replies_to("call_requests.jsonl"), replay_on_port("call.json")},
        {"frame_replies", "replies", replies_to("frame_requests.jsonl"), replay_on_port("frames.json")},
        {"options", "option", option_values, use_option},
        {"wavefront", "mesh.obj", samples("", {"mesh.obj"}), import_and_play("mesh.obj")},
        {"collision_source", "level.c", samples("", {"collision.inc"}), import_and_play("level.c")},
        {"mario_movie", "movie", mario_movies, use_movie("sm64", ".m64")},
        {"sonic_movie", "movie", sonic_movies, use_movie("sonic1", ".bk2")},
        {"mario_input_log", "movie", mario_input_logs, use_movie("sm64", ".bk2"), mario_bk2},
        {"sonic_input_log", "movie", sonic_input_logs, use_movie("sonic1", ".bk2"), sonic_bk2},
        {"state_log", "table", state_logs,
         commands({"import run.m64 --start=table --camera-yaw=table -o play.json --world=" + worlds_of("sm64") +
                   "flat.json", "export play.json --camera-yaw=table -o out.m64"})},
        {"elf", "game", elf_files, use_rom("sm64/find_floor")},
        {"kosinski", "game", kosinski_data, unpack_chunks},
        {"spectrum", "game", spectrum_files, load_spectrum_file},
        {"spectrum_recording", "movie", spectrum_recordings,
         commands({"inspect movie --json", "test movie --original=stub --frames=0..40 --json"})},
        {"real_manic_miner", "game", real_manic_miner_files, use_rom("manic-miner/frame", "4")},
        in_image({"mega_drive", "game", {}, use_rom("sonic1/frame", "ghz1")}, mega_drive_image),
        in_image({"n64", "game", {}, bind_n64_cartridge}, n64_image),
        in_image({"savestate", "game", {}, import_and_play("game")}, savestate_image),
        in_image({"real_sonic1", "game", {}, use_rom("sonic1/frame", "ghz1")}, real_sonic1_image),
        in_image({"real_sm64", "game", {}, use_rom("sm64/frame")}, real_sm64_image),
    };
}
// clang-format on

}  // namespace

std::span<const Target> all_targets() {
    static const std::vector<Target> targets = table();
    return targets;
}

}  // namespace lockstep::fuzz
