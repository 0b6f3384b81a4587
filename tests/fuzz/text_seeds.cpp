#include <sstream>

#include <fmt/format.h>

#include "check/playback.hpp"
#include "formats/file.hpp"
#include "formats/scenario_file.hpp"
#include "formats/state_json.hpp"
#include "formats/world_file.hpp"
#include "fuzz/seeds.hpp"
#include "fuzz/uses.hpp"
#include "games/games.hpp"
#include "random_play.hpp"
#include "sides/serve.hpp"
#include "support/elf_writer.hpp"
#include "support/scratch_folder.hpp"

namespace lockstep::fuzz {
namespace {

/// A scenario or a saved call, and all that goes with it.
struct Sample {
    std::string text;
    std::string world;
    std::string trace;
    std::string requests;
};

std::string greeting(const Game& game, bool with_world) {
    return fmt::format(R"({{"op": "hello", "protocol": 1, "game": "{}"}}{})", game.name,
                       with_world ? "\n{\"op\": \"world\", \"path\": \"world.json\"}\n" : "\n");
}

Sample play_in(const Game& game, const World& world, Random& random) {
    Scenario scenario{&game, "A few frames", world, random_start(game, world, random)};
    const auto player = game.reference_player();
    player->enter(world);
    player->start(scenario.start);
    player->read(scenario.start);
    std::string requests = greeting(game, game.has_world()) + fmt::format("{{\"op\": \"start\", \"state\": {}}}\n",
                                                                          state_json(game.fields, scenario.start));
    RandomHands hands(game, random);
    for (int frame = 0; frame < 6; ++frame) {
        scenario.append(hands.next(random));
        requests +=
            fmt::format("{{\"op\": \"step\", \"input\": {}}}\n", input_json(game, scenario.inputs.back().input));
    }
    return {scenario_text(scenario, game.has_world() ? "world.json" : ""), "",
            record_trace(scenario, *reference_side(game), game.columns(world)), requests};
}

Sample call_in(const Game& game, const Routine& routine, const World& world) {
    SavedCall call{&game, &routine, world, valid_arguments(routine, world)};
    const auto caller = routine.reference(game, routine);
    caller->prepare(world, 1);
    call.after = call.before;
    call.exit = caller->call(call.after).exit;
    call.expected = routine.fields.where([](const Field& field) { return field.written; });
    return {saved_call_text(call, routine.needs_world ? "world.json" : "", "play.json"), "", "",
            greeting(game, routine.needs_world) + fmt::format(R"({{"op": "call", "routine": "{}", "state": {}}})",
                                                              routine.name, state_json(routine.fields, call.before))};
}

enum class Kinds { frames, calls, both };

std::vector<Sample> samples(Kinds kinds) {
    std::vector<Sample> all;
    for (const Game& game : all_games()) {
        Random random(1);
        const World world = small_world(game);
        for (const Routine& routine : game.routines) {
            if (kinds == Kinds::both || routine.is_frame() == (kinds == Kinds::frames)) {
                all.push_back(routine.is_frame() ? play_in(game, world, random) : call_in(game, routine, world));
                all.back().world = routine.needs_world ? world_text(game, world) : "";
            }
        }
    }
    return all;
}

Seeds seeds_of(Kinds kinds, const std::function<std::string(const Sample&)>& part) {
    Seeds seeds;
    for (const Sample& sample : samples(kinds)) {
        seeds.push_back(
            {part(sample), {{"play.json", sample.text}, {"play.csv", sample.trace}, {"world.json", sample.world}}});
    }
    return seeds;
}

std::string served(const Sample& sample) {
    const testing::ScratchFolder folder;
    std::string text = sample.requests;
    if (const std::size_t at = text.find("world.json"); at != std::string::npos) {
        text.insert(at, folder / "");
        folder.write("world.json", sample.world);
    }
    std::istringstream in(text);
    std::ostringstream out;
    SideChoice side("reference", all_games());
    serve(side, all_games(), in, out);
    return out.str();
}

}  // namespace

std::function<Seeds()> files(std::vector<std::string> paths, std::map<std::string, std::string> beside) {
    return [paths = std::move(paths), beside = std::move(beside)] {
        Seeds seeds;
        for (const std::string& path : paths) {
            seeds.push_back({read_file(path)});
            for (const auto& [name, other] : beside) {
                seeds.back().beside[name] = read_file(other);
            }
        }
        return seeds;
    };
}

std::function<Seeds()> texts(std::vector<std::vector<std::string>> lists) {
    return [lists = std::move(lists)] {
        const Seed play = traces().front();
        Seeds seeds;
        for (const std::vector<std::string>& list : lists) {
            seeds.push_back({list.front(), play.beside, {list.begin() + 1, list.end()}});
        }
        return seeds;
    };
}

Seeds scenarios() {
    return seeds_of(Kinds::frames, &Sample::text);
}

Seeds saved_calls() {
    return seeds_of(Kinds::calls, &Sample::text);
}

Seeds traces() {
    return seeds_of(Kinds::frames, &Sample::trace);
}

Seeds requests() {
    return seeds_of(Kinds::both, &Sample::requests);
}

Seeds replies() {
    return seeds_of(Kinds::both, served);
}

Seeds bindings() {
    using testing::big_endian;
    Seeds seeds =
        files({"tests/fuzz/seeds/z80.toml", "tests/fuzz/seeds/m68000.toml", "tests/fuzz/seeds/vr4300.toml"})();
    seeds[0].beside["code.bin"] = "\x78\x81\xD8\xC9";                // ld a,b; add a,c; ret c; ret
    seeds[1].beside["code.bin"] = big_endian({0xD1504E75, 0x4E75});  // add.w d0,(a0); rts
    seeds[2].beside["code.elf"] =                                    // jr ra; addu v0,a0,a1
        testing::ElfWriter{{{".text", 0x80001000, big_endian({0x03E00008, 0x00851021})}, {".bss", 0x80002000, {}, 64}},
                           {{"add", 0x80001000}, {"total", 0x80002000}}}
            .file();
    return seeds;
}

Seeds search_checkpoints() {
    Seeds seeds =
        files({"tests/harness/search/format-1.checkpoint"}, {{"world.json", "tests/harness/search/shaft.json"}})();
    const auto answer = static_cast<std::uint32_t>(seeds[0].bytes.rfind("airborne"));
    seeds[0].hot = {{answer, 48}, {answer, static_cast<std::uint32_t>(seeds[0].bytes.size()) - answer}};
    return seeds;
}

Seeds walk_checkpoints() {
    const testing::ScratchFolder folder;
    walk_checkpoint(folder / "kept")
        .write({.compared = 0x10000 - 8, .apart = {{"trap", 8}}, .reached = {{0x210, true}}});
    return {{read_file(folder / "kept")}};
}

}  // namespace lockstep::fuzz
