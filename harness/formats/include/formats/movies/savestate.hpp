// The savestates of Mupen64's rerecording versions, from which most .m64 movies start.
#pragma once

#include <cstdint>
#include <filesystem>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "cpu/architecture.hpp"

namespace lockstep::movies {

/// Where some code has got to.
struct ThreadContext {
    cpu::Registers registers{};
    cpu::Address pc = 0;
};

struct SavedCpu {
    ThreadContext running;  ///< If it is `interrupted`, as it was just before.
    /// Old versions save just as an interrupt is taken. New ones save as the game asks for its controllers, before the
    /// movie's sample is given to it.
    bool interrupted = false;
};

struct Savestate {
    std::string name;               ///< The file's, for messages.
    std::string rom_md5;            ///< In upper case.
    std::vector<std::uint8_t> ram;  ///< 8 MiB, as the CPU sees them.
    std::optional<SavedCpu> cpu;    ///< Nothing if the file has no registers where Mupen keeps them.
};

/// By content, which may be packed; nothing if that is no savestate. Throws Error, naming the file, if it is a damaged
/// one, or another emulator's.
std::optional<Savestate> read_savestate(const std::string& name, std::string_view contents);

/// Where Mupen looks for a movie's savestate, in its order: for `a.b.m64`, `a.st`, `a.savestate`, `a.b.st` and so on.
/// Nothing if none is there.
std::optional<std::filesystem::path> savestate_beside(const std::filesystem::path& movie);

/// The one in the movie's own archive, or else the one beside it. Throws Error if there is none, or it is unsound.
Savestate savestate_of_movie(const std::string& movie, std::string_view contents);

}  // namespace lockstep::movies
