#include <fmt/format.h>

#include "commands.hpp"
#include "describe_trace.hpp"
#include "formats/csv.hpp"
#include "formats/file.hpp"
#include "formats/openggf.hpp"
#include "formats/scenario_file.hpp"
#include "formats/world_file.hpp"
#include "frame_range.hpp"
#include "games/games.hpp"
#include "movies/movie.hpp"
#include "report/json_text.hpp"
#include "report/text.hpp"
#include "search/search.hpp"
#include "sides/sides.hpp"

namespace lockstep::cli {
namespace {

struct Description {
    std::string kind;
    const Game* game;  ///< Null if the file is of no known game.
    std::vector<Fact> facts;
    std::optional<std::size_t> frames;
    std::optional<bool> unmodified;
    std::vector<std::string> levels;
    std::vector<std::string> stubbed_out;
    std::vector<std::string> warnings;
    std::optional<std::size_t> first_input_frame;  ///< Of a movie.
};

constexpr std::string_view movie_kind = "movie";

Description describe_movie(const movies::Movie& movie) {
    const auto game = std::ranges::find_if(all_games(), [&](const Game& known) { return movie.is_of(known); });
    std::vector<Fact> facts{{"format", std::string(extension_of(movie.format).substr(1))},
                            {"console", movie.platform},
                            {"title", movie.title}};
    facts.insert(facts.end(), movie.facts.begin(), movie.facts.end());
    facts.push_back({"resets", movie.resets.empty() ? "" : listed(movie.resets, "frame")});
    return {.kind = std::string(movie_kind),
            .game = game == all_games().end() ? nullptr : &*game,
            .facts = facts,
            .frames = movie.pads.size(),
            .warnings = movie.warnings,
            .first_input_frame = movie.first_input_frame};
}

Description describe_rom(RecognisedRom found) {
    Rom& rom = found.rom;
    rom.facts.insert(rom.facts.begin(), {"title", rom.title});
    return {rom.kind, found.game, rom.facts, {}, rom.unmodified, rom.levels, rom.binding->stubbed_out, rom.warnings};
}

Description describe_json(const std::string& path, std::string_view text, CaseReader& reader) {
    const JsonDocument document(text, path);
    const JsonNode root = document.root();
    if (kind_of(root) == JsonKind::saved_call) {
        const SavedCall call = reader.saved_call(path, root);
        return {"call", call.game, {{"routine", call.routine->name}}};
    }
    if (root.is_object() && root.find("checkpoint")) {
        return {"checkpoint", nullptr, {{"routine", std::string(root["routine"].text())}}};
    }
    if (root.is_object() && root.find("deviations")) {
        return {"deviations", nullptr, {{"count", std::to_string(read_deviations(path).size())}}};
    }
    const Game& game = game_of(root, all_games());
    switch (kind_of(root)) {
        case JsonKind::scenario: {
            const Scenario scenario = reader.scenario(path, root);
            return {"scenario", &game, {{"about", scenario.about}}, scenario.frames()};
        }
        default: {
            const World world = read_world(game, root);
            return {"world", &game, {{"about", world.about}, {"level", world.level}}};
        }
    }
}

Description describe_trace(const TraceFacts& trace) {
    return {
        .kind = "trace", .game = trace.game, .facts = trace.facts, .frames = trace.rows, .warnings = trace.warnings};
}

/// Traces are known by name first, as they may be too large to hold.
bool named_as_table(const std::filesystem::path& path) {
    const std::string extension = column_name((path.extension() == ".gz" ? path.stem() : path).extension().string());
    return extension == ".csv" || extension == ".tsv";
}

Description describe(const std::string& path, CaseReader& reader, BindingFiles& bindings) {
    if (const auto folder = openggf::find_folder(path)) {
        return describe_trace(describe_openggf(*folder));
    }
    if (std::filesystem::is_directory(path)) {
        throw Error(path + ": a folder, and no OpenGGF trace, which has metadata.json and physics.csv");
    }
    if (named_as_table(path)) {
        return describe_trace(describe_table(path));
    }
    if (path.ends_with(".toml")) {
        const Game& game = bindings.game(path);
        return {"binding", &game, {{"routines", fmt::to_string(fmt::join(names_of(game.routines), ", "))}}};
    }
    const std::string contents = read_file(path);
    if (const auto movie = movies::read_movie(path, contents)) {
        return describe_movie(*movie);
    }
    if (search::is_checkpoint(contents)) {
        return {"checkpoint"};
    }
    if (std::filesystem::path(path).extension() != ".json") {
        if (auto rom = recognise_rom(path, contents, all_games())) {
            return describe_rom(std::move(*rom));
        }
        if (auto imported = import_world(path, contents, all_games())) {
            return {"mesh", imported->game};
        }
        if (contents.find("\"format\"") == std::string::npos) {
            throw Error(path +
                        ": not a ROM, movie, mesh, world, scenario, trace or saved call of a game that lockstep knows");
        }
    }
    return describe_json(path, contents, reader);
}

std::string as_json(const Description& file) {
    report::JsonObject object;
    object.text("kind", file.kind).raw("game", file.game != nullptr ? json_string(file.game->name) : "null");
    for (const Fact& fact : file.facts) {
        object.text(fact.name, fact.value);
    }
    if (file.frames) {
        object.plain("frames", *file.frames);
    }
    if (file.kind == movie_kind) {
        object.raw("first_input_frame", file.first_input_frame ? fmt::to_string(*file.first_input_frame) : "null");
    }
    if (file.unmodified) {
        object.plain("unmodified", *file.unmodified);
        object.raw("levels", report::json_strings(file.levels))
            .raw("stubbed_out", report::json_strings(file.stubbed_out));
    }
    return object.raw("warnings", report::json_strings(file.warnings)).str() + '\n';
}

std::string as_text(const Description& file) {
    std::vector<Fact> facts{{"kind", file.kind}, {"game", file.game != nullptr ? file.game->name : ""}};
    facts.insert(facts.end(), file.facts.begin(), file.facts.end());
    if (file.frames) {
        facts.push_back({"frames", report::grouped(*file.frames)});
    }
    if (file.kind == movie_kind) {
        facts.push_back(
            {"first_input_frame", file.first_input_frame ? fmt::to_string(*file.first_input_frame) : "none"});
    }
    if (file.unmodified) {
        facts.push_back({"unmodified", *file.unmodified ? "yes" : "no"});
    }
    facts.push_back({"levels", fmt::to_string(fmt::join(file.levels, ", "))});
    facts.push_back({"stubbed_out", fmt::to_string(fmt::join(file.stubbed_out, ", "))});
    std::vector<report::Row> rows;
    for (Fact& fact : facts) {
        std::ranges::replace(fact.name, '_', ' ');
        if (!fact.value.empty()) {
            rows.push_back({fact.name + ':', fact.value});
        }
    }
    return report::printable(report::table(rows, "<<"));
}

}  // namespace

Status execute(const InspectCommand& command, const Context& context) {
    CaseReader reader(all_games());
    BindingFiles bindings;
    const Description file = describe(command.file, reader, bindings);
    context.warn(file.warnings);
    context.out << (context.json ? as_json(file) : as_text(file));
    return Status::done;
}

}  // namespace lockstep::cli
