// Assembled machine code, embedded in the program by the build.
#pragma once

#include <cstdint>
#include <span>
#include <string_view>

namespace lockstep::stubs {

struct Symbol {
    std::string_view name;
    std::uint32_t address;
};

/// lockstep_assemble(NAME ...) in CMake defines `const Image& lockstep::stubs::NAME()`.
struct Image {
    std::uint32_t origin;
    std::span<const std::uint8_t> bytes;
    std::span<const Symbol> labels;  ///< By address. Names given by `.equ` and labels starting `.L` are not here.

    /// Throws std::out_of_range if there is no such label.
    std::uint32_t address_of(std::string_view label) const;
};

const Image& sonic1();
const Image& sonic1_whole();
const Image& sm64();
const Image& sm64_stand_ins();
const Image& sm64_whole_game();
const Image& manic_miner();
const Image& manic_miner_whole();

}  // namespace lockstep::stubs
