// The registers that watched calls depended on and changed, and what in the binding accounts for them.
#pragma once

#include <algorithm>

#include <fmt/format.h>

#include "bound_machine.hpp"
#include "sides/watcher.hpp"
#include "watch/memory_cover.hpp"

namespace lockstep {

class RegisterUse {
public:
    /// As much of a register as code uses on its own: a byte or word of one, or a flag.
    struct Lane {
        std::uint8_t index;
        std::uint32_t mask;
        std::string_view flag;
        bool read = false;
        bool written = false;
    };

    RegisterUse(const WatchedRoutine& routine, const cpu::Registers& preserved_bits)
        : routine_(routine), preserved_bits_(preserved_bits) {
        const cpu::Architecture& architecture = routine.architecture;
        const std::vector<std::uint32_t> pieces = architecture.kind == cpu::Kind::vr4300
                                                      ? std::vector<std::uint32_t>{0xFFFFFFFF}
                                                      : std::vector<std::uint32_t>{0xFF, 0xFF00, 0xFFFF0000};
        for (std::size_t i = 0; i < architecture.registers.size(); ++i) {
            const std::uint32_t kept = visible_bits_[i] = architecture.registers[i].kept_bits;
            for (const std::uint32_t piece : pieces) {
                if ((piece & kept) != 0) {
                    lanes_.push_back(
                        {static_cast<std::uint8_t>(i), piece & (kept | architecture.registers[i].free_bits)});
                }
            }
        }
        for (const cpu::RegisterPart& flag : architecture.flags) {
            visible_bits_[flag.index] |= flag.mask();
            for (Lane& lane : lanes_) {
                lane.mask &= lane.index == flag.index ? ~flag.mask() : ~0U;
            }
            lanes_.push_back({flag.index, flag.mask(), flag.name});
        }
    }

    void add_changes(const cpu::Registers& before, const cpu::Registers& after) {
        for (Lane& lane : lanes_) {
            lane.written |= ((before[lane.index] ^ after[lane.index]) & lane.mask & visible_bits_[lane.index]) != 0;
        }
    }

    std::span<Lane> lanes() { return lanes_; }
    /// Those that a caller could use: not the refresh counter, nor the CPU's inner state.
    const cpu::Registers& visible_bits() const { return visible_bits_; }

    std::vector<UsedPlace> places() const {
        std::vector<UsedPlace> places;
        for (const bool written : {false, true}) {
            Lane joined{};
            for (const Lane& lane : lanes_) {
                UsedPlace place = cover_of(lane, written);
                if (!(written ? lane.written : lane.read) || place.by.empty()) {
                    continue;
                }
                if (joined.mask != 0 && joined.index == lane.index && lane.flag.empty() &&
                    places.back().by == place.by) {
                    joined.mask |= lane.mask;
                } else {
                    joined = lane;
                    places.push_back(std::move(place));
                }
                places.back().place = name_of(joined);
            }
        }
        return places;
    }

private:
    /// With no name. `by` is empty for a flag that is changed and that no field names, which is of no account.
    UsedPlace cover_of(const Lane& lane, bool written) const {
        const auto meets = [&](const cpu::RegisterPart& part, std::uint32_t bits) {
            return part.index == lane.index && (part.mask() & bits & lane.mask) != 0;
        };
        for (const FieldLayout::Cell& cell : routine_.cells) {
            const Field& field = routine_.fields.owner_of(cell.slot);
            const bool whole = written || routine_.architecture.kind == cpu::Kind::vr4300;
            const std::uint32_t own = whole ? ~0U : ~0U >> (32 - 8 * size_of(cell.stored));
            if (cell.bytes.empty() && (written ? field.written : field.read) &&
                meets(cell.part, (cell.bit ? 1U << *cell.bit : own) << cell.part.shift)) {
                return {.written = written, .covered = true, .by = field.name};
            }
        }
        if (written) {
            const bool allowed = (preserved_bits_[lane.index] & lane.mask) == 0;
            const char* by = allowed ? "clobbers" : "add a field, or to `clobbers`";
            return {.written = true, .covered = allowed, .by = lane.flag.empty() ? by : ""};
        }
        for (const auto& [name, value] : routine_.bound.registers) {
            if (meets(named_register(routine_.architecture, name), ~0U)) {
                return {.covered = true, .by = "registers"};
            }
        }
        if (routine_.has_codecs()) {
            return {.covered = true, .by = "a field in the game's own form"};
        }
        return {.by = "add a field, or to `registers`"};
    }

    std::string name_of(const Lane& lane) const {
        if (!lane.flag.empty()) {
            return fmt::format("flag {}", lane.flag);
        }
        for (const cpu::RegisterPart& part : routine_.architecture.parts) {
            if (part.index == lane.index && part.mask() == lane.mask) {
                return std::string(part.name);
            }
        }
        return fmt::format("{} bits {}-{}", routine_.architecture.registers[lane.index].name,
                           std::countr_zero(lane.mask), 31 - std::countl_zero(lane.mask));
    }

    const WatchedRoutine& routine_;
    const cpu::Registers& preserved_bits_;
    cpu::Registers visible_bits_{};
    std::vector<Lane> lanes_;
};

}  // namespace lockstep
