// What holds for all three machines.
#include <fstream>
#include <stdexcept>
#include <thread>

#include <unistd.h>

#include "cpu/disassembly.hpp"
#include "cpu/guest.hpp"

namespace lockstep::cpu {
namespace {

using testing::Contains;
using testing::ElementsAre;
using testing::FieldsAre;
using testing::HasSubstr;

struct Subject {
    Layout layout;
    /// Counts `counter` down from 3 and stores its low byte at `pointer` each time; then reads that byte back.
    Program countdown;
    const char* counter;
    const char* pointer;
    Address store;
    Address branch;
    Address load;
    std::size_t steps;
    Program spin;
};

const std::array subjects{
    // moveq #3,d0; 1: move.b d0,(a0); subq.w #1,d0; bne.s 1b; move.b (a0),d1; rts
    Subject{m68000_layout, {0x7003, 0x1080, 0x5340, 0x66FA, 0x1210, 0x4E75}, "d0", "a0", 2, 6, 8, 12, {0x60FE}},
    // li t0,3; 1: sb t0,0(a0); addiu t0,-1; bnez t0,1b; nop; lbu v0,0(a0); jr ra; nop
    Subject{vr4300_layout,
            {0x24080003, 0xA0880000, 0x2508FFFF, 0x1500FFFD, 0, 0x90820000, 0x03E00008, 0},
            "t0",
            "a0",
            4,
            12,
            20,
            16,
            {0x1000FFFF, 0}},
    // ld b,3; 1: ld (hl),b; dec b; jr nz,1b; ld a,(hl); ret
    Subject{z80_layout, {0x06, 3, 0x70, 0x05, 0x20, 0xFC, 0x7E, 0xC9}, "b", "hl", 2, 4, 6, 12, {0x18, 0xFE}},
};

class EveryMachine : public testing::TestWithParam<std::size_t> {
protected:
    EveryMachine() { guest.set(subject.pointer, ram); }

    const Subject& subject = subjects.at(GetParam());
    const Address code = subject.layout.code;
    const Address ram = subject.layout.ram;
    Guest guest{subject.layout, subject.countdown};
};

INSTANTIATE_TEST_SUITE_P(Cpu, EveryMachine, testing::Values(0, 1, 2), [](const auto& each) {
    return std::string(architecture(subjects.at(each.param).layout.kind).name);
});

TEST_P(EveryMachine, ReturnsWithItsStackAsItWas) {
    for (const bool from_subroutine : {false, true}) {
        EXPECT_THAT(guest->call({.entry = code, .from_subroutine = from_subroutine}), is_return());
        EXPECT_EQ(guest["sp"], guest.stack());
        EXPECT_EQ(guest->memory().read<std::uint8_t>(ram), 1);
    }
}

TEST_P(EveryMachine, ListsAndUndoesItsWrites) {
    guest->memory().write<std::uint8_t>(ram, 99);
    guest.call();
    const auto last = guest->written().last(3);
    EXPECT_THAT(std::vector(last.begin(), last.end()),
                ElementsAre(FieldsAre(ram, 99), FieldsAre(ram, 3), FieldsAre(ram, 2)));
    guest->undo_writes();
    EXPECT_EQ(guest->memory().read<std::uint8_t>(ram), 99);
    EXPECT_EQ(guest->memory().read<std::uint32_t>(guest.stack() - 4), 0U);
}

TEST_P(EveryMachine, CoversEachOutcomeOnceUntilItForgets) {
    const auto covered = [&] { return std::vector(guest->coverage().begin(), guest->coverage().end()); };
    const std::vector<BranchOutcome> both{{code + subject.branch, true}, {code + subject.branch, false}};
    guest.call();
    guest.call();
    EXPECT_EQ(covered(), both);
    guest->forget_coverage();
    EXPECT_TRUE(covered().empty());
    guest->trace({.entry = code});
    EXPECT_EQ(covered(), both);
}

TEST_P(EveryMachine, StopsAtAnExitOnlyInTheCallThatNamesIt) {
    const std::array exits{ram, code + subject.store};
    for (int round = 0; round < 2; ++round) {
        EXPECT_THAT(guest.call(), is_return());
        EXPECT_THAT(guest->call({.entry = code, .exits = exits}), FieldsAre(Stop::exit, 1, 0, -1, ""));
        EXPECT_EQ(guest[subject.counter], 3U);
    }
}

TEST_P(EveryMachine, PassesExitsThatAreNoInstruction) {
    EXPECT_THAT(guest->call({.entry = code, .exits = std::array{code + 1}}), is_return());
    if (subject.layout.kind == Kind::vr4300) {
        EXPECT_THAT(guest->call({.entry = code, .exits = std::array{code & 0x1FFFFFFF}}), is_return());
    }
}

TEST_P(EveryMachine, CountsItsBudgetInInstructions) {
    EXPECT_THAT(guest->call({.entry = code, .budget = subject.steps}), is_return());
    EXPECT_EQ(guest->call({.entry = code, .budget = subject.steps - 2}).stop, Stop::budget);
    EXPECT_EQ(guest->call({.entry = code, .budget = 0}).stop, Stop::budget);
    EXPECT_THAT(guest->call({.entry = code, .budget = ~std::uint64_t{0}}), is_return());
    guest.load(code, subject.spin);
    EXPECT_EQ(guest.call().stop, Stop::budget);
}

TEST_P(EveryMachine, TracesEachInstructionWithItsAccesses) {
    const Path path = guest->trace({.entry = code});
    EXPECT_THAT(path.result, is_return());
    ASSERT_EQ(path.steps.size(), subject.steps);
    const RegisterPart counter = guest->architecture().find_register(subject.counter).value();
    EXPECT_EQ(counter.get(path.steps[1].after), 3U);
    EXPECT_EQ(counter.get(path.steps[2].after), 2U);
    EXPECT_THAT(path.steps[1],
                FieldsAre(code + subject.store, ElementsAre(), ElementsAre(FieldsAre(ram, 1)), testing::_));
    EXPECT_THAT(path.steps,
                Contains(FieldsAre(code + subject.load, ElementsAre(FieldsAre(ram, 1)), ElementsAre(), testing::_)));
}

TEST_P(EveryMachine, TrapsOnLeavingItsMemoryAndThenRunsAgain) {
    guest.set(subject.pointer, code);
    EXPECT_THAT(guest.call(), is_trap(code + subject.store, -1, "read-only"));
    guest.set(subject.pointer, ram + region_size);
    EXPECT_THAT(guest.call(), is_trap(code + subject.store, -1, "outside writable memory"));
    EXPECT_THAT(guest->call({.entry = code + subject.load}), is_trap(code + subject.load, -1, "read of"));
    EXPECT_THAT(guest->call({.entry = ram + region_size}), is_trap(ram + region_size, -1, "execution at"));
    guest.set(subject.pointer, ram);
    EXPECT_THAT(guest.call(), is_return());
}

TEST_P(EveryMachine, KeepsToRegionsOfAnySize) {
    const std::vector<std::uint8_t> bytes = bytes_of(subject.countdown, subject.layout.word_size);
    const auto size = static_cast<std::uint32_t>(bytes.size());
    const auto machine =
        open(subject.layout.kind, std::array{Region{code, size, false}, Region{code + size + 1, 63, true}});
    machine->load(code, bytes);
    const auto call = [&](Address entry, Address pointer) {
        machine->registers()[machine->architecture().stack_pointer] = code + size + 32;
        machine->architecture().find_register(subject.pointer)->set(machine->registers(), pointer);
        return machine->call({.entry = entry});
    };
    EXPECT_THAT(call(code, code + size + 1), is_return());
    EXPECT_THAT(call(code, code + size + 63), is_return());
    EXPECT_THAT(call(code, code + size + 64), is_trap(code + subject.store, -1, "write to"));
    EXPECT_THAT(call(code + subject.load, code + size), is_trap(code + subject.load, -1, "read of"));
}

TEST_P(EveryMachine, RefusesRegionsThatOverlapOrDoNotFit) {
    const Kind kind = subject.layout.kind;
    EXPECT_THROW(open(kind, std::array{Region{ram, 16, true}, Region{ram + 15, 16, true}}), std::invalid_argument);
    EXPECT_THROW(open(kind, std::array{Region{ram + 4, 4, true}, Region{ram, 16, true}}), std::invalid_argument);
    EXPECT_THROW(open(kind, std::array{Region{ram, 0xFFFFFFFF, true}}), std::invalid_argument);
    EXPECT_THROW(guest->memory().bytes(ram + region_size - 1, 2), std::out_of_range);
    EXPECT_EQ(open(kind, {})->call({.entry = code}).stop, Stop::trap);
}

TEST_P(EveryMachine, RunsCodeInRamAsItIsNow) {
    const auto put = [&](const Program& program) {
        const std::vector<std::uint8_t> bytes = bytes_of(program, subject.layout.word_size);
        std::ranges::copy(bytes, guest->memory().bytes(ram + 0x100, bytes.size()).begin());
    };
    put(subject.spin);
    EXPECT_EQ(guest->call({.entry = ram + 0x100, .budget = 100}).stop, Stop::budget);
    put(subject.countdown);
    EXPECT_THAT(guest->call({.entry = ram + 0x100, .budget = 100}), is_return());
}

TEST_P(EveryMachine, RunsTheSameCallWithoutHooks) {
    guest->remove_hooks();
    const std::array exits{code + subject.store};
    for (int round = 0; round < 2; ++round) {
        EXPECT_THAT(guest->call({.entry = code, .budget = 1}), is_return());
        EXPECT_EQ(guest->memory().read<std::uint8_t>(ram), 1);
        EXPECT_EQ(guest->call({.entry = code, .exits = exits}).stop, Stop::exit);
        EXPECT_EQ(guest[subject.counter], 3U);
    }
    EXPECT_TRUE(guest->coverage().empty());
}

TEST_P(EveryMachine, SurveysAndDisassembles) {
    const Survey found = survey(*guest, std::array{code}, {});
    EXPECT_THAT(found.branches, ElementsAre(code + subject.branch));
    EXPECT_THAT(found.integers, Contains(3));
    EXPECT_THAT(survey(*guest, std::array{code}, std::array{code + subject.store}).branches, ElementsAre());
    const Instruction first = disassemble(*guest, code);
    EXPECT_EQ(first.size, subject.store);
    EXPECT_THAT(first.text, HasSubstr(subject.counter));
}

TEST_P(EveryMachine, RunsOnSeveralThreadsAtOnce) {
    const auto work = [&] {
        Guest own(subject.layout, subject.countdown);
        own.set(subject.pointer, ram);
        for (int i = 0; i < 5000; ++i) {
            ASSERT_EQ(own.call().stop, Stop::returned);
            ASSERT_EQ(own->memory().read<std::uint8_t>(ram), 1);
            own->undo_writes();
        }
    };
    const std::array threads{std::jthread(work), std::jthread(work), std::jthread(work)};
}

TEST_P(EveryMachine, DoesNotGrowWithUse) {
    const auto resident_bytes = [] {
        long size = 0;
        long pages = 0;
        std::ifstream("/proc/self/statm") >> size >> pages;
        return pages * sysconf(_SC_PAGESIZE);
    };
    guest.call();
    const long before = resident_bytes();
    ASSERT_GT(before, 0);
    for (int i = 0; i < 200'000; ++i) {
        guest.call();
    }
    EXPECT_LT(resident_bytes() - before, 1'000'000);
}

}  // namespace
}  // namespace lockstep::cpu
