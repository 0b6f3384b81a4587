#include <fmt/format.h>

#include "commands.hpp"
#include "formats/file.hpp"
#include "formats/openggf.hpp"
#include "formats/world_file.hpp"
#include "games/games.hpp"
#include "import_recording.hpp"
#include "sides/sides.hpp"

namespace lockstep::cli {
namespace {

ImportedWorld import_level(const ImportCommand& command, const RecognisedRom& found) {
    const std::vector<std::string>& levels = found.rom.levels;
    if (levels.empty()) {
        throw Error(fmt::format("{}: levels cannot be read from {}", command.file, found.rom.title));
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
    if (const auto folder = openggf::find_folder(command.file)) {
        import_recording(*folder, command, context);
        return Status::done;
    }
    if (std::filesystem::is_directory(command.file) || !command.world.empty() || !command.rows.empty()) {
        throw Error(command.file +
                    ": expected an OpenGGF trace: a folder with metadata.json and physics.csv or .csv.gz");
    }
    std::error_code no_output_yet;
    if (std::filesystem::equivalent(command.file, command.output, no_output_yet)) {
        throw Error(command.output + ": the output would replace the file that it is made from");
    }
    const std::string contents = read_file(command.file);
    std::optional<ImportedWorld> imported;
    if (const auto found = recognise_rom(command.file, contents, all_games())) {
        context.warn(found->rom.warnings);
        imported = import_level(command, *found);
    } else if ((imported = import_world(command.file, contents, all_games(), command.level))) {
        imported->world.level = command.level;
    } else {
        throw Error(command.file + ": not a ROM or a mesh of a game that lockstep knows");
    }
    write_file(command.output, world_text(*imported->game, imported->world));
    context.say(fmt::format("wrote {}, a world of {}", command.output, imported->game->name));
    return Status::done;
}

}  // namespace lockstep::cli
