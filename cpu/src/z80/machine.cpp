// The Z80 on z80ex.
#include <algorithm>
#include <new>

#include <z80ex/z80ex.h>

#include "basic_machine.hpp"
#include "cpu/free_z80.hpp"
#include "machines.hpp"
#include "z80/decode.hpp"
#include "z80/needs.hpp"
#include "z80/registers.hpp"
#include "z80/repairs.hpp"

namespace lockstep::cpu {
namespace z80 {
namespace {

/// Indexed like Registers.
constexpr std::array register_ids{regAF, regBC, regDE, regHL, regAF_, regBC_, regDE_,  regHL_,
                                  regIX, regIY, regSP, regI,  regR,   regIM,  regIFF1, regIFF2};

constexpr Address longest_instruction = 4;

/// Every address may hold code, so these count as returns only when they are jumped to.
constexpr Address own_return = 0xFFFF;
constexpr Address callers_return = 0xFFFE;

struct CpuDestroyer {
    void operator()(Z80EX_CONTEXT* cpu) const { z80ex_destroy(cpu); }
};

class Z80 final : public BasicMachine, public FreeZ80 {
public:
    explicit Z80(std::span<const Region> regions) : BasicMachine(Kind::z80, regions) {
        const auto no_interrupt = [](Z80EX_CONTEXT*, void*) -> Z80EX_BYTE { return 0xFF; };
        cpu_.reset(z80ex_create(on_read, this, on_write, this, on_input, this, on_output, this, no_interrupt, this));
        if (!cpu_) {
            throw std::bad_alloc();
        }
        for (const Region& region : regions) {
            std::fill_n(present_.begin() + region.at, region.size, true);
        }
        for (Address address = 0; address < notable_.size(); ++address) {
            notable_[address] = is_always_notable(address);
        }
        all_present_ = std::ranges::count(present_, false) == 0;
    }

    void connect_ports(std::function<std::uint8_t(std::uint16_t)> read) override { read_port_ = std::move(read); }
    void watch_ports(std::function<void(std::uint16_t, std::uint8_t)> write) override {
        write_port_ = std::move(write);
    }

    void remove_hooks() override { hooked_ = false; }

    Stepped step(Address address) override {
        t_states_ = 0;
        Stepped stepped = BasicMachine::step(address);
        stepped.t_states = static_cast<int>(t_states_);
        return stepped;
    }

    /// A whole program's writes are not listed.
    void set_free(std::uint32_t rom_size) {
        const auto write = [](Z80EX_CONTEXT*, Z80EX_WORD address, Z80EX_BYTE value, void* machine) {
            if (address >= self(machine).rom_size_) {
                self(machine).byte(address) = value;
            }
        };
        rom_size_ = rom_size;
        z80ex_set_memwrite_callback(cpu_.get(), write, this);
    }

    Machine& machine() override { return *this; }

    void stop_at(Address address) override { notable_.at(address) = stops_.at(address) = true; }

    Ran run_for(Position& position, std::uint32_t fetches) override {
        Address& pc = position.pc &= 0xFFFFU;
        put_registers(pc);
        fault_.reset();
        previous_.reset();
        fetches_ = 0;
        do {
            // z80ex stays on a halt.
            const Address next = run_instruction(pc, true);
            pc = get(regPC);
            position.halted = next != pc;
            // No plain instruction has more than two fetches.
            std::uint64_t sure_to_fit = (fetches - std::min(fetches_, fetches)) / 2;
            run_plain_instructions(pc, sure_to_fit);
        } while (fetches_ < fetches && !stops_[pc] && !fault_);
        get_registers();
        registers()[q] = latched_flags(registers()[af]) & 0xFFU;
        return {fetches_, fault_.value_or(Result{.stop = stops_[pc] ? Stop::exit : Stop::budget, .at = pc})};
    }

    bool interrupt(Position& position) override {
        if (registers()[iff1] == 0) {
            return false;
        }
        put_registers((position.pc + (position.halted ? 1 : 0)) & 0xFFFFU);
        z80ex_int(cpu_.get());
        get_registers();
        position = {.pc = get(regPC)};
        return true;
    }

private:
    struct Opcode {
        std::uint8_t prefix = 0;
        std::uint8_t code = 0;
    };

    static Z80& self(void* machine) { return *static_cast<Z80*>(machine); }

    /// Runs a prefix, or the rest of an instruction.
    void fetch(Z80EX_CONTEXT* cpu) {
        t_states_ += z80ex_step(cpu);
        ++fetches_;
    }

    static Z80EX_BYTE on_read(Z80EX_CONTEXT* /*cpu*/, Z80EX_WORD address, int is_opcode, void* machine) {
        Z80& z80 = self(machine);
        if (!z80.present_[address] || z80.lists_reads()) [[unlikely]] {
            return z80.checked_read(address, is_opcode != 0);
        }
        return z80.bytes_[address];
    }

    static Z80EX_BYTE read_from(Z80EX_CONTEXT* /*cpu*/, Z80EX_WORD address, int /*is_opcode*/, void* bytes) {
        return static_cast<Z80EX_BYTE*>(bytes)[address];
    }

    /// With memory at every address, only a list of reads needs to see them.
    void connect_reads() {
        if (!hooked_ || (all_present_ && !lists_reads())) {
            z80ex_set_memread_callback(cpu_.get(), read_from, &byte(0));
        } else {
            z80ex_set_memread_callback(cpu_.get(), on_read, this);
        }
    }

    static void on_write(Z80EX_CONTEXT* /*cpu*/, Z80EX_WORD address, Z80EX_BYTE value, void* machine) {
        Z80& z80 = self(machine);
        if (z80.fault_) {
            return;
        }
        if (z80.note_write(address, 1)) {
            z80.byte(address) = value;
        } else {
            z80.fault_ = z80.bad_access(z80.at_, Use::write, address);
        }
    }

    static Z80EX_BYTE on_input(Z80EX_CONTEXT* /*cpu*/, Z80EX_WORD port, void* machine) {
        self(machine).last_port_ = port;
        return self(machine).read_port_ ? self(machine).read_port_(port) : 0xFF;
    }

    static void on_output(Z80EX_CONTEXT* /*cpu*/, Z80EX_WORD port, Z80EX_BYTE value, void* machine) {
        if (self(machine).write_port_) {
            self(machine).write_port_(port, value);
        }
    }

    [[gnu::noinline]] Z80EX_BYTE checked_read(Address address, bool is_opcode) {
        if (!present_[address]) {
            fault_ = fault_ ? fault_ : bad_access(at_, is_opcode ? Use::fetch : Use::read, address);
        } else if (!is_opcode && ((address - at_) & 0xFFFFU) >= decode(memory(), at_).flow.size) {
            note_read(address, 1);
        }
        return byte(address);
    }

    Returns returns() const override { return {own_return, callers_return}; }

    std::optional<Result> pass_return_address(Address address, Address entry) override {
        const Address top = registers()[sp] = (registers()[sp] - 2) & 0xFFFFU;
        if (!note_write(top, 2)) {
            return bad_access(entry, Use::write, top);
        }
        byte(top) = static_cast<std::uint8_t>(address);
        byte(top + 1) = static_cast<std::uint8_t>(address >> 8U);
        return std::nullopt;
    }

    Result run(Address& pc, const Call& call, bool single) override {
        pc &= 0xFFFFU;
        put_registers(pc);
        for (const Address exit : call.exits) {
            notable_[exit & 0xFFFFU] = true;
        }
        Result result = hooked_ ? run_to_end(pc, call, single) : run_unhooked(pc, call);
        for (const Address exit : call.exits) {
            notable_[exit & 0xFFFFU] = is_always_notable(exit & 0xFFFFU);
        }
        get_registers();
        return result;
    }

    Result run_to_end(Address& pc, const Call& call, bool single) {
        fault_.reset();
        at_ = pc;
        previous_.reset();
        for (std::uint64_t budget = call.budget;; --budget) {
            if (!tracing()) {
                run_plain_instructions(pc, budget);
            }
            if (fault_) {
                return std::move(*fault_);
            }
            if (pc >= callers_return && !single && has_jumped_to(pc)) {
                return {.stop = pc == own_return ? Stop::returned : Stop::returned_past_caller};
            }
            for (std::size_t exit = 0; exit < call.exits.size(); ++exit) {
                if ((call.exits[exit] & 0xFFFFU) == pc) {
                    return {.stop = Stop::exit, .exit = exit};
                }
            }
            if (budget == 0) {
                return {.stop = Stop::budget, .at = pc};
            }
            if (!present_[pc]) {
                return bad_access(at_, Use::fetch, pc);
            }
            if (tracing()) {
                get_registers();
                begin_step(pc);
            }
            pc = run_instruction(pc, single);
            if (fault_) {
                return std::move(*fault_);
            }
        }
    }

    /// Most instructions need nothing of the host but a note of where they led.
    void run_plain_instructions(Address& next, std::uint64_t& left) {
        Z80EX_CONTEXT* const cpu = cpu_.get();
        Address pc = next;
        std::uint64_t budget = left;
        Opcode last;
        for (; budget != 0 && !notable_[pc] && !fault_; --budget) {
            Opcode opcode{.code = bytes_[pc]};
            Need need = needs[opcode.code];
            if (need == Need::second_byte) {
                opcode = {opcode.code, bytes_[(pc + 1) & 0xFFFFU]};
                need = need_after(opcode.prefix, opcode.code);
            }
            if (need == Need::care) {
                break;
            }
            at_ = pc;
            last = opcode;
            if (opcode.prefix != 0) {  // z80ex stops after it.
                fetch(cpu);
            }
            fetch(cpu);
            pc = need >= Need::next_address ? z80ex_get_reg(cpu, regPC) : (pc + static_cast<Address>(need)) & 0xFFFFU;
            if (need == Need::outcome) {
                note_outcome(opcode.code, at_, pc);
            }
        }
        if (budget != left) {
            previous_ = last;
        }
        next = pc;
        left = budget;
    }

    bool is_always_notable(Address address) const { return !present_[address] || address >= callers_return; }

    Result run_unhooked(Address& pc, const Call& call) {
        const auto write = [](Z80EX_CONTEXT*, Z80EX_WORD address, Z80EX_BYTE value, void* bytes) {
            static_cast<Z80EX_BYTE*>(bytes)[address] = value;
        };
        z80ex_set_memwrite_callback(cpu_.get(), write, &byte(0));
        while (!notable_[pc]) {
            z80ex_step(cpu_.get());
            pc = get(regPC);
        }
        return exit_at(pc, call).value_or(
            Result{.stop = pc == own_return ? Stop::returned : Stop::returned_past_caller});
    }

    bool has_jumped_to(Address pc) const {
        return pc - at_ > longest_instruction || (pc != at_ && pc != at_ + decode(memory(), at_).flow.size);
    }

    Address run_instruction(Address pc, bool single) {
        at_ = pc;
        Opcode opcode{.code = byte(pc)};
        Address opcode_at = pc;
        const std::uint32_t af_before = get(regAF);
        // z80ex stops after each prefix.
        for (fetch(cpu_.get()); z80ex_last_op_type(cpu_.get()) != 0; fetch(cpu_.get())) {
            opcode = {z80ex_last_op_type(cpu_.get()), byte(++opcode_at)};
            if (opcode_at - pc > longest_instruction && !fault_) {
                fault_ = refusal(pc, "a run of more than four prefixes");
            }
            if (fault_) {
                return pc;
            }
            if (is_index_prefix(opcode.prefix) && opcode.code == bits_prefix) {
                opcode = {bits_prefix, byte(opcode_at + 2)};
            }
        }
        pc = get(regPC);
        if (opcode.prefix == extended_prefix) {
            repair_extended(opcode.code, opcode_at, pc);
        } else if (const std::uint8_t plain = opcode.prefix == bits_prefix ? 0 : opcode.code; is_conditional(plain)) {
            note_outcome(plain, opcode_at, pc);
        } else if ((plain & 0xF7U) == 0x37) {  // scf, ccf
            set_flags(flags_after_carry_change(af_before, latched_flags(af_before), get(regAF)));
        } else if (plain == halt) {
            pc = (opcode_at + 1) & 0xFFFFU;
            fault_ = single ? std::nullopt : std::optional(refusal(at_, "halt waits for an interrupt"));
        }
        previous_ = opcode;
        return pc;
    }

    std::uint32_t latched_flags(std::uint32_t af_before) {
        if (!previous_) {
            return registers()[q];
        }
        return sets_flags(previous_->prefix, previous_->code) ? af_before : 0;
    }

    void repair_extended(std::uint8_t code, Address opcode_at, Address pc) {
        if ((code & 0xF4U) == 0xB0 && pc == ((opcode_at - 1) & 0xFFFFU)) {
            const std::uint32_t flags = flags_while_repeating(pc, get(regAF));
            set_flags((code & 2U) != 0 ? flags_while_repeating_io(get(regBC) >> 8U, flags) : flags);
        } else if ((code & 0xF7U) == 0x40) {  // in b,(c) and in c,(c)
            set_memptr(last_port_ + 1U, pc);
        }
    }

    void note_outcome(std::uint8_t code, Address opcode_at, Address pc) {
        const Address jump_size = code < 0x40 ? 2 : 3;
        const Address size = (code & 0xC7U) == 0xC0 ? 1 : jump_size;
        const Address next = (opcode_at + size) & 0xFFFFU;
        const Address operand = byte(opcode_at + 1) | (size == 3 ? Address{byte(opcode_at + 2)} << 8U : 0U);
        const bool leads_to_next = (size == 2 && operand == 0) || (size == 3 && operand == next);
        if (!leads_to_next) {
            cover(at_, pc != next);
        }
    }

    /// z80ex has no access to MEMPTR, but a jump leaves its target there.
    void set_memptr(std::uint32_t value, Address pc) {
        std::array<Z80EX_BYTE, 3> jump{0xC3, static_cast<Z80EX_BYTE>(value), static_cast<Z80EX_BYTE>(value >> 8U)};
        const std::uint32_t refresh = get(regR);
        z80ex_set_memread_callback(cpu_.get(), read_from, jump.data());
        set(regPC, 0);
        z80ex_step(cpu_.get());
        connect_reads();
        set(regR, refresh);
        set(regPC, pc);
    }

    void put_registers(Address pc) {
        z80ex_reset(cpu_.get());
        set_memptr(registers()[wz], pc);
        for (std::size_t index = 0; index < register_ids.size(); ++index) {
            set(register_ids[index], registers()[index]);
        }
        set(regR7, registers()[r] & 0x80U);
    }

    void get_registers() {
        for (std::size_t index = 0; index < register_ids.size(); ++index) {
            registers()[index] = get(register_ids[index]);
        }
        registers()[r] = (registers()[r] & 0x7FU) | (get(regR7) & 0x80U);
    }

    std::uint32_t get(Z80_REG_T id) const { return z80ex_get_reg(cpu_.get(), id); }
    void set(Z80_REG_T id, std::uint32_t value) { z80ex_set_reg(cpu_.get(), id, static_cast<Z80EX_WORD>(value)); }
    void set_flags(std::uint32_t flags) { set(regAF, (get(regAF) & 0xFF00U) | (flags & 0xFFU)); }

    std::unique_ptr<Z80EX_CONTEXT, CpuDestroyer> cpu_;
    std::array<bool, 0x10000> present_{};
    std::array<bool, 0x10000> notable_{};  ///< Absent, a return address, or an exit of the current call.
    std::array<bool, 0x10000> stops_{};    ///< This and the next are for a free run.
    std::uint32_t rom_size_ = 0;
    const std::uint8_t* bytes_ = &byte(0);
    bool all_present_ = false;
    bool hooked_ = true;
    std::function<std::uint8_t(std::uint16_t)> read_port_;
    std::function<void(std::uint16_t, std::uint8_t)> write_port_;

    Address at_ = 0;  ///< The latest instruction to start.
    std::int64_t t_states_ = 0;
    std::uint32_t fetches_ = 0;
    std::uint16_t last_port_ = 0;
    std::optional<Opcode> previous_;
    std::optional<Result> fault_;
};

}  // namespace
}  // namespace z80

std::unique_ptr<Machine> open_z80(std::span<const Region> regions) {
    return std::make_unique<z80::Z80>(regions);
}

std::unique_ptr<FreeZ80> open_free_z80(std::uint32_t rom_size) {
    auto cpu = std::make_unique<z80::Z80>(std::array{Region{0, 0x10000, true}});
    cpu->set_free(rom_size);
    return cpu;
}

}  // namespace lockstep::cpu
