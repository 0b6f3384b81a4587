#include <algorithm>

#include "check/game_guess.hpp"
#include "formats/binding_file.hpp"
#include "formats/cell.hpp"
#include "formats/checkpoint.hpp"
#include "formats/deviations_file.hpp"
#include "formats/packed_file.hpp"
#include "formats/scenario_file.hpp"
#include "games/files.hpp"
#include "games/games.hpp"
#include "known_file.hpp"
#include "model/words.hpp"

namespace lockstep {
namespace {

FileDescription describe_movie(const movies::Movie& movie) {
    const auto game = std::ranges::find_if(all_games(), [&](const Game& known) { return movie.is_of(known); });
    std::vector<Fact> facts{{"format", std::string(extension_of(movie.format).substr(1))},
                            {"console", movie.platform},
                            {"title", movie.title}};
    facts.insert(facts.end(), movie.facts.begin(), movie.facts.end());
    facts.push_back({"resets", movie.resets_within(0, movie.pads.size())});
    return {.kind = "movie",
            .game = game == all_games().end() ? "" : game->name,
            .facts = facts,
            .counts = {{"frames", movie.pads.size()}, {"first_input_frame", movie.first_input_frame}},
            .warnings = movie.warnings};
}

FileDescription describe_rom(RecognisedRom found) {
    Rom& rom = found.rom;
    rom.facts.insert(rom.facts.begin(), {"title", rom.title});
    return {.kind = rom.kind,
            .game = found.game->name,
            .facts = rom.facts,
            .unmodified = rom.unmodified,
            .lists = {{"levels", rom.levels}, {"stubbed_out", rom.binding->stubbed_out}},
            .warnings = rom.warnings};
}

FileDescription describe_json(const std::string& path, std::string_view text) {
    const JsonDocument document(text, path);
    const JsonNode root = document.root();
    CaseReader reader(all_games());
    const JsonKind kind = kind_of(root);
    if (kind == JsonKind::saved_call) {
        const SavedCall call = reader.saved_call(path, root);
        return {"call", call.game->name, {{"routine", call.routine->name}}};
    }
    if (root.is_object() && root.find("deviations")) {
        return {.kind = "deviations", .counts = {{"count", read_deviations(path).size()}}};
    }
    const Game& game = game_of(root, all_games());
    if (kind == JsonKind::scenario) {
        const Scenario scenario = reader.scenario(path, root);
        return {"scenario", game.name, {{"about", scenario.about}}, {{"frames", scenario.frames()}}};
    }
    const World world = read_world(game, root);
    return {"world", game.name, {{"about", world.about}, {"level", world.level}}};
}

/// Traces are known by name first, as they may be too large to hold.
bool named_as_table(const std::filesystem::path& path) {
    const std::string extension = column_name((path.extension() == ".gz" ? path.stem() : path).extension().string());
    return extension == ".csv" || extension == ".tsv" || extension == ".jsonl" || extension == ".ndjson";
}

/// For a file whose name does not say. Its table has `frame` or a game's field, and it is none of our own JSON files.
bool is_log(const std::filesystem::path& path, std::string_view contents) try {
    const auto has_key = [&](std::string_view key) { return contents.find(key) != std::string_view::npos; };
    if (!std::filesystem::is_regular_file(path) ||
        (has_key("\"format\"") && (has_key("\"game\"") || has_key("\"binding\"")))) {
        return false;
    }
    const CsvReader table(path);
    const auto is_field = [](const std::string& name) { return is_field_of_any(all_games(), name); };
    return table.find(frame_column) || (!has_key("\"game\"") && std::ranges::any_of(table.header(), is_field));
} catch (const Error&) {
    return false;
}

FileDescription describe_table(const std::filesystem::path& path) {
    CsvReader table(path);
    std::size_t rows = 0;
    for (std::vector<std::string> cells; table.next(cells);) {
        ++rows;
    }
    std::vector<SeenColumn> columns;
    for (std::size_t place = 0; place < table.header().size(); ++place) {
        columns.push_back(seen_column(table, place));
    }
    const Game* game = guess_game(columns, all_games()).game;
    FileDescription trace{.kind = "trace",
                          .game = game != nullptr ? game->name : "",
                          .counts = {{"frames", rows}},
                          .lists = {{"columns", table.header()}}};
    if (!table.find(frame_column)) {
        trace.warnings.emplace_back("it has no column \"frame\": `compare` pairs its rows in order");
    }
    if (std::ranges::any_of(table.sample(),
                            [](const auto& row) { return std::ranges::any_of(row, looks_like_bare_hex); })) {
        trace.warnings.emplace_back("some cells look like bare hex, which `compare` reads only with --hex");
    }
    return trace;
}

}  // namespace

FileDescription describe_file(const std::string& path) {
    if (const auto trace = find_foreign_trace(path)) {
        return trace->game.trace_importer->describe(trace->game, trace->folder);
    }
    if (named_as_table(path)) {
        return describe_table(path);
    }
    if (path.ends_with(".toml")) {
        BindingFiles bindings;
        const Game& game = bindings.game(path);
        const std::vector<std::string_view> routines = names_of(game.routines);
        return {.kind = "binding", .game = game.name, .lists = {{"routines", {routines.begin(), routines.end()}}}};
    }
    if (const auto checkpoint = recognise_checkpoint(path)) {
        return {.kind = "checkpoint", .facts = *checkpoint};
    }
    const std::string contents = read_file(path);
    KnownFile file = recognise_file(path, contents);
    file.require_sound();
    if (file.movie) {
        return describe_movie(*file.movie);
    }
    if (file.rom) {
        return describe_rom(std::move(*file.rom));
    }
    if (file.mesh) {
        return {.kind = "mesh", .game = file.mesh->game->name, .warnings = std::move(file.mesh->warnings)};
    }
    if (is_log(path, contents)) {
        return describe_table(path);
    }
    if (is_packed(contents) || (!path.ends_with(".json") && contents.find("\"format\"") == std::string::npos)) {
        refuse_file(path, contents,
                    "a ROM, movie, mesh, world, scenario, trace or saved call of a game that lockstep knows");
    }
    return describe_json(path, contents);
}

}  // namespace lockstep
