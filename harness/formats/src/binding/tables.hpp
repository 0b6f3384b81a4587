// The readers of the tables of a binding file.
#pragma once

#include <optional>

#include "binding/elf_layout.hpp"
#include "formats/binding_file.hpp"
#include "model/error.hpp"

namespace lockstep::binding_file {

/// Fails for a list that is past the limit.
std::span<const TomlNode> limited(std::span<const TomlNode> list);
/// A line added at the end of a TOML file falls into its last table.
void require_no_constant(const TomlNode& table);

/// A register or a flag, in either letter case.
cpu::RegisterPart find_part(const TomlNode& blamed, std::string name, std::string_view kind,
                            std::span<const cpu::RegisterPart> parts);

/// The [[memory]] tables, and the addresses that the rest of the file names.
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

/// Of one routine: each is drawn, sent and compared in every case.
inline constexpr std::int64_t most_values = 4096;

struct RealRange {
    float low;
    float high;

    /// Leaves a value that is inside alone, and spreads the others over the range.
    float fold(float value) const;
};

/// A member of the [fields] table.
struct DeclaredField {
    const TomlNode* node;
    Field field;
    Location location;
    cpu::RegisterPart part{};  ///< The bits that it takes, if it is in a register or flag.
    std::optional<RealRange> real_range;

    bool in_register() const { return part.bits != 0; }
    std::uint32_t size() const { return size_of(field.type) * static_cast<std::uint32_t>(field.count); }
};

DeclaredField read_field(const TomlNode& node, const Program& program);

Type read_type(const TomlNode& node);

/// Names go into reports, requests and the names of saved files.
const std::string& checked_name(const TomlNode& blamed, const std::string& name);

/// Reads one [routines.NAME] table, and adds to `binding` how the routine is called.
Routine read_routine(const TomlNode& table, const Program& program, std::span<const DeclaredField> fields,
                     BindingUse use, Binding& binding);

}  // namespace lockstep::binding_file
