#include "commands.hpp"
#include "games/games.hpp"
#include "report/reports.hpp"

namespace lockstep::cli {

Status execute(const ListCommand& command, const Context& context) {
    BindingFiles bindings(BindingUse::draft);
    const Target target = command.target.empty() ? Target{} : parse_target(command.target, all_games(), bindings);
    context.out << (context.json ? report::list_json(all_games(), target) : report::list_text(all_games(), target));
    return Status::done;
}

}  // namespace lockstep::cli
