// What each instruction does. Most take the opcode itself as their operand, since its low six bits name it.
#include "m68000/arithmetic.hpp"
#include "m68000/decode.hpp"

namespace lockstep::cpu::m68000 {
namespace run {
namespace {

using Word = std::uint32_t;

constexpr Word upper_register(Word opcode) {
    return opcode >> 9U & 7U;
}

/// From 1 to 8.
constexpr Word quick_number(Word opcode) {
    return (upper_register(opcode) + 7) % 8 + 1;
}

constexpr bool has(Word opcode, Word bit) {
    return (opcode & bit) != 0;
}

/// Sets the flags, and returns the value.
Word commit(Execution& cpu, Computed computed) {
    cpu.set_ccr(computed.flags);
    return computed.value;
}

template <unsigned width>
Word tested(Execution& cpu, Word value) {
    return commit(cpu, with_sign<width>(value, cpu.ccr() & extend));
}

// Moves.

template <unsigned width>
void move(Execution& cpu, Word opcode) {
    cpu.write<width>((opcode >> 3U & 070U) | upper_register(opcode), tested<width>(cpu, cpu.read<width>(opcode)));
}

template <unsigned width>
void movea(Execution& cpu, Word opcode) {
    cpu.registers[a0 + upper_register(opcode)] = sign_extend(cpu.read<width>(opcode), 8 * width);
}

void moveq(Execution& cpu, Word opcode) {
    cpu.registers[upper_register(opcode)] = tested<4>(cpu, sign_extend(opcode, 8));
}

void movep(Execution& cpu, Word opcode) {
    Address address = cpu.registers[a0 + (opcode & 7U)] + cpu.fetch_displacement();
    Word& moved = cpu.registers[upper_register(opcode)];
    for (unsigned byte = has(opcode, 0x40) ? 4 : 2; byte-- > 0; address += 2) {
        if (has(opcode, 0x80)) {
            cpu.store<1>(address, moved >> (8 * byte));
        } else {
            moved = (moved & ~(0xFFU << (8 * byte))) | cpu.load<1>(address) << (8 * byte);
        }
    }
}

template <unsigned width>
void movem_to_memory(Execution& cpu, Word opcode) {
    const Word listed = cpu.fetch_word();
    const bool downward = (opcode & 070U) == Execution::decrement_mode;
    Word& base = cpu.registers[a0 + (opcode & 7U)];
    Address address = downward ? base : cpu.locate<width>(opcode);
    for (Word rest = listed; rest != 0; rest &= rest - 1) {
        const auto bit = static_cast<unsigned>(std::countr_zero(rest));
        if (downward) {
            cpu.store<width>(address -= width, cpu.registers[sp - bit]);
        } else {
            cpu.store<width>(std::exchange(address, address + width), cpu.registers[bit]);
        }
    }
    if (downward) {
        base = address;
    }
}

template <unsigned width>
void movem_to_registers(Execution& cpu, Word opcode) {
    const Word listed = cpu.fetch_word();
    const bool advances = (opcode & 070U) == Execution::increment_mode;
    Word& base = cpu.registers[a0 + (opcode & 7U)];
    Address address = advances ? base : cpu.locate<width>(opcode);
    for (Word rest = listed; rest != 0; rest &= rest - 1, address += width) {
        cpu.registers[static_cast<unsigned>(std::countr_zero(rest))] = sign_extend(cpu.load<width>(address), 8 * width);
    }
    cpu.load<2>(address);  // The CPU reads a word too many.
    if (advances) {
        base = address;
    }
}

void lea(Execution& cpu, Word opcode) {
    cpu.registers[a0 + upper_register(opcode)] = cpu.locate<4>(opcode);
}

void pea(Execution& cpu, Word opcode) {
    cpu.push<4>(cpu.locate<4>(opcode));
}

void exg(Execution& cpu, Word opcode) {
    const bool both_addresses = (opcode & 0xF8U) == 0x48;
    std::swap(cpu.registers[(both_addresses ? a0 : d0) + upper_register(opcode)], cpu.registers[opcode & 15U]);
}

void swap(Execution& cpu, Word opcode) {
    cpu.registers[opcode & 7U] = tested<4>(cpu, std::rotl(cpu.registers[opcode & 7U], 16));
}

template <unsigned width>
void ext(Execution& cpu, Word opcode) {
    cpu.write<width>(opcode, tested<width>(cpu, sign_extend(cpu.registers[opcode & 7U], 4 * width)));
}

void link(Execution& cpu, Word opcode) {
    Word& frame = cpu.registers[a0 + (opcode & 7U)];
    cpu.push<4>(frame);
    frame = cpu.registers[sp];
    cpu.registers[sp] += cpu.fetch_displacement();
}

void unlk(Execution& cpu, Word opcode) {
    Word& frame = cpu.registers[a0 + (opcode & 7U)];
    cpu.registers[sp] = frame;
    frame = cpu.pop<4>();
}

// Arithmetic and logic.

template <Alu alu, unsigned width>
[[gnu::always_inline]] inline void apply(Execution& cpu, Word destination, Word operand) {
    const auto change = [&](Word value) { return commit(cpu, compute<alu, width>(value, operand, cpu.ccr())); };
    if constexpr (alu == Alu::cmp) {
        change(cpu.read<width>(destination));
    } else {
        cpu.modify<width>(destination, change);
    }
}

template <Alu alu, unsigned width>
void with_immediate(Execution& cpu, Word opcode) {
    apply<alu, width>(cpu, opcode, cpu.fetch<width>());
}

template <Alu alu, unsigned width>
void to_register(Execution& cpu, Word opcode) {
    apply<alu, width>(cpu, upper_register(opcode), cpu.read<width>(opcode));
}

template <Alu alu, unsigned width>
void from_register(Execution& cpu, Word opcode) {
    apply<alu, width>(cpu, opcode, cpu.registers[upper_register(opcode)] & all_bits<width>);
}

template <Alu alu, unsigned width>
void quick(Execution& cpu, Word opcode) {
    apply<alu, width>(cpu, opcode, quick_number(opcode));
}

void quick_to_address(Execution& cpu, Word opcode) {
    cpu.registers[opcode & 15U] += has(opcode, 0x100) ? 0 - quick_number(opcode) : quick_number(opcode);
}

template <Alu alu, unsigned width>
void to_address(Execution& cpu, Word opcode) {
    const Word operand = sign_extend(cpu.read<width>(opcode), 8 * width);
    Word& address = cpu.registers[a0 + upper_register(opcode)];
    const Computed computed = compute<alu, 4>(address, operand, cpu.ccr());
    address = alu == Alu::cmp ? commit(cpu, computed) : computed.value;
}

/// Both operands are data registers, or else both are in memory and move on.
template <Alu alu, unsigned width>
void on_pair(Execution& cpu, Word opcode) {
    const Word mode = flag_if(has(opcode, 8), alu == Alu::cmp ? Execution::increment_mode : Execution::decrement_mode);
    apply<alu, width>(cpu, mode | upper_register(opcode), cpu.read<width>(mode | (opcode & 7U)));
}

template <Alu alu, unsigned width>
void negate(Execution& cpu, Word opcode) {
    cpu.modify<width>(opcode, [&](Word value) { return commit(cpu, compute<alu, width>(0, value, cpu.ccr())); });
}

template <unsigned width>
void complement(Execution& cpu, Word opcode) {
    apply<Alu::bit_eor, width>(cpu, opcode, all_bits<width>);
}

template <unsigned width>
void clr(Execution& cpu, Word opcode) {
    cpu.write<width>(opcode, tested<width>(cpu, 0));
}

template <unsigned width>
void tst(Execution& cpu, Word opcode) {
    tested<width>(cpu, cpu.read<width>(opcode));
}

void tas(Execution& cpu, Word opcode) {
    cpu.modify<1>(opcode, [&](Word value) { return tested<1>(cpu, value) | 0x80U; });
}

void multiply(Execution& cpu, Word opcode) {
    const auto widened = [&](Word value) { return has(opcode, 0x100) ? sign_extend(value, 16) : value & 0xFFFFU; };
    Word& product = cpu.registers[upper_register(opcode)];
    product = tested<4>(cpu, widened(cpu.read<2>(opcode)) * widened(product));
}

void divide(Execution& cpu, Word opcode) {
    const Word divisor = cpu.read<2>(opcode);
    if (divisor == 0) {
        cpu.raise(5, "division by zero");
    }
    Word& dividend = cpu.registers[upper_register(opcode)];
    dividend = commit(cpu, divide_by_word(dividend, divisor, has(opcode, 0x100), cpu.ccr()));
}

template <unsigned width>
void shift_register(Execution& cpu, Word opcode) {
    const Word count = has(opcode, 0x20) ? cpu.registers[upper_register(opcode)] % 64 : quick_number(opcode);
    const auto kind = static_cast<Shift>(opcode >> 3U & 3U);
    cpu.modify<width>(opcode & 7U, [&](Word value) {
        return commit(cpu, shifted<width>(kind, has(opcode, 0x100), value, count, cpu.ccr()));
    });
}

void shift_memory(Execution& cpu, Word opcode) {
    const auto kind = static_cast<Shift>(opcode >> 9U & 3U);
    cpu.modify<2>(opcode,
                  [&](Word value) { return commit(cpu, shifted<2>(kind, has(opcode, 0x100), value, 1, cpu.ccr())); });
}

/// btst, bchg, bclr and bset.
template <unsigned width>
void on_bit(Execution& cpu, Word opcode) {
    const Word number = has(opcode, 0x100) ? cpu.registers[upper_register(opcode)] : cpu.fetch_word();
    const Word bit = 1U << number % (8 * width);
    const auto change = [&](Word value) {
        cpu.set_ccr((cpu.ccr() & ~zero) | flag_if(!has(value, bit), zero));
        return has(opcode, 0x80) ? (value & ~bit) | flag_if(has(opcode, 0x40), bit) : value ^ bit;
    };
    if (has(opcode, 0xC0)) {
        cpu.modify<width>(opcode, change);
    } else {
        change(cpu.read<width>(opcode));
    }
}

// Control.

Address branch_target(Execution& cpu, Word opcode) {
    const Address from = cpu.pc;
    return from + (has(opcode, 0xFF) ? sign_extend(opcode, 8) : cpu.fetch_displacement());
}

void branch(Execution& cpu, Word opcode) {
    const Address target = branch_target(cpu, opcode);
    if (holds(opcode >> 8U, cpu.ccr())) {
        cpu.jump(target);
    }
}

void call(Execution& cpu, Address target) {
    const Address back = cpu.pc;
    cpu.jump(target);
    cpu.push<4>(back);
}

void bsr(Execution& cpu, Word opcode) {
    call(cpu, branch_target(cpu, opcode));
}

void jsr(Execution& cpu, Word opcode) {
    call(cpu, cpu.locate<4>(opcode));
}

void jmp(Execution& cpu, Word opcode) {
    cpu.jump(cpu.locate<4>(opcode));
}

void rts(Execution& cpu, Word /*opcode*/) {
    cpu.jump(cpu.pop<4>());
}

void dbcc(Execution& cpu, Word opcode) {
    const Address target = branch_target(cpu, 0);
    if (holds(opcode >> 8U, cpu.ccr())) {
        return;
    }
    const Address onward = cpu.pc;
    cpu.jump(target);  // The CPU fetches from the target before it looks at the counter.
    Word& counter = cpu.registers[opcode & 7U];
    if ((counter & 0xFFFFU) == 0) {
        cpu.pc = onward;
    }
    Execution::set_low<2>(counter, counter - 1);
}

void scc(Execution& cpu, Word opcode) {
    cpu.write<1>(opcode, flag_if(holds(opcode >> 8U, cpu.ccr()), 0xFF));
}

void nop(Execution& /*cpu*/, Word /*opcode*/) {}

// The status register, and exceptions.

template <Instruction instruction>
void privileged(Execution& cpu, Word opcode) {
    if (!has(cpu.registers[sr], supervisor)) {
        cpu.raise(8, "privilege violation");
    }
    instruction(cpu, opcode);
}

Word status_combined(Execution& cpu, Word opcode) {
    switch (opcode >> 8U) {
        case 0: return cpu.registers[sr] | cpu.fetch_word();
        case 2: return cpu.registers[sr] & cpu.fetch_word();
        default: return cpu.registers[sr] ^ cpu.fetch_word();
    }
}

void logic_to_ccr(Execution& cpu, Word opcode) {
    cpu.set_ccr(status_combined(cpu, opcode));
}

void logic_to_sr(Execution& cpu, Word opcode) {
    cpu.set_sr(status_combined(cpu, opcode));
}

void move_to_ccr(Execution& cpu, Word opcode) {
    cpu.set_ccr(cpu.read<2>(opcode));
}

void move_to_sr(Execution& cpu, Word opcode) {
    cpu.set_sr(cpu.read<2>(opcode));
}

void move_from_sr(Execution& cpu, Word opcode) {
    cpu.write<2>(opcode, cpu.registers[sr]);
}

void move_usp(Execution& cpu, Word opcode) {
    Word& address = cpu.registers[a0 + (opcode & 7U)];
    if (has(opcode, 8)) {
        address = cpu.registers[other_sp];
    } else {
        cpu.registers[other_sp] = address;
    }
}

void stop(Execution& cpu, Word /*opcode*/) {
    cpu.set_sr(cpu.fetch_word());
    cpu.pc = cpu.at;
}

void rte(Execution& cpu, Word opcode) {
    const Word status = cpu.pop<2>();
    rts(cpu, opcode);
    cpu.set_sr(status);
}

void rtr(Execution& cpu, Word opcode) {
    cpu.set_ccr(cpu.pop<2>());
    rts(cpu, opcode);
}

void chk(Execution& cpu, Word opcode) {
    const auto bound = static_cast<std::int16_t>(cpu.read<2>(opcode));
    const auto value = static_cast<std::int16_t>(cpu.registers[upper_register(opcode)]);
    if (value < 0 || value > bound) {
        cpu.raise(6, "chk out of bounds");
    }
    cpu.set_ccr((cpu.ccr() & extend) | flag_if(value == 0, zero));
}

void trap(Execution& cpu, Word opcode) {
    cpu.raise(32 + static_cast<int>(opcode & 15U), "trap instruction");
}

void trapv(Execution& cpu, Word /*opcode*/) {
    if (has(cpu.ccr(), overflow)) {
        cpu.raise(7, "trapv with overflow set");
    }
}

void illegal(Execution& cpu, Word opcode) {
    switch (opcode >> 12U) {
        case 0xA: cpu.raise(10, "line-A instruction");
        case 0xF: cpu.raise(11, "line-F instruction");
        default: cpu.raise(4, "illegal instruction");
    }
}

// Which of them an opcode is.

template <Alu alu, unsigned width>
Instruction with_alu(Operation operation) {
    switch (operation) {
        case Operation::with_immediate: return with_immediate<alu, width>;
        case Operation::to_register: return to_register<alu, width>;
        default: return from_register<alu, width>;
    }
}

/// The operation is in the opcode's top four bits or, if those are 0, in the next three.
template <unsigned width>
Instruction two_operands(Operation operation, Word opcode) {
    switch (operation == Operation::with_immediate ? upper_register(opcode) : opcode >> 12U) {
        case 0:
        case 0x8: return with_alu<Alu::bit_or, width>(operation);
        case 1:
        case 0xC: return with_alu<Alu::bit_and, width>(operation);
        case 2:
        case 0x9: return with_alu<Alu::sub, width>(operation);
        case 3:
        case 0xD: return with_alu<Alu::add, width>(operation);
        case 5: return with_immediate<Alu::bit_eor, width>;
        case 6: return with_immediate<Alu::cmp, width>;
        default: return has(opcode, 0x100) ? from_register<Alu::bit_eor, width> : to_register<Alu::cmp, width>;
    }
}

template <unsigned width>
Instruction on_address(Word opcode) {
    switch (opcode >> 12U) {
        case 0x9: return to_address<Alu::sub, width>;
        case 0xD: return to_address<Alu::add, width>;
        default: return to_address<Alu::cmp, width>;
    }
}

template <unsigned width>
Instruction instruction_of(Operation operation, Word opcode) {
    const Word mode = opcode >> 3U & 7U;
    switch (operation) {
        case Operation::with_immediate:
        case Operation::to_register:
        case Operation::from_register: return two_operands<width>(operation, opcode);
        case Operation::to_address: return on_address<width>(opcode);
        case Operation::quick:
            if (mode == 1) {
                return quick_to_address;
            }
            return has(opcode, 0x100) ? quick<Alu::sub, width> : quick<Alu::add, width>;
        case Operation::bit_immediate:
        case Operation::bit_register: return mode == 0 ? on_bit<4> : on_bit<1>;
        case Operation::move: return (opcode >> 6U & 7U) == 1 ? movea<width> : move<width>;
        case Operation::movem_to_memory: return has(opcode, 0x40) ? movem_to_memory<4> : movem_to_memory<2>;
        case Operation::movem_to_registers: return has(opcode, 0x40) ? movem_to_registers<4> : movem_to_registers<2>;
        case Operation::ext: return has(opcode, 0x40) ? ext<4> : ext<2>;
        case Operation::branch: return (opcode >> 8U & 15U) == 1 ? bsr : branch;
        case Operation::abcd: return on_pair<Alu::abcd, 1>;
        case Operation::addx: return on_pair<Alu::addx, width>;
        case Operation::chk: return chk;
        case Operation::clr: return clr<width>;
        case Operation::cmpm: return on_pair<Alu::cmp, width>;
        case Operation::complement: return complement<width>;
        case Operation::dbcc: return dbcc;
        case Operation::divide: return divide;
        case Operation::exg: return exg;
        case Operation::jmp: return jmp;
        case Operation::jsr: return jsr;
        case Operation::lea: return lea;
        case Operation::link: return link;
        case Operation::logic_to_ccr: return logic_to_ccr;
        case Operation::logic_to_sr: return privileged<logic_to_sr>;
        case Operation::move_from_sr: return move_from_sr;
        case Operation::move_to_ccr: return move_to_ccr;
        case Operation::move_to_sr: return privileged<move_to_sr>;
        case Operation::move_usp: return privileged<move_usp>;
        case Operation::movep: return movep;
        case Operation::moveq: return moveq;
        case Operation::multiply: return multiply;
        case Operation::nbcd: return negate<Alu::sbcd, 1>;
        case Operation::neg: return negate<Alu::sub, width>;
        case Operation::negx: return negate<Alu::subx, width>;
        case Operation::nop: return nop;
        case Operation::pea: return pea;
        case Operation::reset: return privileged<nop>;
        case Operation::rotate_memory:
        case Operation::shift_memory: return shift_memory;
        case Operation::rte: return privileged<rte>;
        case Operation::rtr: return rtr;
        case Operation::rts: return rts;
        case Operation::sbcd: return on_pair<Alu::sbcd, 1>;
        case Operation::scc: return scc;
        case Operation::shift_register: return shift_register<width>;
        case Operation::stop: return privileged<stop>;
        case Operation::subx: return on_pair<Alu::subx, width>;
        case Operation::swap: return swap;
        case Operation::tas: return tas;
        case Operation::trap: return trap;
        case Operation::trapv: return trapv;
        case Operation::tst: return tst<width>;
        case Operation::unlk: return unlk;
        case Operation::illegal: break;
    }
    return illegal;
}

}  // namespace
}  // namespace run

const std::vector<Instruction>& instructions() {
    static const std::vector<Instruction> all = [] {
        constexpr std::array by_width{run::instruction_of<1>, run::instruction_of<2>, run::instruction_of<4>};
        std::vector<Instruction> found;
        for (std::uint32_t opcode = 0; opcode <= 0xFFFF; ++opcode) {
            const Form form = form_of(opcode);
            found.push_back(by_width.at(form.width / 2)(form.operation, opcode));
        }
        return found;
    }();
    return all;
}

}  // namespace lockstep::cpu::m68000
