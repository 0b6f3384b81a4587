// Binding files: routines of a program that lockstep has never heard of.
#pragma once

#include <filesystem>
#include <map>
#include <mutex>

#include "model/game.hpp"

namespace lockstep {

enum class BindingUse {
    check,
    draft,  ///< It is still being written, so a routine need not write anything yet.
};

/// Throws Error, with the line and the cause, for any mistake in the file.
Game read_binding_file(const std::filesystem::path& path, BindingUse use = BindingUse::check);

/// Reads each file only once, and keeps its game. It may be shared between threads.
class BindingFiles {
public:
    explicit BindingFiles(BindingUse use = BindingUse::check) : use_(use) {}

    const Game& game(const std::filesystem::path& path);

private:
    BindingUse use_;
    std::mutex mutex_;
    std::map<std::filesystem::path, Game> games_;
};

}  // namespace lockstep
