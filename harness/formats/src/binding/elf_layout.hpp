// Which sections of an ELF file go into memory. A game's file also has assets that the CPU cannot address as they are
// linked, and overlays, of which only one is in memory at a time.
#pragma once

#include "formats/elf.hpp"
#include "formats/toml.hpp"

namespace lockstep::binding_file {

struct ElfLayout {
    enum class Fate { loaded, unaddressable, overlaid };

    std::vector<Fate> fates;         ///< Of each section of the file.
    std::vector<ElfSection> pieces;  ///< What is loaded, by address. None overlaps another.
};

/// `table` is the file's [[memory]], and `root` the binding file, whose entries and fields choose among overlays.
ElfLayout lay_out(const ElfFile& elf, const cpu::Architecture& architecture, const TomlNode& table,
                  const TomlNode& root);

}  // namespace lockstep::binding_file
