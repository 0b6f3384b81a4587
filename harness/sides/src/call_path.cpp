#include "call_path.hpp"

#include <algorithm>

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

/// Which bits of the byte each slot rests on. Found by trial, since only a codec knows where its fields are.
std::map<std::size_t, std::uint8_t> bits_by_slot(std::uint8_t& byte, FieldLayout& layout, const Values& loaded) {
    std::map<std::size_t, std::uint8_t> bits;
    for (unsigned bit = 0; bit < 8; ++bit) {
        const auto mask = static_cast<std::uint8_t>(1U << bit);
        Values disturbed = loaded;
        byte ^= mask;
        layout.load(disturbed);
        byte ^= mask;
        for (std::size_t slot = 0; slot < loaded.size(); ++slot) {
            if (disturbed[slot] != loaded[slot]) {
                bits[slot] |= mask;
            }
        }
    }
    return bits;
}

}  // namespace

cpu::Path trace_briefly(cpu::Machine& machine, cpu::Call call) {
    constexpr std::uint64_t longest_path = 50'000;
    call.budget = std::min(call.budget, longest_path);
    return machine.trace(call);
}

void narrow_partial_loads(cpu::Path& trace, const cpu::Registers& before, const cpu::Machine& machine) {
    constexpr std::uint32_t lwl = 0x22;
    constexpr std::uint32_t lwr = 0x26;
    const cpu::Registers* registers = &before;
    for (cpu::Step& step : trace.steps) {
        if (machine.architecture().kind == cpu::Kind::vr4300 && !step.reads.empty()) {
            const auto word = machine.memory().read<std::uint32_t>(step.address);
            const cpu::Address first = step.reads.front().address & ~3U;
            const std::uint32_t offset = ((*registers)[word >> 21U & 31U] + word) & 3U;
            if (word >> 26U == lwl) {
                step.reads = {{first + offset, 4 - offset}};
            } else if (word >> 26U == lwr) {
                step.reads = {{first, offset + 1}};
            }
        }
        registers = &step.after;
    }
}

std::vector<PathStep> list_steps(const cpu::Path& trace, cpu::Machine& machine, const Binding& binding) {
    std::vector<PathStep> steps;
    for (const cpu::Step& step : trace.steps) {
        const auto label = binding.labels.find(step.address);
        steps.push_back({address_text(step.address, machine.architecture()),
                         label == binding.labels.end() ? "" : label->second,
                         cpu::disassemble(machine, step.address).text});
    }
    if (!is_fault(trace.result.stop)) {
        for (const auto& [address, history] : histories(trace, machine)) {
            steps[history.steps.back()].last_wrote.push_back(address_text(address, machine.architecture()));
        }
    }
    return steps;
}

std::map<std::size_t, std::size_t> last_writers(const cpu::Path& trace, cpu::Machine& machine, FieldLayout& layout,
                                                std::span<const Value> state) {
    Values loaded(state.begin(), state.end());
    layout.load(loaded);
    std::map<std::size_t, std::size_t> last_writer;
    for (const auto& [address, history] : histories(trace, machine)) {
        for (const auto& [slot, bits] : bits_by_slot(machine.memory().bytes(address, 1)[0], layout, loaded)) {
            const std::size_t step = bits == 0xFF ? history.steps.back() : last_to_change(history, bits);
            last_writer[slot] = std::max(last_writer[slot], step);
        }
    }
    return last_writer;
}

}  // namespace lockstep
