// Makes files that pass for Super Mario 64, without any of the game's code.
#pragma once

#include "sm64/machine/program.hpp"
#include "support/elf_writer.hpp"

namespace lockstep::testing {

inline ElfWriter stub_as_elf() {
    const games::sm64::Program program = games::sm64::stub_program();
    const Contents& code = program.contents.front();
    return {{{".text", code.at, {code.bytes.begin(), code.bytes.end()}}, {".bss", 0x8032D000, {}, 0x62000}},
            {program.symbols.begin(), program.symbols.end()}};
}

inline std::string blank_cartridge(std::string_view game_country_version, std::size_t size = 0x500000) {
    std::string image = big_endian({0x80371240});
    image.resize(size);
    return image.replace(0x3C, 4, game_country_version);
}

inline std::string reordered(const std::string& image, std::size_t flip) {
    std::string file = image;
    for (std::size_t i = 0; i < image.size(); ++i) {
        file[i ^ flip] = image[i];
    }
    return file;
}

}  // namespace lockstep::testing
