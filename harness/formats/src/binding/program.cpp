// The [[memory]] tables of a binding file.
#include <algorithm>
#include <cctype>

#include <fmt/ranges.h>

#include "binding/tables.hpp"
#include "formats/console_image.hpp"
#include "formats/file.hpp"
#include "formats/packed_file.hpp"
#include "model/error.hpp"

namespace lockstep::binding_file {
namespace {

constexpr std::size_t most_regions = 256;
constexpr std::int64_t largest_word = 0xFFFFFFFF;

cpu::Kind cpu_of(const TomlNode& root) {
    return static_cast<cpu::Kind>(root["cpu"].choice("CPU", {"m68000", "vr4300", "z80"}));
}

bool is_writable(const TomlNode& table, bool usually) {
    const TomlNode* writable = table.find("writable");
    return writable != nullptr ? writable->boolean() : usually;
}

/// Linkers mark these as writable, but only a loader writes them.
bool holds_literals(const ElfSection& section) {
    return section.name == ".got" || section.name == ".lit4" || section.name == ".lit8" ||
           section.name.starts_with(".data.rel.ro");
}

std::optional<ConsoleImage> console_image(cpu::Kind cpu, std::span<const std::uint8_t> file) {
    if (cpu != cpu::Kind::vr4300) {
        return cpu == cpu::Kind::m68000 ? mega_drive_cartridge(file) : std::nullopt;
    }
    std::optional<ConsoleImage> cartridge = n64_cartridge(file);
    return cartridge ? std::move(cartridge) : n64_ram_dump(file);
}

}  // namespace

std::span<const TomlNode> limited(std::span<const TomlNode> list) {
    constexpr std::size_t longest_list = 256;
    if (list.size() > longest_list) {
        list[longest_list].fail(fmt::format("this goes past the limit of {} entries", longest_list));
    }
    return list;
}

cpu::RegisterPart find_part(const TomlNode& blamed, std::string name, std::string_view kind,
                            std::span<const cpu::RegisterPart> parts) {
    std::ranges::transform(name, name.begin(), [](unsigned char c) { return static_cast<char>(std::tolower(c)); });
    const auto found = std::ranges::find(parts, name, &cpu::RegisterPart::name);
    if (found == parts.end()) {
        blamed.fail(unknown_name(kind, name, names_of(parts)));
    }
    return *found;
}

void require_no_constant(const TomlNode& table) {
    if (const TomlNode* constant = table.find("constant")) {
        constant->fail("this is for the whole file: move it above the first [table]");
    }
}

Program::Program(const TomlNode& root, std::filesystem::path folder, Binding& binding)
    : root_(root), architecture_(cpu::architecture(cpu_of(root))), folder_(std::move(folder)), binding_(binding) {
    binding.cpu = architecture_.kind;
    // RAM first, so that an ELF file's sections can be loaded into it.
    for (const bool from_file : {false, true}) {
        for (const TomlNode& table : root["memory"].items()) {
            if ((table.find("file") != nullptr) == from_file) {
                read_memory(table);
            }
        }
    }
    if (files_.empty()) {
        root["memory"].fail("none has a file, so there is no code to run");
    }
    for (const TomlNode& entry : limited(root.items_of("constant"))) {
        read_constant(entry);
    }
}

void Program::read_memory(const TomlNode& table) {
    require_no_constant(table);
    table.allow_only({"at", "file", "offset", "size", "writable", "fill", "overlays"});
    const TomlNode* file = table.find("file");
    if (file == nullptr) {
        if (table.find("size") == nullptr || table.find("offset") != nullptr || table.find("overlays") != nullptr) {
            table.fail(R"(expected a "file", or for RAM a "size" and no "offset" or "overlays")");
        }
        const cpu::Region region{address(table["at"]),
                                 static_cast<std::uint32_t>(table["size"].integer(1, largest_word)),
                                 is_writable(table, true)};
        add_region(table, region, "it");
        add_fill(table, region);
        return;
    }
    const std::string contents = contents_of(*file);
    if (is_elf32(bytes_of(contents))) {
        read_program(table, bytes_of(contents));
    } else if (contents.starts_with("\177ELF")) {
        file->fail("a 64-bit ELF file; lockstep reads 32-bit ones");
    } else {
        const std::optional<ConsoleImage> image = console_image(architecture_.kind, bytes_of(contents));
        read_image(table, image ? image->bytes : bytes_of(contents));
    }
}

std::string Program::contents_of(const TomlNode& file) {
    const std::filesystem::path path = folder_ / file.text();
    std::error_code error;
    // A pipe or a terminal would never end.
    if (!std::filesystem::is_regular_file(path, error)) {
        file.fail(fmt::format("cannot read {}: {} (the path is relative to this file)", path.string(),
                              error ? error.message() : "it is not a regular file"));
    }
    std::string contents = blaming(file, [&] { return unpack_if_packed(path.string(), read_file(path)); });
    if (contents.empty()) {
        file.fail(path.string() + " is empty");
    }
    if (bytes_read_ += contents.size(); bytes_read_ > largest_file) {
        file.fail(fmt::format("the files come to more than the limit of {} MiB", largest_file / mebibyte));
    }
    files_.push_back(file.text());
    return contents;
}

void Program::read_image(const TomlNode& table, std::span<const std::uint8_t> bytes) {
    if (const TomlNode* overlays = table.find("overlays")) {
        overlays->fail("only an ELF file has overlays");
    }
    if (const TomlNode* offset = table.find("offset")) {
        bytes = bytes.subspan(static_cast<std::size_t>(offset->integer(0, std::ssize(bytes) - 1)));
    }
    const TomlNode* size = table.find("size");
    const cpu::Region region{
        address(table["at"]),
        static_cast<std::uint32_t>(size != nullptr ? size->integer(1, largest_word) : std::ssize(bytes)),
        is_writable(table, false)};
    add_region(table, region, "it");
    add_fill(table, region);
    if (table.find("writable") == nullptr) {
        taken_for_rom_.push_back(region.at);
    }
    bytes = bytes.first(std::min<std::size_t>(bytes.size(), region.size));
    binding_.contents.push_back({region.at, {bytes.begin(), bytes.end()}});
}

void Program::note_variable(cpu::Address at) {
    const cpu::Region* holder = find_region(at, 1);
    for (cpu::Region& region : binding_.regions) {
        region.writable = region.writable || (&region == holder && std::ranges::count(taken_for_rom_, region.at) != 0);
    }
}

void Program::read_program(const TomlNode& table, std::span<const std::uint8_t> bytes) {
    const ElfFile elf = blaming(table["file"], [&] { return read_elf(bytes); });
    if (elf.cpu != architecture_.kind || elf.byte_order != architecture_.byte_order) {
        table["file"].fail(fmt::format("an ELF file for another CPU or byte order than the {}'s", architecture_.name));
    }
    const auto starts_a_section = [&](cpu::Address at) {
        return std::ranges::any_of(elf.sections, [&](const ElfSection& section) {
            return ((section.address ^ at) & architecture_.address_mask) == 0;
        });
    };
    for (const std::string_view key : {"at", "offset", "size"}) {
        if (const TomlNode* given = table.find(key);
            given != nullptr && (key != "at" || !starts_a_section(address(*given)))) {
            given->fail("an ELF file says itself where its sections go: leave this out");
        }
    }
    ElfLayout layout = lay_out(elf, architecture_, table, root_);
    for (std::size_t i = 0; i < elf.sections.size(); ++i) {
        if (const ElfSection& section = elf.sections[i]; layout.fates[i] == ElfLayout::Fate::overlaid) {
            overlaid_.push_back({section.name, section.address, section.size, {}, section.writable});
        }
    }
    symbols_.add(elf, layout, binding_);
    add_sections(table, std::move(layout.pieces));
}

void Program::add_sections(const TomlNode& table, std::vector<ElfSection> sections) {
    const std::size_t others = binding_.regions.size();
    for (ElfSection& section : sections) {
        const Extent extent{section.address, section.size};
        cpu::Region region{extent.at, extent.size, is_writable(table, section.writable)};
        add_fill(table, region);
        const cpu::Region* ram = find_region(region.at, region.size);
        const bool in_ram =
            ram != nullptr && ram->writable && !is_loaded(region.at) && !is_loaded(region.at + region.size - 1);
        if (region.writable ? holds_literals(section) : in_ram) {
            binding_.constant.push_back(extent);
        }
        if (!in_ram) {
            // A game may have a thousand sections, end to end.
            if (const cpu::Region* last = binding_.regions.size() > others ? &binding_.regions.back() : nullptr;
                last != nullptr && last->at + last->size == region.at && last->writable == region.writable &&
                region.size <= largest_file) {
                region = {last->at, last->size + region.size, region.writable};
                binding_.regions.pop_back();
                region_lines_.pop_back();
            }
            add_region(table, region, "its section " + section.name);
        }
        if (!section.bytes.empty()) {
            binding_.contents.push_back({section.address, std::move(section.bytes)});
        }
    }
}

void Program::read_constant(const TomlNode& entry) {
    Extent extent{};
    if (entry.is_text()) {
        extent = {place(entry), symbols_.named(entry, architecture_).extent.size};
        if (extent.size == 0) {
            entry.fail(fmt::format("the ELF file gives {0} no size: write [{0}, bytes]", in_quotes(entry.text())));
        }
    } else {
        const auto given = entry.pair(R"(a symbol or [address, bytes], as in constant = ["sines", [0xF000, 256]])");
        extent.at = place(given[0]);
        const cpu::Address mask = architecture_.address_mask;
        const std::int64_t size = given[1].is_text() ? std::int64_t{symbol(given[1]) & mask} - (extent.at & mask)
                                                     : given[1].integer(1, largest_file);
        if (size <= 0) {
            given[1].fail("the range is empty: this symbol must come after its start");
        }
        extent.size = static_cast<std::uint32_t>(size);
    }
    region_of(entry, extent.at, 1);
    region_of(entry, address_in_range(entry, extent.at + extent.size - 1), 1);
    binding_.constant.push_back(extent);
}

void Program::add_region(const TomlNode& table, const cpu::Region& region, std::string_view what) {
    try {
        const cpu::Memory trial(architecture_, std::span(&region, 1));
    } catch (const std::invalid_argument& error) {
        table.fail(error.what());
    }
    std::uint64_t total = region.size;
    for (std::size_t i = 0; i < binding_.regions.size(); ++i) {
        const cpu::Region& other = binding_.regions[i];
        const cpu::Address gap = (region.at & architecture_.address_mask) - (other.at & architecture_.address_mask);
        if (gap < other.size || 0 - gap < region.size) {
            table.fail(fmt::format("{} ({}) overlaps the memory of line {} ({})", what, text(region), region_lines_[i],
                                   text(other)));
        }
        total += other.size;
    }
    if (total > largest_file || binding_.regions.size() == most_regions) {
        table.fail(fmt::format("this goes past the limit of {} MiB of memory, in {} regions", largest_file / mebibyte,
                               most_regions));
    }
    binding_.regions.push_back(region);
    region_lines_.push_back(table.line());
}

void Program::add_fill(const TomlNode& table, const cpu::Region& region) {
    if (const TomlNode* fill = table.find("fill"); fill != nullptr && fill->choice("fill", {"noise", "zero"}) == 1) {
        binding_.zeroed.push_back({region.at, region.size});
    }
}

cpu::Address Program::address(const TomlNode& node) const {
    return address_in_range(node,
                            node.is_text() ? symbol(node) : static_cast<cpu::Address>(node.integer(0, largest_word)));
}

// A 68000's programs use every mirror of its memory. On a Z80 the excess is a slip, which would name some other byte.
cpu::Address Program::address_in_range(const TomlNode& blamed, cpu::Address at) const {
    if (architecture_.kind == cpu::Kind::z80 && at > architecture_.address_mask) {
        blamed.fail(fmt::format("{} is outside memory: the {}'s addresses end at {}", text(at), architecture_.name,
                                text(architecture_.address_mask)));
    }
    return at;
}

cpu::Address Program::place(const TomlNode& node) const {
    const cpu::Address at = address(node);
    std::vector<std::string> overlays;
    for (const ElfSection& overlay : overlaid_) {
        if ((at & architecture_.address_mask) - (overlay.address & architecture_.address_mask) < overlay.size) {
            overlays.push_back(in_quotes(overlay.name));
        }
    }
    const std::string section = node.is_text() ? symbols_.named(node, architecture_).absent_section : "";
    if (!overlays.empty() && (!section.empty() || (node.key() == "entry" && !is_loaded(at)))) {
        node.fail(
            fmt::format("{} is in an overlay that is not loaded: name one of {:.200} under `overlays` in the "
                        "file's [[memory]]",
                        text(at), fmt::to_string(fmt::join(overlays, ", "))));
    }
    if (!section.empty()) {
        node.fail(fmt::format("its section, {}, is not loaded: the {} has no memory at {}", section, architecture_.name,
                              text(at)));
    }
    return at;
}

const cpu::Region* Program::find_region(cpu::Address at, std::uint32_t size) const {
    const auto found = std::ranges::find_if(binding_.regions, [&](const cpu::Region& region) {
        const cpu::Address offset = (at & architecture_.address_mask) - (region.at & architecture_.address_mask);
        return offset < region.size && size <= region.size - offset;
    });
    return found == binding_.regions.end() ? nullptr : &*found;
}

const cpu::Region& Program::region_of(const TomlNode& blamed, cpu::Address at, std::uint32_t size) const {
    if (const cpu::Region* whole = find_region(at, size)) {
        return *whole;
    }
    if (const cpu::Region* first = find_region(at, 1)) {
        blamed.fail(fmt::format("{} bytes at {} run past the end of their memory, {}", size, text(at), text(*first)));
    }
    std::vector<std::string> regions;
    for (const cpu::Region& region : binding_.regions) {
        regions.push_back(text(region));
    }
    blamed.fail(fmt::format("{} is outside memory, which is {}", text(at), fmt::join(regions, ", ")));
}

bool Program::is_loaded(cpu::Address at) const {
    return std::ranges::any_of(binding_.contents, [&](const Contents& contents) {
        return (at & architecture_.address_mask) - (contents.at & architecture_.address_mask) < contents.bytes.size();
    });
}

std::string Program::text(const cpu::Region& region) const {
    return fmt::format("{} to {}", text(region.at), text(region.at + region.size - 1));
}

}  // namespace lockstep::binding_file
