#include "import_recording.hpp"

#include <fmt/format.h>

#include "check/openggf_import.hpp"
#include "formats/case_files.hpp"
#include "formats/world_file.hpp"
#include "frame_range.hpp"
#include "games/games.hpp"
#include "report/text.hpp"

namespace lockstep::cli {
namespace {

namespace fs = std::filesystem;

void describe(const ImportedPlay& play, const Context& context) {
    if (!play.lag_rows.empty()) {
        context.say("dropped " + listed(play.lag_rows, "lag row"));
    }
    if (!play.pressed_rows.empty()) {
        context.say(fmt::format("he jumps with jump already held on {}; the scenario presses another button there",
                                listed(play.pressed_rows, "row")));
    }
    if (play.frames_outside_model != 0) {
        context.say(fmt::format(
            "warning: he stands on an object or is hurt on {}, first on frame {}; no model of terrain alone matches "
            "those, and --frames takes a stretch without them",
            counted(play.frames_outside_model, "frame"), play.first_frame_outside_model));
    }
}

}  // namespace

void import_recording(const fs::path& folder, const ImportCommand& command, const Context& context) {
    const Game& game = find_game(all_games(), openggf::game);
    const Range rows = parse_frame_range("--frames", command.frames);
    const openggf::Recording recording = openggf::read(folder, game.fields);
    if (command.world.empty()) {
        throw Error(
            fmt::format("{}: a trace holds no terrain, so give it with --world; `lockstep import ROM --level {}"
                        " -o WORLD.json` makes that",
                        command.file, recording.level.empty() ? "NAME" : recording.level));
    }
    const fs::path scenario = command.output;
    if (scenario.extension() != ".json") {
        throw Error(command.output + ": a scenario's name must end in .json, as its trace goes beside it as .csv");
    }
    note_input(recording.table);
    const World world = read_world(game, fs::path(command.world));
    if (!world.level.empty() && !recording.level.empty() && world.level != recording.level) {
        context.say(fmt::format("warning: the trace is of {}, but the world is {}", recording.level, world.level));
    }

    ImportedPlay play = import_play(recording, rows, game, world);
    if (play.scenario.frames() == 0) {
        throw Error(fmt::format("{}: no frame is left to play: it has {}, and {} of those asked for were lag",
                                command.file, counted(recording.rows.size(), "row"), play.lag_rows.size()));
    }
    play.scenario.about = fmt::format("{}{}{}, from its row {}, without lag", openggf_about,
                                      recording.level.empty() ? "" : " of ", recording.level, rows.low);
    context.outputs.write(
        case_files(play.scenario, scenario, {std::move(play.trace), "the game, by OpenGGF's recorder"}));
    describe(play, context);
    context.say(fmt::format("wrote {} and {}, {} of {}", command.output,
                            fs::path(scenario).replace_extension(".csv").string(),
                            counted(play.scenario.frames(), "frame"), game.name));
}

}  // namespace lockstep::cli
