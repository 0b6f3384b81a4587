#include "machine_caller.hpp"

#include <algorithm>
#include <map>

#include <fmt/format.h>

#include "bound_machine.hpp"
#include "call_path.hpp"

namespace lockstep {
namespace {

constexpr std::uint32_t mips_argument_area = 16;
constexpr std::size_t most_stray_bytes = 16;

cpu::Address stack_pointer_of(const RoutineBinding& bound, const cpu::Architecture& architecture) {
    for (const auto& [name, value] : bound.registers) {
        if (named_register(architecture, name).index == architecture.stack_pointer) {
            return value;
        }
    }
    throw Error("the binding gives no stack pointer");
}

Extent stack_of(const RoutineBinding& bound, const cpu::Architecture& architecture) {
    const std::uint32_t above = architecture.kind == cpu::Kind::vr4300 ? mips_argument_area : 0;
    return {(stack_pointer_of(bound, architecture) - bound.stack) & architecture.address_mask, bound.stack + above};
}

}  // namespace

MachineCaller::MachineCaller(const Game& game, const Binding& binding, const Routine& routine, std::uint64_t budget)
    : binding_(binding),
      routine_(routine),
      bound_(binding.routines.at(routine.name)),
      machine_(open_machine(binding)),
      architecture_(machine_->architecture()),
      console_{*machine_, {}, budget},
      stack_pointer_(stack_pointer_of(bound_, architecture_)),
      layout_(console_, routine.fields, bound_.fields, binding.fields, stack_pointer_),
      described_{binding,        bound_,
                 routine.fields, layout_.cells(),
                 architecture_,  stack_of(bound_, architecture_),
                 stack_pointer_, !game.binding_file.empty()},
      cover_(described_) {
    for (const NamedAddress& exit : bound_.exits) {
        exits_.push_back(exit.address);
    }
    call_ = {bound_.entry, exits_, !bound_.skipped_return.empty(), budget};
    allow_changes();
}

void MachineCaller::allow_changes() {
    std::ranges::transform(architecture_.registers, preserved_bits_.begin(), &cpu::Register::kept_bits);
    for (const std::string& name : bound_.clobbers) {
        named_register(architecture_, name).set(preserved_bits_, 0);
    }
    for (const FieldLayout::Cell& cell : layout_.cells()) {
        if (cell.bytes.empty() && cell.read_back) {
            cell.part.set(preserved_bits_, cell.bit ? cell.part.get(preserved_bits_) & ~(1U << *cell.bit) : 0);
        }
    }
    if (architecture_.kind == cpu::Kind::vr4300) {
        // A 32-bit result clears the odd half of its pair.
        const std::size_t f0 = named_register(architecture_, "f0").index;
        for (std::size_t even = f0; even < f0 + 32; even += 2) {
            preserved_bits_[even + 1] = preserved_bits_[even] == 0 ? 0 : preserved_bits_[even + 1];
        }
    }
}

void MachineCaller::prepare(const World& world, std::uint64_t noise_seed) {
    console_.world = world;
    noise_seed_ = noise_seed;
    power_on(binding_, console_, noise_seed);
    for (const Constant& constant : bound_.set) {
        cpu::Memory& memory = machine_->memory();
        memory.encode(static_cast<std::uint32_t>(constant.value), memory.bytes(constant.at, size_of(constant.type)));
    }
    Random random(noise_seed);
    std::ranges::transform(architecture_.registers, background_.begin(), [&](const cpu::Register& described) {
        return (described.initial & ~described.free_bits) |
               (static_cast<std::uint32_t>(is_flat(noise_seed) ? noise_seed : random.next()) & described.free_bits);
    });
    for (const auto& [name, value] : bound_.registers) {
        named_register(architecture_, name).set(background_, value);
    }
}

void MachineCaller::set_up(std::span<const Value> state) {
    machine_->registers() = background_;
    layout_.store(state);
    before_ = machine_->registers();
}

Outcome MachineCaller::run(std::span<Value> state) {
    set_up(state);
    const cpu::Result result = machine_->call(call_);
    Outcome outcome = exit_of(result);
    if (!outcome.completed()) {
        machine_->undo_writes();
        return outcome;
    }
    layout_.load(state);
    check_registers(result, outcome);
    watched_.clear();
    for (const cpu::WrittenByte& written : machine_->written()) {
        if (cover_.is_scratch(written.address)) {
            continue;
        }
        if (const auto foreign = static_cast<std::uint8_t>(~cover_.field_bits(written.address)); foreign != 0) {
            watched_.push_back({written.address, foreign, machine_->memory().read<std::uint8_t>(written.address)});
        }
    }
    machine_->undo_writes();
    check_watched_bytes(state, outcome);
    return outcome;
}

Outcome MachineCaller::exit_of(const cpu::Result& result) const {
    switch (result.stop) {
        case cpu::Stop::exit: return {bound_.exits[result.exit].name};
        case cpu::Stop::returned_past_caller: return {bound_.skipped_return};
        default: return outcome_of(result, architecture_);
    }
}

void MachineCaller::check_registers(const cpu::Result& result, Outcome& outcome) const {
    const cpu::Registers& after = machine_->registers();
    std::uint32_t changed = 0;
    for (std::size_t i = 0; i < after.size(); ++i) {
        changed |= (before_[i] ^ after[i]) & preserved_bits_[i];
    }
    for (std::size_t i = 0; changed != 0 && i < architecture_.registers.size(); ++i) {
        // Code that jumps out leaves the stack wherever it was.
        if (((before_[i] ^ after[i]) & preserved_bits_[i]) != 0 &&
            !(i == architecture_.stack_pointer && result.stop == cpu::Stop::exit)) {
            outcome.strays.push_back(fmt::format("clobbered register {}: was 0x{:X}, now 0x{:X}",
                                                 architecture_.registers[i].name, before_[i], after[i]));
        }
    }
}

/// With the writes undone, a byte is explained if it is as the call left it, or becomes so by storing the results.
void MachineCaller::check_watched_bytes(std::span<const Value> state, Outcome& outcome) {
    if (watched_.empty()) {
        return;
    }
    layout_.store_codecs(state);
    for (const WatchedByte& byte : watched_) {
        const auto expected = machine_->memory().read<std::uint8_t>(byte.address);
        if (((expected ^ byte.after) & byte.foreign_bits) == 0 || outcome.strays.size() >= most_stray_bytes) {
            continue;
        }
        std::string stray =
            fmt::format("stray write to {}: expected 0x{:02X}, now 0x{:02X}", address_text(byte.address, architecture_),
                        (expected & byte.foreign_bits) | (byte.after & ~byte.foreign_bits), byte.after);
        if (std::ranges::count(outcome.strays, stray) == 0) {
            outcome.strays.push_back(std::move(stray));
        }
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
    set_up(state);
    const cpu::Path trace = trace_briefly(*machine_, call_);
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
