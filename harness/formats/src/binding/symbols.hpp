// The symbols of a binding file's ELF files.
#pragma once

#include <map>
#include <string>

#include "binding/elf_layout.hpp"
#include "model/binding.hpp"

namespace lockstep::binding_file {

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
