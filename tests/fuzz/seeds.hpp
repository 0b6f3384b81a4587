// Binary seeds, which are made here. No part of a real game is among them unless the user has one.
#pragma once

#include "fuzz/targets.hpp"
#include "model/binding.hpp"

namespace lockstep::fuzz {

/// An image too large to mutate whole. An input is the bytes of its `extents`, one after another.
struct Image {
    std::string bytes;
    std::vector<Extent> extents;

    Seeds seeds() const;
    std::string with(std::string_view input) const;
};

const Image& mega_drive_image();
const Image& n64_image();
const Image& savestate_image();
/// These have no bytes unless the game's LOCKSTEP_..._ROM is set.
const Image& real_sonic1_image();
const Image& real_sm64_image();
Seeds real_manic_miner_files();

Seeds elf_files();
Seeds kosinski_data();
Seeds spectrum_files();
Seeds spectrum_recordings();
/// With the code that they name.
Seeds binding_files();

Seeds mario_movies();
Seeds sonic_movies();
Seeds sonic_input_logs();
Seeds mario_input_logs();
std::string sonic_bk2(std::string_view log);
std::string mario_bk2(std::string_view log);

}  // namespace lockstep::fuzz
