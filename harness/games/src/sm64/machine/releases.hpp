// Where the US and the Japanese cartridges have things.
#pragma once

#include "program.hpp"

namespace lockstep::games::sm64 {

struct Fingerprint {
    struct Code {
        cpu::Address address;
        std::uint32_t size;
        std::uint32_t crc;
    };

    std::string_view name;
    Code us;
    Code jp;
};

/// What the game copies to RAM as it starts: code, then data, then zeroes.
struct Segment {
    std::size_t offset;
    cpu::Address code;
    cpu::Address data;
    cpu::Address zeroes;
    cpu::Address end;
};

struct Cartridge {
    port::Release release;
    std::string_view name;
    std::uint32_t crc;
    Segment main;
    Segment engine;
    Extent buffers;  ///< Frames read the saved games and a random number for sounds.
    std::size_t animations_offset;
};

const Cartridge& cartridge_of(port::Release release);

/// Those by which a build is known to be laid out as its release.
std::span<const Fingerprint> main_routines();

/// All that the binding uses.
Symbols released_symbols(port::Release release);

}  // namespace lockstep::games::sm64
