// Snapshots and tapes are made here, around blank memory or around the real program if there is one.
#include <algorithm>
#include <vector>

#include <gmock/gmock.h>

#include "check/replay.hpp"
#include "check/verify.hpp"
#include "formats/file.hpp"
#include "formats/json_output.hpp"
#include "formats/world_file.hpp"
#include "games/games.hpp"
#include "lockstep/manic_miner/step.hpp"
#include "manic_miner/machine/binding.hpp"
#include "manic_miner/machine/memory_map.hpp"
#include "support/outside_files.hpp"
#include "support/spectrum_images.hpp"

namespace lockstep {
namespace {

using testing::Bytes;
using ::testing::ElementsAre;
using testing::Form;
using testing::forms_of;
using ::testing::HasSubstr;
using ::testing::ThrowsMessage;

constexpr auto rom_variable = "LOCKSTEP_MANIC_MINER_ROM";
constexpr std::size_t origin = 32768;

const Game& miner() {
    return find_game(all_games(), "manic-miner");
}

void expect_unreadable(const Bytes& file, const std::string& cause) {
    EXPECT_THAT([&] { miner().recognise(file); }, ThrowsMessage<Error>(HasSubstr(cause)));
}

TEST(SpectrumFile, AnotherProgramIsRefusedAsWhatItIs) {
    for (const auto& [name, file] : forms_of(Bytes(origin, 1))) {
        if (name == "raw" || name == "sna") {
            EXPECT_FALSE(miner().recognise(file)) << "only its size says what a " << name << " is";
        } else {
            expect_unreadable(file, "(." + name + ") without Manic Miner");
        }
    }
}

TEST(SpectrumFile, DamageIsNamed) {
    auto forms = forms_of(Bytes(origin, 1));
    forms[2].file.pop_back();
    expect_unreadable(forms[2].file, "page at byte 581 is damaged or cut short");
    forms[3].file.back() ^= 1U;
    expect_unreadable(forms[3].file, "block 2 fails its checksum");
    forms[5].file.pop_back();
    expect_unreadable(forms[5].file, "a .tzx file that is damaged or cut short");
}

TEST(SpectrumFile, NoMangledFileIsTakenForTheGame) {
    Random random(1);
    for (const Form& form : forms_of(Bytes(origin, 1))) {
        for (int round = 0; round < 12; ++round) {
            Bytes file = form.file;
            file[random.below(64)] = random.between<std::uint8_t>(0, 255);
            file.resize(random.one_in(2) ? file.size() : random.below(700));
            try {
                EXPECT_FALSE(miner().recognise(file));
            } catch (const Error& error) {
                EXPECT_STRNE(error.what(), "");
            }
        }
    }
}

class ManicMinerRom : public ::testing::Test {
protected:
    void SetUp() override {
        SKIP_WITHOUT_ROM(rom_variable);
        const std::string file = read_file(testing::environment(rom_variable));
        rom = miner().recognise(bytes_of(file)).value();
        program = rom.binding->contents.front().bytes;
    }

    void poke(std::size_t address, std::uint8_t value) { program[address - origin] = value; }

    static Check check(std::string_view routine, const Rom& original, const Side& port) {
        const auto side = machine_side(miner(), {"rom", original.binding});
        return verify(miner(), miner().routine(routine), *side, port, {.cases = 10'000});
    }

    Rom rom;
    Bytes program;
};

TEST_F(ManicMinerRom, EveryFormLoadsAsUnmodified) {
    poke(32872, 18);  // As in a snapshot of a game in progress.
    for (const auto& [name, file] : forms_of(program)) {
        const Rom found = miner().recognise(file).value();
        EXPECT_TRUE(found.unmodified) << name;
        EXPECT_EQ(std::ranges::find(found.facts, "form", &Fact::name)->value, name);
        EXPECT_EQ(found.binding->contents.front().bytes, program) << name;
    }
}

TEST_F(ManicMinerRom, TheReferenceAndTheStubAgreeWithIt) {
    EXPECT_FALSE(check("frame", rom, *reference_side(miner())).failure);
    EXPECT_FALSE(check("move_willy", rom, *reference_side(miner())).failure);
    EXPECT_FALSE(check("move_willy", rom, *machine_side(miner(), {"stub", miner().stub()})).failure);
}

TEST_F(ManicMinerRom, WhatIsSkippedHasNoEffectOnPlay) {
    const auto whole = std::make_shared<Binding>(games::manic_miner::with_nothing_skipped(*rom.binding));
    EXPECT_FALSE(verify(miner(), miner().frame(), *machine_side(miner(), {"whole", whole}), *reference_side(miner()),
                        {.cases = 1000})
                     .failure);
}

// A check hands the machine its screen as fields, so the game's own drawing of a cavern is compared here.
TEST_F(ManicMinerRom, ItDrawsGeneratedCavernsAsTheReferenceDoes) {
    using namespace games::manic_miner;
    const auto machine = cpu::open(cpu::Kind::z80, rom.binding->regions);
    Random random(1);
    for (int round = 0; round < 200; ++round) {
        Cavern cavern = generate_world(random).as<Cavern>();
        cavern.air = most_air;  // Drawing an empty air bar overwrites all memory.
        machine->load(at::program, program);
        store_cavern(cavern, ram_of(*machine));
        machine->registers()[machine->architecture().stack_pointer] = at::stack_top;
        ASSERT_EQ(machine->call({.entry = at::enter_cavern, .exits = {&at::main_loop, 1}}).stop, cpu::Stop::exit);
        ASSERT_TRUE(read_lasting_screen(ram_of(*machine)) == port::start(cavern).lasting) << "round " << round;
    }
}

TEST_F(ManicMinerRom, ItPlaysTheRecordings) {
    SideChoice side("rom:" + testing::environment(rom_variable), all_games());
    const std::vector<std::filesystem::path> folders{"tests/recordings/manic-miner"};
    const TestRun run = replay_all(folders, all_games(), side);
    EXPECT_GT(run.passed(), 100);
    EXPECT_TRUE(run.failures.empty());
}

TEST_F(ManicMinerRom, AHackRunsWithAWarningAndDiffers) {
    poke(35809, 13);  // The height of a fatal fall.
    const Rom hack = miner().recognise(program).value();
    EXPECT_FALSE(hack.unmodified);
    EXPECT_THAT(hack.warnings, ElementsAre("modified, in stand"));
    EXPECT_TRUE(check("move_willy", hack, *reference_side(miner())).failure);
}

TEST_F(ManicMinerRom, CodeThatAHackChangedIsNotSkipped) {
    poke(35569, 1);  // The length of the jump's sound.
    EXPECT_EQ(miner().recognise(program)->binding->stubbed_out.size(), rom.binding->stubbed_out.size() - 1);
}

TEST_F(ManicMinerRom, AHackThatKeepsItsCavernsElsewhereFailsTheSelfTest) {
    poke(34457, 172);
    expect_unreadable(program, "fails the self-test");
}

TEST_F(ManicMinerRom, AnotherReleaseIsRefusedByName) {
    std::shift_right(program.begin() + 1500, program.begin() + 5000, 11);
    expect_unreadable(program, "moved by 11 bytes, as in the Software Projects release");
}

TEST_F(ManicMinerRom, ATruncatedImageIsRefused) {
    program.pop_back();
    expect_unreadable(program, "its 32767 bytes are no whole snapshot or tape");
}

TEST_F(ManicMinerRom, ADamagedCavernIsNotImported) {
    poke(45056 + 621, 0);  // The high byte of the address of Willy's first cell.
    EXPECT_THAT([&] { miner().recognise(program)->import_level(0); }, ThrowsMessage<Error>(HasSubstr("at 45676")));
}

TEST_F(ManicMinerRom, ImportedCavernsAreThoseOfTheRecordings) {
    SKIP_WITHOUT_SHARED("recordings/manic-miner");
    for (std::size_t number = 0; number < 20; ++number) {
        const std::string name = (number < 10 ? "0" : "") + rom.levels[number] + "-" + rom.levels[20 + number];
        const World recorded =
            read_world(miner(), testing::shared("recordings/manic-miner/worlds/retail-full-" + name + ".json"));
        EXPECT_EQ(miner().write_world(rom.import_level(number)), miner().write_world(recorded));
    }
}

}  // namespace
}  // namespace lockstep
