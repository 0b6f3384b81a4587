#include <fmt/format.h>

#include "check/observe.hpp"
#include "check/selection.hpp"
#include "commands.hpp"
#include "games/games.hpp"
#include "report/disasm_report.hpp"

namespace lockstep::cli {

Status execute(const DisasmCommand& command, const Context& context) {
    BindingFiles drafts(BindingUse::draft);
    const Target target = parse_target(command.target, all_games(), drafts);
    const Game& game = *target.game;
    if (target.routine == nullptr ? game.binding_file.empty() : target.routine->is_frame()) {
        throw Error(
            fmt::format("name one routine of {0}, other than frame; `lockstep list {0}` shows them", game.name));
    }
    const auto choice = context.side(command.side);
    std::vector<report::Disassembly> routines;
    for (const Routine& routine : target.routine != nullptr ? std::span(target.routine, 1) : std::span(game.routines)) {
        const Side& side = choice->require(game, routine);
        routines.push_back({&game, &routine, &side, observe(game, routine, side, command.seed)});
    }
    context.out << (context.json ? report::disasm_json(routines) : report::disasm_text(routines));
    return Status::done;
}

}  // namespace lockstep::cli
