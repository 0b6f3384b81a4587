#include <fmt/format.h>

#include "check/save.hpp"
#include "commands.hpp"
#include "formats/world_file.hpp"
#include "games/games.hpp"
#include "report/reports.hpp"

namespace lockstep::cli {

Status execute(const VerifyCommand& command, const Context& context) {
    BindingFiles bindings;
    const std::string usual_original = command.port == "reference" ? "stub" : "reference";
    const auto original_choice = context.side(command.original.empty() ? usual_original : command.original);
    const auto port_choice = context.side(command.port);
    SideChoice& original = *original_choice;
    SideChoice& port = *port_choice;

    VerifyOptions options{.cases = command.cases,
                          .seed = command.seed,
                          .threads = context.threads,
                          .leniency = context.leniency,
                          .budget = context.budget};
    std::vector<std::string> targets = command.targets;
    const Game* world_game = nullptr;
    if (!command.world.empty()) {
        world_game = &game_of(JsonDocument(command.world).root(), all_games());
        options.world = read_world(*world_game, std::filesystem::path(command.world));
        if (targets.empty()) {
            targets = {world_game->name};
        }
    }
    Selection selection = select_routines(targets, all_games(), bindings, original, port);
    const Game& first = *selection.checked.front().game;
    if (const std::string name = port.open(first)->name(); original.open(first)->name() == name) {
        context.say(fmt::format("warning: both sides are {}, so agreement shows nothing", name));
    }
    std::set<std::string_view> fields;
    for (const Target& target : selection.checked) {
        for (const Routine& routine : target.game->routines) {
            std::ranges::copy(names_of(routine.fields), std::inserter(fields, fields.end()));
        }
        if (world_game != nullptr && target.game != world_game) {
            throw Error(fmt::format("{}: a world of {} will not do for {}", command.world, world_game->name,
                                    target.game->name));
        }
    }

    context.leniency.require_known({fields.begin(), fields.end()});

    report::Verification run{.skipped = std::move(selection.skipped),
                             .list_missed_branches = selection.checked.size() == 1,
                             .deviations = context.leniency.deviations};
    for (const auto& [game, routine] : selection.checked) {
        try {
            run.checks.push_back(verify(*game, *routine, *original.open(*game), *port.open(*game), options));
        } catch (const Skipped& skipped) {
            const bool was_last_hope = run.checks.empty() && routine == selection.checked.back().routine;
            if (was_last_hope || selection.named.contains(routine)) {
                throw Error(fmt::format("{}/{}: nothing was compared: {}", game->name, routine->name, skipped.what()));
            }
            run.skipped.push_back({game->name, routine->name, skipped.what()});
        }
    }
    context.out << (context.json ? report::verify_json(run) : report::verify_text(run)) << std::flush;

    Status status = run.allowances().has_needless_deviation() ? Status::differed : Status::done;
    for (const Check& check : run.checks) {
        if (check.failure) {
            status = Status::differed;
            if (!command.save.empty()) {
                context.say("saved " + save_failure(check, command.save).string());
            }
        }
    }
    return status;
}

}  // namespace lockstep::cli
