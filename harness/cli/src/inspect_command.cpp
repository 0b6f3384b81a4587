#include <algorithm>

#include <fmt/format.h>

#include "commands.hpp"
#include "describe_trace.hpp"
#include "formats/checkpoint.hpp"
#include "formats/csv.hpp"
#include "formats/file.hpp"
#include "formats/movies/movie.hpp"
#include "formats/openggf.hpp"
#include "formats/packed_file.hpp"
#include "formats/scenario_file.hpp"
#include "formats/world_file.hpp"
#include "frame_range.hpp"
#include "games/games.hpp"
#include "sides/sides.hpp"

namespace lockstep::cli {
namespace {

using Description = report::FileDescription;

Description describe_movie(const movies::Movie& movie) {
    const auto game = std::ranges::find_if(all_games(), [&](const Game& known) { return movie.is_of(known); });
    std::vector<Fact> facts{{"format", std::string(extension_of(movie.format).substr(1))},
                            {"console", movie.platform},
                            {"title", movie.title}};
    facts.insert(facts.end(), movie.facts.begin(), movie.facts.end());
    facts.push_back({"resets", movie.resets.empty() ? "" : listed(movie.resets, "frame")});
    return {.kind = "movie",
            .game = game == all_games().end() ? nullptr : &*game,
            .facts = facts,
            .counts = {{"frames", movie.pads.size()}, {"first_input_frame", movie.first_input_frame}},
            .warnings = movie.warnings};
}

Description describe_rom(RecognisedRom found) {
    Rom& rom = found.rom;
    rom.facts.insert(rom.facts.begin(), {"title", rom.title});
    return {.kind = rom.kind,
            .game = found.game,
            .facts = rom.facts,
            .unmodified = rom.unmodified,
            .lists = {{"levels", rom.levels}, {"stubbed_out", rom.binding->stubbed_out}},
            .warnings = rom.warnings};
}

Description describe_json(const std::string& path, std::string_view text, CaseReader& reader) {
    const JsonDocument document(text, path);
    const JsonNode root = document.root();
    if (kind_of(root) == JsonKind::saved_call) {
        const SavedCall call = reader.saved_call(path, root);
        return {"call", call.game, {{"routine", call.routine->name}}};
    }
    if (root.is_object() && root.find("deviations")) {
        return {.kind = "deviations", .counts = {{"count", read_deviations(path).size()}}};
    }
    const Game& game = game_of(root, all_games());
    switch (kind_of(root)) {
        case JsonKind::scenario: {
            const Scenario scenario = reader.scenario(path, root);
            return {"scenario", &game, {{"about", scenario.about}}, {{"frames", scenario.frames()}}};
        }
        default: {
            const World world = read_world(game, root);
            return {"world", &game, {{"about", world.about}, {"level", world.level}}};
        }
    }
}

/// Traces are known by name first, as they may be too large to hold.
bool named_as_table(const std::filesystem::path& path) {
    const std::string extension = column_name((path.extension() == ".gz" ? path.stem() : path).extension().string());
    return extension == ".csv" || extension == ".tsv" || extension == ".jsonl" || extension == ".ndjson";
}

Description describe(const std::string& path, CaseReader& reader, BindingFiles& bindings) {
    if (const auto folder = openggf::find_folder(path)) {
        return describe_openggf(*folder);
    }
    if (std::filesystem::is_directory(path)) {
        throw Error(path + ": a folder, and no OpenGGF trace, which has metadata.json and physics.csv");
    }
    if (named_as_table(path)) {
        return describe_table(path);
    }
    if (path.ends_with(".toml")) {
        const Game& game = bindings.game(path);
        const std::vector<std::string_view> routines = names_of(game.routines);
        return {.kind = "binding", .game = &game, .lists = {{"routines", {routines.begin(), routines.end()}}}};
    }
    if (const auto checkpoint = recognise_checkpoint(path)) {
        return {.kind = "checkpoint", .facts = *checkpoint};
    }
    const std::string contents = read_file(path);
    if (const auto movie = movies::read_movie(path, contents)) {
        return describe_movie(*movie);
    }
    const bool named_as_json = std::filesystem::path(path).extension() == ".json";
    if (!named_as_json) {
        if (auto rom = recognise_rom(path, contents, all_games())) {
            return describe_rom(std::move(*rom));
        }
        if (auto imported = is_packed(contents) ? std::nullopt : import_world(path, contents, all_games())) {
            return {.kind = "mesh", .game = imported->game, .warnings = std::move(imported->warnings)};
        }
    }
    if (is_log(path, contents)) {
        return describe_table(path);
    }
    if (is_packed(contents)) {
        throw Error(
            fmt::format("{}: {}, with no ROM or movie that lockstep knows", path, describe_archive(path, contents)));
    }
    if (!named_as_json && contents.find("\"format\"") == std::string::npos) {
        throw Error(path +
                    ": not a ROM, movie, mesh, world, scenario, trace or saved call of a game that lockstep knows");
    }
    return describe_json(path, contents, reader);
}

}  // namespace

Status execute(const InspectCommand& command, const Context& context) {
    CaseReader reader(all_games());
    BindingFiles bindings;
    const Description file = describe(command.file, reader, bindings);
    context.warn(file.warnings);
    context.out << (context.json ? report::inspect_json(file) : report::inspect_text(file));
    return Status::done;
}

}  // namespace lockstep::cli
