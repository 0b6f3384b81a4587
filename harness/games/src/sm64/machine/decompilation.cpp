// ELF files built from the decompilation, whole or in part, by any compiler.
#include <algorithm>
#include <array>
#include <set>

#include <fmt/ranges.h>

#include "formats/elf.hpp"
#include "memory_map.hpp"
#include "model/error.hpp"
#include "program.hpp"
#include "releases.hpp"

namespace lockstep::games::sm64 {
namespace {

constexpr std::array<std::string_view, 3> terrain_variables{"sSurfacePool", "sSurfaceNodePool", "gSurfacesAllocated"};

const ElfSymbol* find_symbol(const ElfFile& elf, std::string_view name) {
    const auto found = std::find_if(elf.symbols.rbegin(), elf.symbols.rend(),
                                    [&](const ElfSymbol& symbol) { return symbol.name == name; });
    return found == elf.symbols.rend() ? nullptr : &*found;
}

/// From the symbol to the end of its section.
std::span<const std::uint8_t> bytes_from(const ElfFile& elf, const ElfSymbol* symbol) {
    if (symbol == nullptr || !symbol->section) {
        return {};
    }
    const ElfSection& section = elf.sections[*symbol->section];
    return std::span(section.bytes)
        .subspan(std::min<std::size_t>(symbol->address - section.address, section.bytes.size()));
}

bool calls(const ElfFile& elf, std::string_view caller_name, std::string_view callee_name) {
    const ElfSymbol* caller = find_symbol(elf, caller_name);
    const ElfSymbol* callee = find_symbol(elf, callee_name);
    if (caller == nullptr || callee == nullptr) {
        return false;
    }
    // The bit left out makes `jal` and a tail call's `j` the same.
    constexpr std::uint32_t link = 0x04000000;
    const std::uint32_t jump = 0x08000000U | (callee->address & 0x0FFFFFFFU) >> 2U;
    const auto code = bytes_from(elf, caller);
    for (std::size_t at = 0; at + 4 <= std::min<std::size_t>(code.size(), caller->size); at += 4) {
        if ((word_at(code, at) & ~link) == jump) {
            return true;
        }
    }
    return false;
}

/// Only a whole build has the cartridge's header. The others are told by what only their release has.
char country_of(const ElfFile& elf) {
    std::array<std::uint8_t, 0x40> header{};
    const auto boot = std::ranges::find(elf.sections, ".boot", &ElfSection::name);
    if (boot != elf.sections.end() && boot->bytes.size() >= header.size() && boot->bytes[0x3E] != 0) {
        std::copy_n(boot->bytes.begin(), header.size(), header.begin());
    } else if (find_symbol(elf, "eu_get_language") != nullptr) {
        header[0x3E] = 'P';
    } else if (find_symbol(elf, "func_sh_8025574C") != nullptr) {
        header[0x3E] = 'J';
        header[0x3F] = 3;
    } else {
        header[0x3E] = calls(elf, "apply_vertical_wind", "play_sound") ? 'J' : 'E';
    }
    return supported_country(header);
}

/// The cartridge that the build would make of it. Nothing unless it has a header and the game's loop.
std::vector<std::uint8_t> lay_out_cartridge(const ElfFile& elf) {
    constexpr std::size_t largest_cartridge = 0x4000000;
    constexpr std::uint8_t gap = 0xFF;
    const auto boot = std::ranges::find(elf.sections, ".boot", &ElfSection::name);
    std::vector<std::uint8_t> image;
    if (boot == elf.sections.end() || boot->load_address != 0 || find_symbol(elf, "level_script_execute") == nullptr) {
        return image;
    }
    for (const ElfSection& section : elf.sections) {
        const std::size_t end = section.load_address + section.bytes.size();
        if (!section.bytes.empty() && end <= largest_cartridge) {
            image.resize(std::max(image.size(), end), gap);
            std::ranges::copy(section.bytes, image.begin() + section.load_address);
        }
    }
    return image;
}

Symbols all_symbols(const ElfFile& elf) {
    Symbols symbols;
    for (const ElfSymbol& symbol : elf.symbols) {
        symbols.add(symbol.name, symbol.address);
    }
    return symbols;
}

/// The decompilation links code and data into one writable section, code first.
std::uint32_t read_only_size(const ElfFile& elf, std::size_t index) {
    const ElfSection& section = elf.sections[index];
    if (!section.writable) {
        return section.size;
    }
    std::uint64_t code_end = 0;
    std::uint64_t data_start = section.size;
    for (const ElfSymbol& symbol : elf.symbols) {
        if (symbol.section != index) {
            continue;
        }
        const std::uint64_t offset = symbol.address - section.address;
        if (symbol.kind == ElfSymbol::Kind::function) {
            code_end = std::max(code_end, offset + symbol.size);
        } else if (symbol.kind == ElfSymbol::Kind::object && symbol.size != 0) {
            data_start = std::min(data_start, offset);
        }
    }
    return static_cast<std::uint32_t>(std::min(code_end, data_start));
}

bool is_wanted(const ElfSection& section, const Program& program) {
    const std::uint64_t end = std::uint64_t{section.address} + section.size;
    const Extent ram = workspace::console_ram;
    const bool only_for_drawing = section.name.starts_with(".zbuffer") || section.name.starts_with(".framebuffers") ||
                                  section.name.starts_with(".goddard");
    const bool overlay = std::ranges::any_of(program.regions, [&](const cpu::Region& region) {
        return section.address < region.at + region.size && region.at < end;
    });
    return ram.contains(section.address) && end <= ram.at + ram.size && !only_for_drawing && !overlay;
}

/// A partial build may give what it leaves out a bare address. Each gets up to a page of zeroes.
void add_memory_for_bare_symbols(const ElfFile& elf, Program& program) {
    constexpr cpu::Address page = 0x1000;
    constexpr Extent past_boot_page{workspace::console_ram.at + page, workspace::console_ram.size - page};
    std::set<cpu::Address> addresses;
    for (const ElfSymbol& symbol : elf.symbols) {
        if (!symbol.section && !symbol.name.starts_with('_') && past_boot_page.contains(symbol.address)) {
            addresses.insert(symbol.address);
        }
    }
    std::vector<Extent> extents;
    for (const cpu::Address address : addresses) {
        cpu::Address end = std::min(address + page, past_boot_page.at + past_boot_page.size);
        for (const cpu::Region& region : program.regions) {
            end = region.at + region.size > address ? std::clamp(region.at, address, end) : end;
        }
        if (!extents.empty() && address <= extents.back().at + extents.back().size) {
            extents.back().size = std::max(extents.back().size, end - extents.back().at);
        } else if (end != address) {
            extents.push_back({address, end - address});
        }
    }
    for (const Extent& extent : extents) {
        program.add_zeroes(extent);
    }
}

Program load(const ElfFile& elf) {
    constexpr std::size_t most_sections = 256;
    Program program;
    for (std::size_t index = 0; index < elf.sections.size(); ++index) {
        const ElfSection& section = elf.sections[index];
        if (!is_wanted(section, program)) {
            continue;
        }
        if (program.regions.size() >= most_sections) {
            throw Error(fmt::format("an ELF file past the limit of {} sections in RAM", most_sections));
        }
        if (section.bytes.empty()) {
            program.add_zeroes({section.address, section.size});
        } else {
            const std::size_t code = read_only_size(elf, index);
            program.add_code(section.address, std::span(section.bytes).first(code));
            program.add_data(section.address + static_cast<std::uint32_t>(code),
                             std::span(section.bytes).subspan(code));
        }
    }
    add_memory_for_bare_symbols(elf, program);
    for (const ElfSymbol& symbol : elf.symbols) {
        if (program.holds({symbol.address, 4}) || symbol.name == "_gp" || symbol.name.starts_with("bhv")) {
            program.symbols.add(symbol.name, symbol.address);
            if (symbol.kind == ElfSymbol::Kind::function) {
                program.labels.emplace(symbol.address, symbol.name);
            }
        }
    }
    // The original compiler gives static functions no symbol, and they must not pass for the one before them.
    for (const ElfSymbol& symbol : elf.symbols) {
        if (symbol.kind == ElfSymbol::Kind::function && symbol.size != 0 && program.holds({symbol.address, 4})) {
            program.labels.emplace(symbol.address + symbol.size, "end of " + symbol.name);
        }
    }
    return program;
}

void require_usable(const Program& program) {
    if (!program.symbols.find("perform_air_step")) {
        throw Error(
            "a build of Super Mario 64 whose code is not linked for the console's RAM, 0x80000000 to 0x807FFFFF");
    }
    for (const std::string_view name : terrain_variables) {
        if (!program.symbols.find(name)) {
            throw Error(
                fmt::format("a build of Super Mario 64 without {}: it does not keep terrain as the original does "
                            "(HackerSM64 is one "
                            "such), so a world cannot be loaded into it",
                            name));
        }
    }
}

std::vector<std::string_view> missing_for_frames(const Program& program) {
    std::vector<std::string_view> missing{"read_controller_inputs",
                                          "execute_mario_action",
                                          "geo_update_animation_frame",
                                          "load_patchable_table",
                                          "level_trigger_warp",
                                          "gControllers",
                                          "gCurrentArea",
                                          "gAreaUpdateCounter",
                                          "gGlobalTimer",
                                          "sDelayedWarpOp",
                                          "gAudioRandom",
                                          "sDisplayingDoorText",
                                          "sJustTeleported",
                                          "sSwimStrength",
                                          "sBobTimer",
                                          "sBobIncrement",
                                          "sBobHeight"};
    std::erase_if(missing, [&](std::string_view name) { return program.symbols.find(name).has_value(); });
    if (program.animations.empty()) {
        missing.emplace_back("gMarioAnims");
    }
    return missing;
}

}  // namespace

std::optional<Release> read_decompilation(std::span<const std::uint8_t> bytes) {
    if (!is_elf32(bytes)) {
        return std::nullopt;
    }
    const ElfFile elf = read_elf(bytes);
    if (elf.cpu != cpu::Kind::vr4300 || elf.byte_order != std::endian::big) {
        return std::nullopt;
    }
    if (elf.symbols.empty()) {
        throw Error("a MIPS ELF file without symbols; a build of Super Mario 64 must not be stripped");
    }
    if (find_symbol(elf, "perform_air_step") == nullptr) {
        return std::nullopt;
    }
    const char country = country_of(elf);
    Program program = load(elf);
    program.release = country == 'J' ? port::Release::jp : port::Release::us;
    require_usable(program);

    const bool as_released = has_released_routines(program);
    program.recompiled = !as_released;
    if (as_released) {  // The release's compiler leaves it without a symbol.
        program.symbols.add("perform_water_step", released_symbols(program.release).at("perform_water_step"));
    }
    Rom rom{.kind = "elf",
            .facts = {{"byte_order", "big-endian"}},
            .warnings = {as_released ? "a build of the decompilation: its main routines are the released ones, but the "
                                       "rest cannot be checked, so results describe this build"
                                     : "a build of the decompilation that is modified or from another compiler, so "
                                       "results describe this build"}};
    if (const ElfSymbol* animations = find_symbol(elf, "gMarioAnims")) {
        program.add_animations(bytes_from(elf, animations));
    }
    Symbols symbols = all_symbols(elf);
    for (const auto& [name, address] : find_private_variables(program)) {
        program.symbols.add(name, address);
        symbols.add(name, address);
    }
    if (const auto missing = missing_for_frames(program); !missing.empty()) {
        program.animations.clear();
        rom.warnings.push_back(fmt::format("it runs routines but no frames, for lack of {}", fmt::join(missing, ", ")));
    }
    return Release{std::move(rom), std::move(program), country, lay_out_cartridge(elf), std::move(symbols)};
}

}  // namespace lockstep::games::sm64
