// A build of the game, whether it came as our stub, a cartridge or an ELF file.
#pragma once

#include <map>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "sm64/game.hpp"

namespace lockstep::games::sm64 {

/// Addresses, by the decompilation's names.
class Symbols {
public:
    void add(std::string_view name, cpu::Address address) { addresses_.insert_or_assign(std::string(name), address); }

    std::optional<cpu::Address> find(std::string_view name) const;
    /// Throws Error if there is none.
    cpu::Address at(std::string_view name) const;

    auto begin() const { return addresses_.begin(); }
    auto end() const { return addresses_.end(); }

private:
    std::map<std::string, cpu::Address, std::less<>> addresses_;
};

struct Program {
    std::vector<cpu::Region> regions;
    std::vector<Contents> contents;
    std::vector<Extent> zeroed;
    Symbols symbols;
    std::map<cpu::Address, std::string> labels;
    std::vector<std::uint8_t> animations;  ///< Mario's table and all that it lists. Without it there are no frames.
    bool recompiled = false;
    port::Release release = port::Release::us;

    void add_code(cpu::Address at, std::span<const std::uint8_t> bytes);
    void add_data(cpu::Address at, std::span<const std::uint8_t> bytes);
    void add_zeroes(Extent extent);
    bool holds(Extent extent) const;
    /// Empty unless it loads all of them.
    std::span<const std::uint8_t> bytes_at(cpu::Address address, std::size_t size) const;

    /// Takes the table that `bytes` begin with. Throws Error unless it is one.
    void add_animations(std::span<const std::uint8_t> bytes);
};

/// A user's file, before its program has been bound.
struct Release {
    Rom rom;
    Program program;
    char country = 'E';
    std::vector<std::uint8_t> image;  ///< The whole cartridge, or nothing for a partial build.
    std::optional<Symbols> symbols;   ///< All that an ELF file has.
};

Program stub_program();

/// Nothing if the bytes are not this game in that form. Both throw Error for a copy that cannot be used.
std::optional<Release> read_cartridge(std::span<const std::uint8_t> bytes);
std::optional<Release> read_decompilation(std::span<const std::uint8_t> bytes);

/// E or J, from a cartridge's header in the console's byte order. Throws Error for any other release.
char supported_country(std::span<const std::uint8_t> header);

std::uint32_t word_at(std::span<const std::uint8_t> bytes, std::size_t offset);

/// The globals that the binding uses, where the US release and the stub both keep them.
Symbols us_globals();

/// The original compiler gives a file's own variables no symbols. These are those that Mario's state includes and the
/// program does not name, as far as its code shows them.
Symbols find_private_variables(const Program& program);

/// Whether its main routines are the released ones, at the released addresses.
bool has_released_routines(const Program& program);

/// One binding for our stub and for the real code. It has the routines whose symbols the program has, and whole frames
/// if it has animations. Throws Error if it lacks a symbol that those need.
Binding bind(Program program);

/// The part of `bind` that adds whole frames.
void bind_frames(Binding& binding, const Program& program);

}  // namespace lockstep::games::sm64
