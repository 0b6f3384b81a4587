#include <fmt/ranges.h>

#include "commands.hpp"
#include "formats/file.hpp"
#include "formats/openggf.hpp"
#include "formats/packed_file.hpp"
#include "formats/world_file.hpp"
#include "games/games.hpp"
#include "import_movie.hpp"
#include "import_recording.hpp"
#include "sides/sides.hpp"

namespace lockstep::cli {
namespace {

/// An option that would change nothing is a mistake, and the user should hear of it.
void allow_only(const ImportCommand& command, std::string_view kind, const std::vector<std::string_view>& allowed) {
    const std::vector<std::pair<std::string_view, bool>> options{
        {"--level", !command.level.empty()}, {"--scale", command.scale.has_value()},
        {"--world", !command.world.empty()}, {"--frames", !command.frames.empty()},
        {"--start", !command.start.empty()}, {"--camera-yaw", !command.camera_yaw.empty()},
        {"--lag", !command.lag.empty()},     {"--row", command.row.has_value()}};
    for (const auto& [option, given] : options) {
        if (given && std::ranges::count(allowed, option) == 0) {
            throw Error(fmt::format("{}: {} does not apply to {}, which takes {}", command.file, option, kind,
                                    fmt::join(allowed, ", ")));
        }
    }
}

ImportedWorld import_level(const ImportCommand& command, const RecognisedRom& found) {
    const std::vector<std::string>& levels = found.rom.levels;
    if (levels.empty()) {
        throw Error(fmt::format("{}: levels cannot be read from {}; import a level's collision.inc.c, or an .obj",
                                command.file, found.rom.title));
    }
    if (command.level.empty()) {
        throw Error(fmt::format("{}: say which level with --level: {}", command.file, fmt::join(levels, ", ")));
    }
    const auto level = std::ranges::find(levels, command.level);
    if (level == levels.end()) {
        throw Error(
            fmt::format("{}: {}", command.file, unknown_name("level", command.level, {levels.begin(), levels.end()})));
    }
    try {
        World world = found.rom.import_level(static_cast<std::size_t>(level - levels.begin()));
        world.level = *level;
        return {found.game, std::move(world)};
    } catch (const Error& error) {
        throw Error(fmt::format("{}: {}: {}", command.file, *level, error.what()));
    }
}

}  // namespace

Status execute(const ImportCommand& command, const Context& context) {
    if (movies::format_named_by(command.output)) {
        throw Error(command.output + ": `import` writes JSON; `export` writes a movie");
    }
    if (const auto folder = openggf::find_folder(command.file)) {
        allow_only(command, "an OpenGGF trace", {"--world", "--frames"});
        import_recording(*folder, command, context);
        return Status::done;
    }
    if (std::filesystem::is_directory(command.file)) {
        throw Error(command.file +
                    ": expected an OpenGGF trace: a folder with metadata.json and physics.csv or .csv.gz");
    }
    const std::string contents = read_file(command.file);
    if (const auto movie = movies::read_movie(command.file, contents)) {
        allow_only(command, "a movie", {"--world", "--frames", "--start", "--camera-yaw", "--lag", "--row"});
        import_movie(*movie, command, context);
        return Status::done;
    }
    std::optional<ImportedWorld> imported;
    if (const auto found = recognise_rom(command.file, contents, all_games())) {
        allow_only(command, "a ROM", {"--level"});
        context.warn(found->rom.warnings);
        imported = import_level(command, *found);
    } else if ((imported = import_world(command.file, contents, all_games(), {command.level, command.scale}))) {
        allow_only(command, "a mesh", {"--level", "--scale"});
        context.warn(imported->warnings);
    } else if (is_packed(contents)) {
        throw Error(fmt::format("{}: {}, with no ROM or movie that lockstep knows", command.file,
                                describe_archive(command.file, contents)));
    } else {
        throw Error(command.file +
                    ": not a ROM or a mesh of a game that lockstep knows, nor a .m64, .bk2 or .gmv movie");
    }
    context.warn(imported->game->warnings_on(imported->world));
    context.outputs.write(
        {{.path = command.output, .kind = FileKind::world, .contents = world_text(*imported->game, imported->world)}});
    context.say(fmt::format("wrote {}, a world of {}", command.output, imported->game->name));
    return Status::done;
}

}  // namespace lockstep::cli
