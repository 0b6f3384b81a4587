// Writable memory that a routine reads must be a field, or declared to be none, whatever fills it.
#include "workbench.hpp"

namespace lockstep::testing {
namespace {

using ::testing::AllOf;
using ::testing::ContainsRegex;
using ::testing::HasSubstr;
using ::testing::Not;

/// A Z80's memory as one dump: code, `x` at 0x9040 and zeros after it, and a stack that is not far above them.
class Dump : public Workbench {
protected:
    void code(const std::string& text) { build("z80", 0x9000, text + "\n .org 0x40\n .byte 40,0,0,0\n .org 0x100"); }

    static std::string tables(const std::string& routine = "", const std::string& fields = "") {
        return "memory = [{ at = 0x9000, file = 'code.bin', writable = true }]\n"
               "[fields]\nx = { type = 'u8', at = 0x9040 }\n" +
               fields + "\n[routines.f]\nentry = 0x9000\nregisters = { sp = 0x9100 }\nclobbers = ['a', 'hl', 'bc']\n" +
               (routine.starts_with("reads") ? "" : "reads = ['x']\nwrites = ['x']\n") + routine;
    }

    const std::string adds = " ld a,(0x9041)\n ld hl,0x9040\n add a,(hl)\n ld (hl),a\n ret";
};

TEST_F(Dump, AForgottenVariableIsRefusedAndTheLineGivenMendsIt) {
    code(adds);
    const std::string line = "constant = [[0x9041, 1]]";
    expect_refusal(verifying(tables()), {"game/f", "the code at 0x9000 reads writable memory at 0x9041", line});
    expect_refusal(calling(tables(), R"("x": 1)", R"("x": 1)"), {"0x9041", line});
    EXPECT_THAT(listing(tables()), AllOf(ContainsRegex("0x9041 +1 +read +NOT COVERED: add a field, or `constant`"),
                                         Not(HasSubstr("covers all"))));
    expect_pass(line + '\n' + tables());
    expect_result(line + '\n' + tables(), R"("x": 1)", R"("x": 1)");
    expect_refusal(verifying(tables(line)), {"game.toml:", "move it above the first"});
}

TEST_F(Dump, AFieldOrAFixedValueCoversIt) {
    code(adds);
    expect_pass(tables("set = [{ at = 0x9041, type = 'u8', value = 3 }]"));
    const std::string field = "y = { type = 'u8', at = 0x9041 }";
    expect_pass(tables("reads = ['x', 'y']\nwrites = ['x']", field));
    expect_refusal(verifying(tables("reads = ['x']\nwrites = ['x', 'y']", field)), {"0x9041", "add y to `reads`"});
    expect_refusal(verifying(tables("", field)), {"0x9041"});
    expect_refusal(verifying(tables("scratch = [[0x9041, 1]]")), {"0x9041"});
}

TEST_F(Dump, AReadThatOneInputReachesInACalleeIsRefusedAtThatInput) {
    code(" ld a,(0x9040)\n rrca\n cp 0x5A\n call z,rare\n ret\nrare: ld a,(0x9042)\n ret");
    expect_refusal(verifying(tables()), {"0x9042", R"({"x": 180})"});
    expect_result(tables(), R"("x": 179)", R"("x": 179)");
    expect_refusal(calling(tables(), R"("x": 180)", R"("x": 180)"), {"0x9042"});
}

TEST_F(Dump, AFileThatHoldsAFieldIsRamUnlessItsTableSaysOtherwise) {
    code(" ld a,(0x9041)\n ret");
    const auto only_read = [](const std::string& writable) {
        return "memory = [{ at = 0x9000, file = 'code.bin'" + writable +
               " }, { at = 0xF000, size = 512 }]\n"
               "[fields]\nx = { type = 'u8', at = 0x9040 }\nsum = { type = 'u8', register = 'a' }\n"
               "[routines.f]\nentry = 0x9000\nregisters = { sp = 0xF200 }\nreads = ['x']\nwrites = ['sum']";
    };
    expect_refusal(calling(only_read(""), R"("x": 1)", R"("sum": 0)"), {"writable memory at 0x9041"});
    expect_result(only_read(", writable = false"), R"("x": 1)", R"("sum": 0)");
}

TEST_F(Dump, APortIsAnInputToo) {
    code(" ld a,0x7F\n in a,(0xFE)\n ld (0x9040),a\n ret");
    expect_refusal(calling(tables(), R"("x": 1)", R"("x": 255)"), {"port 0x7FFE", "in = 0xFF"});
    expect_result("in = 0xBF\n" + tables(), R"("x": 1)", R"("x": 191)");
}

TEST_F(Dump, TheLineGivenHasTheWholeOfATable) {
    code(" ld a,(0x9040)\n and 0x1F\n or 0x60\n ld l,a\n ld h,0x90\n ld a,(hl)\n ret");
    expect_refusal(verifying(tables()), {"constant = [[0x9060, 32]]"});
}

TEST_F(Dump, OnlyTheBytesPastAFieldAreNamed) {
    code(" ld hl,(0x9040)\n ret");
    expect_refusal(verifying(tables()), {"memory at 0x9041, and"});
}

TEST_F(Dump, WhatTheCodeWroteFirstAndItsOwnStackAreNoInputs) {
    code(" ld a,(0x9040)\n ld (0x9041),a\n ld a,(0x9041)\n ld hl,0\n push hl\n dec sp\n pop bc\n inc sp\n ret");
    expect_pass(tables("scratch = [[0x9041, 1]]"));
}

TEST_F(Dump, AResultFromUnwrittenStackIsRefused) {
    code(" dec sp\n dec sp\n pop bc\n ld a,c\n ld (0x9040),a\n ret");
    expect_refusal(verifying(tables()), {"0x90FC", "before it writes"});
}

TEST_F(Dump, BitsBesideAFieldAreRefusedOnlyIfTheResultDependsOnThem) {
    const std::string bits =
        tables("reads = ['x', 'on']\nwrites = ['x']", "on = { type = 'u8', at = 0x9041, bit = 0 }");
    const auto increments_unless = [&](const std::string& test) {
        code(" ld a,(0x9041)\n" + test + "\n ret nz\n ld hl,0x9040\n inc (hl)\n ret");
    };
    increments_unless(" and 1");
    expect_pass(bits);
    increments_unless(" and 4");
    expect_refusal(calling(bits, R"("x": 1, "on": 0)", R"("x": 2)"), {"0x9041", "bits that no field covers"});
    increments_unless(" and 6\n cp 2");
    expect_refusal(verifying(bits), {"0x9041", "bits that no field covers"});
    expect_pass("constant = [[0x9041, 1]]\n" + bits);
}

TEST_F(Dump, APointerThatNothingSetsIsNamed) {
    code(" ld a,e\n and 0x1F\n or 0x60\n ld l,a\n ld h,0x90\n ld a,(hl)\n ret");
    expect_refusal(verifying(tables()), {"depends on register de"});
}

TEST_F(Dump, ZeroFillIsNoCoverEvenWhereEveryAddressIsMemory) {
    code(" ld a,(0xC000)\n ret");
    std::string whole = tables();
    whole.insert(whole.find("}]") + 1, ", { at = 0, size = 0x9000 }, { at = 0x9100, size = 0x6F00, fill = 'zero' }");
    expect_refusal(calling(whole, R"("x": 1)", R"("x": 1)"), {"constant = [[0xC000, 1]]"});
}

TEST_F(Workbench, AnUnalignedLoadTakesOnlyItsOwnBytes) {
    build("vr4300", 0x80000400, "f: lwl $v0,1($a0); lwr $v0,4($a0); jr $ra");
    const auto with_field = [](const std::string& type) {
        return R"(memory = [{ file = 'code.elf' }, { at = 0x80100000, size = 0x100, fill = 'zero' }]
            routines.f = { entry = 'f', registers = { sp = 0x80100100, a0 = 0x80100000 }, reads = ['x'], writes = ['y'] }
            fields.y = { type = 'u32', register = 'v0' }
            fields.x = { at = 0x80100001, type = ')" +
               type + "' }";
    };
    expect_pass(with_field("u32"));
    expect_refusal(calling(with_field("u16"), "", R"("y": 0)"), {"constant = [[0x80100003, 2]]"});
}

struct Linked {
    const char* cpu;
    std::uint32_t code;
    std::uint32_t ram;
    const char* load;  ///< Of the word at {}, through another mirror, into the result.
    const char* result;
};

class Sections : public Workbench, public ::testing::WithParamInterface<Linked> {
protected:
    /// The ELF file lies wholly in RAM.
    std::string reading(const std::string& symbol) {
        const Linked& linked = GetParam();
        build(linked.cpu, linked.code, "f: " + fmt::format(fmt::runtime(linked.load), symbol) + R"(
                  .section .rodata; limit: .long 7
                  .data; speed: .long 5; .size speed,4; after: .long 6; end:
                  .bss; count: .space 4)",
              fmt::format("-Tdata={:#x}", linked.ram + 0x800));
        return fmt::format(
            "memory = [{{ file = 'code.elf' }}, {{ at = {}, size = 0x1000 }}]\n"
            "fields.got = {{ type = 'u32', register = '{}' }}\n"
            "routines.f = {{ entry = 'f', registers.sp = {}, writes = ['got'] }}",
            linked.ram, linked.result, linked.ram + 0xF00);
    }
};

TEST_P(Sections, DataAndBssAreInputsAndReadOnlyDataIsNot) {
    expect_pass(reading("limit"));
    expect_refusal(calling(reading("count"), "", R"("got": 0)"), {"(count)", "`set`"});
    const std::string speed = reading("speed");
    expect_refusal(verifying(speed), {"(speed)", fmt::format("[[0x{:X}, 4]]", GetParam().ram + 0x800)});
    for (const char* entry : {"'speed'", "['speed', 4]", "['speed', 'after']"}) {
        expect_result(fmt::format("constant = [{}]\n{}", entry, speed), "", R"("got": 5)");
    }
    expect_refusal(calling("constant = [['speed', 3], ['after', 'end']]\n" + speed, "", R"("got": 5)"), {"(speed+3)"});
    expect_refusal(verifying("constant = ['after']\n" + speed), {"game.toml:4", "no size"});
    expect_refusal(verifying("constant = [['end', 'speed']]\n" + speed), {"game.toml:4", "range is empty"});
    expect_refusal(verifying("constant = [['speed', 0x10000]]\n" + speed), {"game.toml:4", "outside memory"});
}

INSTANTIATE_TEST_SUITE_P(Cpus, Sections,
                         ::testing::Values(Linked{"m68000", 0xFF0400, 0xFF0000, "move.l {}+0xE0000000,d0; rts", "d0"},
                                           Linked{"vr4300", 0x80000400, 0x80000000, "lw $v0,{}+0x20000000; jr $ra",
                                                  "v0"}),
                         [](const auto& test) { return test.param.cpu; });

}  // namespace
}  // namespace lockstep::testing
