// Which files a port is made of: its program, and the libraries, scripts and data that this loads.
#pragma once

#include <cstdint>
#include <map>
#include <string>

#include "model/game.hpp"

namespace lockstep {

/// By path, the CRC of each file.
using FileCrcs = std::map<std::string, std::uint32_t>;

/// Starts the port afresh, watches it answer a few calls of the routine, and lists what it reads and does not write.
/// Empty for a side that runs inside lockstep. Throws Error if the system does not let it watch.
FileCrcs files_of_port(const std::string& side_name, const Game& game, const Routine& routine);

}  // namespace lockstep
