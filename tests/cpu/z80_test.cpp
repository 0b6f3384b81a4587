#include "cpu/disassembly.hpp"
#include "cpu/guest.hpp"

namespace lockstep::cpu {
namespace {

using testing::ElementsAre;
using testing::FieldsAre;
using testing::Pair;

constexpr Address code = z80_layout.code;
constexpr Address ram = z80_layout.ram;
constexpr std::uint32_t ret = 0xC9;
constexpr std::uint32_t undocumented = 0x28;

TEST(Z80, ScfKeepsUndocumentedFlagsUnlessTheLastInstructionSetThem) {
    for (const auto& [between, flags] :
         {std::pair{Program{}, 0U}, {{0x00}, undocumented}, {{0xCB, 0xC0}, undocumented}}) {
        Program program{0xAF, 0xFE, 0x28};  // xor a; cp $28; then nothing, nop or set 0,b; scf
        program.insert(program.end(), between.begin(), between.end());
        program.insert(program.end(), {0x37, ret});
        Guest guest(z80_layout, program);
        guest.call();
        EXPECT_EQ(guest["f"] & undocumented, flags);
    }
}

TEST(Z80, StartsFromTheGivenMemptr) {
    Guest guest(z80_layout, {0xCB, 0x46, ret});  // bit 0,(hl)
    guest.set("hl", ram);
    for (const std::uint32_t memptr : {0x2800U, 0U}) {
        guest.set("wz", memptr);
        guest.call();
        EXPECT_EQ(guest["f"] & undocumented, memptr >> 8U);
    }
}

TEST(Z80, SetsMemptrFromThePortThatInOverwrites) {
    Guest guest(z80_layout, {0xED, 0x40, 0xCB, 0x46, ret});  // in b,(c); bit 0,(hl)
    guest.set("hl", ram);
    guest.call();
    EXPECT_EQ(guest["b"], 0xFFU);
    EXPECT_EQ(guest["f"] & undocumented, 0U);
    EXPECT_EQ(guest["r"], 5U);
}

TEST(Z80, CopiesABlockARoundAtATime) {
    Guest guest(z80_layout, {});
    guest.load(ram + 0x800, {0xED, 0xB0, ret});  // ldir, where the high byte of PC has both undocumented bits
    guest.set("hl", ram + 0x800);
    guest.set("de", ram);
    guest.set("bc", 3);
    EXPECT_THAT(guest->step(ram + 0x800), FieldsAre(testing::_, ram + 0x800, 21));
    EXPECT_EQ(guest["f"] & undocumented, undocumented);
    EXPECT_THAT(guest->call({.entry = ram + 0x800}), is_return());
    EXPECT_EQ(guest->memory().read<std::uint32_t>(ram), 0xC9B0EDU);
}

TEST(Z80, TalksToPorts) {
    Guest guest(z80_layout, {0x3E, 0x7F, 0xDB, 0xFE, 0xD3, 0xFE, ret});  // ld a,$7F; in a,($FE); out ($FE),a
    std::vector<std::pair<int, int>> written;
    guest->connect_ports([](std::uint16_t port) -> std::uint8_t { return port == 0x7FFE ? 0x1E : 0; });
    guest->watch_ports([&](std::uint16_t port, std::uint8_t value) { written.emplace_back(port, value); });
    guest.call();
    EXPECT_THAT(written, ElementsAre(Pair(0x1EFE, 0x1E)));
}

TEST(Z80, ReturnsPastItsCaller) {
    Guest guest(z80_layout, {0xE1, ret});  // pop hl
    EXPECT_EQ(guest->call({.entry = code, .from_subroutine = true}).stop, Stop::returned_past_caller);
    EXPECT_EQ(guest["sp"], guest.stack());
}

TEST(Z80, DoesNotTakeRunningIntoItsReturnAddressForAReturn) {
    const auto machine = open(Kind::z80, std::array{Region{0, 0x10000, true}});
    machine->registers()[machine->architecture().stack_pointer] = 0x8000;
    EXPECT_EQ(machine->call({.entry = 0xFFF0, .budget = 100}).stop, Stop::budget);
}

TEST(Z80, RefusesToWaitForAnInterruptOrForTheEndOfPrefixes) {
    Guest guest(z80_layout, {0x00, 0x76, 0xDD, 0xDD, 0xDD, 0xDD, 0xDD, 0xDD});
    EXPECT_THAT(guest.call(), is_refusal(code + 1, "halt"));
    EXPECT_EQ(guest->step(code + 1).next, code + 2);
    EXPECT_THAT(guest->call({.entry = code + 2}), is_refusal(code + 2, "prefixes"));
}

TEST(Z80, CoversConditionalCallsAndReturns) {
    Guest guest(z80_layout,
                {0xAF, 0xCC, 0x05, 0x80, ret, 0xC0, 0xCB, 0xC0, ret});  // xor a; call z,1f; ret; 1: ret nz; set 0,b
    guest.call();
    EXPECT_THAT(std::vector(guest->coverage().begin(), guest->coverage().end()),
                ElementsAre(FieldsAre(code + 1, true), FieldsAre(code + 5, false)));
    EXPECT_THAT(survey(*guest, std::array{code}, {}).branches, ElementsAre(code + 1, code + 5));
    EXPECT_EQ(disassemble(*guest, code + 1).text, "call z,$8005");
}

}  // namespace
}  // namespace lockstep::cpu
