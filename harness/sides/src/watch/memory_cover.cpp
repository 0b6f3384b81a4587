#include "watch/memory_cover.hpp"

#include <algorithm>

#include <fmt/ranges.h>

namespace lockstep {

MemoryCover::MemoryCover(const WatchedRoutine& routine) : routine_(routine), mask_(routine.architecture.address_mask) {
    for (const FieldLayout::Cell& cell : routine.cells) {
        for (std::uint32_t i = 0; i < cell.bytes.size(); ++i) {
            const std::size_t rank =
                routine.architecture.byte_order == std::endian::big ? cell.bytes.size() - 1 - i : i;
            if (const auto bits = static_cast<std::uint8_t>((cell.bit ? 1U << *cell.bit : ~0U) >> (8 * rank))) {
                FieldByte& byte = field_bytes_[cell.address + i];
                byte.fields.push_back(&routine.fields.owner_of(cell.slot));
                byte.bits |= bits;
            }
        }
    }
}

const Cover& MemoryCover::of(cpu::Address address, bool written) {
    address &= mask_;
    const Cover*& known = known_[std::uint64_t{address} * 2 + (written ? 1 : 0)];
    if (known == nullptr) {
        known = &*covers_.insert(find(address, written)).first;
    }
    return *known;
}

const Cover& MemoryCover::of_read(cpu::Address address, const cpu::Registers& registers) {
    // Only the part of the stack that the call has taken by then counts. A program's variables may lie just below
    // that, within the bytes that the binding allows it.
    const cpu::Address top = registers[routine_.architecture.stack_pointer];
    const bool in_frame = routine_.stack.contains(top & mask_) &&
                          !within(top, routine_.stack_pointer, likely_arguments) &&
                          within(address, top, (routine_.stack_pointer - top) & mask_);
    return of(address, in_frame && field_bits(address) == 0);
}

std::uint8_t MemoryCover::loose_bits(cpu::Address address) const {
    const auto others = static_cast<std::uint8_t>(~field_bits(address));
    if (others == 0 || others == 0xFF) {
        return 0;
    }
    const std::optional<Cover> filling = by_filling(address);
    return filling && filling->covered ? 0 : others;
}

bool MemoryCover::within(cpu::Address address, std::span<const Extent> extents) const {
    return std::ranges::any_of(extents, [&](const Extent& extent) { return within(address, extent.at, extent.size); });
}

Cover MemoryCover::by_fields(const FieldByte& byte, bool written) {
    std::vector<std::string_view> names;
    bool listed = false;
    for (const Field* field : byte.fields) {
        names.emplace_back(field->name);
        listed = listed || (written ? field->written : field->read);
    }
    std::string by = fmt::to_string(fmt::join(names, ", "));
    // Setting one bit reads the whole byte.
    if (listed || byte.bits != 0xFF || names.size() > 1) {
        return {true, std::move(by)};
    }
    return {false, fmt::format("add {} to `{}`", by, written ? "writes" : "reads")};
}

std::optional<Cover> MemoryCover::by_filling(cpu::Address address) const {
    const Binding& binding = routine_.binding;
    const auto sets_it = [&](const Constant& value) { return within(address, value.at, size_of(value.type)); };
    if (std::ranges::any_of(routine_.bound.set, sets_it)) {
        return Cover{true, "set", true};
    }
    const bool read_only = std::ranges::any_of(binding.regions, [&](const cpu::Region& region) {
        return !region.writable && within(address, region.at, region.size);
    });
    const bool loaded = std::ranges::any_of(binding.contents, [&](const Contents& contents) {
        return within(address, contents.at, contents.bytes.size());
    });
    if (within(address, binding.constant)) {
        return Cover{true, "constant", loaded};
    }
    if (!read_only && !loaded && !within(address, binding.zeroed)) {
        return std::nullopt;
    }
    if (!read_only && routine_.in_binding_file) {
        return Cover{false, "add a field, or `constant`", true};
    }
    return Cover{true, loaded ? "the program's data" : "zero fill", loaded};
}

Cover MemoryCover::find(cpu::Address address, bool written) const {
    if (const auto byte = field_bytes_.find(address); byte != field_bytes_.end()) {
        return by_fields(byte->second, written);
    }
    if (written && routine_.stack.contains(address)) {
        return {true, "stack"};
    }
    if (written && within(address, routine_.bound.scratch)) {
        return {true, "scratch"};
    }
    const std::optional<Cover> filling = written ? std::nullopt : by_filling(address);
    if ((!filling || !filling->constant) && (routine_.binding.lay_world || routine_.has_codecs())) {
        return {true, "the world, or a field in the game's own form"};
    }
    return filling.value_or(Cover{false, written ? "add a field, or `scratch`" : "add a field, or `set`"});
}

}  // namespace lockstep
