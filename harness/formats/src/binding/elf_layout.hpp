// Which sections of an ELF file go into memory, and what its symbols then name. A game's file also has assets that the
// CPU cannot address as they are linked, and overlays, of which only one is in memory at a time.
#pragma once

#include <map>
#include <string>

#include "formats/elf.hpp"
#include "formats/toml.hpp"
#include "model/binding.hpp"

namespace lockstep::binding_file {

struct ElfLayout {
    enum class Fate { loaded, unaddressable, overlaid };

    std::vector<Fate> fates;         ///< Of each section of the file.
    std::vector<ElfSection> pieces;  ///< What is loaded, by address. None overlaps another.
};

/// `table` is the file's [[memory]], and `root` the binding file, whose entries and fields choose among overlays.
ElfLayout lay_out(const ElfFile& elf, const cpu::Architecture& architecture, const TomlNode& table,
                  const TomlNode& root);

class Symbols {
public:
    struct Symbol {
        Extent extent;
        std::string absent_section;  ///< Its section, if that is not loaded.
    };

    /// Those that are loaded become the binding's labels.
    void add(const ElfFile& elf, const ElfLayout& layout, Binding& binding);

    /// Fails at the node unless its text names one address. What is loaded hides what is not.
    const Symbol& named(const TomlNode& node, const cpu::Architecture& architecture) const;

private:
    using Table = std::map<std::string, std::map<cpu::Address, Symbol>>;

    Table loaded_;
    Table absent_;
};

}  // namespace lockstep::binding_file
