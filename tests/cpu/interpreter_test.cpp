#include "cpu/interpreter.hpp"

#include <algorithm>
#include <bit>
#include <random>

#include "guest.hpp"

namespace lockstep::cpu {
namespace {

using testing::ElementsAre;
using testing::Optional;

constexpr Address code = vr4300_layout.code;
constexpr Address data = vr4300_layout.ram;
constexpr Address finish = 0x80100000;

enum : std::uint32_t { v0 = 2, v1, a0, a1, base = 28, ra = 31, f0 = 34, fcsr = 66 };
constexpr std::uint32_t nop = 0;
constexpr std::uint32_t jr_ra = 0x03E00008;
constexpr std::uint32_t usual_fcsr = 0x01000800;
constexpr std::uint32_t flags_and_causes = 0x0003F07C;

constexpr std::uint32_t special(std::uint32_t function, std::uint32_t d, std::uint32_t s, std::uint32_t t,
                                std::uint32_t shift = 0) {
    return s << 21U | t << 16U | d << 11U | shift << 6U | function;
}

constexpr std::uint32_t immediate(std::uint32_t opcode, std::uint32_t t, std::uint32_t s, std::uint32_t value) {
    return opcode << 26U | s << 21U | t << 16U | (value & 0xFFFFU);
}

constexpr std::uint32_t fpu(std::uint32_t format, std::uint32_t function, std::uint32_t d, std::uint32_t s,
                            std::uint32_t t = 0) {
    return 17U << 26U | special(function, s, format, t, d);
}

class Interpreted : public Interpreter {
public:
    explicit Interpreted(Program program = {}) {
        program.insert(program.end(), {jr_ra, nop});
        put(code, program);
        stop_at(finish);
        general()[base] = 0xFFFFFFFF00000000 | data;
    }

    void put(Address address, const Program& program) { load(address, bytes_of(program, 4)); }

    Result call() {
        general()[ra] = 0xFFFFFFFF00000000 | finish;
        std::uint64_t budget = default_budget;
        const Result result = run(code, budget);
        return result.stop == Stop::exit && result.at == finish ? Result{} : result;
    }

    void set(std::size_t index, std::uint32_t value) {
        Registers all = registers();
        all.at(index) = value;
        set_registers(all);
    }
};

/// Programs of all that Unicorn can run too. They branch only forward.
class RandomPrograms {
public:
    std::uint32_t below(std::size_t limit) { return static_cast<std::uint32_t>(random_() % limit); }
    std::uint32_t pick(std::initializer_list<std::uint32_t> values) { return values.begin()[below(values.size())]; }

    std::uint32_t number() {
        const auto any = static_cast<std::uint32_t>(random_());
        return pick({any, any, any >> below(32), 0 - (any >> below(32)), pick({0, 1, ~0U, 0x80000000, 0x7FFFFFFF})});
    }

    /// A single, or the high half of a double.
    std::uint32_t real(bool awkward) {
        const std::uint32_t ordinary = 0x3D000000 + below(0x08000000);
        const std::uint32_t edge = pick({0, 1, 0x00800000, 0x00800001, 0x00100000, 0x3F000000, 0x3F7FFFFF, 0x3FC00000,
                                         0x4F000000, 0x7F7FFFFF, 0x7F800000, 0x7FA00000, 0x7FC00000, 0x7FF00000,
                                         0x7FF80000, 0x7FF40000, 0x1F800000 + below(0x01000000), number()});
        return (awkward && below(2) == 0 ? edge : ordinary) ^ (below(2) << 31U);
    }

    Program program(std::uint32_t length) {
        Program words;
        while (words.size() < length) {
            if (words.size() + 2 <= length && below(6) == 0) {
                words.push_back(branch(static_cast<std::uint32_t>(words.size()), length));
            }
            words.push_back(pick({integer(), integer(), transfer(), floating(), floating(), nop}));
        }
        // A branch may have been aimed at a slot, but none is in one.
        words.insert(words.end(), {jr_ra, nop});
        return words;
    }

private:
    std::uint32_t reg() { return below(7); }
    std::uint32_t pair() { return 2 * below(4); }

    std::uint32_t integer() {
        return pick({special(pick({0, 2, 3}), reg(), 0, reg(), below(32)),
                     special(pick({4, 6, 7, 32, 33, 33, 34, 35, 36, 37, 38, 39, 42, 43}), reg(), reg(), reg()),
                     special(pick({24, 25, 26, 27}), 0, reg(), reg()),
                     pick({special(pick({16, 18}), reg(), 0, 0), special(pick({17, 19}), 0, reg(), 0)}),
                     immediate(8 + below(7), reg(), reg(), number()), immediate(pick({9, 15}), reg(), 0, number()),
                     below(20) == 0 ? special(pick({48, 49, 50, 51, 52, 54}), 0, reg(), reg()) : nop});
    }

    std::uint32_t transfer() {
        const std::uint32_t aligned = 8 * below(8) + (below(60) == 0 ? below(8) : 0);
        return pick({immediate(pick({33, 35, 35, 37, 41, 43, 43, 49, 53, 57, 61}), reg(), base, aligned),
                     immediate(pick({32, 34, 36, 38, 40, 42, 46}), reg(), base, below(64))});
    }

    std::uint32_t floating() {
        const std::uint32_t format = pick({16, 16, 17});
        return pick({fpu(format, below(4), pair(), pair(), pair()), fpu(16, pick({0, 2}), pair(), pair(), pair()),
                     fpu(format, pick({4, 5, 6, 7, 12, 13, 14, 15, 36, format == 16 ? 33U : 32U}), pair(), pair()),
                     fpu(format, 48 + below(16), 0, pair(), pair()), fpu(20, pick({32, 33}), pair(), pair()),
                     fpu(pick({0, 4}), 0, 0, below(8), reg())});
    }

    std::uint32_t branch(std::uint32_t at, std::uint32_t length) {
        const std::uint32_t skip = 1 + below(std::min(length - at - 1, 5U));
        return pick({immediate(pick({4, 5, 20, 21}), reg(), reg(), skip),
                     immediate(pick({6, 7, 22, 23}), 0, reg(), skip), immediate(1, below(4), reg(), skip),
                     immediate(17, below(4), 8, skip), 2U << 26U | (code / 4 + at + 1 + skip) % (1U << 26U)});
    }

    std::mt19937_64 random_{1};  // NOLINT(cert-*): the cases must repeat.
};

TEST(Interpreter, RunsRandomProgramsAsUnicornDoes) {
    RandomPrograms random;
    Guest unicorn(vr4300_layout, {});
    Interpreted ours;
    std::array<int, 3> returns_traps_refusals{};
    for (int round = 0; round < 600; ++round) {
        const Program program = random.program(1 + random.below(24));
        unicorn.load(code, program);
        ours.put(code, program);
        for (int start = 0; start < 40; ++start) {
            SCOPED_TRACE(testing::Message() << "round " << round << ", start " << start);
            Registers registers{};
            for (std::size_t index = 1; index < fcsr; ++index) {
                registers.at(index) = index < f0 ? random.number() : random.real(start % 2 == 0);
            }
            registers[base] = data;
            registers[fcsr] = random.pick({usual_fcsr, usual_fcsr, usual_fcsr | random.below(4),
                                           random.below(4) | 0x800, usual_fcsr | 0x80U << random.below(4)}) |
                              random.below(2) << 23U;
            for (Address at = data; at < data + 64; at += 4) {
                const std::uint32_t word = random.real(start % 4 == 0);
                unicorn->memory().write(at, word);
                ours.memory().write(at, word);
            }
            unicorn->registers() = registers;
            ours.set_registers(registers);

            const Result expected = unicorn.call();
            const Result ended = ours.call();
            const Result result = ours.take_passed_trap().value_or(ended);
            if (expected.stop == Stop::refused) {
                ++returns_traps_refusals[2];
                continue;
            }
            ASSERT_EQ(result.stop, expected.stop) << result << " against " << expected;
            ASSERT_EQ(result.at, expected.at) << result << " against " << expected;
            ASSERT_EQ(result.vector, expected.vector) << result << " against " << expected;
            ++returns_traps_refusals.at(expected.stop == Stop::trap ? 1 : 0);
            if (expected.stop == Stop::returned) {
                unicorn->registers()[ra] = finish;
                unicorn->registers()[fcsr] &= ~flags_and_causes;
                ASSERT_EQ(ours.registers(), unicorn->registers());
                ASSERT_TRUE(std::ranges::equal(ours.memory().bytes(data, 72), unicorn->memory().bytes(data, 72)));
            }
        }
    }
    EXPECT_THAT(returns_traps_refusals, ElementsAre(testing::Gt(10'000), testing::Gt(2'000), testing::Lt(100)));
}

TEST(Interpreter, SurvivesAnyWords) {
    RandomPrograms random;
    Interpreted cpu;
    int hung = 0;
    for (int round = 0; round < 3000; ++round) {
        Program program(16);
        std::ranges::generate(program, [&] { return random.below(~0U); });
        cpu.put(code, program);
        for (std::uint64_t& value : cpu.general().subspan(1)) {
            value = random.pick({code + 4 * random.below(16), 0x807FFFF8 + random.below(16), random.number()});
        }
        std::uint64_t budget = 300;
        const Result result = cpu.run(code, budget);
        hung += result.stop == Stop::budget ? 1 : 0;
        EXPECT_EQ(result.cause.empty(), result.stop == Stop::budget || result.stop == Stop::exit);
    }
    EXPECT_GT(hung, 0);
}

TEST(Interpreter, HasThe64BitInstructions) {
    struct Case {
        Program program;
        std::uint64_t a;
        std::uint64_t b;
        std::uint64_t result;
    };
    constexpr std::uint64_t top = 0x8000000000000000;
    constexpr std::uint64_t bytes = 0x0123456789ABCDEF;
    constexpr std::uint64_t minus_one = ~std::uint64_t{0};
    const auto then_read = [](std::uint32_t function, std::uint32_t move) {
        return Program{special(function, 0, a0, a1), special(move, v0, 0, 0)};
    };
    constexpr std::uint32_t mfhi = 16;
    constexpr std::uint32_t mflo = 18;
    const std::vector<Case> cases{
        {{special(45, v0, a0, a1)}, 0xFFFFFFFF, 1, 0x100000000},
        {{special(47, v0, a0, a1)}, 0x100000000, 1, 0xFFFFFFFF},
        {{immediate(25, v0, a0, 0xFFFF)}, top, 0, top - 1},
        {{special(20, v0, a1, a0)}, 1, 64 + 63, top},
        {{special(22, v0, a1, a0)}, top, 60, 8},
        {{special(23, v0, a1, a0)}, top, 63, minus_one},
        {{special(56, v0, 0, a0, 4)}, bytes, 0, 0x123456789ABCDEF0},
        {{special(60, v0, 0, a0, 4)}, bytes, 0, 0x9ABCDEF000000000},
        {{special(62, v0, 0, a0, 0)}, top, 0, 0x80000000},
        {{special(63, v0, 0, a0, 0)}, top, 0, 0xFFFFFFFF80000000},
        {then_read(28, mfhi), top, 2, minus_one},
        {then_read(29, mfhi), minus_one, minus_one, minus_one - 1},
        {then_read(29, mflo), minus_one, minus_one, 1},
        {then_read(30, mflo), top, minus_one, top},
        {then_read(30, mfhi), minus_one - 6, 4, minus_one - 2},
        {then_read(31, mflo), top, 2, top / 2},
        {then_read(31, mflo), 5, 0, minus_one},
        {{immediate(63, a0, base, 0), immediate(39, v0, base, 4)}, bytes, 0, 0x89ABCDEF},
        {{immediate(63, a0, base, 0), immediate(26, v0, base, 3)}, bytes, 0, 0x6789ABCDEF000000},
        {{immediate(44, a0, base, 3), immediate(45, a0, base, 10), immediate(55, v0, base, 8)},
         bytes,
         0,
         0xABCDEFULL << 40U},
        {{immediate(63, a0, base, 0), immediate(27, v0, base, 2)}, bytes, 0, 0x012345},
        // To the FPU as a long, to a double, back, and out.
        {{fpu(5, 0, 0, 0, a0), fpu(21, 33, 2, 0), fpu(17, 9, 4, 2), fpu(1, 0, 0, 4, v0)},
         0x123456789A,
         0,
         0x123456789A},
    };
    for (const Case& one : cases) {
        Interpreted cpu(one.program);
        cpu.general()[a0] = one.a;
        cpu.general()[a1] = one.b;
        EXPECT_THAT(cpu.call(), is_return());
        EXPECT_EQ(cpu.general()[v0], one.result) << "case " << &one - cases.data();
        EXPECT_EQ(cpu.take_passed_trap(), std::nullopt);
    }
}

TEST(Interpreter, GoesOnPastAnExceptionAsMupenDoes) {
    const auto after = [](std::uint32_t instruction, std::uint32_t a, std::uint32_t b, const char* cause) {
        Interpreted cpu({instruction});
        cpu.set(f0 + 2, a);
        cpu.set(f0 + 4, b);
        EXPECT_THAT(cpu.call(), is_return());
        EXPECT_THAT(cpu.take_passed_trap(), Optional(is_trap(code, 15, cause)));
        EXPECT_EQ(cpu.take_passed_trap(), std::nullopt);
        return cpu.registers();
    };
    constexpr auto large = std::bit_cast<std::uint32_t>(3e9F);
    constexpr std::uint32_t nan = 0xFFC00000;
    EXPECT_EQ(after(fpu(16, 13, 0, 2), large, 0, "out of range")[f0], 0x80000000);
    EXPECT_EQ(after(fpu(16, 36, 0, 2), nan, 0, "NaN")[f0], 0x80000000);
    EXPECT_EQ(after(fpu(16, 3, 0, 2, 4), 0, 0, "invalid")[f0], nan);
    EXPECT_EQ(after(fpu(16, 0, 0, 2, 4), large, 0x7F800001, "NaN operand")[f0], 0x7FC00001U);
    EXPECT_EQ(after(fpu(16, 0, 0, 2, 4), 1, 2, "denormal")[f0], 3U);
    EXPECT_EQ(after(fpu(16, 60, 0, 2, 4), nan, 0, "invalid")[fcsr], usual_fcsr | 1U << 23U);
}

TEST(Interpreter, NarrowsTowardZeroOnRequestAndRoundsAllElseAsBefore) {
    const auto result = [](std::uint32_t instruction, std::uint64_t operand, bool toward_zero) {
        Interpreted cpu({instruction});
        cpu.set(f0 + 2, static_cast<std::uint32_t>(operand));
        cpu.set(f0 + 3, static_cast<std::uint32_t>(operand >> 32U));
        if (toward_zero) {
            cpu.narrow_toward_zero();
        }
        EXPECT_THAT(cpu.call(), is_return());
        return cpu.registers()[f0];
    };
    constexpr std::uint32_t narrow = fpu(17, 32, 0, 2);
    EXPECT_EQ(result(narrow, std::bit_cast<std::uint64_t>(0.1), false), 0x3DCCCCCDU);
    EXPECT_EQ(result(narrow, std::bit_cast<std::uint64_t>(0.1), true), 0x3DCCCCCCU);
    EXPECT_EQ(result(narrow, std::bit_cast<std::uint64_t>(-0.1), true), 0xBDCCCCCCU);
    EXPECT_EQ(result(fpu(20, 32, 0, 2), 0x01FFFFFF, true), std::bit_cast<std::uint32_t>(0x1p25F));
}

TEST(Interpreter, WildAccessesAndUnknownInstructionsEndTheRun) {
    EXPECT_THAT(Interpreted({nop, immediate(35, v0, 0, 4)}).call(), is_trap(code + 4, -1, "read of 0x00000004"));
    EXPECT_THAT(Interpreted({immediate(15, v0, 0, 0x8080), immediate(40, 0, v0, 0)}).call(),
                is_trap(code + 4, -1, "write to 0x80800000"));
    EXPECT_THAT(Interpreted({special(8, 0, 0, 0), nop}).call(), is_trap(code, -1, "jump to 0x00000000"));
    EXPECT_THAT(Interpreted({special(13, 0, 0, 0)}).call(), is_trap(code, 9, "break"));
    EXPECT_THAT(Interpreted({0x40026000}).call(), is_refusal(code, "0x40026000"));
    EXPECT_THAT(Interpreted({fpu(16, 0, 1, 2, 4)}).call(), is_refusal(code, "not modelled"));

    Interpreted off_the_end;
    std::uint64_t budget = 1000;
    EXPECT_THAT(off_the_end.run(0x807FFFF0, budget), is_trap(0x807FFFFC, -1, "jump to 0x80800000"));
}

TEST(Interpreter, TheUncachedSegmentIsTheSameMemory) {
    Interpreted cpu({immediate(15, a0, 0, 0xA030), immediate(43, a0, a0, 0), immediate(35, v0, base, 0)});
    EXPECT_THAT(cpu.call(), is_return());
    EXPECT_EQ(cpu.registers()[v0], 0xA0300000);
}

TEST(Interpreter, NoticesCodeThatIsReplaced) {
    constexpr std::uint32_t give_1 = immediate(9, v0, 0, 1);
    constexpr std::uint32_t give_2 = immediate(9, v0, 0, 2);
    const std::uint32_t overwrite = immediate(43, a1, a0, 12);
    // The store is just before the word, or in the slot of a branch that is taken or not.
    for (const Program& program :
         {Program{nop, nop, overwrite, give_1}, Program{immediate(4, 0, 0, 2), overwrite, nop, give_1},
          Program{immediate(5, a0, a0, 4), overwrite, nop, give_1}}) {
        Interpreted cpu(program);
        cpu.set(a0, code);
        for (const std::uint32_t word : {give_1, give_2, give_1}) {
            cpu.set(a1, word);
            EXPECT_THAT(cpu.call(), is_return());
            EXPECT_EQ(cpu.general()[v0], word & 0xFFU);
        }
        cpu.put(code, {give_2, jr_ra, nop});
        EXPECT_THAT(cpu.call(), is_return());
        EXPECT_EQ(cpu.general()[v0], 2U);
    }
}

TEST(Interpreter, StopsAtBreakpointsAndWhenTheBudgetIsSpent) {
    Interpreted cpu({immediate(9, v0, v0, 1), immediate(9, v1, v1, 1), immediate(4, 0, 0, 0xFFFD), nop});
    std::uint64_t budget = 4'000'000;
    EXPECT_EQ(cpu.run(code, budget).stop, Stop::budget);
    EXPECT_EQ(budget, 0U);
    EXPECT_EQ(cpu.general()[v0], 1'000'000U);

    cpu.stop_at(code + 4);
    budget = 100;
    EXPECT_THAT(cpu.run(code, budget), testing::FieldsAre(Stop::exit, 0, code + 4, -1, ""));
    EXPECT_EQ(cpu.run(code + 4, budget).stop, Stop::exit);
    EXPECT_EQ(cpu.general()[v1], 1'000'000U);
    EXPECT_EQ(cpu.resume(code + 4, budget).stop, Stop::exit);
    EXPECT_EQ(cpu.general()[v1], 1'000'001U);
    EXPECT_EQ(budget, 95U);
}

TEST(Interpreter, AJumpReadsItsRegisterBeforeItsSlotChangesIt) {
    // jalr a0, whose slot puts the new return address in a0.
    Interpreted cpu({special(37, v1, ra, 0), special(9, ra, a0, 0), special(37, a0, ra, 0), special(8, 0, v1, 0), nop});
    cpu.put(code + 0x100, {jr_ra, immediate(9, v0, 0, 7)});
    cpu.set(a0, code + 0x100);
    EXPECT_THAT(cpu.call(), is_return());
    EXPECT_EQ(cpu.registers()[v0], 7U);
    EXPECT_EQ(cpu.registers()[a0], code + 12);
}

}  // namespace
}  // namespace lockstep::cpu
