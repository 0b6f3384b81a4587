// The memory that watched calls read and wrote, and what in the binding accounts for it.
#pragma once

#include <set>
#include <tuple>

#include "sides/watcher.hpp"
#include "watch/memory_cover.hpp"

namespace lockstep {

class MemoryUse {
public:
    MemoryUse(const WatchedRoutine& routine, MemoryCover& cover) : routine_(routine), cover_(cover) {}

    /// The call's writes must not have been undone yet.
    void add(const cpu::Registers& before, const cpu::Path& path, const cpu::Machine& machine);

    std::vector<UsedPlace> places() const;
    std::vector<Extent> uncovered_reads() const;

private:
    using Span = std::pair<cpu::Address, cpu::Address>;  ///< The first byte and the last.

    struct Accesses {
        std::set<Span> spans;
        bool scattered = false;  ///< There were many, and the one span holds them all.

        void add(Span span);
    };

    /// What the call pushes before the first instruction.
    std::uint32_t return_bytes() const {
        const std::uint32_t each = routine_.architecture.kind == cpu::Kind::m68000 ? 4 : 2;
        return routine_.architecture.kind == cpu::Kind::vr4300 ? 0
                                                               : each * (routine_.bound.skipped_return.empty() ? 1 : 2);
    }

    /// Leaves out the bytes for which `cover_of` gives null.
    void add(cpu::Address instruction, const cpu::Access& access, bool written,
             const std::function<const Cover*(cpu::Address)>& cover_of);

    const WatchedRoutine& routine_;
    MemoryCover& cover_;
    std::map<std::tuple<cpu::Address, bool, const Cover*>, Accesses> by_instruction_;
    std::set<cpu::Address> spilled_;  ///< Bytes in which a call changed bits beside a field's.
};

}  // namespace lockstep
