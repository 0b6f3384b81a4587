// The whole program, as a function.
#pragma once

#include <iosfwd>
#include <string>
#include <vector>

namespace lockstep::cli {

/// Returns the exit status. Results go to `out`; progress, warnings and errors to `err`.
int run(std::vector<std::string> arguments, std::ostream& out, std::ostream& err);

}  // namespace lockstep::cli
