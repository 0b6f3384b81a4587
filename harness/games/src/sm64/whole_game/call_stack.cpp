// A cartridge has no table of routines. So a routine is left by finding any way through its code to a return, and
// carrying out only those instructions on the way that touch its stack frame.
#include "call_stack.hpp"

#include <map>
#include <set>

#include "sm64/port.hpp"

namespace lockstep::games::sm64 {
namespace {

constexpr std::size_t most_open_calls = 256;
constexpr std::size_t longest_routine = 8192;  // In instructions.

class MipsWord {
public:
    enum Operation : u32 { special, regimm, j, jal, beq, addiu = 9, cop1 = 17, lw = 35, sw = 43, ldc1 = 53, sdc1 = 61 };
    enum Register : u32 { sp = 29, ra = 31 };

    /// What is not in RAM reads as a `nop`.
    MipsWord(const cpu::Memory& ram, cpu::Address at) : at_(at), bits_(ram.contains(at, 4) ? ram.read<u32>(at) : 0) {}

    u32 operation() const { return bits_ >> 26U; }
    u32 rs() const { return (bits_ >> 21U) & 31U; }
    u32 rt() const { return (bits_ >> 16U) & 31U; }
    u32 immediate() const { return wrap<u32>(i32{wrap<i16>(bits_)}); }

    bool is_return() const { return bits_ == 0x03E00008; }
    bool is_call_by_register() const { return operation() == special && (bits_ & 63U) == 9; }
    bool always_jumps() const { return operation() == j || (operation() == beq && rs() == rt()); }
    bool is_branch() const {
        constexpr u32 on_condition = 8;
        return operation() == regimm || (operation() & ~0x13U) == beq || (operation() == cop1 && rs() == on_condition);
    }
    /// Its delay slot runs only if it is taken.
    bool is_likely() const {
        return is_branch() && (operation() == regimm || operation() == cop1 ? (rt() & 2U) != 0 : operation() > cop1);
    }
    cpu::Address target() const {
        return is_branch() ? at_ + 4 + 4 * immediate() : (at_ & 0xF0000000U) | (bits_ & 0x03FFFFFFU) << 2U;
    }

private:
    cpu::Address at_;
    u32 bits_;
};

/// One way through a routine.
struct WayOut {
    ThreadContext thread;
    std::map<cpu::Address, u32> stored;  ///< By a prologue that had not yet run.

    u32 load(const cpu::Memory& ram, cpu::Address at) const {
        const auto found = stored.find(at);
        return found != stored.end() ? found->second : ram.contains(at, 4) ? ram.read<u32>(at) : 0;
    }

    void carry_out(const cpu::Memory& ram, cpu::Address pc) {
        static const u32 f0 = cpu::architecture(cpu::Kind::vr4300).find_register("f0").value().index;
        cpu::Registers& registers = thread.registers;
        const MipsWord word(ram, pc);
        if (word.rs() != MipsWord::sp) {
            return;
        }
        const cpu::Address at = registers[MipsWord::sp] + word.immediate();
        const u32 even = f0 + (word.rt() & ~1U);
        switch (word.operation()) {
            case MipsWord::addiu: registers[word.rt()] = at; break;
            case MipsWord::lw: registers[word.rt()] = load(ram, at); break;
            case MipsWord::sw: stored[at] = registers[word.rt()]; break;
            case MipsWord::ldc1:
                registers[even + 1] = load(ram, at);
                registers[even] = load(ram, at + 4);
                break;
            case MipsWord::sdc1:
                stored[at] = registers[even + 1];
                stored[at + 4] = registers[even];
                break;
            default: break;
        }
    }
};

/// Nothing if the routine never returns. The jump of a `switch` is passed, which leads into its first case.
std::optional<ThreadContext> after_return(const cpu::Memory& ram, const ThreadContext& thread) {
    std::vector<WayOut> ways{{thread}};
    std::set<cpu::Address> seen;
    while (!ways.empty() && seen.size() < longest_routine) {
        WayOut& way = ways.back();
        const cpu::Address pc = way.thread.pc;
        const MipsWord word(ram, pc);
        if (!seen.insert(pc).second) {
            ways.pop_back();
        } else if (word.is_return()) {
            way.thread.pc = way.thread.registers[MipsWord::ra];
            way.carry_out(ram, pc + 4);
            return way.thread;
        } else if (word.always_jumps()) {
            way.carry_out(ram, pc + 4);
            way.thread.pc = word.target();
        } else if (word.is_branch()) {
            WayOut not_taken = way;
            not_taken.thread.pc = pc + (word.is_likely() ? 8 : 4);
            way.carry_out(ram, pc + 4);
            way.thread.pc = word.target();
            ways.push_back(std::move(not_taken));
        } else {
            way.carry_out(ram, pc);
            way.thread.pc += 4;
        }
    }
    return std::nullopt;
}

/// It is taken to follow the return of the one before.
cpu::Address start_of_routine(const cpu::Memory& ram, cpu::Address within) {
    cpu::Address start = within;
    while (within - start < 4 * longest_routine && !MipsWord(ram, start - 8).is_return()) {
        start -= 4;
    }
    while (start != within && ram.contains(start, 4) && ram.read<u32>(start) == 0) {
        start += 4;
    }
    return start;
}

}  // namespace

std::vector<OpenCall> open_calls(const cpu::Memory& ram, const ThreadContext& thread) {
    std::vector<OpenCall> calls;
    while (calls.size() < most_open_calls) {
        const ThreadContext inner = calls.empty() ? thread : calls.back().after;
        const auto after = after_return(ram, inner);
        const MipsWord call(ram, after ? after->pc - 8 : 0);
        if (!after || (call.operation() != MipsWord::jal && !call.is_call_by_register())) {
            break;
        }
        calls.push_back({call.is_call_by_register() ? start_of_routine(ram, inner.pc) : call.target(), *after});
    }
    return calls;
}

bool has_call(const cpu::Memory& ram, cpu::Address first, cpu::Address end, cpu::Address routine) {
    for (cpu::Address at = first; at < end && at - first < 4 * longest_routine; at += 4) {
        if (const MipsWord word(ram, at); word.operation() == MipsWord::jal && word.target() == routine) {
            return true;
        }
    }
    return false;
}

}  // namespace lockstep::games::sm64
