#include "binding/elf_layout.hpp"

#include <algorithm>
#include <functional>
#include <map>
#include <set>

#include <fmt/format.h>

#include "model/error.hpp"

namespace lockstep::binding_file {
namespace {

using Fate = ElfLayout::Fate;

constexpr std::size_t most_sections = 4096;

/// Linkers put these wherever they like, and no program reads them.
bool is_for_the_loader(const ElfSection& section) {
    return section.name == ".reginfo" || section.name == ".tbss" || section.name.starts_with(".MIPS.") ||
           section.name.starts_with(".note");
}

/// Without its TLB, the VR4300 reaches only these two segments.
bool is_addressable(const ElfSection& section, cpu::Kind cpu) {
    return cpu != cpu::Kind::vr4300 || (section.address >= 0x80000000 && section.address < 0xC0000000);
}

/// As `.boss.rodata` or `.boss_data` is of `.boss`.
bool is_part_of(const ElfSection& part, const ElfSection& whole) {
    return part.name.starts_with(whole.name + '.') || part.name.starts_with(whole.name + '_');
}

class Chooser {
public:
    Chooser(const ElfFile& elf, const cpu::Architecture& architecture)
        : sections_(elf.sections), mask_(architecture.address_mask), fates_(sections_.size(), Fate::unaddressable) {
        for (std::size_t i = 0; i < sections_.size(); ++i) {
            if (!is_for_the_loader(sections_[i]) && is_addressable(sections_[i], architecture.kind)) {
                fates_[i] = sections_[i].bytes.empty() ? Fate::loaded : Fate::overlaid;
                (sections_[i].bytes.empty() ? blank_ : filled_).push_back(i);
            }
        }
        for (const ElfSymbol& symbol : elf.symbols) {
            if (symbol.section) {
                homes_[symbol.name].insert(*symbol.section);
            }
        }
    }

    std::size_t addressable() const { return blank_.size() + filled_.size(); }

    void choose_by_name(const TomlNode& name) {
        const auto found = std::ranges::find(sections_, name.text(), &ElfSection::name);
        if (found == sections_.end()) {
            const std::string_view nearest = nearest_name(name.text(), names_of(sections_));
            name.fail(fmt::format("unknown section {}{}", in_quotes(name.text()),
                                  nearest.empty() ? "" : fmt::format("; did you mean {}?", in_quotes(nearest))));
        }
        choose(name, static_cast<std::size_t>(found - sections_.begin()));
    }

    /// If the symbol or address is in just one section.
    void choose_by_place(const TomlNode& place) {
        std::set<std::size_t> homes;
        if (place.is_text()) {
            homes = homes_[place.text()];
        } else {
            const auto address = static_cast<cpu::Address>(place.integer(0, 0xFFFFFFFF));
            std::ranges::copy_if(filled_, std::inserter(homes, homes.end()),
                                 [&](std::size_t i) { return (address & mask_) - start(i) < sections_[i].size; });
        }
        if (homes.size() == 1) {
            choose(place, *homes.begin());
        }
    }

    /// The chosen ones' other parts come next, and then all that has no rival.
    ElfLayout finish() {
        const auto is_part_of_chosen = [&](std::size_t i) {
            return std::ranges::any_of(chosen_, [&](std::size_t j) { return is_part_of(sections_[i], sections_[j]); });
        };
        load_unrivalled(is_part_of_chosen, {});
        load_unrivalled([](std::size_t) { return true; }, blank_);
        return {fates_, pieces()};
    }

private:
    std::uint64_t start(std::size_t i) const { return sections_[i].address & mask_; }
    std::uint64_t end(std::size_t i) const { return start(i) + sections_[i].size; }

    const ElfSection* rival_among(std::span<const std::size_t> others, std::size_t i) const {
        const auto found = std::ranges::find_if(
            others, [&](std::size_t j) { return j != i && start(i) < end(j) && start(j) < end(i); });
        return found == others.end() ? nullptr : &sections_[*found];
    }

    void choose(const TomlNode& blamed, std::size_t i) {
        if (fates_[i] != Fate::overlaid) {
            return;
        }
        if (const ElfSection* rival = rival_among(chosen_, i)) {
            blamed.fail(fmt::format("the overlays {} and {} share addresses, so each needs a binding file of its own",
                                    sections_[i].name, rival->name));
        }
        fates_[i] = Fate::loaded;
        chosen_.push_back(i);
    }

    void load_unrivalled(const std::function<bool(std::size_t)>& is_wanted, std::span<const std::size_t> also_rivals) {
        std::vector<std::size_t> wanted;
        std::ranges::copy_if(filled_, std::back_inserter(wanted), [&](std::size_t i) {
            return fates_[i] == Fate::overlaid && is_wanted(i) && rival_among(chosen_, i) == nullptr;
        });
        for (const std::size_t i : wanted) {
            if (rival_among(wanted, i) == nullptr && rival_among(also_rivals, i) == nullptr) {
                fates_[i] = Fate::loaded;
                chosen_.push_back(i);
            }
        }
    }

    /// Sections without bytes are plain RAM, and fill whatever gaps the others leave in them.
    std::vector<ElfSection> pieces() const {
        std::map<std::uint64_t, ElfSection> placed;
        for (const std::size_t i : chosen_) {
            placed.emplace(start(i), sections_[i]);
        }
        for (const std::size_t i : blank_) {
            std::uint64_t at = start(i);
            auto next = placed.upper_bound(at);
            if (next != placed.begin()) {
                at = std::max(at, std::prev(next)->first + std::prev(next)->second.size);
            }
            while (at < end(i)) {
                const std::uint64_t stop = next == placed.end() ? end(i) : std::min(end(i), next->first);
                if (at < stop) {
                    ElfSection& piece = placed.emplace(at, sections_[i]).first->second;
                    piece.address += static_cast<cpu::Address>(at - start(i));
                    piece.size = static_cast<std::uint32_t>(stop - at);
                }
                at = stop == end(i) ? stop : stop + (next++)->second.size;
            }
        }
        std::vector<ElfSection> in_order;
        in_order.reserve(placed.size());
        for (auto& [at, piece] : placed) {
            in_order.push_back(std::move(piece));
        }
        return in_order;
    }

    const std::vector<ElfSection>& sections_;
    cpu::Address mask_;
    std::vector<Fate> fates_;
    std::vector<std::size_t> blank_;
    std::vector<std::size_t> filled_;
    std::vector<std::size_t> chosen_;  ///< Those of filled_ that are loaded.
    std::map<std::string_view, std::set<std::size_t>> homes_;
};

}  // namespace

ElfLayout lay_out(const ElfFile& elf, const cpu::Architecture& architecture, const TomlNode& table,
                  const TomlNode& root) {
    Chooser chooser(elf, architecture);
    if (chooser.addressable() > most_sections) {
        table["file"].fail(fmt::format("it has more than the limit of {} sections in memory", most_sections));
    }
    for (const TomlNode& name : table.items_of("overlays")) {
        chooser.choose_by_name(name);
    }
    for (const TomlNode& routine : root.members_of("routines")) {
        if (const TomlNode* entry = routine.find("entry")) {
            chooser.choose_by_place(*entry);
        }
    }
    for (const TomlNode& field : root.members_of("fields")) {
        if (const TomlNode* at = field.find("at"); at != nullptr && at->is_text()) {
            chooser.choose_by_place(*at);
        }
    }
    return chooser.finish();
}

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
