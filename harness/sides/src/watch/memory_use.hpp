// The memory that watched calls read and wrote, and what in the binding accounts for it.
#pragma once

#include <set>
#include <tuple>
#include <unordered_map>

#include "field_layout.hpp"
#include "sides/watcher.hpp"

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
};

class MemoryUse {
public:
    explicit MemoryUse(const WatchedRoutine& routine);

    /// The call's writes must not have been undone yet.
    void add(const cpu::Path& path, const cpu::Machine& machine);
    /// Whether every call finds the same there.
    bool is_constant(cpu::Address address) { return cover_of(address, false).constant; }

    std::vector<UsedPlace> places() const;

private:
    struct Cover {
        bool covered;
        std::string by;
        bool constant = false;

        auto operator<=>(const Cover&) const = default;  // NOLINT(*-use-nullptr,*-bool-conversion): generated.
    };

    struct FieldByte {
        std::vector<const Field*> fields;
        std::uint8_t bits = 0;
    };

    using Span = std::pair<cpu::Address, cpu::Address>;  ///< The first byte and the last.

    struct Accesses {
        std::set<Span> spans;
        bool scattered = false;  ///< There were many, and the one span holds them all.

        void add(Span span);
    };

    void add(cpu::Address instruction, const cpu::Access& access, bool written);
    const Cover& cover_of(cpu::Address address, bool written);
    Cover find_cover(cpu::Address address, bool written) const;
    static Cover cover_by_fields(const FieldByte& byte, bool written);

    const WatchedRoutine& routine_;
    std::unordered_map<cpu::Address, FieldByte> field_bytes_;
    std::set<Cover> covers_;
    std::unordered_map<std::uint64_t, const Cover*> known_covers_;
    std::map<std::tuple<cpu::Address, bool, const Cover*>, Accesses> by_instruction_;
    std::set<cpu::Address> spilled_;  ///< Bytes in which a call changed bits beside a field's.
};

}  // namespace lockstep
