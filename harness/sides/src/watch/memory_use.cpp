#include "watch/memory_use.hpp"

#include <algorithm>
#include <unordered_set>

#include <fmt/format.h>

namespace lockstep {
namespace {

constexpr std::size_t most_separate_spans = 4;
constexpr cpu::Address likely_arguments = 64;  ///< Bytes above the stack pointer.

}  // namespace

MemoryUse::MemoryUse(const WatchedRoutine& routine) : routine_(routine) {
    for (const FieldLayout::Cell& cell : routine.cells) {
        for (std::uint32_t i = 0; i < cell.bytes.size(); ++i) {
            if (const std::uint8_t bits = cell.bits_of_byte(i, routine.architecture.byte_order); bits != 0) {
                FieldByte& byte = field_bytes_[cell.address + i];
                byte.fields.push_back(&routine.fields.owner_of(cell.slot));
                byte.bits |= bits;
            }
        }
    }
}

void MemoryUse::Accesses::add(Span span) {
    spans.insert(span);
    scattered = scattered || spans.size() > most_separate_spans;
    if (scattered && spans.size() > 1) {
        spans = {{spans.begin()->first, std::ranges::max(spans, {}, &Span::second).second}};
    }
}

void MemoryUse::add(const cpu::Path& path, const cpu::Machine& machine) {
    std::unordered_set<cpu::Address> own;
    for (const cpu::Step& step : path.steps) {
        for (const cpu::Access& read : step.reads) {
            // What the call itself put there is no input.
            if (!own.contains(read.address) || !own.contains(read.address + read.size - 1)) {
                add(step.address, read, false);
            }
        }
        for (const cpu::Access& write : step.writes) {
            add(step.address, write, true);
            for (std::uint32_t i = 0; i < write.size; ++i) {
                own.insert(write.address + i);
            }
        }
    }
    for (const auto& [address, before] : machine.written()) {
        const auto byte = field_bytes_.find(address & routine_.architecture.address_mask);
        if (own.erase(address) != 0 && byte != field_bytes_.end() && routine_.binding.fields.codecs.empty() &&
            ((before ^ machine.memory().read<std::uint8_t>(address)) & ~byte->second.bits) != 0) {
            spilled_.insert(address);
        }
    }
}

void MemoryUse::add(cpu::Address instruction, const cpu::Access& access, bool written) {
    for (std::uint32_t first = 0, end = 0; first < access.size; first = end) {
        const Cover* cover = &cover_of(access.address + first, written);
        while (end < access.size && &cover_of(access.address + end, written) == cover) {
            ++end;
        }
        by_instruction_[{instruction, written, cover}].add({access.address + first, access.address + end - 1});
    }
}

const MemoryUse::Cover& MemoryUse::cover_of(cpu::Address address, bool written) {
    address &= routine_.architecture.address_mask;
    const Cover*& known = known_covers_[std::uint64_t{address} * 2 + (written ? 1 : 0)];
    if (known == nullptr) {
        known = &*covers_.insert(find_cover(address, written)).first;
    }
    return *known;
}

MemoryUse::Cover MemoryUse::cover_by_fields(const FieldByte& byte, bool written) {
    std::vector<std::string_view> names;
    bool listed = false;
    for (const Field* field : byte.fields) {
        names.emplace_back(field->name);
        listed = listed || (written ? field->written : field->read);
    }
    std::string by = fmt::to_string(fmt::join(names, ", "));
    // Setting one bit reads the whole byte.
    if (listed || byte.bits != 0xFF) {
        return {true, std::move(by)};
    }
    return {false, fmt::format("add {} to `{}`", by, written ? "writes" : "reads")};
}

MemoryUse::Cover MemoryUse::find_cover(cpu::Address address, bool written) const {
    const Binding& binding = routine_.binding;
    const auto within = [&](cpu::Address at, std::size_t size) {
        return address - (at & routine_.architecture.address_mask) < size;
    };
    const auto in_extent = [&](const Extent& extent) { return within(extent.at, extent.size); };
    if (const auto byte = field_bytes_.find(address); byte != field_bytes_.end()) {
        return cover_by_fields(byte->second, written);
    }
    if (routine_.stack.contains(address) && (written || !within(routine_.stack_pointer, likely_arguments))) {
        return {true, "stack"};
    }
    if (written && std::ranges::any_of(routine_.bound.scratch, in_extent)) {
        return {true, "scratch"};
    }
    if (!written) {
        if (std::ranges::any_of(routine_.bound.set, [&](const Constant& c) { return within(c.at, size_of(c.type)); })) {
            return {true, "set", true};
        }
        if (std::ranges::any_of(binding.contents, [&](const Contents& c) { return within(c.at, c.bytes.size()); })) {
            return {true, "the program's data", true};
        }
    }
    if (binding.lay_world || !binding.fields.codecs.empty() || !routine_.bound.fields.codecs.empty()) {
        return {true, "the world, or a field in the game's own form"};
    }
    const auto in_rom = [&](const cpu::Region& region) { return !region.writable && within(region.at, region.size); };
    if (!written && (std::ranges::any_of(binding.zeroed, in_extent) || std::ranges::any_of(binding.regions, in_rom))) {
        return {true, "zero fill"};
    }
    return {false, written ? "add a field, or `scratch`" : "add a field, or `set`"};
}

std::vector<UsedPlace> MemoryUse::places() const {
    std::set<std::tuple<Span, bool, Cover>> rows;
    std::map<std::pair<bool, Cover>, Accesses> wholes;
    for (const auto& [key, accesses] : by_instruction_) {
        const auto& [instruction, written, cover] = key;
        for (const Span& span : accesses.spans) {
            if (cover->covered && (cover->by == "stack" || routine_.fields.find(cover->by) != nullptr)) {
                Accesses& whole = wholes[{written, *cover}];
                whole.scattered = true;
                whole.add(span);
            } else {
                rows.emplace(span, written, *cover);
            }
        }
    }
    for (const auto& [key, whole] : wholes) {
        rows.emplace(*whole.spans.begin(), key.first, key.second);
    }
    for (const cpu::Address address : spilled_) {
        rows.emplace(Span{address, address}, true, Cover{false, "add a field for its other bits, or `scratch`"});
    }

    const cpu::Architecture& architecture = routine_.architecture;
    std::vector<UsedPlace> places;
    for (const auto& [span, written, cover] : rows) {
        const std::uint32_t bytes = span.second - span.first + 1;
        std::string place = address_text(span.first, architecture);
        place += bytes > 4 ? ".." + address_text(span.second, architecture) : "";
        if (const cpu::Address above = (span.first - routine_.stack_pointer) & architecture.address_mask;
            above < likely_arguments) {
            place += fmt::format(" (sp+{})", above);
        }
        places.push_back({std::move(place), bytes, written, cover.covered, cover.by});
    }
    return places;
}

}  // namespace lockstep
