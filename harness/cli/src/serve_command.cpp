#include <iostream>

#include "commands.hpp"
#include "games/games.hpp"
#include "sides/serve.hpp"

namespace lockstep::cli {

Status execute(const ServeCommand& command, const Context& context) {
    serve(*context.side(command.side), all_games(), std::cin, context.out);
    return Status::done;
}

}  // namespace lockstep::cli
