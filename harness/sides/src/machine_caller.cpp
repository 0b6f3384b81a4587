#include "machine_caller.hpp"

#include <algorithm>

#include <fmt/format.h>

#include "bound_machine.hpp"
#include "cpu/inputs.hpp"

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
    : game_(game),
      binding_(binding),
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
      cover_(described_),
      inputs_(described_.in_binding_file ? &cpu::list_inputs(*machine_) : nullptr) {
    for (const NamedAddress& exit : bound_.exits) {
        exits_.push_back(exit.address);
    }
    call_ = {bound_.entry, exits_, !bound_.skipped_return.empty(), budget};
    allow_changes();
    if (described_.in_binding_file && binding.cpu == cpu::Kind::z80) {
        machine_->connect_ports([this](std::uint16_t port) {
            port_read_ = port;
            return binding_.port_input.value_or(0xFF);
        });
    }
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
    scratch_ = {described_.stack};
    scratch_.insert(scratch_.end(), bound_.scratch.begin(), bound_.scratch.end());
    for (Extent& extent : scratch_) {
        extent.at &= architecture_.address_mask;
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
    watch_written_bytes();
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

void MachineCaller::watch_written_bytes() {
    watched_.clear();
    for (const cpu::WrittenByte& written : machine_->written()) {
        const cpu::Address address = written.address & architecture_.address_mask;
        if (std::ranges::any_of(scratch_, [&](const Extent& extent) { return extent.contains(address); })) {
            continue;
        }
        if (const auto foreign = static_cast<std::uint8_t>(~cover_.field_bits(address)); foreign != 0) {
            watched_.push_back({written.address, foreign, machine_->memory().read<std::uint8_t>(written.address)});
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

}  // namespace lockstep
