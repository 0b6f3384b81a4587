// The port's end of the protocol, for any side.
#pragma once

#include <iosfwd>

#include "sides/sides.hpp"

namespace lockstep {

/// Answers each line until the input ends. A bad request gets an `error` reply.
void serve(SideChoice& side, std::span<const Game> games, std::istream& requests, std::ostream& replies);

}  // namespace lockstep
