// The slow questions that are asked of a call only once it has gone wrong.
#include <algorithm>
#include <map>

#include <fmt/format.h>

#include "machine_caller.hpp"

namespace lockstep {
namespace {

/// One byte's history during a call.
struct ByteHistory {
    std::vector<std::size_t> steps;    ///< Those that wrote it.
    std::vector<std::uint8_t> values;  ///< What it held before each write, and at the end.
};

std::map<cpu::Address, ByteHistory> histories(const cpu::Path& trace, const cpu::Machine& machine) {
    std::map<cpu::Address, ByteHistory> bytes;
    for (std::size_t step = 0; step < trace.steps.size(); ++step) {
        for (const cpu::Access& write : trace.steps[step].writes) {
            for (std::uint32_t i = 0; i < write.size; ++i) {
                bytes[write.address + i].steps.push_back(step);
            }
        }
    }
    for (const cpu::WrittenByte& written : machine.written()) {
        if (const auto byte = bytes.find(written.address); byte != bytes.end()) {
            byte->second.values.push_back(written.before);
        }
    }
    for (auto& [address, history] : bytes) {
        history.values.push_back(machine.memory().read<std::uint8_t>(address));
    }
    return bytes;
}

/// Flags share a byte, so the last write to change a flag says more than the last write.
std::size_t last_to_change(const ByteHistory& history, std::uint8_t bits) {
    if (history.values.size() == history.steps.size() + 1) {
        for (std::size_t i = history.steps.size(); i-- > 0;) {
            if (((history.values[i] ^ history.values[i + 1]) & bits) != 0) {
                return history.steps[i];
            }
        }
    }
    return history.steps.back();
}

}  // namespace

/// Found by trial, since only a codec knows where its fields are.
std::vector<std::size_t> MachineCaller::slots_resting_on(cpu::Address address, std::uint8_t bits,
                                                         const Values& loaded) {
    std::uint8_t& byte = machine_->memory().bytes(address, 1)[0];
    Values disturbed = loaded;
    byte ^= bits;
    layout_.load(disturbed);
    byte ^= bits;
    std::vector<std::size_t> slots;
    for (std::size_t slot = 0; slot < loaded.size(); ++slot) {
        if (disturbed[slot] != loaded[slot]) {
            slots.push_back(slot);
        }
    }
    return slots;
}

void MachineCaller::mark_last_byte_writers(const cpu::Path& trace, std::span<const Value> state,
                                           std::vector<PathStep>& steps) {
    Values loaded(state.begin(), state.end());
    layout_.load(loaded);
    std::map<std::size_t, std::size_t> last_writer;
    for (const auto& [address, history] : histories(trace, *machine_)) {
        steps[history.steps.back()].last_wrote.push_back(address_text(address, architecture_));
        std::map<std::size_t, std::uint8_t> bits_by_slot;
        for (unsigned bit = 0; bit < 8; ++bit) {
            const auto mask = static_cast<std::uint8_t>(1U << bit);
            for (const std::size_t slot : slots_resting_on(address, mask, loaded)) {
                bits_by_slot[slot] |= mask;
            }
        }
        for (const auto& [slot, bits] : bits_by_slot) {
            const std::size_t step = bits == 0xFF ? history.steps.back() : last_to_change(history, bits);
            last_writer[slot] = std::max(last_writer[slot], step);
        }
    }
    for (const auto& [slot, step] : last_writer) {
        steps[step].last_wrote.push_back(routine_.fields.slot_name(slot));
    }
}

void MachineCaller::mark_last_register_writers(const cpu::Path& trace, std::vector<PathStep>& steps) const {
    const auto mark = [&](std::size_t index, std::uint32_t bits, std::string name) {
        for (std::size_t step = trace.steps.size(); step-- > 0;) {
            const cpu::Registers& before = step == 0 ? before_ : trace.steps[step - 1].after;
            if (((before[index] ^ trace.steps[step].after[index]) & bits) != 0) {
                steps[step].last_wrote.push_back(std::move(name));
                return;
            }
        }
    };
    for (const FieldLayout::Cell& cell : layout_.cells()) {
        if (cell.bytes.empty() && cell.read_back) {
            mark(cell.part.index, cell.part.mask(), routine_.fields.slot_name(cell.slot));
        }
    }
    for (std::size_t i = 0; i < architecture_.registers.size(); ++i) {
        mark(i, preserved_bits_[i], fmt::format("register {}", architecture_.registers[i].name));
    }
}

std::vector<PathStep> MachineCaller::path(std::span<const Value> state) {
    constexpr std::uint64_t longest_path = 50'000;
    cpu::Call bounded = call_;
    bounded.budget = std::min(bounded.budget, longest_path);
    set_up(state);
    const cpu::Path trace = machine_->trace(bounded);
    std::vector<PathStep> steps;
    for (const cpu::Step& step : trace.steps) {
        const auto label = binding_.labels.find(step.address);
        steps.push_back({address_text(step.address, architecture_), label == binding_.labels.end() ? "" : label->second,
                         cpu::disassemble(*machine_, step.address).text});
    }
    if (exit_of(trace.result).completed()) {
        mark_last_byte_writers(trace, state, steps);
        mark_last_register_writers(trace, steps);
    }
    machine_->undo_writes();
    return steps;
}

std::string MachineCaller::unbound_input(std::span<const Value> state, std::uint64_t other_seed) {
    const auto result = [&] {
        Values after(state.begin(), state.end());
        const Outcome outcome = call(after);
        return std::pair(outcome.exit, outcome.completed() ? after : Values());
    };
    const auto usual = result();
    set_up(state);
    const cpu::Path trace = machine_->trace(call_);
    machine_->undo_writes();

    // Try each thing that the call read with the value that it has under the other noise.
    const World world = console_.world;
    const std::uint64_t seed = noise_seed_;
    prepare(world, other_seed);
    cpu::Registers other_registers = background_;
    std::map<cpu::Address, std::vector<std::uint8_t>> other_bytes;
    for (const cpu::Step& step : trace.steps) {
        for (const cpu::Access& read : step.reads) {
            if (machine_->memory().contains(read.address, read.size)) {
                const auto bytes = machine_->memory().bytes(read.address, read.size);
                other_bytes[read.address].assign(bytes.begin(), bytes.end());
            }
        }
    }
    prepare(world, seed);

    const auto matters = [&](auto here, auto other) {
        std::ranges::swap_ranges(here, other);
        const bool changed = result() != usual;
        std::ranges::swap_ranges(here, other);
        return changed;
    };
    for (std::size_t i = 0; i < architecture_.registers.size(); ++i) {
        if (matters(std::span(&background_[i], 1), std::span(&other_registers[i], 1))) {
            return fmt::format("register {}", architecture_.registers[i].name);
        }
    }
    for (auto& [address, bytes] : other_bytes) {
        if (matters(machine_->memory().bytes(address, bytes.size()), std::span(bytes))) {
            return fmt::format("memory at {}", address_text(address, architecture_));
        }
    }
    return {};
}

}  // namespace lockstep
