#include "cpu/disassembly.hpp"
#include "cpu/guest.hpp"

namespace lockstep::cpu {
namespace {

using testing::ElementsAre;
using testing::FieldsAre;

constexpr Address code = m68000_layout.code;
constexpr Address ram = m68000_layout.ram;
constexpr std::uint32_t rts = 0x4E75;
constexpr std::uint32_t nop = 0x4E71;
enum Flag : std::uint32_t { c = 1, v = 2, z = 4, n = 8, x = 16 };

TEST(M68000, ShiftsMemoryAlikeInEveryAddressingMode) {
    struct Shift {
        std::uint32_t opcode, before, after, flags;
    };
    for (const Shift shift : {Shift{0xE0C0, 0xFA01, 0xFD00, x | n | c}, Shift{0xE2C0, 0xFA00, 0x7D00, 0},
                              Shift{0xE1C0, 0x4000, 0x8000, n | v}, Shift{0xE3C0, 0x8000, 0, x | z | c}}) {
        // (a0), (a0)+, -(a1), -2(a1), 0(a0,d0.w), and absolute
        for (Program program : {Program{0x10}, {0x18}, {0x21}, {0x29, 0xFFFE}, {0x30, 0}, {0x39, 0xFF, 0}}) {
            program[0] |= shift.opcode;
            program.push_back(rts);
            Guest guest(m68000_layout, program);
            guest.set("a0", ram);
            guest.set("a1", ram + 2);
            guest->memory().write(ram, static_cast<std::uint16_t>(shift.before));
            ASSERT_THAT(guest.call(), is_return());
            EXPECT_EQ(guest->memory().read<std::uint16_t>(ram), shift.after) << std::hex << program[0];
            EXPECT_EQ(guest["ccr"], shift.flags) << std::hex << program[0];
        }
    }
}

TEST(M68000, ComputesWhatUnicornGetsWrong) {
    struct Case {
        Program program;
        std::uint32_t d0, d1, flags, d0_after, flags_after;
    };
    const std::vector<Case> cases{
        {{0x81C1}, 0x80000000, 0xFFFF, 0, 0x80000000, n | v},  // divs d1,d0, which would kill the host
        {{0x81C1}, 0xFFFFFFF9, 2, x, 0xFFFFFFFD, x | n},
        {{0x80FC, 0x8000}, 0x18001, 0, 0, 0x00010003, 0},  // divu #$8000,d0
        {{0x80C1}, 0x10000, 1, z, 0x10000, n | v},
        {{0xC101}, 0x1299, 0x01, z, 0x1200, x | z | c},  // abcd d1,d0
        {{0xC101}, 0x38, 0x45, x, 0x84, n | v},
        {{0x8101}, 0x00, 0x01, 0, 0x99, x | n | c},         // sbcd d1,d0
        {{0x4800}, 0x01, 0, x, 0x98, x | n | c},            // nbcd d0
        {{0x4181}, 0, 5, n | v | c, 0, z},                  // chk d1,d0
        {{0x40C0}, 0, 0, x | c, 0x2711, x | c},             // move sr,d0
        {{0x08C0, 0xFF04}, 0, 0, 0, 0x10, z},               // bset #4,d0, with junk above the number
        {{0x41F0, 0x1702, 0x2008}, 0, 5, 0, 7, 0},          // lea 2(a0,d1.w),a0, with a 68020's bits; move.l a0,d0
        {{0x007C, 0x58FF, 0x40C0}, 0, 0, 0, 0x271F, 0x1F},  // ori #$58FF,sr; move sr,d0
        {{0x487A, 0x0008, 0x3F01, 0x4E77, 0x4AFC}, 0, 0xFF05, 0, 0, z | c},  // pea; move.w d1,-(sp); rtr; illegal
        {{0x200F, 0xDF0F, 0x908F, 0x588F}, 0, 0, 0, 4, 0},  // move.l sp,d0; addx.b -(sp),-(sp); sub.l sp,d0; addq #4,sp
    };
    for (Case each : cases) {
        each.program.push_back(rts);
        Guest guest(m68000_layout, each.program);
        guest.set("d0", each.d0);
        guest.set("d1", each.d1);
        guest.set("ccr", each.flags);
        ASSERT_THAT(guest.call(), is_return()) << std::hex << each.program[0];
        EXPECT_EQ(guest["d0"], each.d0_after) << std::hex << each.program[0];
        EXPECT_EQ(guest["ccr"], each.flags_after) << std::hex << each.program[0];
    }
}

TEST(M68000, TrapsWithTheVectorAndTheInstruction) {
    struct Case {
        Program program;
        int vector;
        const char* cause;
    };
    const std::vector<Case> cases{
        {{0x3039, 0xFF, 1}, 3, "0xFF0001 is odd"},  // move.w $FF0001,d0
        {{0x23C0, 0xFF, 1}, 3, "0xFF0001 is odd"},  // move.l d0,$FF0001
        {{0x4EF8, 0x1001}, 3, "0x001001 is odd"},   // jmp $1001
        {{0x60FF}, 3, "odd"},
        {{0x51C8, 0x0003}, 3, "odd"},  // dbf d0, though the count runs out
        {{0x4AFC}, 4, "illegal"},
        {{0x49C0}, 4, "illegal"},  // extb.l, of the 68020
        {{0x42C0}, 4, "illegal"},  // move ccr,d0, of the 68010
        {{0x80C1}, 5, "division by zero"},
        {{0x41BC, 0xFFFF}, 6, "chk"},
        {{0x4E76}, 7, "trapv"},
        {{0x007C, 0x8000}, 9, "trace"},
        {{0xA123}, 10, "line-A"},
        {{0xF200}, 11, "line-F"},
        {{0x4E45}, 37, "trap"},
    };
    for (Case each : cases) {
        each.program.insert(each.program.begin(), nop);
        Guest guest(m68000_layout, each.program);
        guest.set("ccr", v);
        EXPECT_THAT(guest.call(), is_trap(code + 2, each.vector, each.cause));
    }
}

// Unicorn runs the ordinary ones and the host the rest, so the flags must pass between them both ways.
TEST(M68000, OneDivisionTakesEveryKindOfOperandInTurn) {
    Guest guest(m68000_layout, {0xD442, 0x81C1, rts});  // add.w d2,d2; divs d1,d0
    const auto divide = [&](std::uint32_t dividend, std::uint32_t divisor, bool carries) {
        guest.set("d0", dividend);
        guest.set("d1", divisor);
        guest.set("d2", carries ? 0x8001 : 1);
        guest.set("ccr", carries ? 0U : std::uint32_t{x});
        const Stop stop = guest.call().stop;
        return std::tuple(stop, guest["d0"], guest["ccr"]);
    };
    for (const bool carries : {false, true, false}) {
        const std::uint32_t kept = carries ? std::uint32_t{x} : 0U;
        EXPECT_EQ(divide(7, 2, carries), std::tuple(Stop::returned, 0x00010003U, kept));
        EXPECT_EQ(divide(0x80000000, 0xFFFF, carries), std::tuple(Stop::returned, 0x80000000U, kept | n | v));
        EXPECT_EQ(divide(0xFFFF8000, 1, carries), std::tuple(Stop::returned, 0x8000U, kept | n));
        EXPECT_EQ(divide(0x8000, 1, carries), std::tuple(Stop::returned, 0x8000U, kept | n | v));
        EXPECT_EQ(std::get<Stop>(divide(1, 0x10000, carries)), Stop::trap);
    }
}

TEST(M68000, KeepsAStackAndPrivilegesForUserMode) {
    Guest guest(m68000_layout, {0x46FC, 0x0000, 0x200F, 0x4E70});  // move #0,sr; move.l sp,d0; reset
    guest.set("usp", 0x1234);
    EXPECT_EQ(guest->call({.entry = code, .exits = std::array{code + 6}}).stop, Stop::exit);
    EXPECT_EQ(guest["d0"], 0x1234U);
    EXPECT_THAT(guest->step(code + 6).result, is_trap(code + 6, 8, "privilege"));
}

TEST(M68000, RefusesToWaitForAnInterrupt) {
    EXPECT_THAT(Guest(m68000_layout, {0x4E72, 0x2300}).call(), is_refusal(code, "waits"));
}

TEST(M68000, IgnoresTheTopByteOfAnAddress) {
    // move.w d0,(a0); move.w (a1),d1; jmp $77001010; ...; rts
    Guest guest(m68000_layout, {0x3080, 0x3211, 0x4EF9, 0x7700, 0x1010, 0, 0, 0, rts});
    guest.set("d0", 0xBEEF);
    guest.set("a0", 0x12FF0010);
    guest.set("a1", 0xFFFF0010);
    EXPECT_THAT(guest.call(), is_return());
    EXPECT_EQ(guest["d1"], 0xBEEFU);
    EXPECT_EQ(guest->written().back().address, ram + 0x11);
}

TEST(M68000, MovesALongWordAcrossAPageAndTheEndOfTheBus) {
    const auto machine = open(Kind::m68000, std::array{Region{0, 0x1002, true}, Region{0xFFFFFE, 2, true}});
    machine->load(0x100, bytes_of({0x2080, 0x2210, rts}, 2));  // move.l d0,(a0); move.l (a0),d1
    for (const Address address : {0xFFEU, 0xFFFFFEU, 0xFFFFFFFEU}) {
        Registers& registers = machine->registers();
        registers[0] = address * 3;
        registers[8] = address;
        registers[15] = 0x800;
        EXPECT_THAT(machine->call({.entry = 0x100}), is_return());
        EXPECT_EQ(registers[1], address * 3);
        EXPECT_EQ(machine->written().size(), 8U);
    }
}

TEST(M68000, ReturnsPastItsCaller) {
    Guest guest(m68000_layout, {0x588F, rts});  // addq.l #4,sp
    EXPECT_EQ(guest->call({.entry = code, .from_subroutine = true}).stop, Stop::returned_past_caller);
    EXPECT_EQ(guest["sp"], guest.stack());
}

TEST(M68000, HasTheRightFlagsAtAnExitInsideABlock) {
    Guest guest(m68000_layout, {0x7001, 0x0C40, 0x0002, 0x7000, rts});  // moveq #1,d0; cmpi.w #2,d0; moveq #0,d0
    guest.call();
    EXPECT_EQ(guest["ccr"], z);
    guest->call({.entry = code, .exits = std::array{code + 6}});
    EXPECT_EQ(guest["ccr"], n | c);
}

TEST(M68000, ReachesAnExitWhereThereIsNoMemory) {
    Guest guest(m68000_layout, {0x4EF9, 0x0040, 0x0000});
    EXPECT_EQ(guest->call({.entry = code, .exits = std::array{0x400000U}}).stop, Stop::exit);
    EXPECT_THAT(guest.call(), is_trap(code, -1, "execution at 0x400000"));
}

TEST(M68000, ReadsARepairedInstructionAsItIs) {
    Guest guest(m68000_layout, {0x303A, 0x0002, 0x4E70, rts});  // move.w 1f(pc),d0; 1: reset
    guest.call();
    EXPECT_EQ(guest["d0"], 0x4E70U);
}

TEST(M68000, RunsCodeThatItHasRewritten) {
    Guest guest(m68000_layout, {0x4E90, 0x5250, 0x4E90, rts});  // jsr (a0); addq.w #1,(a0); jsr (a0)
    guest.load(ram, {0x7005, rts});                             // moveq #5,d0
    guest.set("a0", ram);
    for (int round = 0; round < 2; ++round) {
        EXPECT_THAT(guest.call(), is_return());
        EXPECT_EQ(guest["d0"], 6U);
        guest->undo_writes();
    }
}

TEST(M68000, SeesEachAccessAcrossAPageOnce) {
    // addq.l #1,(a0); cmpm.l (a0)+,(a1)+; st (a1)
    Guest guest(m68000_layout, {0x5290, 0xB388, 0x50D1, rts});
    guest->memory().write<std::uint32_t>(ram + 0xFFE, 0x00FFFFFF);
    guest.set("sp", ram + 0x800);
    guest.set("a0", ram + 0xFFE);
    guest.set("a1", ram + 0xFFC);
    const Path path = guest->trace({.entry = code});
    ASSERT_THAT(path.result, is_return());
    EXPECT_EQ(guest->memory().read<std::uint32_t>(ram + 0xFFE), 0x0100FF00U);
    using testing::FieldsAre;
    EXPECT_THAT(path.steps.at(0).writes, testing::ElementsAre(FieldsAre(ram + 0xFFE, 4)));
    EXPECT_THAT(path.steps.at(1).reads, testing::ElementsAre(FieldsAre(ram + 0xFFE, 4), FieldsAre(ram + 0xFFC, 4)));
}

TEST(M68000, RefusesARewriteOfThePrefetchWhereverABlockEnds) {
    Guest guest(m68000_layout, {});
    guest.set("a0", ram);
    guest.load(ram, {0x5268, 0x0004, 0xC101, rts});  // addq.w #1,4(a0); abcd d1,d0
    EXPECT_THAT(guest->call({.entry = ram}), is_refusal(ram + 4, "just ahead"));
    EXPECT_THAT(guest->trace({.entry = ram}).result, is_refusal(ram + 4, "just ahead"));
    guest.load(ram, {0x5268, 0x0006, rts, 7});  // The word after rts is data.
    EXPECT_THAT(guest->call({.entry = ram}), is_return());
    EXPECT_EQ(guest->memory().read<std::uint16_t>(ram + 6), 8);
}

TEST(M68000, RefusesRewritesThatPrefetchWouldHideOrThatNeverEnd) {
    Guest guest(m68000_layout, {0x4E90, 0x5228, 0x0001, 0x60F8});  // 1: jsr (a0); addq.b #1,1(a0); bra.s 1b
    guest.load(ram, {0x7000, rts, 0x5268, 0x0008, 0x7000, rts});   // ...; addq.w #1,8(a0); moveq #0,d0
    guest.set("a0", ram);
    EXPECT_THAT(guest.call().cause, testing::HasSubstr("keeps rewriting"));
    EXPECT_THAT(guest->call({.entry = ram + 4}), is_refusal(ram + 8, "just ahead"));
}

TEST(M68000, BoundsTheListOfWritesInARunawayLoop) {
    Guest guest(m68000_layout, {0x48D0, 0xFFFF, 0x60FA});  // 1: movem.l d0-a7,(a0); bra.s 1b
    guest.set("a0", ram);
    guest.set("d0", 1);
    EXPECT_EQ(guest->call({.entry = code, .budget = 100'000}).stop, Stop::budget);
    EXPECT_LT(guest->written().size(), 100'000U);
    guest->undo_writes();
    EXPECT_EQ(guest->memory().read<std::uint32_t>(ram), 0U);
}

TEST(M68000, SurveysThroughCallsAndLeavesOutBranchesWithOneOutcome) {
    // bsr.s 1f; beq.w .+4; rts; 1: cmpi.w #-$400,d0; dbf d0,1b; rts
    Guest guest(m68000_layout, {0x6106, 0x6700, 0x0002, rts, 0x0C40, 0xFC00, 0x51C8, 0xFFFA, rts});
    EXPECT_THAT(survey(*guest, std::array{code}, {}),
                FieldsAre(ElementsAre(code + 12), ElementsAre(-0x400, 0xFC00), ElementsAre()));
}

TEST(M68000, DisassemblesWithTheTrueLengths) {
    Guest guest(m68000_layout, {0x8109, 0x013C, 0x0001, 0xE8C0});  // sbcd -(a1),-(a0); btst d0,#1; a 68020's bftst
    EXPECT_EQ(disassemble(*guest, code).size, 2U);
    EXPECT_EQ(disassemble(*guest, code + 2).size, 4U);
    EXPECT_THAT(disassemble(*guest, code + 6), FieldsAre(code + 6, 2, "dc.w $e8c0"));
}

TEST(M68000, RunsOrTrapsOnEveryOpcode) {
    const auto machine = open(Kind::m68000, std::array{Region{0, 0x1000000, true}});
    const auto address_of = [](std::uint32_t opcode) { return 0x100000 + opcode * 16; };
    for (std::uint32_t opcode = 0; opcode <= 0xFFFF; ++opcode) {
        machine->load(address_of(opcode), bytes_of({opcode, 0x0080, 0x0080, 0x0080, 0x0080}, 2));
    }
    int instructions = 0;
    for (std::uint32_t opcode = 0; opcode <= 0xFFFF; ++opcode) {
        machine->registers().fill(0x2700);
        const Result result = machine->step(address_of(opcode)).result;
        ASSERT_NE(result.stop, Stop::refused) << std::hex << opcode << ": " << result.cause;
        instructions += result.vector == 4 || result.vector == 10 || result.vector == 11 ? 0 : 1;
    }
    EXPECT_EQ(instructions, 45'815);
}

}  // namespace
}  // namespace lockstep::cpu
