#include <fmt/ranges.h>

#include "formats/movies/convert.hpp"
#include "games/files.hpp"
#include "games/games.hpp"
#include "known_file.hpp"

namespace lockstep {
namespace {

/// An option that would change nothing is a mistake, and the user should hear of it.
void allow_only(const ImportOptions& options, std::string_view kind, const std::vector<std::string_view>& allowed) {
    const std::vector<std::pair<std::string_view, bool>> all{
        {"--level", !options.mesh.level.empty()}, {"--scale", options.mesh.scale.has_value()},
        {"--world", !options.world.empty()},      {"--frames", options.frames.has_value()},
        {"--start", !options.start.empty()},      {"--camera-yaw", !options.camera_yaw.empty()},
        {"--lag", !options.lag.empty()},          {"--row", options.row.has_value()}};
    for (const auto& [option, given] : all) {
        if (given && std::ranges::count(allowed, option) == 0) {
            throw Error(fmt::format("{}: {} does not apply to {}, which takes {}", options.file, option, kind,
                                    fmt::join(allowed, ", ")));
        }
    }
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
    const auto level = std::ranges::find(levels, options.mesh.level);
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

}  // namespace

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
        return movies::import_movie(*file.movie, options, all_games());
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
                "a ROM or a mesh of a game that lockstep knows, nor a .m64, .bk2 or .gmv movie");
}

}  // namespace lockstep
