#include "self_test.hpp"

#include <array>
#include <initializer_list>
#include <stdexcept>

#include <fmt/format.h>
#include <unicorn/unicorn.h>

#include "m68000/registers.hpp"
#include "machines.hpp"
#include "vr4300/registers.hpp"

namespace lockstep::cpu {
namespace {

void require(bool holds, std::string_view assumption) {
    if (!holds) {
        unsigned major = 0;
        unsigned minor = 0;
        uc_version(&major, &minor);
        throw std::runtime_error(fmt::format(
            "Unicorn {}.{} fails the self-test \"{}\", so its results cannot be trusted; 2.0.1 and 2.1.4 pass", major,
            minor, assumption));
    }
}

/// Runs each program from a fresh address, on one machine with a page of code. Its data ends within a page,
/// so that loads are hooked.
template <class Word>
class Bench {
public:
    Bench(std::unique_ptr<Machine> (*open_machine)(std::span<const Region>), Address code, Address data)
        : machine_(open_machine(std::array{Region{code, 0x1000, false}, Region{data, 0x1800, true}})),
          next_(code),
          start_(machine_->registers()) {
        start_.at(machine_->architecture().stack_pointer) = data + 0x800;
    }

    /// With `exit_at_end`, the call ends at the last word.
    Result run(std::initializer_list<Word> program, bool exit_at_end = false) {
        const Address entry = next_;
        for (const Word word : program) {
            machine_->memory().write(next_, word);
            next_ += sizeof word;
        }
        const std::array<Address, 1> exits{next_ - Address{sizeof(Word)}};
        next_ += 0x40;
        machine_->registers() = start_;
        return machine_->call({.entry = entry, .exits = std::span(exits).first(exit_at_end ? 1 : 0), .budget = 100});
    }

    bool leaves(std::initializer_list<Word> program, std::size_t index, std::uint32_t value) {
        return run(program).stop == Stop::returned && machine_->registers().at(index) == value;
    }

    bool traps(std::initializer_list<Word> program, int vector) {
        const Result result = run(program);
        return result.stop == Stop::trap && result.vector == vector;
    }

    Machine& machine() { return *machine_; }

private:
    std::unique_ptr<Machine> machine_;
    Address next_;
    Registers start_;
};

}  // namespace

void self_test_m68000() {
    using namespace m68000;
    constexpr std::uint16_t rts = 0x4E75;
    Bench<std::uint16_t> bench(open_m68000, 0, 0xFF0000);
    // addi.w #$8000,d0
    require(bench.leaves({0x0640, 0x8000, rts}, sr, 0x2700 | negative), "the model is no ColdFire; flags can be read");
    // lea -16(sp),a0; movem.l a0,-(a0); move.l (a0),d0
    require(bench.leaves({0x41EF, 0xFFF0, 0x48E0, 0x0080, 0x2010, rts}, d0, 0xFF07EC), "the model is no 68020");
    // moveq #1,d1; lea 0(a0,d1.w*4),a0
    require(bench.leaves({0x7201, 0x41F0, 0x1500, rts}, a0, 1), "code can be changed while it is translated");
    // subq.w #1,d0
    require(bench.run({0x5340, rts}, true).stop == Stop::exit &&
                bench.machine().registers()[sr] == (0x2700 | extend | negative | carry),
            "flags are right at an exit");
    // move.l d0,$12FF0002
    require(bench.run({0x23C0, 0x12FF, 0x0002, rts}).stop == Stop::returned && bench.machine().written().size() == 8,
            "a store through a mirror is seen once");
    // st $F00.w
    require(bench.traps({0x50F8, 0x0F00, rts}, -1) && bench.machine().memory().read<std::uint8_t>(0xF00) == 0,
            "a store can be dropped");
    // tst.w 1.w
    require(bench.traps({0x4A78, 0x0001, rts}, 3), "every load is seen");
    // addq.l #1,$FF0FFE, across a page and twice; move.l $34FF0FFE,d0
    bench.machine().memory().write<std::uint32_t>(0xFF0FFE, 0x00FFFFFF);
    require(
        bench.leaves({0x52B9, 0x00FF, 0x0FFE, 0x52B9, 0x00FF, 0x0FFE, 0x2039, 0x34FF, 0x0FFE, rts}, d0, 0x01000001) &&
            bench.machine().written().size() == 12,
        "a long word can be changed across a page");
    // lea $FF0FFE,a0; move.l d0,(a0); st (a0); st 3(a0); move.l (a0),d0
    require(bench.leaves({0x41F9, 0x00FF, 0x0FFE, 0x2080, 0x50D0, 0x50E8, 0x0003, 0x2010, rts}, d0, 0xFF0000FF),
            "no store is lost after one that is split");
    // tst.l $FF0FFE; tst.w 1.w
    require(bench.traps({0x4AB9, 0x00FF, 0x0FFE, 0x4A78, 0x0001, rts}, 3), "no load is lost after one that is split");
    // moveq #1,d0; subq.w #2,d0; then btst #0,(sp) or scs -2(sp)
    require(bench.leaves({0x7001, 0x5540, 0x0817, 0x0000, rts}, sr, 0x2700 | extend | negative | carry) &&
                bench.leaves({0x7001, 0x5540, 0x55EF, 0xFFFE, rts}, sr, 0x2700 | extend | negative | carry),
            "flags outlast an access to memory");
    require(bench.run({0x60FE}).stop == Stop::budget, "a loop can be stopped");
}

void self_test_vr4300() {
    using namespace vr4300;
    constexpr std::uint32_t jr_ra = 0x03E00008;
    Bench<std::uint32_t> bench(open_vr4300, 0x80001000, 0x80002000);
    // lui at,0x3FF0; mtc1 at,f1; cvt.s.d f2,f0
    require(bench.leaves({0x3C013FF0, 0x44810800, jr_ra, 0x462000A0}, f0 + 2, 0x3F800000),
            "FPU registers are in pairs");
    // divu zero,zero; mflo v0
    require(bench.leaves({0x0000001B, jr_ra, 0x00001012}, 2, ~0U), "registers can be changed inside a block");
    // li at,1; mtc1 at,f0; beql at,zero,+2; add.s f0,f0,f0
    require(bench.leaves({0x24010001, 0x44810000, 0x50200002, 0x46000000, jr_ra, 0}, f0, 1),
            "a likely branch skips its slot");
    // sw sp,0(sp)
    require(bench.run({jr_ra, 0xAFBD0000}).stop == Stop::returned && bench.machine().written().size() == 4,
            "a store is seen once");
    // b +1; sw sp,0(sp); b +1; lw v0,0(sp); addiu v0,1; addiu v0,1
    require(
        bench.leaves({0x10000001, 0xAFBD0000, 0x10000001, 0x8FA20000, 0x24420001, 0x24420001, jr_ra, 0}, 2, 0x80002802),
        "code goes on after a load or a store in a slot");
    // lui at,0xA000; sw sp,0x2010(at); lw v0,0x2010(at)
    require(bench.leaves({0x3C01A000, 0xAC3D2010, jr_ra, 0x8C222010}, 2, 0x80002800), "memory has two segments");
    // sw sp,0x2020(zero)
    require(bench.traps({0xAC1D2020, jr_ra, 0}, -1) && bench.machine().memory().read<std::uint32_t>(0x80002020) == 0,
            "a store to a low address is dropped");
    // mtc1 sp,f5; add.s f4,f0,f0; mfc1 v0,f5
    require(bench.leaves({0x449D2800, 0x46000100, jr_ra, 0x44022800}, 2, 0), "FPU registers can be changed in a block");
    // lw v0,0x2000(zero); lw v0,0x1000(sp); lw v0,1(sp); add v0,sp,sp; div.s f0,f0,f0
    require(bench.traps({0x8C022000, jr_ra, 0}, -1), "low addresses are not mapped");
    require(bench.traps({jr_ra, 0x8FA21000}, -1), "every load is seen");
    require(bench.traps({jr_ra, 0x8FA20001}, bad_load), "a misaligned load traps");
    require(bench.traps({0x03BD1020, jr_ra, 0}, integer_overflow), "an overflow traps");
    require(bench.traps({0x46000003, jr_ra, 0}, floating_point), "0 / 0 traps");
    require(bench.run({0x1000FFFF, 0}).stop == Stop::budget, "a loop can be stopped");
}

}  // namespace lockstep::cpu
