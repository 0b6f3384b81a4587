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

/// How far a movie had played when the state was saved.
struct PlaceInMovie {
    std::uint32_t movie_id;
    std::size_t sample;
};

struct Savestate {
    std::string name;               ///< The file's, for messages.
    std::string rom_md5;            ///< In upper case.
    std::vector<std::uint8_t> ram;  ///< 8 MiB, as the CPU sees them.
    std::optional<SavedCpu> cpu;    ///< Nothing if the file has no registers where Mupen keeps them.
    std::optional<PlaceInMovie> place;
};

/// By content, which may be packed; nothing if that is no savestate. Throws Error, naming the file, if it is a damaged
/// one, or another emulator's.
std::optional<Savestate> read_savestate(const std::string& name, std::string_view contents);

/// The frame at which it was saved, if that was in the .m64 with these contents. Mupen plays on from there.
std::optional<std::size_t> frame_in_movie(const Savestate& state, const std::string& movie, std::string_view contents);

/// Where Mupen looks for a movie's savestate, in its order: for `a.b.m64`, `a.st`, `a.savestate`, `a.b.st` and so on.
/// Nothing if none is there.
std::optional<std::filesystem::path> savestate_beside(const std::filesystem::path& movie);

/// The one in the movie's own archive, or else the one beside it. Throws Error unless there is a sound one
/// that stands before the first frame.
Savestate savestate_of_movie(const std::string& movie, std::string_view contents);

}  // namespace lockstep::movies
