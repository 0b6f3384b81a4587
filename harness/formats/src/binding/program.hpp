// The [[memory]] tables of a binding file, and the addresses and registers that the rest of it names.
#pragma once

#include "binding/symbols.hpp"
#include "model/error.hpp"

namespace lockstep::binding_file {

/// Fails for a list that is past the limit.
std::span<const TomlNode> limited(std::span<const TomlNode> list);
/// A line added at the end of a TOML file falls into its last table.
void require_no_constant(const TomlNode& table);

/// A register or a flag, in either letter case.
cpu::RegisterPart find_part(const TomlNode& blamed, std::string name, std::string_view kind,
                            std::span<const cpu::RegisterPart> parts);

class Program {
public:
    /// Fills in the binding's CPU, memory, constants and labels. Files are found relative to `folder`.
    Program(const TomlNode& root, std::filesystem::path folder, Binding& binding);

    const cpu::Architecture& architecture() const { return architecture_; }
    const std::vector<std::string>& files() const { return files_; }
    /// The names of the overlays that are not loaded.
    std::vector<std::string_view> left_out() const { return names_of(overlaid_); }

    /// A number, or a symbol of an ELF file. It need not be in memory.
    cpu::Address address(const TomlNode& node) const;
    /// The same for code or data of the program's own, whose section must be loaded.
    cpu::Address place(const TomlNode& node) const;
    cpu::Address symbol(const TomlNode& node) const { return symbols_.named(node, architecture_).extent.at; }
    std::string text(cpu::Address address) const { return address_text(address, architecture_); }

    /// Fails at `blamed` unless one region holds all of the bytes.
    const cpu::Region& region_of(const TomlNode& blamed, cpu::Address at, std::uint32_t size) const;
    const cpu::Region* find_region(cpu::Address at, std::uint32_t size) const;
    bool is_loaded(cpu::Address at) const;

    /// A raw file that holds a variable is a dump of RAM, unless its table says otherwise.
    void note_variable(cpu::Address at);

private:
    void read_memory(const TomlNode& table);
    std::string contents_of(const TomlNode& file);
    void read_image(const TomlNode& table, std::span<const std::uint8_t> bytes);
    void read_program(const TomlNode& table, std::span<const std::uint8_t> bytes);
    void add_sections(const TomlNode& table, std::vector<ElfSection> sections);
    void read_constant(const TomlNode& entry);
    void add_region(const TomlNode& table, const cpu::Region& region, std::string_view what);
    void add_fill(const TomlNode& table, const cpu::Region& region);
    cpu::Address address_in_range(const TomlNode& blamed, cpu::Address at) const;
    std::string text(const cpu::Region& region) const;

    const TomlNode& root_;
    const cpu::Architecture& architecture_;
    std::filesystem::path folder_;
    Binding& binding_;
    std::vector<std::size_t> region_lines_;
    std::vector<cpu::Address> taken_for_rom_;  ///< Where the raw files begin whose tables do not say.
    std::vector<std::string> files_;
    std::uint64_t bytes_read_ = 0;
    Symbols symbols_;
    std::vector<ElfSection> overlaid_;  ///< Without their bytes.
};

}  // namespace lockstep::binding_file
