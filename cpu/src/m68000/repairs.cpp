#include "m68000/repairs.hpp"

#include <utility>

#include <fmt/format.h>

#include "basic_machine.hpp"
#include "m68000/arithmetic.hpp"
#include "m68000/registers.hpp"

namespace lockstep::cpu::m68000 {
namespace {

using enum Operation;

/// One instruction in progress. After its first trap, it makes no more accesses.
class Execution {
public:
    Execution(const Decoded& decoded, Address pc, Registers& registers, const Memory& memory, Bus& bus)
        : decoded_(decoded),
          opcode_(decoded.opcode),
          at_(pc),
          next_(pc + decoded.flow.size),
          registers_(registers),
          memory_(memory),
          bus_(bus) {}

    std::optional<Result> run(Address& pc) {
        if (is_privileged() && (registers_[sr] & supervisor) == 0) {
            raise(8, "privilege violation");
        } else {
            execute();
        }
        pc = next_;
        return std::move(trap_);
    }

private:
    /// Where an operand's value is.
    struct Place {
        std::uint32_t* reg = nullptr;
        Address address = 0;
        bool immediate = false;
    };

    bool is_privileged() const {
        const Operation operation = decoded_.operation;
        return operation == logic_to_sr || operation == move_to_sr || operation == move_usp || operation == reset ||
               operation == rte || operation == stop;
    }

    void execute() {
        const Operand& operand = decoded_.operands[0];
        switch (decoded_.operation) {
            case abcd: combine_bytes(add_decimal); break;
            case sbcd: combine_bytes(subtract_decimal); break;
            case addx_memory: combine_bytes(add_extended); break;
            case subx_memory: combine_bytes(subtract_extended); break;
            case nbcd: modify(operand, [&](std::uint32_t value) { return subtract_decimal(0, value, ccr()); }); break;
            case shift_memory:
                modify(operand, [&](std::uint32_t value) {
                    return shift_word(value, (opcode_ & 0x100U) != 0, (opcode_ & 0x200U) == 0);
                });
                break;
            case divs:
            case divu: divide(read(locate(operand))); break;
            case chk: check_bounds(read(locate(operand))); break;
            case jsr: call_subroutine(locate(operand).address); break;
            case branch: branch_to_odd_address(); break;
            case dbcc: loop_to_odd_address(); break;
            case unlk: registers_[sp] = load(registers_[sp], 4); break;
            case movem_to_registers:
                load(locate({operand.mode == Mode::increment ? Mode::indirect : operand.mode, operand.reg,
                             operand.extension})
                         .address,
                     2);
                break;
            case move_from_sr: write(locate(operand), registers_[sr]); break;
            case move_to_sr: set_sr(read(locate(operand))); break;
            case logic_to_sr: combine_with_sr(peek(memory_, at_ + 2, 2)); break;
            case move_usp: copy_user_stack_pointer(registers_[a0 + (opcode_ & 7U)]); break;
            case reset: break;
            case stop:
                set_sr(peek(memory_, at_ + 2, 2));
                next_ = at_;
                break;
            case rte:
            case rtr: return_with_status(); break;
            case Operation::trap: raise(32 + static_cast<int>(opcode_ & 15U), "trap instruction"); break;
            case trapv:
                if ((ccr() & overflow) != 0) {
                    raise(7, "trapv with overflow set");
                }
                break;
            case illegal: raise_illegal(); break;
            default: trap_ = refusal(at_, "code that was changed as data after it first ran");
        }
    }

    void raise(int vector, std::string_view cause) {
        if (!trap_) {
            trap_ = cpu::trap(at_, vector, cause);
        }
    }

    void raise_illegal() {
        switch (opcode_ >> 12U) {
            case 0xA: raise(10, "line-A instruction"); break;
            case 0xF: raise(11, "line-F instruction"); break;
            default: raise(4, "illegal instruction");
        }
    }

    std::uint32_t ccr() const { return registers_[sr] & ccr_bits; }
    void set_ccr(std::uint32_t flags) { registers_[sr] = (registers_[sr] & ~ccr_bits) | (flags & ccr_bits); }
    std::uint32_t& data_register() { return registers_[d0 + (opcode_ >> 9U & 7U)]; }
    std::uint32_t width_mask() const { return ~0U >> (32 - 8 * decoded_.width); }

    void set_sr(std::uint32_t value) {
        if (((value ^ registers_[sr]) & supervisor) != 0) {
            std::swap(registers_[sp], registers_[other_sp]);
        }
        registers_[sr] = value & sr_bits;
    }

    std::uint32_t load(Address address, unsigned width) {
        std::uint32_t value = 0;
        if (!trap_) {
            trap_ = bus_.read(at_, address, width, value);
        }
        return value;
    }

    void store(Address address, unsigned width, std::uint32_t value) {
        if (!trap_) {
            trap_ = bus_.write(at_, address, width, value);
        }
    }

    Address index(std::uint32_t extension) const {
        const std::uint32_t value = registers_[extension >> 12U];
        return sign_extend(extension, 8) + ((extension & 0x800U) != 0 ? value : sign_extend(value, 16));
    }

    Place locate(const Operand& operand) {
        std::uint32_t& base = registers_[a0 + operand.reg];
        const std::uint32_t word = peek(memory_, operand.extension, 2);
        const unsigned stride = a0 + operand.reg == sp ? std::max(decoded_.width, 2U) : decoded_.width;
        switch (operand.mode) {
            case Mode::data: return {.reg = &registers_[d0 + operand.reg]};
            case Mode::indirect: return {.address = base};
            case Mode::increment: return {.address = std::exchange(base, base + stride)};
            case Mode::decrement: return {.address = base -= stride};
            case Mode::displaced: return {.address = base + sign_extend(word, 16)};
            case Mode::indexed: return {.address = base + index(word)};
            case Mode::absolute_word: return {.address = sign_extend(word, 16)};
            case Mode::absolute_long: return {.address = peek(memory_, operand.extension, 4)};
            case Mode::pc_displaced: return {.address = operand.extension + sign_extend(word, 16)};
            case Mode::pc_indexed: return {.address = operand.extension + index(word)};
            default: return {.address = operand.extension, .immediate = true};
        }
    }

    std::uint32_t read(const Place& place) {
        if (place.immediate) {
            return peek(memory_, place.address, 2);
        }
        return place.reg != nullptr ? *place.reg & width_mask() : load(place.address, decoded_.width);
    }

    void write(const Place& place, std::uint32_t value) {
        if (place.reg != nullptr) {
            *place.reg = (*place.reg & ~width_mask()) | (value & width_mask());
        } else {
            store(place.address, decoded_.width, value);
        }
    }

    template <class Change>
    void modify(const Operand& operand, Change change) {
        const Place place = locate(operand);
        const Computed computed = change(read(place));
        write(place, computed.value);
        set_ccr(computed.flags);
    }

    void combine_bytes(Computed (*combine)(std::uint32_t, std::uint32_t, std::uint32_t)) {
        const Mode mode = (opcode_ & 8U) != 0 ? Mode::decrement : Mode::data;
        const std::uint32_t source = read(locate({mode, opcode_ & 7U}));
        modify({mode, opcode_ >> 9U & 7U}, [&](std::uint32_t value) { return combine(value, source, ccr()); });
    }

    void divide(std::uint32_t divisor) {
        if (divisor == 0) {
            raise(5, "division by zero");
            return;
        }
        const Computed computed = divide_by_word(data_register(), divisor, decoded_.operation == divs, ccr());
        data_register() = computed.value;
        set_ccr(computed.flags);
    }

    void check_bounds(std::uint32_t bound) {
        const auto value = static_cast<std::int16_t>(data_register());
        if (value < 0 || value > static_cast<std::int16_t>(bound)) {
            raise(6, "chk out of bounds");
        }
        set_ccr((ccr() & extend) | (value == 0 ? zero : 0));
    }

    void call_subroutine(Address target) {
        store(registers_[sp] -= 4, 4, next_);
        next_ = target;
    }

    void branch_to_odd_address() {
        const std::uint32_t test = opcode_ >> 8U & 15U;
        if (test < 2 || holds(test, ccr())) {
            trap_ = address_error(at_, decoded_.flow.target.value_or(0));
        }
    }

    // The CPU fetches from the target before it looks at the counter.
    void loop_to_odd_address() {
        if (!holds(opcode_ >> 8U & 15U, ccr())) {
            trap_ = address_error(at_, decoded_.flow.target.value_or(0));
        }
    }

    void combine_with_sr(std::uint32_t value) {
        switch (opcode_ >> 8U) {
            case 0: set_sr(registers_[sr] | value); break;
            case 2: set_sr(registers_[sr] & value); break;
            default: set_sr(registers_[sr] ^ value);
        }
    }

    void copy_user_stack_pointer(std::uint32_t& reg) {
        if ((opcode_ & 8U) != 0) {
            reg = registers_[other_sp];
        } else {
            registers_[other_sp] = reg;
        }
    }

    void return_with_status() {
        const std::uint32_t status = load(registers_[sp], 2);
        next_ = load(registers_[sp] + 2, 4);
        registers_[sp] += 6;
        if (decoded_.operation == rte) {
            set_sr(status);
        } else {
            set_ccr(status);
        }
    }

    const Decoded& decoded_;
    std::uint32_t opcode_;
    Address at_;
    Address next_;
    Registers& registers_;
    const Memory& memory_;
    Bus& bus_;
    std::optional<Result> trap_;
};

}  // namespace

bool needs_repair(const Memory& memory, Address address, const Decoded& decoded) {
    const bool low_is_a7 = (decoded.opcode & 7U) == 7;
    switch (decoded.operation) {
        case other:
        case bit_immediate:
        case jmp:
        case move:
        case moveq:
        case quick:
        case rts: return false;
        case addx_memory:
        case subx_memory: return low_is_a7 || (decoded.opcode >> 9U & 7U) == 7;
        case jsr: return low_is_a7 && decoded.operands[0].mode == Mode::indirect;
        case unlk: return low_is_a7;
        case branch:
        case dbcc: return (decoded.flow.target.value_or(0) & 1U) != 0;
        case movem_to_registers: return peek(memory, address + 2, 2) == 0;
        default: return true;
    }
}

bool is_ordinary_division(std::uint32_t opcode, const Registers& registers) {
    const std::uint32_t divisor = registers[opcode & 7U] & 0xFFFFU;
    return divisor != 0 &&
           (divide_by_word(registers[opcode >> 9U & 7U], divisor, (opcode & 0x100U) != 0, 0).flags & overflow) == 0;
}

std::optional<Result> run_repaired(const Decoded& decoded, Address& pc, Registers& registers, const Memory& memory,
                                   Bus& bus) {
    return Execution(decoded, pc, registers, memory, bus).run(pc);
}

Result address_error(Address at, Address address) {
    return cpu::trap(at, 3, fmt::format("address error: 0x{:06X} is odd", address & 0xFFFFFFU));
}

}  // namespace lockstep::cpu::m68000
