// `exec:COMMAND` and `lib:FILE`: somebody's port, with a process for each thread that uses it.
#pragma once

#include <chrono>
#include <memory>
#include <string>
#include <vector>

#include "model/game.hpp"

namespace lockstep {

inline constexpr std::string_view exec_prefix = "exec:";
inline constexpr std::string_view lib_prefix = "lib:";

/// A command's words, or a library's file; nothing for another kind of side. Throws Error for bad quoting.
std::vector<std::string> words_of_port(std::string_view side_name);

/// Keeps a port's processes between routines, since an interpreter is slow to start. Threads may share it.
class ProcessPool;
std::shared_ptr<ProcessPool> process_pool(const std::string& side_name, std::chrono::seconds deadline);

/// Throws Skipped if the port has nothing of this game.
std::unique_ptr<Side> port_side(const Game& game, std::shared_ptr<ProcessPool> pool);

}  // namespace lockstep
