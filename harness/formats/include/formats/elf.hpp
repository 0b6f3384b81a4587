// Linked 32-bit ELF programs: what they load, and their symbols.
#pragma once

#include <bit>
#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "cpu/architecture.hpp"

namespace lockstep {

struct ElfSection {
    std::string name;
    cpu::Address address;
    std::uint32_t size;
    std::vector<std::uint8_t> bytes;  ///< Empty if it starts as zeroes.
    bool writable;
    cpu::Address load_address = 0;  ///< Where its bytes are kept until they are copied: their place in a cartridge.
};

struct ElfSymbol {
    enum class Kind { function, object, other };

    std::string name;
    cpu::Address address;
    std::uint32_t size;
    Kind kind;
    std::optional<std::size_t> section;  ///< Index into ElfFile::sections.
};

struct ElfFile {
    std::optional<cpu::Kind> cpu;  ///< Nothing for a CPU that we do not have.
    std::endian byte_order;
    std::vector<ElfSection> sections;  ///< Those that take memory. Overlays may share addresses.
    std::vector<ElfSymbol> symbols;    ///< Those that are defined, locals first.
};

/// Whether the bytes begin as a 32-bit ELF file does.
bool is_elf32(std::span<const std::uint8_t> bytes);

/// Throws Error, with the cause alone, for a file that is damaged or not yet linked.
ElfFile read_elf(std::span<const std::uint8_t> bytes);

}  // namespace lockstep
