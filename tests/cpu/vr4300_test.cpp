#include <bit>
#include <map>
#include <optional>

#include "cpu/disassembly.hpp"
#include "cpu/guest.hpp"
#include "cpu/inputs.hpp"

namespace lockstep::cpu {
namespace {

using testing::ElementsAre;
using testing::FieldsAre;

constexpr Address code = vr4300_layout.code;
constexpr Address ram = vr4300_layout.ram;
constexpr Address uncached = 0x20000000;
constexpr std::uint32_t jr_ra = 0x03E00008;
constexpr std::uint32_t nop = 0;

// Each is `op f4,f0,f2` or `op f4,f0`.
constexpr std::uint32_t add_s = 0x46020100;
constexpr std::uint32_t sub_s = 0x46020101;
constexpr std::uint32_t mul_s = 0x46020102;
constexpr std::uint32_t div_s = 0x46020103;
constexpr std::uint32_t sqrt_s = 0x46000104;
constexpr std::uint32_t mov_s = 0x46000106;
constexpr std::uint32_t neg_s = 0x46000107;
constexpr std::uint32_t trunc_w_s = 0x4600010D;
constexpr std::uint32_t cvt_d_s = 0x46000121;
constexpr std::uint32_t cvt_w_s = 0x46000124;
constexpr std::uint32_t cvt_s_w = 0x46800120;
constexpr std::uint32_t c_lt_s = 0x4602003C;
constexpr std::uint32_t div_d = 0x46220103;
constexpr std::uint32_t mul_d = 0x46220102;
constexpr std::uint32_t round_w_d = 0x4620010C;
constexpr std::uint32_t trunc_w_d = 0x4620010D;
constexpr std::uint32_t cvt_s_d = 0x46200120;

constexpr std::uint32_t as_in_games = 0x01000800;
constexpr std::uint32_t underflow_raised = 0x300C;
constexpr std::uint32_t inexact_raised = 0x1004;
constexpr std::uint64_t denormal = 1;
constexpr std::uint64_t smallest_normal = 0x00800000;
constexpr std::uint64_t infinity = 0x7F800000;
constexpr std::uint64_t quiet_nan = 0x7F800001;
constexpr std::uint64_t signalling_nan = 0x7FC00000;

std::uint64_t bits(float value) {
    return std::bit_cast<std::uint32_t>(value);
}

std::uint64_t bits(double value) {
    return std::bit_cast<std::uint64_t>(value);
}

struct FpuCase {
    std::uint32_t instruction;
    std::uint64_t f0;
    std::uint64_t f2 = 0;
    std::uint32_t fcsr = as_in_games;

    /// In a delay slot, where it is hardest to stop or correct.
    Guest guest() const {
        Guest made(vr4300_layout, {jr_ra, instruction});
        made.set("f0", static_cast<std::uint32_t>(f0));
        made.set("f1", static_cast<std::uint32_t>(f0 >> 32U));
        made.set("f2", static_cast<std::uint32_t>(f2));
        made.set("f3", static_cast<std::uint32_t>(f2 >> 32U));
        made.set("f5", instruction == c_lt_s ? 0 : 0x5555);
        made.set("fcsr", fcsr);
        return made;
    }
};

TEST(Vr4300, TrapsWhereTheConsolesFpuDoes) {
    const std::vector<std::pair<FpuCase, const char*>> cases{
        {{add_s, bits(1.0F), denormal}, "denormal"},
        {{neg_s, denormal}, "denormal"},
        {{cvt_d_s, denormal}, "denormal"},
        {{trunc_w_s, denormal}, "denormal"},
        {{mul_d, denormal, bits(1.0)}, "denormal"},
        {{mul_s, quiet_nan, bits(1.0F), 0}, "NaN"},
        {{neg_s, quiet_nan}, "NaN"},
        {{neg_s, signalling_nan}, "invalid"},
        {{add_s, signalling_nan}, "invalid"},
        {{c_lt_s, quiet_nan}, "invalid"},
        {{sub_s, infinity, infinity}, "invalid"},
        {{sqrt_s, bits(-1.0F)}, "invalid"},
        {{div_s, bits(1.0F), 0, 0x400}, "division by zero"},
        {{trunc_w_s, bits(0x1p31F), 0, 0}, "out of range"},
        {{cvt_w_s, bits(-0x1.000002p31F), 0, 0}, "out of range"},
        {{trunc_w_s, infinity, 0, 0}, "out of range"},
        {{round_w_d, bits(2147483647.5)}, "out of range"},
        {{trunc_w_s, signalling_nan, 0, 0}, "NaN"},
        {{round_w_d, bits(-2147483648.75)}, "out of range"},
        {{0x46000120, bits(1.0F)}, "its own format"},  // cvt.s.s
        {{0x4680010D, 1}, "its own format"},           // trunc.w.w
        {{mul_s, smallest_normal, 0x3F7FFFFF, 0}, "underflow"},
        {{cvt_s_d, bits(0x1.ffffffp-127), 0, as_in_games | 0x80}, "inexact"},
        {{mul_s, bits(1e-30F), bits(1e-10F), 0}, "underflow"},
        {{mul_s, bits(1e-30F), bits(1e-30F), as_in_games | 0x100}, "underflow"},
    };
    for (const auto& [each, cause] : cases) {
        EXPECT_THAT(each.guest().call(), is_trap(code + 4, 15, cause)) << std::hex << each.instruction;
    }
}

TEST(Vr4300, ComputesAsTheConsolesFpuDoes) {
    struct Expected {
        std::uint64_t f4;
        std::uint32_t raised = 0;
    };
    const std::vector<std::pair<FpuCase, Expected>> cases{
        {{div_s, bits(1.0F), bits(3.0F)}, {0x3EAAAAAB, inexact_raised}},
        {{div_s, bits(1.0F), bits(3.0F), as_in_games | 1}, {0x3EAAAAAA, inexact_raised}},
        {{cvt_w_s, bits(2.5F), 0, as_in_games | 2}, {3, inexact_raised}},
        {{cvt_w_s, bits(-2.5F), 0, as_in_games | 3}, {0xFFFFFFFD, inexact_raised}},
        {{div_s, bits(1.0F), 0}, {infinity, 0x8020}},
        {{mov_s, denormal}, {denormal}},
        {{mov_s, 0x1234567800000001}, {0x1234567800000001}},
        {{neg_s, 0x1234567800000000}, {bits(-0.0F)}},
        {{sqrt_s, bits(4.0F)}, {bits(2.0F)}},
        {{cvt_d_s, bits(4.0F)}, {bits(4.0)}},
        {{cvt_s_w, 1}, {bits(1.0F)}},
        {{c_lt_s, 0, denormal}, {0, 1U << 23U}},
        {{trunc_w_s, bits(-0x1p31F)}, {0x80000000}},
        {{trunc_w_d, bits(2147483647.5)}, {0x7FFFFFFF, inexact_raised}},
        {{mul_s, bits(0x1p-100F), bits(0x1p-26F)}, {smallest_normal}},
        {{mul_s, bits(-1e-30F), bits(1e-10F)}, {bits(-0.0F), underflow_raised}},
        {{mul_s, bits(1e-30F), bits(1e-30F), as_in_games | 2}, {smallest_normal, underflow_raised}},
        {{sub_s, smallest_normal + 1, smallest_normal}, {0, underflow_raised}},
        {{cvt_s_d, bits(1e-50)}, {0, underflow_raised}},
        {{mul_d, bits(-1e-300), bits(1e-300), as_in_games | 3}, {bits(-0x1p-1022), underflow_raised}},
        // Just below the smallest normal number, a result underflows unless it rounds to that number at full precision.
        {{div_s, smallest_normal, 0x3F800001}, {0, underflow_raised}},
        {{div_s, smallest_normal, 0x3F800001, as_in_games | 1}, {0, underflow_raised}},
        {{div_s, smallest_normal, 0x3F800001, as_in_games | 2}, {smallest_normal, underflow_raised}},
        {{div_s, 0x80800000, 0x3F800001, as_in_games | 3}, {0x80800000, underflow_raised}},
        {{div_d, bits(0x1p-1022), bits(1.0) + 1}, {0, underflow_raised}},
        {{mul_s, smallest_normal, 0x3F7FFFFF}, {0, underflow_raised}},
        {{mul_s, smallest_normal, 0x3F7FFFFF, as_in_games | 2}, {smallest_normal, underflow_raised}},
        {{cvt_s_d, bits(0x1.ffffffp-127) - 1}, {0, underflow_raised}},
        {{cvt_s_d, bits(0x1.ffffffp-127)}, {smallest_normal, inexact_raised}},
        {{cvt_s_d, bits(-0x1.ffffffp-127), 0, 0x100}, {0x80800000, inexact_raised}},
        {{cvt_s_d, bits(0x1.fffffep-127) + 1, 0, as_in_games | 2}, {smallest_normal, inexact_raised}},
        {{mul_d, bits(0x1p-1022) + 1, bits(1.0) - 2}, {bits(0x1p-1022), inexact_raised}},
        {{mul_d, bits(0x1p-1022) + 1, bits(1.0) - 2, as_in_games | 1}, {0, underflow_raised}},
        {{neg_s, signalling_nan, 0, 0}, {0x7FBFFFFF, 0x10040}},
        {{add_s, signalling_nan, 0, 0}, {0x7FBFFFFF, 0x10040}},
    };
    for (const auto& [each, expected] : cases) {
        Guest guest = each.guest();
        ASSERT_THAT(guest.call(), is_return()) << std::hex << each.instruction;
        EXPECT_EQ(std::uint64_t{guest["f5"]} << 32U | guest["f4"], expected.f4) << std::hex << each.instruction;
        EXPECT_EQ(guest["fcsr"], each.fcsr | expected.raised) << std::hex << each.instruction;
    }
}

TEST(Vr4300, RefusesAConversionThatOnlyRoundingBringsIntoRange) {
    EXPECT_THAT((FpuCase{trunc_w_d, bits(-2147483648.5)}.guest().call()), is_refusal(code + 4, "-2^31"));
}

/// Runs the program with 100 + n in each fn, as a single, and returns the FPU registers that it changed.
std::map<int, std::uint32_t> fpu_changes(Program program) {
    program.insert(program.end(), {jr_ra, nop});
    Guest guest(vr4300_layout, program);
    const auto start = [](int n) { return static_cast<std::uint32_t>(bits(100.0F + static_cast<float>(n))); };
    for (int n = 0; n < 32; ++n) {
        guest.set("f" + std::to_string(n), start(n));
    }
    EXPECT_THAT(guest.call(), is_return());
    std::map<int, std::uint32_t> changes;
    for (int n = 0; n < 32; ++n) {
        if (const std::uint32_t now = guest["f" + std::to_string(n)]; now != start(n)) {
            changes[n] = now;
        }
    }
    return changes;
}

auto holds(int n, float value) {
    return testing::Pair(n, bits(value));
}

TEST(Vr4300, ClearsTheOddHalfAtOnceAndOnlyForAResult) {
    // add.s f4,f0,f2; mfc1 v0,f5; mtc1 v0,f8
    EXPECT_THAT(fpu_changes({add_s, 0x44022800, 0x44824000}), ElementsAre(holds(4, 202), holds(5, 0), holds(8, 0)));
    // cvt.d.s f4,f0; cvt.s.d f4,f4
    EXPECT_THAT(fpu_changes({cvt_d_s, 0x46202120}), ElementsAre(holds(4, 100), holds(5, 0)));
    // swc1 f1,0(sp); lwc1 f4,0(sp); lwc1 f7,0(sp); c.lt.s
    EXPECT_THAT(fpu_changes({0xE7A10000, 0xC7A40000, 0xC7A70000, c_lt_s}), ElementsAre(holds(4, 101), holds(7, 101)));
}

TEST(Vr4300, IgnoresTheLowBitOfAFirstOperandAndOfADoubleInMemory) {
    // add.s f4,f1,f2
    EXPECT_THAT(fpu_changes({0x46020900}), ElementsAre(holds(4, 202), holds(5, 0)));
    // mov.s f4,f3
    EXPECT_THAT(fpu_changes({0x46001906}), ElementsAre(holds(4, 102), holds(5, 103)));
    // sdc1 f3,0(sp); ldc1 f7,0(sp)
    EXPECT_THAT(fpu_changes({0xF7A30000, 0xD7A70000}), ElementsAre(holds(6, 102), holds(7, 103)));
}

TEST(Vr4300, KeepsAnOddResultWhereOnlyASecondOperandFindsIt) {
    constexpr std::uint32_t add_to_f5 = 0x46020140;    // add.s f5,f0,f2
    constexpr std::uint32_t add_from_f5 = 0x46050180;  // add.s f6,f0,f5
    EXPECT_THAT(fpu_changes({add_to_f5}), ElementsAre());
    EXPECT_THAT(fpu_changes({add_to_f5, add_from_f5}), ElementsAre(holds(6, 302), holds(7, 0)));
    // mov.s f5,f2; add.s f5,f5,f5, which adds f4
    EXPECT_THAT(fpu_changes({0x46001146, 0x46052940, add_from_f5}), ElementsAre(holds(6, 306), holds(7, 0)));
    // c.lt.s f5,f5; bc1f +2; nop; mtc1 zero,f8
    EXPECT_THAT(fpu_changes({add_to_f5, 0x4605283C, 0x45000002, nop, 0x44804000}), ElementsAre(holds(8, 0)));

    Guest guest(vr4300_layout, {add_to_f5, add_from_f5, jr_ra, nop});
    EXPECT_THAT(guest.call(), is_return());
    EXPECT_THAT(guest->call({.entry = code + 4}), is_refusal(code + 4, "odd"));
}

TEST(Vr4300, TakesItsRoundingFromEachCall) {
    Guest guest(vr4300_layout, {cvt_w_s, jr_ra, 0x44C4F800});  // ...; ctc1 a0,$31
    guest.set("f0", 0x40200000);                               // 2.5
    guest.set("a0", 0xFE000002);
    guest.call();
    EXPECT_EQ(guest["f4"], 2U);
    EXPECT_EQ(guest["fcsr"], 2U);
    guest.call();
    EXPECT_EQ(guest["f4"], 3U);
    guest.set("fcsr", as_in_games);
    guest.call();
    EXPECT_EQ(guest["f4"], 2U);
}

TEST(Vr4300, DividesByZeroAsTheConsoleDoes) {
    struct Case {
        std::uint32_t instruction, dividend, lo;
    };
    for (const Case each : {Case{0x0085001A, 7, ~0U}, Case{0x0085001A, 0 - 7U, 1}, Case{0x0085001B, 0 - 7U, ~0U}}) {
        Guest guest(vr4300_layout, {each.instruction, jr_ra, 0x00001012});  // div a0,a1; mflo v0
        guest.set("a0", each.dividend);
        guest.call();
        EXPECT_EQ(guest["v0"], each.lo);
        EXPECT_EQ(guest["hi"], each.dividend);
    }
    Guest guest(vr4300_layout, {jr_ra, 0x0085001A});
    guest.set("a0", 0x80000000);
    guest.set("a1", ~0U);
    guest.call();
    EXPECT_EQ(guest["lo"], 0x80000000);
}

TEST(Vr4300, TrapsAtTheInstructionInOrOutOfADelaySlot) {
    struct Case {
        std::uint32_t instruction;
        int vector;
        const char* cause;
    };
    for (const Case each :
         {Case{0x8FA20002, 4, "misaligned"}, Case{0xAFA20002, 5, "misaligned"}, Case{0xD7A00004, 4, "misaligned"},
          Case{0x8C020010, -1, "0x00000010"}, Case{0xAC020010, -1, "0x00000010"}, Case{0x0000000C, 8, "syscall"},
          Case{0x0007000D, 9, "break"}, Case{0x03BD1020, 12, "overflow"}, Case{0x00000034, 13, "trap"}}) {
        Guest guest(vr4300_layout, {nop, each.instruction, jr_ra, each.instruction, jr_ra, nop});
        EXPECT_THAT(guest.call(), is_trap(code + 4, each.vector, each.cause));
        EXPECT_THAT(guest->call({.entry = code + 8}), is_trap(code + 12, each.vector, each.cause));
        EXPECT_THAT(guest->call({.entry = code + 16}), is_return());
    }
}

TEST(Vr4300, TrapsOnAJumpToABadAddress) {
    Guest guest(vr4300_layout, {0x00800008, nop, jr_ra, nop});  // jr a0
    for (const auto& [target, vector] : {std::pair{code + 9, 4}, {code + 10, 4}, {0U, -1}, {0x80700000U, -1}}) {
        guest.set("a0", target);
        EXPECT_THAT(guest.call(), is_trap(code + 4, vector, "")) << std::hex << target;
        guest.set("a0", code + 8);
        EXPECT_THAT(guest.call(), is_return());
    }
}

TEST(Vr4300, RefusesWhatItCannotRunExactly) {
    const std::vector<std::pair<std::uint32_t, const char*>> cases{
        {0x0085102D, "64-bit"},    // daddu
        {0xDFA20000, "64-bit"},    // ld
        {0x44A20000, "64-bit"},    // dmtc1
        {0x46000125, "64-bit"},    // cvt.l.s
        {0x0085100B, "lacks"},     // movn
        {0x70851002, "lacks"},     // mul
        {0x46000115, "lacks"},     // recip.s
        {0x00241042, "reserved"},  // rotr
        {0x4602013C, "reserved"},  // c.lt.s with a second condition bit
        {0x46211100, "odd"},       // add.d f4,f2,f1
        {0xBFAD0000, "system"},    // cache 13,0(sp), which makes a line dirty without filling it
        {0x40026000, "system"},    // mfc0
        {0x42000020, "system"},    // wait
    };
    for (const auto& [instruction, cause] : cases) {
        EXPECT_THAT(Guest(vr4300_layout, {nop, instruction}).call(), is_refusal(code + 4, cause));
        EXPECT_THAT(Guest(vr4300_layout, {jr_ra, instruction}).call(), is_refusal(code + 4, cause));
    }
}

TEST(Vr4300, RefusesAnyBranchInTheSlotOfAnyOther) {
    const Program branches{jr_ra,      0x10000002, 0x14000002,
                           0x10800002, 0x45000002, 0x45020002};  // b, bnez, beqz, bc1f(l)
    for (const Address at : {code, code + 0xFFC}) {
        Guest guest(vr4300_layout, {});
        for (const std::uint32_t first : branches) {
            for (const std::uint32_t second : {jr_ra, 0x45000002U}) {
                guest.load(at, {first, second, nop, nop, jr_ra, nop});
                EXPECT_THAT(guest->call({.entry = at}), is_refusal(at + 4, "delay slot")) << std::hex << first;
                EXPECT_THAT(guest->call({.entry = at + 4, .budget = second == jr_ra ? 2U : 4U}), is_return());
            }
        }
    }
}

TEST(Vr4300, RunsTheSlotOfALikelyBranchOnlyIfItIsTaken) {
    // bnezl a0,1f; add.s, which traps; 1: jr ra. The branch is also tried at the end of a page.
    for (const Address at : {code, code + 0xFFC}) {
        Guest guest(vr4300_layout, {});
        guest.load(at, {0x54800002, add_s, nop, jr_ra, nop});
        guest.set("f0", 1);
        EXPECT_THAT(guest->call({.entry = at}), is_return());
        EXPECT_THAT(guest->coverage()[0], FieldsAre(at, false));
        EXPECT_EQ(guest->trace({.entry = at}).steps.size(), 4U);
        guest.set("a0", 1);
        EXPECT_THAT(guest->call({.entry = at}), is_trap(at + 4, 15, "denormal"));
    }
}

TEST(Vr4300, SeesOneMemoryThroughBothSegments) {
    Guest guest(vr4300_layout, {0xAC840000, 0xA8840005, jr_ra, 0x8CA20000});  // sw a0,0(a0); swl a0,5(a0); lw v0,0(a1)
    guest.set("a0", ram | uncached);
    guest.set("a1", ram | uncached);
    EXPECT_THAT(guest.call(), is_return());
    EXPECT_EQ(guest["v0"], ram | uncached);
    EXPECT_EQ(guest->memory().read<std::uint32_t>(ram), ram | uncached);
    EXPECT_EQ(guest->written().size(), 7U);
    EXPECT_EQ(guest->written().back().address, ram + 7);
    guest.set("a1", ram & 0x1FFFFFFF);
    EXPECT_THAT(guest.call(), is_trap(code + 12, -1, "read of 0x00300000, outside memory"));
    guest.set("a0", ram & 0x1FFFFFFF);
    EXPECT_THAT(guest.call(), is_trap(code, -1, "write to 0x00300000"));
    EXPECT_THAT(guest->written(), testing::IsEmpty());
}

TEST(Vr4300, RunsTheCachedCodeThatItsReturnAddressMirrors) {
    Guest guest(vr4300_layout, {});
    guest.load(code + 0xFE0, {0x24020009, jr_ra, nop});  // li v0,9
    EXPECT_THAT(guest->call({.entry = code + 0xFE0}), is_return());
    EXPECT_EQ(guest["v0"], 9U);
}

constexpr std::uint32_t cache_at_a0(std::uint32_t operation) {
    return 0xBC800000 | operation << 16U;
}

TEST(Vr4300, RefusesDataThatDependsOnTheCache) {
    constexpr std::uint32_t store_cached = 0xAC840000;    // sw a0,0(a0)
    constexpr std::uint32_t store_uncached = 0xACA40004;  // sw a0,4(a1)
    constexpr std::uint32_t load_cached = 0x8C820004;     // lw v0,4(a0)
    constexpr std::uint32_t load_uncached = 0x8CA20000;   // lw v0,0(a1)
    const auto run = [](std::uint32_t first, std::uint32_t between, std::uint32_t last) {
        Guest guest(vr4300_layout, {first, between, jr_ra, last});
        list_inputs(*guest);
        guest.set("a0", ram);
        guest.set("a1", ram | uncached);
        return guest.call();
    };
    EXPECT_THAT(run(store_cached, nop, load_uncached), is_refusal(code + 12, "cache"));
    EXPECT_THAT(run(store_cached, nop, store_uncached), is_refusal(code + 12, "cache"));
    EXPECT_THAT(run(store_uncached, nop, load_cached), is_refusal(code + 12, "cache"));
    EXPECT_THAT(run(store_cached, cache_at_a0(17), nop), is_refusal(code + 4, "discard"));
    EXPECT_THAT(run(store_cached, cache_at_a0(25), load_uncached), is_return());
    EXPECT_THAT(run(store_uncached, cache_at_a0(17), load_cached), is_return());
    EXPECT_THAT(run(store_cached, nop, load_uncached + 4), is_return());
}

TEST(Vr4300, RunsCodeThatItHasRewrittenOnlyOnceItIsFlushed) {
    Guest guest(vr4300_layout, {});
    guest.set("a0", ram);
    guest.set("a1", 0x24020009);  // li v0,9
    const auto rewrite = [&](std::uint32_t first, std::uint32_t second) {
        guest.load(ram, {nop, jr_ra, nop});
        guest.load(code, {0xAC850000, first, second, 0x00800008, nop});  // sw a1,0(a0); ...; jr a0
        return guest.call();
    };
    EXPECT_THAT(rewrite(nop, nop), is_refusal(ram, "not flushed"));
    EXPECT_THAT(rewrite(cache_at_a0(25), nop), is_refusal(ram, "not flushed"));
    EXPECT_THAT(rewrite(cache_at_a0(16), cache_at_a0(25)), is_refusal(ram, "not flushed"));
    EXPECT_THAT(rewrite(cache_at_a0(25), cache_at_a0(16)), is_return());
    EXPECT_EQ(guest["v0"], 9U);
    guest.load(ram, {0xAC850008, jr_ra, nop});  // sw a1,8(a0)
    EXPECT_THAT(guest->call({.entry = ram}), is_refusal(ram + 8, "just ahead"));
}

TEST(Vr4300, SurveysFloatsBuiltOrLoaded) {
    // lui at,0xC296; mtc1 at,f4; lui at,0x8024; lwc1 f6,0x601C(at); slti at,a0,-5; jr ra; addiu sp,24; .float 0.25
    Guest guest(vr4300_layout,
                {0x3C01C296, 0x44812000, 0x3C018024, 0xC426601C, 0x2881FFFB, jr_ra, 0x27BD0018, 0x3E800000});
    EXPECT_THAT(survey(*guest, std::array{code}, {}),
                FieldsAre(ElementsAre(), ElementsAre(-5), ElementsAre(-75.0F, 0.25F)));
}

}  // namespace
}  // namespace lockstep::cpu
