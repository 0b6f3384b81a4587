// What a traced call shows. The machine is as the call left it.
#pragma once

#include <map>

#include "field_layout.hpp"
#include "model/side.hpp"

namespace lockstep {

/// A call may never end, so this cuts it short.
cpu::Path trace_briefly(cpu::Machine& machine, cpu::Call call);

constexpr bool is_fault(cpu::Stop stop) {
    return stop == cpu::Stop::trap || stop == cpu::Stop::refused;
}

/// The emulator fetches the whole word of a MIPS `lwl` or `lwr`. This leaves only the bytes that the instruction takes.
void narrow_partial_loads(cpu::Path& trace, const cpu::Registers& before, const cpu::Machine& machine);

/// A step that was the last to write a byte has that byte's address as its mark.
std::vector<PathStep> list_steps(const cpu::Path& trace, cpu::Machine& machine, const Binding& binding);

/// The step that last wrote each value in memory, by slot. `state` has any values that the layout does not load.
std::map<std::size_t, std::size_t> last_writers(const cpu::Path& trace, cpu::Machine& machine, FieldLayout& layout,
                                                std::span<const Value> state);

}  // namespace lockstep
