// The 68000 instructions that the host runs, because Unicorn gets them wrong. docs/cpus.md gives each reason.
#pragma once

#include <optional>

#include "cpu/machine.hpp"
#include "m68000/decode.hpp"

namespace lockstep::cpu::m68000 {

/// Memory as an instruction sees it. Each access returns its trap, if it has one.
class Bus {
public:
    virtual std::optional<Result> read(Address at, Address address, unsigned width, std::uint32_t& value) = 0;
    virtual std::optional<Result> write(Address at, Address address, unsigned width, std::uint32_t value) = 0;

protected:
    ~Bus() = default;
};

bool needs_repair(const Memory& memory, Address address, const Decoded& decoded);

/// `divs` or `divu` by a data register. These need repair only if they overflow or divide by zero.
constexpr bool is_register_division(std::uint32_t opcode) {
    return (opcode & 0xF0F8U) == 0x80C0;
}
bool is_ordinary_division(std::uint32_t opcode, const Registers& registers);

/// Runs an instruction that needs repair and moves `pc` on, or returns its trap.
std::optional<Result> run_repaired(const Decoded& decoded, Address& pc, Registers& registers, const Memory& memory,
                                   Bus& bus);

Result address_error(Address at, Address address);

}  // namespace lockstep::cpu::m68000
