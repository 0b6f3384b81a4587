// Decides what a file is, and hands it to what describes or imports that kind.
#include "games/files.hpp"

#include <algorithm>
#include <exception>

#include <fmt/ranges.h>

#include "check/game_guess.hpp"
#include "formats/binding_file.hpp"
#include "formats/case_files.hpp"
#include "formats/cell.hpp"
#include "formats/checkpoint.hpp"
#include "formats/console_image.hpp"
#include "formats/deviations_file.hpp"
#include "formats/movies/convert.hpp"
#include "formats/movies/movie.hpp"
#include "formats/movies/savestate.hpp"
#include "formats/packed_file.hpp"
#include "formats/scenario_file.hpp"
#include "formats/world_file.hpp"
#include "games/games.hpp"
#include "model/words.hpp"
#include "sides/sides.hpp"
#include "sides/whole_game.hpp"
#include "sm64/whole_game/savestate.hpp"

namespace lockstep {
namespace {

namespace fs = std::filesystem;

FileKind kind_of_markup(std::string_view text) {
    constexpr std::size_t longest_head = 2000;
    const auto has = [](std::string_view in, std::string_view part) { return in.find(part) != std::string_view::npos; };
    const std::string_view head = text.substr(0, longest_head);
    if (head.starts_with("<!DOCTYPE html>") && has(head.substr(0, head.find("</title>")), " - lockstep ")) {
        return FileKind::page;
    }
    if (head.starts_with("<svg") && has(text, R"(<rect class="paper")")) {
        return FileKind::plot;
    }
    const std::size_t root = head.find('<', head.starts_with("<?xml") ? 1 : 0);
    return head.starts_with('<') && root != std::string_view::npos && head.substr(root).starts_with("<testsuite")
               ? FileKind::junit
               : FileKind::other;
}

Occupant identify_json(const fs::path& path, std::string_view text) {
    const JsonDocument document(text, path.string());
    const JsonNode root = document.root();
    const JsonKind kind = kind_of(root);
    if (kind == JsonKind::foreign || kind == JsonKind::world) {
        return {kind == JsonKind::world ? FileKind::world : FileKind::other};
    }
    const auto about = root.find("about");
    const bool is_real = is_from_real_code(path, about ? about->text() : "");
    const fs::path trace = trace_beside(path);
    return kind == JsonKind::saved_call
               ? Occupant{FileKind::saved_call, is_real}
               : Occupant{FileKind::scenario, is_regular_file(trace) && (is_real || is_included_recording(trace))};
}

struct ForeignTrace {
    const Game& game;
    std::filesystem::path folder;
};

/// Throws Error for a folder that is none.
std::optional<ForeignTrace> find_foreign_trace(const std::string& path) {
    std::vector<std::string> expected;
    for (const Game& game : all_games()) {
        if (const auto& importer = game.trace_importer) {
            if (const auto folder = importer->find(path)) {
                return ForeignTrace{game, *folder};
            }
            expected.push_back(fmt::format("{}: a folder with {}", importer->name, importer->files));
        }
    }
    if (fs::is_directory(path)) {
        throw Error(fmt::format("{}: expected {}", path, fmt::join(expected, "; or ")));
    }
    return std::nullopt;
}

/// What has been read of the file in finding out is kept.
struct KnownFile {
    FileKind kind = FileKind::other;
    std::optional<movies::Movie> movie;
    std::optional<RecognisedRom> rom;  ///< Nothing for a ROM of another game.
    std::optional<movies::Savestate> savestate;
    std::optional<ImportedWorld> mesh;
    std::exception_ptr damage;  ///< The Error that says why it cannot be used as what it seems to be.

    void require_sound() const {
        if (damage) {
            std::rethrow_exception(damage);
        }
    }
};

/// By its contents. Tables and JSON are left as `other`, since they must be parsed to be told apart.
KnownFile recognise_file(const std::string& path, std::string_view contents, const MeshOptions& mesh = {}) {
    KnownFile file{kind_of_markup(contents)};
    // Some snapshots are known by their size alone, and C source by words that an `about` may quote.
    const bool is_json = fs::path(path).extension() == ".json" && contents.find('\0') == std::string_view::npos;
    if (file.kind != FileKind::other || is_json) {
        return file;
    }
    // What is damaged as one kind may yet be another: an archive may hold a ROM beside a broken movie.
    const auto fails = [&](const auto& read) {
        try {
            read();
            return false;
        } catch (const Error&) {
            file.damage = file.damage ? file.damage : std::current_exception();
            return true;
        }
    };
    if (!fails([&] { file.movie = movies::read_movie(path, contents); }) && file.movie) {
        file.kind = FileKind::movie;
        if (file.movie->recording) {  // Its snapshot is also a copy of the game, which `import` may want instead.
            fails([&] { file.rom = recognise_rom(path, contents, all_games()); });
            if (!mesh.level.empty() || file.movie->pads.empty()) {
                file.movie.reset();
            } else {
                file.damage = nullptr;
            }
        }
    } else if (fails([&] { file.rom = recognise_rom(path, contents, all_games()); }) || file.rom ||
               mega_drive_cartridge(bytes_of(contents)) || n64_cartridge(bytes_of(contents))) {
        file.kind = FileKind::rom;  // Even a release that lockstep cannot run.
    } else if (!fails([&] { file.savestate = movies::read_savestate(path, contents); }) && !file.savestate &&
               !is_packed(contents)) {
        fails([&] { file.mesh = import_world(path, contents, all_games(), mesh); });
    }
    return file;
}

/// For a file that a command has no use for. `expected` is what it is not, unless it is an archive.
[[noreturn]] void refuse_file(const std::string& path, std::string_view contents, std::string_view expected) {
    throw Error(is_packed(contents) ? fmt::format("{}: {}, with no ROM or movie that lockstep knows", path,
                                                  describe_archive(path, contents))
                                    : fmt::format("{}: not {}", path, expected));
}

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
            .lists = {{"levels", rom.levels},
                      {"demos", rom.whole ? rom.whole->demos() : std::vector<std::string>()},
                      {"stubbed_out", rom.binding ? rom.binding->stubbed_out : std::vector<std::string>()}},
            .warnings = rom.warnings};
}

/// Its snapshot says which game it is of. Which keys are held is not known until it is played.
FileDescription describe_recording(const movies::Movie& movie, std::optional<RecognisedRom> rom) {
    FileDescription described = describe_movie(movie);
    described.counts = {{"frames", movie.pads.size()}};
    if (rom) {
        described.game = rom->game->name;
        described.unmodified = rom->rom.unmodified;
        described.lists = {{"levels", rom->rom.levels}};
        std::ranges::find(described.facts, "title", &Fact::name)->value = rom->rom.title;
    }
    return described;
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

ImportedWorld import_level(const ImportOptions& options, const RecognisedRom& found) {
    const std::vector<std::string>& levels = found.rom.levels;
    if (levels.empty()) {
        throw Error(fmt::format("{}: levels cannot be read from {}; import a level's collision.inc.c, or an .obj",
                                options.file, found.rom.title));
    }
    if (options.mesh.level.empty()) {
        throw Error(fmt::format("{}: say which level with --level: {}", options.file, fmt::join(levels, ", ")));
    }
    // A level's name alone means its first area.
    const auto level = std::ranges::find_if(levels, [&](const std::string& name) {
        return name == options.mesh.level || name == options.mesh.level + "-1";
    });
    if (level == levels.end()) {
        throw Error(fmt::format("{}: {}", options.file,
                                unknown_name("level", options.mesh.level, {levels.begin(), levels.end()})));
    }
    try {
        World world = found.rom.import_level(static_cast<std::size_t>(level - levels.begin()));
        world.level = *level;
        return {found.game, std::move(world), found.rom.warnings};
    } catch (const Error& error) {
        throw Error(fmt::format("{}: {}: {}", options.file, *level, error.what()));
    }
}

Conversion as_world_file(const ImportedWorld& imported, const std::string& output) {
    const Game& game = *imported.game;
    Conversion made{{{.path = output, .kind = FileKind::world, .contents = world_text(game, imported.world)}}};
    made.warn(imported.warnings);
    made.warn(game.warnings_on(imported.world));
    made.notes.push_back(fmt::format("wrote {}, a world of {}", output, game.name));
    return made;
}

/// Takes the savestate out of a movie's `--start`, if one is there.
std::optional<movies::SavedStart> take_saved_start(ImportOptions& options, std::string_view movie) {
    std::vector<std::string>& start = options.start;
    constexpr std::size_t largest_savestate = 64 * mebibyte;  // A log may be far larger.
    for (auto given = start.begin(); given != start.end(); ++given) {
        if (named_as_table(*given) || !fs::is_regular_file(*given) || fs::file_size(*given) > largest_savestate) {
            continue;
        }
        if (const auto savestate = movies::read_savestate(*given, read_file(*given))) {
            movies::SavedStart saved = games::sm64::saved_start(*savestate);
            saved.path = *given;
            saved.frame = movies::frame_in_movie(*savestate, options.file, movie);
            if (const auto own = movies::savestate_beside(options.file); own && fs::equivalent(*own, *given)) {
                saved.frame = saved.frame.value_or(0);
            }
            start.erase(given);
            return saved;
        }
    }
    return std::nullopt;
}

}  // namespace

Occupant identify(const fs::path& path) try {
    if (recognise_checkpoint(resolved(path))) {
        return {FileKind::checkpoint};
    }
    const std::string contents = peek_file(resolved(path));
    const FileKind kind = recognise_file(path, contents).kind;
    return kind == FileKind::other ? identify_json(path, contents) : Occupant{kind, kind == FileKind::movie};
} catch (const Error&) {
    return {FileKind::other};
}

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
    if (file.movie && file.movie->recording) {
        return describe_recording(*file.movie, std::move(file.rom));
    }
    if (file.movie) {
        return describe_movie(*file.movie);
    }
    if (file.rom) {
        return describe_rom(std::move(*file.rom));
    }
    if (file.savestate) {
        return games::sm64::describe_savestate(*file.savestate);
    }
    if (file.mesh) {
        return {.kind = "mesh", .game = file.mesh->game->name, .warnings = std::move(file.mesh->warnings)};
    }
    if (is_log(path, contents)) {
        return describe_table(path);
    }
    if (is_packed(contents) || (!path.ends_with(".json") && contents.find("\"format\"") == std::string::npos)) {
        refuse_file(
            path, contents,
            "a ROM, movie, savestate, mesh, world, scenario, trace or saved call of a game that lockstep knows");
    }
    return describe_json(path, contents);
}

Conversion import_file(const ImportOptions& options) {
    if (movies::format_named_by(options.output)) {
        throw Error(options.output + ": `import` writes JSON; `export` writes a movie");
    }
    if (const auto trace = find_foreign_trace(options.file)) {
        const TraceImporter& importer = *trace->game.trace_importer;
        allow_only(options, importer.name, {"--world", "--frames"});
        return importer.convert(trace->game, trace->folder, options);
    }
    const std::string contents = read_file(options.file);
    const KnownFile file = recognise_file(options.file, contents, options.mesh);
    file.require_sound();
    if (file.movie) {
        allow_only(options, "a movie", {"--world", "--frames", "--start", "--camera-yaw", "--lag", "--row"});
        ImportOptions rest = options;
        const auto saved = take_saved_start(rest, contents);
        return movies::import_movie(*file.movie, rest, all_games(), saved);
    }
    if (file.savestate) {
        allow_only(options, "a savestate", {});
        return as_world_file(games::sm64::saved_world(*file.savestate), options.output);
    }
    if (file.rom) {
        allow_only(options, "a ROM", {"--level"});
        return as_world_file(import_level(options, *file.rom), options.output);
    }
    if (file.mesh) {
        allow_only(options, "a mesh", {"--level", "--scale"});
        return as_world_file(*file.mesh, options.output);
    }
    refuse_file(options.file, contents,
                "a ROM, savestate or mesh of a game that lockstep knows, nor a .m64, .bk2 or .gmv movie");
}

}  // namespace lockstep
