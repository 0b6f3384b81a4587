// Binding files on each CPU: where fields can live, and faults that show at just one value.
#include <gmock/gmock.h>

#include "assembler.hpp"
#include "check/verify.hpp"
#include "formats/binding_file.hpp"
#include "sides/sides.hpp"

namespace lockstep::testing {
namespace {

using ::testing::HasSubstr;
using ::testing::ThrowsMessage;

using Function = std::function<std::string_view(StateView)>;

class Port final : public Side {
public:
    explicit Port(Function function) : function_(std::move(function)) {}

    std::string name() const override { return "port"; }
    bool has(const Routine& /*routine*/) const override { return true; }
    std::unique_ptr<Player> player() const override { return nullptr; }
    std::unique_ptr<Caller> caller(const Routine& routine) const override {
        return std::make_unique<Calls>(function_, routine.fields);
    }

private:
    class Calls final : public Caller {
    public:
        Calls(const Function& function, const Fields& fields) : function_(function), fields_(fields) {}
        void prepare(const World& /*world*/, std::uint64_t /*seed*/) override {}
        Outcome call(std::span<Value> state) override { return {function_({fields_, state})}; }

    private:
        const Function& function_;
        const Fields& fields_;
    };

    Function function_;
};

struct Board {
    const char* cpu;
    std::uint32_t code;
    std::uint32_t ram;
    const char* preamble;
    const char* clobbers;
};

constexpr Board m68000{"m68000", 0x400, 0xFF0000, "", R"(["d1", "a1"])"};
constexpr Board vr4300{"vr4300", 0x80000400, 0x80100000, ".set noat\n", R"(["at", "t0", "t1", "f0", "f2", "f4"])"};
constexpr Board z80{"z80", 0x8000, 0xC000, "", R"(["a", "de", "hl"])"};

/// One routine. `tables` begins with the rest of the routine's own.
class Bound {
public:
    Bound(const Board& board, const std::string& code, const std::string& tables, const std::string& registers = "") {
        folder_.write("code.s", fmt::format("{}start:\n{}\n", board.preamble, code));
        assemble(folder_, board.cpu, "code", board.code);
        const bool has_elf = board.code != z80.code;
        const std::string file = has_elf ? "file = 'code.elf'" : "file = 'code.bin'\nat = 0x8000";
        game_ = read_binding_file(folder_.write(
            "code.toml",
            fmt::format("format = 1\nname = 'test'\ncpu = '{}'\n[[memory]]\n{}\n[[memory]]\nat = {}\nsize = 0x1000\n"
                        "[routines.routine]\nentry = {}\nregisters = {{ sp = {}{} }}\nclobbers = {}\n{}",
                        board.cpu, file, board.ram, has_elf ? "'start'" : "0x8000", board.ram + 0xF00, registers,
                        board.clobbers, tables)));
        original_ = machine_side(game_, {"code", game_.stub()});
    }

    Check against(const Function& function, std::optional<std::uint64_t> cases = {}, std::uint64_t seed = 1) const {
        return verify(game_, game_.routines[0], *original_, Port(function), {.cases = cases, .seed = seed});
    }

private:
    ScratchFolder folder_;
    Game game_;
    std::unique_ptr<Side> original_;
};

TEST(BoundFields, On68000InRegistersBitsArraysAndTheStackWithExits) {
    const Bound bound(m68000, R"(
        btst #1,0x22(a0); bne death
        btst #2,0x22(a0); bne skip
        move.b d0,0xFF0100; ext.w d0; add.w 8(sp),d0; add.w 0xFF0200,d0
        move.w 0x10(a0),0x12(a0); bset #7,0x22(a0); addq.l #2,a0
        tst.w d0; rts
        skip: addq.l #4,sp; rts
        death: bra death)",
                      R"(
        reads = ["angle", "extra", "pair", "dying", "leaving"]
        writes = ["pair", "done", "sum", "zero", "next"]
        set = [{ at = 0xFF0200, type = "i16", value = -7 }]
        scratch = [[0xFF0100, 1]]
        exits = { death = "death" }
        skipped_return = "left"
        [fields]
        angle = { type = "i8", register = "d0", range = [-100, -3] }
        extra = { type = "i16", stack_offset = 0 }
        pair = { type = "u16", at = 0xFFFF0010, count = 2 }
        dying = { type = "u8", at = 0xFF0022, bit = 1 }
        leaving = { type = "u8", at = 0xFF0022, bit = 2 }
        done = { type = "u8", at = 0xFF0022, bit = 7 }
        sum = { type = "i16", register = "d0" }
        zero = { type = "u8", flag = "z" }
        next = { type = "u32", register = "a0" })",
                      ", a0 = 0xFF0000");
    const auto port = [](StateView state) -> std::string_view {
        EXPECT_TRUE((Range{-100, -3}.contains(state["angle"])));
        if (state["dying"] + state["leaving"] != 0) {
            state["sum"] = wrap_to(Type::i16, (state["sum"] & 0xFF00) | (state["angle"] & 0xFF));
            state["zero"] = 0;
            return state["dying"] != 0 ? "death" : "left";
        }
        state["sum"] = wrap_to(Type::i16, state["angle"] + state["extra"] - 7);
        state["zero"] = state["sum"] == 0 ? 1 : 0;
        state.array("pair")[1] = state.array("pair")[0];
        state["done"] = 1;
        state["next"] = 0xFF0002;
        return exits::returned;
    };
    const Check check = bound.against(port, 4000);
    EXPECT_FALSE(check.failure);
    EXPECT_EQ(check.compared, 4000U);
    EXPECT_EQ(check.branches->reached.size(), 4U);
}

TEST(BoundFields, OnVr4300ExtendedAndInAFloatsRange) {
    const Bound bound(vr4300, "mtc1 $a0,$f0; cvt.s.w $f0,$f0; lwc1 $f2,16($sp); mul.s $f0,$f0,$f2; jr $ra", R"(
        reads = ["count", "scale"]
        writes = ["product"]
        [fields]
        count = { type = "i8", register = "a0" }
        scale = { type = "f32", stack_offset = 16, range = [0.5, 8] }
        product = { type = "f32", register = "f0" })");
    const auto port = [](StateView state) {
        EXPECT_TRUE(state.real("scale") >= 0.5F && state.real("scale") <= 8);
        state.set_real("product", static_cast<float>(state["count"]) * state.real("scale"));
        return exits::returned;
    };
    const Check check = bound.against(port, 4000);
    EXPECT_FALSE(check.failure);
    EXPECT_EQ(check.compared, 4000U);
}

TEST(BoundFields, OnVr4300AnEvenFpuRegisterIncludesItsOddHalf) {
    const Bound bound(vr4300, "mtc1 $a0,$f2; cvt.s.w $f0,$f2; mtc1 $a0,$f1; mtc1 $a0,$f3; jr $ra",
                      "reads = ['n']\nwrites = ['real']\n[fields]\nn = { type = 'i8', register = 'a0' }\n"
                      "real = { type = 'f32', register = 'f0' }");
    const auto port = [](StateView state) {
        state.set_real("real", static_cast<float>(state["n"]));
        return exits::returned;
    };
    EXPECT_FALSE(bound.against(port).failure);
}

TEST(BoundFields, AnUnknownSymbolGetsTheNearest) {
    EXPECT_THAT([] { Bound(m68000, "rts; death: rts", "exits = { death = 'daeth' }"); },
                ThrowsMessage<Error>(HasSubstr("code.toml:13: routines.routine.exits.death: unknown symbol \"daeth\"; "
                                               "did you mean \"death\"?")));
}

TEST(BoundFields, AFlagThatNoFieldSetsIsNamedWhicheverWayThePortTakesIt) {
    const Bound bound(m68000, "tst.b 0xFF0001; bne done; addq.b #1,0xFF0000; done: rts",
                      "reads = ['count']\nwrites = ['count']\n[fields]\ncount = { type = 'u8', at = 0xFF0000 }");
    for (const Value step : {0, 1}) {
        const auto port = [step](StateView state) {
            state["count"] = (state["count"] + step) % 256;
            return exits::returned;
        };
        EXPECT_THAT([&] { bound.against(port); },
                    ThrowsMessage<Error>(::testing::AllOf(HasSubstr("misses an input"), HasSubstr("0xFF0001"))));
    }
}

TEST(BoundFields, AStrayClearIsSeenAtEachInputOfAnExhaustiveWalk) {
    for (const int value : {0x0A, 0x28, 0xFF}) {
        const Bound bound(m68000, fmt::format("cmpi.b #{},d0; bne done; clr.w 0xFF0050; done: rts", value),
                          "reads = ['n']\nwrites = ['n']\n[fields]\nn = { type = 'u8', register = 'd0' }");
        EXPECT_TRUE(bound.against([](StateView) { return exits::returned; }).failure) << value;
    }
}

TEST(BoundFields, AReadThatNoNoiseShowsToMatterIsStillRefused) {
    const Bound bound(m68000, "cmpi.l #0x12345678,0xFF0004; seq d2; rts",
                      "writes = ['hit']\n[fields]\nhit = { type = 'u8', register = 'd2' }");
    const auto never = [](StateView state) {
        state["hit"] = 0;
        return exits::returned;
    };
    EXPECT_THAT([&] { bound.against(never); }, ThrowsMessage<Error>(HasSubstr("0xFF0004..0xFF0007")));
}

/// Code that sets `hit` at one value of `x`, which it compares in one of the ways that programs do.
struct Needle {
    const char* name;
    const Board* board;
    const char* type;
    Value value;
    const char* code;
    const char* registers = "";
    bool is_in_the_code = true;
};

const std::vector<Needle> needles{
    {"m68000_immediate", &m68000, "u16", 0x5A3C, "cmpi.w #0x5A3C,d0; seq d2; rts"},
    {"m68000_negative", &m68000, "i16", -0x1A3C, "move.w d0,d1; addi.w #0x1A3C,d1; seq d2; rts"},
    {"m68000_table", &m68000, "u16", 0x5A3C, "cmp.w limit(pc),d0; seq d2; rts; limit: .word 0x5A3C"},
    {"m68000_computed_jump", &m68000, "u16", 0x5A3C, "lea on(pc),a1; jmp (a1); on: cmpi.w #0x5A3C,d0; seq d2; rts"},
    {"m68000_float_bits", &m68000, "f32", 0x42F6E979, "cmpi.l #0x42F6E979,d0; seq d2; rts"},
    {"m68000_halves", &m68000, "u32", 0x12345A3C,
     "cmpi.w #0x5A3C,d0; seq d2; move.l d0,d1; swap d1; cmpi.w #0x1234,d1; seq d1; and.b d1,d2; rts"},
    {"m68000_scrambled", &m68000, "u16", 0x5A3C, "move.w d0,d1; rol.w #4,d1; cmpi.w #0xA3C5,d1; seq d2; rts", "",
     false},
    {"vr4300_immediate", &vr4300, "i16", -0x1A3C, "li $v0,0; li $at,-0x1A3C; bne $a0,$at,1f; li $v0,1; 1: jr $ra"},
    {"vr4300_table", &vr4300, "u16", 0x5A3C,
     "lhu $t0,limit; xor $t0,$a0; sltiu $v0,$t0,1; jr $ra; limit: .half 0x5A3C"},
    {"vr4300_upper_half", &vr4300, "u32", 0x5A3C0000, "lui $t0,0x5A3C; xor $t0,$a0; sltiu $v0,$t0,1; jr $ra"},
    {"vr4300_float_built", &vr4300, "f32", 0x42F6E979,
     "li $t0,0x42F6E979; mtc1 $t0,$f0; li $v0,0; c.eq.s $f12,$f0; bc1f 1f; li $v0,1; 1: jr $ra"},
    {"vr4300_float_by_gp", &vr4300, "f32", 0xC2F6E979,
     "lwc1 $f0,0($gp); li $v0,0; c.eq.s $f12,$f0; bc1f 1f; li $v0,1; 1: jr $ra; limit: .word 0xC2F6E979",
     ", gp = 'limit'"},
    {"vr4300_double_by_gp", &vr4300, "f32", 0x42F6E000,
     "ldc1 $f2,0($gp); cvt.d.s $f4,$f12; li $v0,0; c.eq.d $f4,$f2; bc1f 1f; li $v0,1; 1: jr $ra; limit: .double "
     "123.4375",
     ", gp = 'limit'"},
    {"z80_bytes", &z80, "u16", 0x5A3C, " ld e,0\n ld a,b\n cp 0x5A\n ret nz\n ld a,c\n cp 0x3C\n ret nz\n inc e\n ret"},
    {"z80_bytes_unbranched", &z80, "i16", -0x1A3C,
     " ld e,0\n ld a,c\n xor 0xC4\n ld d,a\n ld a,b\n sub 0xE5\n or d\n ret nz\n inc e\n ret"},
    {"z80_low_byte_zero", &z80, "u16", 0x5A00, " ld e,0\n ld a,b\n sub 0x5A\n or c\n ret nz\n inc e\n ret"},
    {"z80_subtraction", &z80, "u16", 0x5A3C,
     " ld h,b\n ld l,c\n ld de,0x5A3C\n or a\n sbc hl,de\n ld e,0\n ret nz\n inc e\n ret"},
    {"z80_table", &z80, "u16", 0x5A3C,
     " ld e,0\n ld hl,limit\n ld a,c\n cp (hl)\n ret nz\n inc hl\n ld a,b\n cp (hl)\n ret nz\n inc e\n ret\n"
     "limit: .word 0x5A3C"},
};

class OneValue : public ::testing::TestWithParam<std::size_t> {};

TEST_P(OneValue, IsFound) {
    const Needle& needle = needles[GetParam()];
    std::pair<const char*, const char*> homes{"bc", "e"};
    if (needle.board != &z80) {
        const char* argument = needle.type[0] == 'f' ? "f12" : "a0";
        homes = needle.board == &m68000 ? std::pair("d0", "d2") : std::pair(argument, "v0");
    }
    // The second word puts the routine beyond an exhaustive walk.
    const Bound bound(*needle.board, needle.code,
                      fmt::format("reads = ['x', 'other']\nwrites = ['hit']\n[fields]\n"
                                  "x = {{ type = '{}', register = '{}' }}\nhit = {{ type = 'u8', register = '{}' }}\n"
                                  "other = {{ type = 'u16', at = {} }}",
                                  needle.type, homes.first, homes.second, needle.board->ram),
                      needle.registers);
    const auto misses_it = [](StateView state) {
        state["hit"] = 0;
        return exits::unstated;
    };
    for (const std::uint64_t seed : {1U, 2U, 3U}) {
        // A constant of the code is found long before a default run would end, and without its sweep.
        const Check check = bound.against(misses_it, needle.is_in_the_code ? std::optional(4000U) : std::nullopt, seed);
        ASSERT_TRUE(check.failure) << "seed " << seed;
        EXPECT_THAT(std::get<SavedCall>(check.failure->shrunk).before, ::testing::ElementsAre(needle.value, 0, 0));
    }
}

INSTANTIATE_TEST_SUITE_P(Faults, OneValue, ::testing::Range<std::size_t>(0, needles.size()),
                         [](const auto& test) { return needles[test.param].name; });

}  // namespace
}  // namespace lockstep::testing
