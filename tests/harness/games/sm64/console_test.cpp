#include "sm64/whole_game/console.hpp"

#include <bit>

#include <gmock/gmock.h>

#include "formats/file.hpp"
#include "formats/movies/movie.hpp"
#include "model/error.hpp"
#include "sides/whole_game.hpp"
#include "sm64/machine/memory_map.hpp"
#include "support/mario_images.hpp"
#include "support/outside_files.hpp"

namespace lockstep::games::sm64 {
namespace {

using ::testing::HasSubstr;

movies::Pad wandering_pad(std::size_t frame) {
    return {static_cast<u16>(frame % 7 == 0 ? 0x8000 : 0), wrap<i8>(frame / 20 * 53), wrap<i8>(frame / 30 * 91)};
}

void play_wandering(GameConsole& console, std::size_t first, std::size_t end) {
    for (std::size_t frame = first; frame < end; ++frame) {
        const Outcome outcome = console.play(wandering_pad(frame));
        ASSERT_EQ(outcome.exit, exits::returned) << frame << ": " << outcome.cause;
        ASSERT_EQ(outcome.cause, "") << frame;
    }
}

cpu::Address place_of(const GameConsole& console, std::string_view name) {
    return console.build().symbols.value().at(name);
}

int stars_of(const GameConsole& console) {
    return console.memory().read<i16>(place_of(console, "gMarioStates") + 0xAA);
}

/// The first address at which they differ, or 0. Each has a return address of its own, which its stack keeps.
cpu::Address first_unequal_byte(const GameConsole& one, const GameConsole& other) {
    const cpu::Address stack = one.build().at({"gThread5Stack", 0x80204E00, 0x80205200});
    for (const auto& [start, end] : {std::pair(0x80000000U, stack), std::pair(stack + 0x2000, 0x80400000U)}) {
        const auto ours = one.memory().bytes(start, end - start);
        const auto theirs = other.memory().bytes(start, end - start);
        if (!std::equal(ours.begin(), ours.end(), theirs.begin())) {
            return start + static_cast<cpu::Address>(std::ranges::mismatch(ours, theirs).in1 - ours.begin());
        }
    }
    return 0;
}

std::span<const std::uint8_t> image_in(const std::string& contents) {
    return {reinterpret_cast<const std::uint8_t*>(contents.data()), contents.size()};
}

std::shared_ptr<const Build> build_in(const std::string& file) {
    const std::string contents = read_file(file);
    const auto bytes = image_in(contents);
    std::optional<Release> release = read_cartridge(bytes);
    release = release ? std::move(release) : read_decompilation(bytes);
    return std::make_shared<const Build>(Build{file, release.value().country, release->image, release->symbols});
}

void expect_same_as_unicorn(const std::string& rom, const std::string& movie, std::size_t first, std::size_t end) {
    const auto pads = movies::read_movie(movie, read_file(testing::shared(movie))).value().pads;
    const auto build = build_in(rom);
    GameConsole fast(build);
    GameConsole slow(build, Emulator::unicorn);
    ASSERT_EQ(first_unequal_byte(fast, slow), 0U);
    for (std::size_t frame = 0; frame < first; ++frame) {
        ASSERT_EQ(fast.play(pads[frame]).cause, "");
    }
    slow.restore(fast.save());
    for (std::size_t frame = first; frame < end; ++frame) {
        ASSERT_EQ(fast.play(pads[frame]).cause, "");
        ASSERT_EQ(slow.play(pads[frame]).cause, "");
        ASSERT_EQ(first_unequal_byte(fast, slow), 0U) << "frame " << frame;
    }
}

TEST(Sm64Console, TheStubPlaysAsOnUnicorn) {
    GameConsole fast(stub_build());
    GameConsole slow(stub_build(), Emulator::unicorn);
    for (std::size_t frame = 0; frame < 300; ++frame) {
        play_wandering(fast, frame, frame + 1);
        play_wandering(slow, frame, frame + 1);
        ASSERT_EQ(first_unequal_byte(fast, slow), 0U) << "frame " << frame;
    }
    EXPECT_GT(stars_of(fast), 5);
}

TEST(Sm64Console, TheUsGamePlaysAsOnUnicorn) {
    SKIP_WITHOUT_ROM("LOCKSTEP_SM64_ROM");
    SKIP_WITHOUT_SHARED("user-files/sm64-120star-us.m64");
    expect_same_as_unicorn(testing::environment("LOCKSTEP_SM64_ROM"), "user-files/sm64-120star-us.m64", 1900, 2400);
}

TEST(Sm64Console, TheJapaneseGamePlaysAsOnUnicorn) {
    SKIP_WITHOUT_ROM("LOCKSTEP_SM64_JP_ROM");
    SKIP_WITHOUT_SHARED("user-files/sm64-1key-jp.m64");
    expect_same_as_unicorn(testing::environment("LOCKSTEP_SM64_JP_ROM"), "user-files/sm64-1key-jp.m64", 0, 300);
}

TEST(Sm64Console, ACompleteElfIsLaidOutAsItsCartridge) {
    const auto stub = stub_build();
    std::string cartridge(stub->rom.begin(), stub->rom.end());
    cartridge[0x3E] = 'J';
    testing::ElfWriter elf{{{".main", 0x1000, cartridge.substr(0x1000)}, {".boot", 0, cartridge.substr(0, 0x1000)}},
                           {stub->symbols.value().begin(), stub->symbols.value().end()}};
    // The same code where it runs, for the routines that are called one by one.
    elf.sections.push_back(
        {".text", 0x80246000, cartridge.substr(0x1000, elf.symbols.at("zeroes_start") - 0x80246000)});
    elf.sections.push_back({".bss", 0x8032D000, {}, 0x62000});
    elf.symbols["perform_air_step"] = elf.symbols.at("air_step");
    elf.symbols["load_area_terrain"] = elf.symbols.at("load_terrain");
    const Rom rom = recognise(image_in(elf.file())).value();
    EXPECT_EQ(rom.title, "Super Mario 64 (Japanese)");
    ASSERT_NE(rom.whole, nullptr);
    EXPECT_TRUE(std::ranges::equal(rom.whole->image(), image_in(cartridge)));

    elf.symbols.erase("render_init");
    const Rom partial = recognise(image_in(elf.file())).value();
    EXPECT_EQ(partial.whole, nullptr);
    EXPECT_THAT(partial.warnings, ::testing::Contains(HasSubstr("render_init")));
}

TEST(Sm64Console, AJapaneseCartridgeWithOtherCodeIsRefused) {
    std::string cartridge = testing::blank_cartridge({"SMJ\0", 4});
    cartridge.replace(8, 4, testing::big_endian({0x80246000}));
    EXPECT_THAT([&] { recognise(image_in(cartridge)); },
                ::testing::ThrowsMessage<Error>(HasSubstr("not where the Japanese release has them")));
}

TEST(Sm64Console, TheJapaneseCartridgePlaysWholeInEachByteOrder) {
    SKIP_WITHOUT_ROM("LOCKSTEP_SM64_JP_ROM");
    const auto build = build_in(testing::environment("LOCKSTEP_SM64_JP_ROM"));
    for (const std::size_t flip : {0U, 1U, 3U}) {
        const Rom rom = recognise(image_in(testing::reordered({build->rom.begin(), build->rom.end()}, flip))).value();
        ASSERT_NE(rom.whole, nullptr);
        EXPECT_TRUE(std::ranges::equal(rom.whole->image(), build->rom));
    }
}

TEST(Sm64Console, AUsCartridgeWhoseSoundDriverHasMovedOnlyRunsRoutines) {
    SKIP_WITHOUT_ROM("LOCKSTEP_SM64_ROM");
    std::vector<std::uint8_t> image = build_in(testing::environment("LOCKSTEP_SM64_ROM"))->rom;
    const auto play_music = image.begin() + (0x803219AC - 0x80245000);
    std::rotate(play_music - 16, play_music, play_music + 16);
    const Rom rom = recognise(image).value();
    EXPECT_NE(rom.binding, nullptr);
    EXPECT_EQ(rom.whole, nullptr);
    EXPECT_THAT(rom.warnings, ::testing::Contains(HasSubstr("play_music is not where")));
}

TEST(Sm64Console, ASnapshotIsAllOfTheMachine) {
    GameConsole first(stub_build());
    play_wandering(first, 0, 100);
    first.memory().write<u8>(0x807FFFFF, 1);
    const std::string early = first.save();
    play_wandering(first, 100, 200);

    GameConsole second(stub_build());
    const std::string at_power_on = second.save();
    second.restore(early);
    play_wandering(second, 100, 200);
    EXPECT_TRUE(first.save() == second.save());
    second.restore(at_power_on);
    EXPECT_TRUE(second.save() == at_power_on);
    EXPECT_THROW(second.restore(early.substr(1)), Error);
}

TEST(Sm64Console, AResetKeepsOnlyTheSavedGame) {
    GameConsole console(stub_build());
    play_wandering(console, 0, 200);
    const int stars = stars_of(console);
    ASSERT_GT(stars, 0);
    console.reset();
    EXPECT_EQ(stars_of(console), 0);
    EXPECT_EQ(console.memory().read<u32>(place_of(console, "gGlobalTimer")), 1U);
    play_wandering(console, 0, 6);
    EXPECT_EQ(stars_of(console), stars);
}

TEST(Sm64Console, WatchingTellsOfNestedCallsAndChangesNothing) {
    GameConsole watched(stub_build());
    GameConsole plain(stub_build());
    play_wandering(watched, 0, 10);
    std::string heard;
    watched.watch(
        place_of(watched, "air_step"),
        [&](const Arguments& arguments) { heard += arguments[0] == place_of(watched, "gMarioStates") ? "(" : "?"; },
        [&](std::uint32_t result) { heard += std::to_string(result) + ")"; });
    watched.watch(place_of(watched, "air_quarter_step"), {}, [&](std::uint32_t) { heard += "q"; });
    watched.watch(place_of(watched, "level_script_execute"), {}, [&](std::uint32_t) { heard += "."; });
    play_wandering(watched, 10, 12);
    EXPECT_EQ(heard, "(qqqq0).(qqqq0).");
    play_wandering(watched, 12, 100);
    play_wandering(plain, 0, 100);
    EXPECT_TRUE(watched.save() == plain.save());
}

TEST(Sm64Console, GoesOnWhereOnlyAConsoleWouldCrash) {
    GameConsole console(stub_build());
    play_wandering(console, 0, 10);
    const cpu::Address speed = place_of(console, "gMarioStates") + mario_state::vel + 4;
    console.memory().write<u32>(speed, 1);
    const Outcome outcome = console.play({});
    EXPECT_EQ(outcome.exit, exits::returned);
    EXPECT_THAT(outcome.cause, HasSubstr("denormal operand at 0x8024"));
    EXPECT_EQ(console.memory().read<u32>(speed), std::bit_cast<u32>(-4.0F));
    EXPECT_EQ(console.play({}).cause, "");
}

TEST(Sm64Console, AGameThatCrashesOrHangsEnds) {
    GameConsole console(stub_build());
    play_wandering(console, 0, 10);
    const std::string sound = console.save();
    console.set_script(0x100);
    const Outcome crash = console.play({});
    EXPECT_EQ(crash.exit, exits::trap);
    EXPECT_THAT(crash.cause, HasSubstr("read of 0x00000100"));

    console.restore(sound);
    console.load(place_of(console, "air_step"), std::to_array<std::uint8_t>({0x10, 0, 0xFF, 0xFF, 0, 0, 0, 0}));
    EXPECT_EQ(console.play({}).exit, exits::budget);
    console.restore(sound);
    play_wandering(console, 10, 20);

    EXPECT_THROW(console.call(place_of(console, "read_cartridge"), {0x90000000, 0x80246000, 16}), Error);
}

}  // namespace
}  // namespace lockstep::games::sm64
