// `lockstep run MOVIE`: the whole game's trace, with any values in RAM that the user watches.
#pragma once

#include "check/movie_playback.hpp"

namespace lockstep {

struct Watch {
    std::string name;
    cpu::Address address;
    Type type;

    Value in(const cpu::Memory& memory) const;
};

/// `PLACE:TYPE`, with no name. Throws Error, with the cause alone.
Watch locate_watch(const std::string& text, const WholeGame& game);

/// `NAME=PLACE:TYPE`. A place is an address, or a symbol with an optional `+OFFSET`. A symbol may stand for the name,
/// and may know its type. Throws Error.
Watch parse_watch(const std::string& text, const WholeGame& game);

/// Hands over the header and those `rows` a line at a time.
void write_movie_trace(MoviePlayback& movie, Range rows, std::span<const std::string> watches,
                       const std::function<void(const std::string&)>& write);

}  // namespace lockstep
