// Every parser that we wrote. A new one needs a row here; run_command lets it be reached through the command line.
#include "fuzz/mutators.hpp"
#include "fuzz/seeds.hpp"
#include "fuzz/uses.hpp"

namespace lockstep::fuzz {
namespace {

std::string own(const std::string& name) {
    return "tests/fuzz/seeds/" + name;
}

std::string world(const std::string& game, const std::string& name) {
    return "tests/recordings/" + game + "/worlds/" + name + ".json";
}

constexpr const char* cogs = "docs/examples/scans/cogs.json";

// clang-format off
std::function<Seeds()> search_options() {
    return texts({
        {"forward_vel < -2.5e2 and not (y <= 0x1F4 or action == idle) || !(x != +3)", "sm64", "--goal"},
        {"(attributes[300] >= 7 && outcome == 2)", "manic-miner", "--progress"},
        {"attributes[511]", "manic-miner", "--maximize"},
        {"left|right?+a?, down,none", "sonic1", "--moves"},
        {"stick:127:-128|stick:0:9+camera_yaw:16384?+a|z?,b", "sm64", "--moves"},
        {"x/16,y/0.5, forward_vel/4,action", "sm64", "--bins"},
        {"cell_x/2,attributes[3],y", "manic-miner", "--bins"}});
}

std::function<Seeds()> other_options() {
    return texts({
        {"1..4", "compare", "play.csv", "play.csv", "--frames="},
        {"-1", "compare", "play.csv", "play.csv", "--offset="},
        {"x:3=bit,y=height", "compare", "play.csv", "play.csv", "--map="},
        {"x=1,y=0.25", "compare", "play.csv", "play.csv", "--offset=1", "--tolerance="},
        {"1,3..5", "run", "play.json", "--explain="},
        {"1/4", "verify", "sonic1/object_fall", "--original=reference", "--cases=20", "--threads=1", "--shard="},
        {"12", "verify", "sonic1/object_fall", "--original=reference", "--cases=20", "--threads=1", "--seed="},
        {"512.5 MiB", "search", "play.json", "--goal=x>-99999", "--threads=1", "-o", "route.json", "--memory="},
        {"sonic1/jump", "list", ""}});
}

std::vector<Target> table() {
    const auto logs = files({own("log.csv"), own("spreadsheet.csv"), own("padded.txt")}, {{"play.csv", own("log.csv")}});
    const auto json_logs = files({own("log.jsonl"), own("log.json")}, {{"play.csv", own("log.csv")}});
    const auto vectors = files({own("z80.jsonl"), own("m68000.jsonl")});
    const auto terrains = files({world("sonic1", "flat-puddle"), world("sonic1", "wrapping")});
    const auto meshes = files({world("sm64", "press"), world("sm64", "pool"), cogs});
    const auto caverns = files({world("manic-miner", "treasure"), world("manic-miner", "mural"),
                                world("manic-miner", "two-levers"), world("manic-miner", "boulder-shaft"),
                                world("manic-miner", "rockfall"), world("manic-miner", "skylight")});
    const auto deviations =
        files({own("deviations.json")}, {{"play.csv", own("log.csv")}, {"port.csv", own("spreadsheet.csv")}});
    const auto physics = files({own("physics.csv")}, {{"metadata.json", own("metadata.json")}});
    const auto metadata = files({own("metadata.json")}, {{"physics.csv", own("physics.csv")}});
    return {
        {"json", "any.json", files({own("any.json")}), as_text, walk_json},
        {"scenario", "play.json", scenarios, as_text, play_scenario, 2},
        {"saved_call", "play.json", saved_calls, as_text, replay, 4},
        {"sonic1_world", "world.json", terrains, as_text, play_world, 8},
        {"sm64_world", "world.json", meshes, as_text, play_world, 12},
        {"manic_miner_world", "world.json", caverns, as_text, play_world, 8},
        {"tonypa_world", "world.json", files({"docs/examples/tutorials/pit.json"}), as_text, play_world},
        {"trace", "play.csv", traces, as_text, replay, 8},
        {"log", "log.csv", logs, as_text, compare_logs},
        {"json_log", "log.json", json_logs, as_text, compare_logs, 2},
        {"gzipped_log", "log.csv.gz", logs, as_gzip, compare_logs, 4},
        {"deviations", "known.json", deviations, as_text, apply_deviations, 2},
        {"openggf_table", "physics.csv", physics, as_text, import_openggf, 4},
        {"openggf_metadata", "metadata.json", metadata, as_text, import_openggf, 12},
        {"cpu_vectors", "cases.jsonl", vectors, as_text, run_vectors, 4},
        {"gzipped_vectors", "cases.jsonl.gz", vectors, as_gzip, run_vectors, 8},
        {"binding", "game.toml", bindings, as_text, verify_binding, 4},
        {"search_checkpoint", "kept", search_checkpoints, as_checkpoint, resume_search, 8},
        {"walk_checkpoint", "kept.json", walk_checkpoints, as_text, resume_walk, 2},
        {"requests", "requests", requests, as_text, answer_requests, 12},
        {"replies", "replies", replies, as_text, replay_on_port, 8},
        {"search_options", "option", search_options(), as_text, pose_search},
        {"sweep", "option", files({own("sweeps.txt")}, {{"world.json", cogs}}), as_text, pose_sweep},
        {"other_options", "option", other_options(), as_text, run_command, 6},
        {"wavefront", "mesh.obj", files({own("mesh.obj")}), as_text, play_mesh, 8},
        {"collision_source", "collision.inc.c", files({own("collision.inc")}), as_text, play_mesh, 6},
        {"elf", "game.elf", elf_files, as_binary, run_rom, 15},
        {"mega_drive", "game.bin", mega_drive_cartridges, as_binary, run_rom, 30},
        {"kosinski", "chunks", kosinski_data, as_binary, unpack_chunks},
        {"n64", "game.z64", n64_cartridges, as_binary, bind_n64_cartridge, 40},
        {"spectrum", "game", spectrum_files, as_binary, load_spectrum_file},
        {"movie", "movie", movie_files, as_binary, use_movie, 4},
        {"input_log", "log.txt", input_logs, as_text, use_input_log, 4},
        {"state_log", "log.csv", state_logs, as_text, use_state_log, 4},
        {"real_sonic1", "game.bin", real_sonic1, as_binary, run_rom, 20},
        {"real_sm64", "game", real_sm64, as_binary, run_rom, 40},
        {"real_manic_miner", "game", real_manic_miner, as_binary, run_rom, 10},
    };
}
// clang-format on

}  // namespace

std::span<const Target> all_targets() {
    static const std::vector<Target> targets = table();
    return targets;
}

}  // namespace lockstep::fuzz
