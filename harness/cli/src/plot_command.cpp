#include "commands.hpp"

namespace lockstep::cli {

Status execute(const PlotCommand& /*command*/, const Context& /*context*/) {
    throw Error("plot: not built yet");
}

}  // namespace lockstep::cli
