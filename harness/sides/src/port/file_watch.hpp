#pragma once

#include <filesystem>
#include <functional>
#include <set>

namespace lockstep {

/// Does `work` in a child process, under ptrace. Returns the regular files that it, or any process that it starts,
/// runs, opens or examines, less those that are opened for writing. Throws Error if ptrace is not allowed.
/// No other thread may be at work, since the child is a fork.
std::set<std::filesystem::path> files_read_by(const std::function<void()>& work);

}  // namespace lockstep
