#include "binding/symbols.hpp"

#include <fmt/format.h>

#include "model/error.hpp"

namespace lockstep::binding_file {

void Symbols::add(const ElfFile& elf, const ElfLayout& layout, Binding& binding) {
    for (const ElfSymbol& found : elf.symbols) {
        Symbol symbol{{found.address, found.size}};
        if (found.section && layout.fates[*found.section] != ElfLayout::Fate::loaded) {
            symbol.absent_section = in_quotes(elf.sections[*found.section].name);
            absent_[found.name].emplace(found.address, std::move(symbol));
            continue;
        }
        loaded_[found.name].emplace(found.address, std::move(symbol));
        if (found.kind == ElfSymbol::Kind::function) {
            binding.labels[found.address] = found.name;
        } else if (found.section && !found.name.starts_with('_')) {
            binding.labels.emplace(found.address, found.name);
        }
    }
}

const Symbols::Symbol& Symbols::named(const TomlNode& node, const cpu::Architecture& architecture) const {
    const std::string& name = node.text();
    for (const Table* table : {&loaded_, &absent_}) {
        const auto found = table->find(name);
        if (found == table->end()) {
            continue;
        }
        if (found->second.size() > 1) {
            node.fail(fmt::format("{} names both {} and {}: give the address", in_quotes(name),
                                  address_text(found->second.begin()->first, architecture),
                                  address_text(found->second.rbegin()->first, architecture)));
        }
        return found->second.begin()->second;
    }
    std::vector<std::string_view> names;
    for (const Table* table : {&loaded_, &absent_}) {
        for (const auto& [known, addresses] : *table) {
            names.emplace_back(known);
        }
    }
    if (names.empty()) {
        node.fail(fmt::format("{} is no number, and no ELF file here has symbols; a number is written without quotes",
                              in_quotes(name)));
    }
    const std::string_view nearest = nearest_name(name, names);
    node.fail(fmt::format("unknown symbol {}{}", in_quotes(name),
                          nearest.empty() ? "" : fmt::format("; did you mean \"{}\"?", nearest)));
}

}  // namespace lockstep::binding_file
