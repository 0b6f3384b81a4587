// What in a binding accounts for each byte that a routine reads or writes.
#pragma once

#include <optional>
#include <set>
#include <unordered_map>

#include "field_layout.hpp"

namespace lockstep {

/// A routine as one machine has it.
struct WatchedRoutine {
    const Binding& binding;
    const RoutineBinding& bound;
    const Fields& fields;
    std::span<const FieldLayout::Cell> cells;
    const cpu::Architecture& architecture;
    Extent stack;  ///< Under the address mask.
    cpu::Address stack_pointer;
    bool in_binding_file;  ///< Then a value in writable memory is only what a variable happened to hold.

    bool has_codecs() const { return !binding.fields.codecs.empty() || !bound.fields.codecs.empty(); }
};

struct Cover {
    bool covered;
    std::string by;         ///< What covers it, or what would.
    bool constant = false;  ///< Every call finds the same there.

    auto operator<=>(const Cover&) const = default;  // NOLINT(*-use-nullptr,*-bool-conversion): generated.
};

/// An address may be in any of its forms.
class MemoryCover {
public:
    /// Bytes above the stack pointer.
    static constexpr cpu::Address likely_arguments = 64;

    explicit MemoryCover(const WatchedRoutine& routine);

    /// Equal covers are one object.
    const Cover& of(cpu::Address address, bool written);
    /// The same for a read by an instruction that begins with these registers.
    const Cover& of_read(cpu::Address address, const cpu::Registers& registers);

    bool is_scratch(cpu::Address address) const {
        return routine_.stack.contains(address & mask_) || within(address, routine_.bound.scratch);
    }
    std::uint8_t field_bits(cpu::Address address) const {
        const auto byte = field_bytes_.find(address & mask_);
        return byte == field_bytes_.end() ? 0 : byte->second.bits;
    }
    /// The bits beside a one-bit field that nothing sets. The code cannot read the field without them.
    std::uint8_t loose_bits(cpu::Address address) const;

private:
    struct FieldByte {
        std::vector<const Field*> fields;
        std::uint8_t bits = 0;
    };

    bool within(cpu::Address address, cpu::Address at, std::size_t size) const {
        return (address & mask_) - (at & mask_) < size;
    }
    bool within(cpu::Address address, std::span<const Extent> extents) const;
    Cover find(cpu::Address address, bool written) const;
    std::optional<Cover> by_filling(cpu::Address address) const;
    static Cover by_fields(const FieldByte& byte, bool written);

    const WatchedRoutine& routine_;
    cpu::Address mask_;
    std::unordered_map<cpu::Address, FieldByte> field_bytes_;
    std::set<Cover> covers_;
    std::unordered_map<std::uint64_t, const Cover*> known_;
};

}  // namespace lockstep
