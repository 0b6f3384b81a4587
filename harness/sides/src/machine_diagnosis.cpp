// The slow questions that are asked of a call only once it has gone wrong.
#include <algorithm>
#include <map>

#include <fmt/format.h>

#include "call_path.hpp"
#include "machine_caller.hpp"

namespace lockstep {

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
    cpu::Call bounded = call_;
    bounded.budget = std::min(bounded.budget, longest_path);
    set_up(state);
    const cpu::Path trace = machine_->trace(bounded);
    std::vector<PathStep> steps = list_steps(trace, *machine_, binding_);
    if (exit_of(trace.result).completed()) {
        for (const auto& [slot, step] : last_writers(trace, *machine_, layout_, state)) {
            steps[step].last_wrote.push_back(routine_.fields.slot_name(slot));
        }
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
