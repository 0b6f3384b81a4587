#include "binding/program.hpp"

#include <algorithm>
#include <cctype>

#include <fmt/format.h>

#include "formats/file.hpp"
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

/// Linkers put these wherever they like, and no program reads them.
bool is_for_the_loader(const ElfSection& section) {
    return section.name == ".reginfo" || section.name.starts_with(".MIPS.") || section.name.starts_with(".note");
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

}  // namespace

Program::Program(const TomlNode& root, std::filesystem::path folder, Binding& binding)
    : architecture_(cpu::architecture(cpu_of(root))), folder_(std::move(folder)), binding_(binding) {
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
}

void Program::read_memory(const TomlNode& table) {
    table.allow_only({"at", "file", "offset", "size", "writable", "fill"});
    const TomlNode* file = table.find("file");
    if (file == nullptr) {
        if (table.find("size") == nullptr || table.find("offset") != nullptr) {
            table.fail(R"(expected a "file", or for RAM a "size" and no "offset")");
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
        read_image(table, bytes_of(contents));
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
    std::string contents;
    try {
        contents = read_file(path);
    } catch (const Error& failure) {
        file.fail(failure.what());
    }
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
    bytes = bytes.first(std::min<std::size_t>(bytes.size(), region.size));
    binding_.contents.push_back({region.at, {bytes.begin(), bytes.end()}});
}

void Program::read_program(const TomlNode& table, std::span<const std::uint8_t> bytes) {
    ElfFile elf;
    try {
        elf = read_elf(bytes);
    } catch (const Error& error) {
        table["file"].fail(error.what());
    }
    if (elf.cpu != architecture_.kind || elf.byte_order != architecture_.byte_order) {
        table["file"].fail(fmt::format("an ELF file for another CPU or byte order than the {}'s", architecture_.name));
    }
    const auto starts_a_section = [&](cpu::Address at) {
        return std::ranges::count(elf.sections, at, &ElfSection::address) != 0;
    };
    for (const std::string_view key : {"at", "offset", "size"}) {
        if (const TomlNode* given = table.find(key);
            given != nullptr && (key != "at" || !starts_a_section(address(*given)))) {
            given->fail("an ELF file says itself where its sections go: leave this out");
        }
    }
    if (elf.sections.size() > most_regions) {
        table["file"].fail(fmt::format("it has more than the limit of {} sections", most_regions));
    }
    for (ElfSection& section : elf.sections) {
        if (is_for_the_loader(section)) {
            continue;
        }
        const cpu::Region region{section.address, section.size, is_writable(table, section.writable)};
        const cpu::Region* ram = find_region(region.at, region.size);
        if (ram == nullptr || !ram->writable || is_loaded(region.at) || is_loaded(region.at + region.size - 1)) {
            add_region(table, region, "its section " + section.name);
        }
        add_fill(table, region);
        if (!section.bytes.empty()) {
            binding_.contents.push_back({section.address, std::move(section.bytes)});
        }
    }
    read_symbols(elf);
}

void Program::read_symbols(const ElfFile& elf) {
    for (const ElfSymbol& found : elf.symbols) {
        symbols_[found.name].insert(found.address);
        if (found.kind == ElfSymbol::Kind::function) {
            binding_.labels[found.address] = found.name;
        } else if (found.section && !found.name.starts_with('_')) {
            binding_.labels.emplace(found.address, found.name);
        }
    }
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

cpu::Address Program::symbol(const TomlNode& node) const {
    const std::string& name = node.text();
    const auto found = symbols_.find(name);
    if (found != symbols_.end() && found->second.size() == 1) {
        return *found->second.begin();
    }
    if (found != symbols_.end()) {
        node.fail(fmt::format("{} names both {} and {}: give the address", in_quotes(name),
                              text(*found->second.begin()), text(*found->second.rbegin())));
    }
    if (symbols_.empty()) {
        node.fail(fmt::format("{} is no number, and no ELF file here has symbols; a number is written without quotes",
                              in_quotes(name)));
    }
    std::vector<std::string_view> names;
    for (const auto& [known, addresses] : symbols_) {
        names.emplace_back(known);
    }
    const std::string_view nearest = nearest_name(name, names);
    node.fail(fmt::format("unknown symbol {}{}", in_quotes(name),
                          nearest.empty() ? "" : fmt::format("; did you mean \"{}\"?", nearest)));
}

cpu::Address Program::address(const TomlNode& node) const {
    const cpu::Address at = node.is_text() ? symbol(node) : static_cast<cpu::Address>(node.integer(0, largest_word));
    // The CPU would ignore the excess, and a slip of the finger would name some other byte.
    if ((architecture_.kind == cpu::Kind::z80 && at > 0xFFFF) ||
        (architecture_.kind == cpu::Kind::m68000 && at > 0xFFFFFF && at < 0xFF000000)) {
        node.fail(fmt::format("{} is outside memory: the {}'s addresses end at {}", text(at), architecture_.name,
                              text(architecture_.address_mask)));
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

cpu::RegisterPart Program::named_register(const TomlNode& blamed, const std::string& name) const {
    return find_part(blamed, name, "register", architecture_.parts);
}

cpu::RegisterPart Program::named_flag(const TomlNode& name) const {
    return find_part(name, name.text(), "flag", architecture_.flags);
}

}  // namespace lockstep::binding_file
