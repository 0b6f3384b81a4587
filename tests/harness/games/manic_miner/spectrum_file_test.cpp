// Which memory comes out of each form of file. The wanted program here is one that is filled with 1 or 2.
#include "manic_miner/machine/spectrum_file.hpp"

#include <gmock/gmock.h>

#include "model/error.hpp"
#include "support/spectrum_images.hpp"

namespace lockstep::testing {
namespace {

using games::manic_miner::SpectrumFile;
using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::IsEmpty;
using ::testing::ThrowsMessage;

constexpr std::size_t origin = 32768;

Bytes program(std::uint8_t filling = 1) {
    Bytes bytes(origin, filling);
    bytes.back() = 77;
    return bytes;
}

SpectrumFile read(const Bytes& file) {
    const auto is_wanted = [](auto memory) { return memory[35000] == 1 || memory[35000] == 2; };
    return games::manic_miner::read_spectrum_file(file, is_wanted).value();
}

bool has_program(const SpectrumFile& file, const Bytes& wanted = program()) {
    return std::ranges::equal(std::span(file.memory).subspan(origin), wanted);
}

void expect_unreadable(const Bytes& file, const std::string& cause) {
    EXPECT_THAT([&] { read(file); }, ThrowsMessage<Error>(HasSubstr(cause)));
}

Bytes code(std::size_t address, const Bytes& bytes) {
    return join({tape_block(join({{0, 3}, Bytes(10, 'c'), word(bytes.size()), word(address), word(0)})),
                 tape_block(join({{255}, bytes}))});
}

/// A line with so many of `LOAD ""`, and then the rest.
Bytes loader(int loads, const Bytes& rest = {}) {
    Bytes line;
    for (; loads > 0; --loads) {
        line = join({line, {0xEF, '"', '"', ':'}});
    }
    const Bytes text = join({{0, 10}, word(line.size() + rest.size() + 1), line, rest, {13}});
    return join({tape_block(join({{0, 0}, Bytes(10, 'b'), word(text.size()), word(10), word(text.size())})),
                 tape_block(join({{255}, text}))});
}

TEST(SpectrumForms, EachGivesTheProgram) {
    for (const auto& [name, bytes] : forms_of(program())) {
        EXPECT_EQ(read(bytes).form, name);
        EXPECT_TRUE(has_program(read(bytes))) << name;
    }
}

TEST(SpectrumForms, AnSzxPageMustBeWhole) {
    expect_unreadable(szx(1, szx_page(5, Bytes(100))), "block at byte 8 is damaged or cut short");
    expect_unreadable(szx(0, szx_page(5, Bytes(16384))), "without the memory at 32768");
}

TEST(SpectrumForms, ARecordingGivesItsFirstSnapshotOfTheGameAndSaysThatKeysAreNotRead) {
    const auto snapshot = [](std::uint8_t filling) { return rzx_snapshot(forms_of(program(filling)).front().file); };
    const SpectrumFile file = read(rzx(join({snapshot(0), snapshot(1), snapshot(2)})));
    EXPECT_TRUE(has_program(file));
    EXPECT_THAT(file.warnings, ElementsAre(HasSubstr("keys are not read")));
    expect_unreadable(rzx({}), "no snapshot inside it");
}

TEST(SpectrumTape, OtherProgramsArePassedOver) {
    const Bytes game = join({loader(2), code(22784, Bytes(256)), code(origin, program())});
    Bytes damaged = code(origin, program(9));
    damaged.back() ^= 1U;
    for (const Bytes& other :
         {join({loader(1), code(origin, program(9))}), join({loader(1), code(50000, Bytes(99, 9))}),
          code(origin, program(9)), damaged, tape_block({255, 9, 9, 9})}) {
        for (const Bytes& tape :
             {join({other, game}), join({game, other}), join({other, code(origin, program()), other})}) {
            EXPECT_TRUE(has_program(read(tape)));
            EXPECT_THAT(read(tape).warnings, IsEmpty());
        }
    }
}

TEST(SpectrumTape, ALaterBlockIsTheGamesIfItsLoaderAsksForItOrTheGameIsNotWhole) {
    Bytes patched = program();
    patched[50000 - origin] = 9;
    const Bytes blocks = join({code(origin, program()), code(50000, {9})});
    EXPECT_TRUE(has_program(read(join({loader(2), blocks})), patched));
    const auto half = patched.begin() + 16384;
    EXPECT_TRUE(
        has_program(read(join({code(origin, {patched.begin(), half}), code(49152, {half, patched.end()})})), patched));

    const SpectrumFile unasked = read(join({loader(1, {'"', 0xEF, '"', 14, 0, 0, 0xEF, 0, 0, 0xEA, 0xEF}), blocks}));
    EXPECT_TRUE(has_program(unasked));
    EXPECT_THAT(unasked.warnings, ElementsAre(HasSubstr("without block 6")));
}

TEST(SpectrumTape, AnotherVersionAndPokesAreNamed) {
    const SpectrumFile two = read(join({loader(1), code(origin, program()), loader(1), code(origin, program(2))}));
    EXPECT_TRUE(has_program(two));
    EXPECT_THAT(two.warnings, ElementsAre(HasSubstr("block 8, which is another version")));

    const auto poking = [](std::size_t address) {
        return read(join({loader(1, join({{0xF4, '1', 14, 0, 0}, word(address), {0}})), code(origin, program())}));
    };
    EXPECT_THAT(poking(35136).warnings, ElementsAre(HasSubstr("POKEs")));
    const auto with_val = loader(1, {0xF4, 0xB0, '"', '3', '5', '1', '3', '6', '"'});
    EXPECT_THAT(read(join({with_val, code(origin, program())})).warnings, ElementsAre(HasSubstr("POKEs")));
    EXPECT_THAT(poking(23739).warnings, IsEmpty());
}

}  // namespace
}  // namespace lockstep::testing
