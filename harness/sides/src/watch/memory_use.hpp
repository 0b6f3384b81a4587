// The memory that watched calls read and wrote, and what in the binding accounts for it.
#pragma once

#include <algorithm>
#include <set>
#include <tuple>
#include <unordered_set>

#include <fmt/format.h>

#include "sides/watcher.hpp"
#include "watch/memory_cover.hpp"

namespace lockstep {

class MemoryUse {
public:
    MemoryUse(const WatchedRoutine& routine, MemoryCover& cover) : routine_(routine), cover_(cover) {}

    /// The call's writes must not have been undone yet.
    void add(const cpu::Registers& before, const cpu::Path& path, const cpu::Machine& machine) {
        std::unordered_set<cpu::Address> own;
        cpu::Registers at_entry = before;
        at_entry[routine_.architecture.stack_pointer] -= return_bytes();
        const cpu::Registers* registers = &at_entry;
        for (const cpu::Step& step : path.steps) {
            for (const cpu::Access& read : step.reads) {
                // What the call itself put there is no input.
                add(step.address, read, false,
                    [&](cpu::Address at) { return own.contains(at) ? nullptr : &cover_.of_read(at, *registers); });
            }
            for (const cpu::Access& write : step.writes) {
                add(step.address, write, true, [&](cpu::Address at) { return &cover_.of(at, true); });
                for (std::uint32_t i = 0; i < write.size; ++i) {
                    own.insert(write.address + i);
                }
            }
            registers = &step.after;
        }
        for (const auto& [address, held] : machine.written()) {
            const std::uint8_t bits = cover_.field_bits(address);
            if (own.erase(address) != 0 && bits != 0 && routine_.binding.fields.codecs.empty() &&
                ((held ^ machine.memory().read<std::uint8_t>(address)) & ~bits) != 0) {
                spilled_.insert(address);
            }
        }
    }

    std::vector<UsedPlace> places() const {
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
                above < MemoryCover::likely_arguments) {
                place += fmt::format(" (sp+{})", above);
            }
            places.push_back({std::move(place), bytes, written, cover.covered, cover.by});
        }
        return places;
    }

    std::vector<Extent> uncovered_reads() const {
        std::vector<Extent> extents;
        for (const auto& [key, accesses] : by_instruction_) {
            const auto& [instruction, written, cover] = key;
            for (const auto& [first, last] : accesses.spans) {
                if (!written && !cover->covered) {
                    extents.push_back({first, last - first + 1});
                }
            }
        }
        return extents;
    }

private:
    static constexpr std::size_t most_separate_spans = 4;

    using Span = std::pair<cpu::Address, cpu::Address>;  ///< The first byte and the last.

    struct Accesses {
        std::set<Span> spans;
        bool scattered = false;  ///< There were many, and the one span holds them all.

        void add(Span span) {
            spans.insert(span);
            scattered = scattered || spans.size() > most_separate_spans;
            if (scattered && spans.size() > 1) {
                spans = {{spans.begin()->first, std::ranges::max(spans, {}, &Span::second).second}};
            }
        }
    };

    /// What the call pushes before the first instruction.
    std::uint32_t return_bytes() const {
        const std::uint32_t each = routine_.architecture.kind == cpu::Kind::m68000 ? 4 : 2;
        return routine_.architecture.kind == cpu::Kind::vr4300 ? 0
                                                               : each * (routine_.bound.skipped_return.empty() ? 1 : 2);
    }

    /// Leaves out the bytes for which `cover_of` gives null.
    void add(cpu::Address instruction, const cpu::Access& access, bool written,
             const std::function<const Cover*(cpu::Address)>& cover_of) {
        for (std::uint32_t first = 0, end = 0; first < access.size; first = end) {
            const Cover* cover = cover_of(access.address + first);
            while (end < access.size && cover_of(access.address + end) == cover) {
                ++end;
            }
            if (cover != nullptr) {
                by_instruction_[{instruction, written, cover}].add({access.address + first, access.address + end - 1});
            }
        }
    }

    const WatchedRoutine& routine_;
    MemoryCover& cover_;
    std::map<std::tuple<cpu::Address, bool, const Cover*>, Accesses> by_instruction_;
    std::set<cpu::Address> spilled_;  ///< Bytes in which a call changed bits beside a field's.
};

}  // namespace lockstep
