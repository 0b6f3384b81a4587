// Cartridges and ELF files as the oracle. Those made here hold our stub, or no code; the real game's come from the
// environment.
#include <algorithm>
#include <array>

#include <fmt/ranges.h>
#include <gmock/gmock.h>

#include "formats/elf.hpp"
#include "formats/file.hpp"
#include "model/error.hpp"
#include "model/random.hpp"
#include "sm64/machine/program.hpp"
#include "support/mario_images.hpp"
#include "support/outside_files.hpp"
#include "support/program.hpp"
#include "support/scratch_folder.hpp"

namespace lockstep::games::sm64 {
namespace {

using testing::big_endian;
using testing::blank_cartridge;
using testing::ElfWriter;
using testing::expect_refusal;
using ::testing::HasSubstr;
using ::testing::Not;
using testing::Ran;
using testing::reordered;
using testing::run_lockstep;
using testing::stub_as_elf;

constexpr const char* rom_variable = "LOCKSTEP_SM64_ROM";
constexpr std::array<std::pair<const char*, std::size_t>, 3> byte_orders{{{"z64", 0}, {"v64", 1}, {"n64", 3}}};

/// Replaces the first such instruction after a label.
void patch(ElfWriter& elf, const std::string& label, std::uint32_t from, std::uint32_t to) {
    ElfWriter::Section& text = elf.sections.front();
    text.bytes.replace(text.bytes.find(big_endian({from}), elf.symbols.at(label) - text.address), 4, big_endian({to}));
}

void expect_success(const std::vector<std::string>& arguments) {
    const Ran ran = run_lockstep(arguments);
    EXPECT_EQ(ran.status, 0) << ran.out << ran.err;
}

class Sm64Rom : public ::testing::Test {
protected:
    void expect_refused(const std::string& contents, const std::string& cause) const {
        expect_refusal({"verify", "sm64", "--original", side(contents)}, {"game.bin", cause});
    }

    std::string side(const std::string& contents) const { return "rom:" + folder.write("game.bin", contents); }

    /// In a pedro spot a step keeps `floor_height`, which then only the choice of a sound reads.
    void expect_trap_on_a_nan_floor_height(const std::string& on) const {
        folder.write("gap.json", R"({"format": 1, "game": "sm64", "terrain": 0, "water_boxes": [],
            "vertices": [[0,0,0], [0,0,900], [900,0,0], [0,100,0], [900,100,0], [0,100,900]],
            "triangles": [[0,1,2,0,0], [3,4,5,0,0]]})");
        expect_success({"test", "--on", on, folder.write("call.json", R"({
            "format": 1, "game": "sm64", "routine": "air_step", "world": "gap.json",
            "state": {"x": 100, "z": 100, "floor": 0, "floor_height": "0x7FC00000"},
            "expect": {"state": {}, "exit": "trap"}})")});
    }

    std::string world_with_object(int vertices) const {
        std::string text = R"({"format": 1, "game": "sm64", "vertices": [], "triangles": [], "objects": [{
            "name": "cog", "angles": [0, 3000, 0], "triangles": [[0,1,2]], "vertices": [[0,0,0], [0,0,900])";
        for (int more = 2; more < vertices; ++more) {
            text += ", [900,0,0]";
        }
        return folder.write("world.json", text + "]}]}");
    }

    /// At this scale a float is coarser than a unit, so any other order of operations moves the vertices.
    void expect_the_same_rounding_of_poses(const std::string& original) const {
        Random random(1);
        const auto three = [&](int most) {
            const std::array values{random.between(-most, most), random.between(-most, most),
                                    random.between(-most, most)};
            return fmt::format("[{}]", fmt::join(values, ","));
        };
        std::vector<std::string> objects;
        for (int i = 0; i < 25; ++i) {
            const std::array parts{three(9000), three(32767), three(9000), three(9000), three(9000), three(9000)};
            objects.push_back(fmt::format(
                R"({{"name": "{}", "position": {}, "angles": {}, "scale": {}, "vertices": [{}], "triangles": [[0,1,2]]}})",
                i, parts[0], parts[1], parts[2], fmt::join(std::span(parts).subspan(3), ",")));
        }
        const std::string world =
            fmt::format(R"({{"format": 1, "game": "sm64", "vertices": [], "triangles": [], "objects": [{}]}})",
                        fmt::join(objects, ","));
        expect_success({"verify", "sm64/find_floor", "sm64/find_ceil", "--original", original, "--cases", "2000",
                        "--world", folder.write("world.json", world)});
    }

    testing::ScratchFolder folder;
};

TEST_F(Sm64Rom, AnElfWithoutAnimationsRunsRoutinesAndSaysThatItHasNoFrames) {
    const Ran ran = run_lockstep({"verify", "sm64", "--original", side(stub_as_elf().file()), "--cases", "200"});
    EXPECT_EQ(ran.status, 0) << ran.out << ran.err;
    EXPECT_THAT(ran.out, HasSubstr("air_quarter_step"));
    EXPECT_THAT(ran.err, HasSubstr("no frames"));
}

TEST_F(Sm64Rom, VariablesThatAnElfGivesOnlyAnAddressGetMemory) {
    ElfWriter elf = stub_as_elf();
    elf.sections.back() = {".bss", 0x8038B000, {}, 0x4000};
    elf.symbols["gSurfaceNodesAllocated"] = 0x8036116C;
    expect_success({"verify", "sm64/air_step", "--original", side(elf.file()), "--cases", "200"});
}

TEST_F(Sm64Rom, AHackOfAConstantRunsWithAWarningAndDiffers) {
    ElfWriter elf = stub_as_elf();
    patch(elf, "apply_gravity", 0x3C01C296, 0x3C01C2A0);  // Terminal speed, from -75 to -80.
    const Ran ran = run_lockstep({"verify", "sm64/apply_gravity", "--original", side(elf.file())});
    EXPECT_EQ(ran.status, 1) << ran.out << ran.err;
    EXPECT_THAT(ran.out, HasSubstr("vel_y"));
    EXPECT_THAT(ran.err, HasSubstr("modified"));
}

TEST_F(Sm64Rom, TheSelfTestRefusesAnotherTerrainFormat) {
    ElfWriter elf = stub_as_elf();
    patch(elf, "load_terrain", 0x24140003, 0x24140004);  // Every triangle carries a force, as in HackerSM64.
    expect_refused(elf.file(), "terrain loader");
}

TEST_F(Sm64Rom, TheSelfTestRefusesAnotherLayoutOfMario) {
    ElfWriter elf = stub_as_elf();
    patch(elf, "air_step", 0xAD190020, 0xAD190030);  // His drawn x is stored elsewhere.
    expect_refused(elf.file(), "Mario's state is not laid out");
}

TEST_F(Sm64Rom, TheSelfTestRefusesAQueryThatFindsNothing) {
    ElfWriter elf = stub_as_elf();
    elf.symbols["find_floor"] = elf.symbols["find_ceil"];
    expect_refused(elf.file(), "find_floor does not find");
}

TEST_F(Sm64Rom, AnElfIsRefusedForWhatItLacksOrIs) {
    const auto changed = [](const std::string& removed, const std::string& added) {
        ElfWriter elf = stub_as_elf();
        elf.symbols.erase(removed);
        elf.symbols.emplace(added, 0x80246000);
        return elf.file();
    };
    expect_refused(changed("sSurfacePool", "gCurrStaticSurfacePool"), "HackerSM64");
    expect_refused(changed("gMarioObject", "other"), "without the symbol gMarioObject");
    expect_refused(changed("", "eu_get_language"), "European");
    expect_refused(changed("", "func_sh_8025574C"), "Shindou");
    expect_refused(changed("", "gMarioAnims"), "animations");
    expect_refused(ElfWriter{stub_as_elf().sections}.file(), "stripped");
    expect_refused(stub_as_elf().file().substr(0, 9000), "truncated");
}

TEST_F(Sm64Rom, AJapaneseElfRunsRoutines) {
    ElfWriter japanese = stub_as_elf();
    japanese.sections.push_back({".boot", 0x04000000, blank_cartridge({"SMJ\0", 4}, 0x40)});
    const Ran ran = run_lockstep({"verify", "sm64/air_step", "--original", side(japanese.file()), "--cases", "200"});
    EXPECT_EQ(ran.status, 0) << ran.out << ran.err;
    EXPECT_THAT(ran.out, HasSubstr("Japanese"));
}

TEST_F(Sm64Rom, ADamagedElfIsUsedOrRefusedButNeverCrashes) {
    const std::string whole = stub_as_elf().file();
    Random random(1);
    int refused = 0;
    for (int round = 0; round < 150; ++round) {
        std::string file = whole;
        for (int damage = 0; damage < 3; ++damage) {
            const std::size_t at =
                random.pick({random.below(52), random.below(6000), file.size() - 1 - random.below(200),
                             file.size() - 1 - random.below(1500)});
            file[at] = random.between<char>(-128, 127);
        }
        try {
            recognise(bytes_of(file));
        } catch (const Error&) {
            ++refused;
        }
    }
    EXPECT_GT(refused, 10);
}

TEST_F(Sm64Rom, OtherCartridgesAreRefusedByNameInEachByteOrder) {
    for (const auto& [name, flip] : byte_orders) {
        SCOPED_TRACE(name);
        expect_refused(reordered(blank_cartridge({"SMJ\0", 4}, 0x1000), flip), "Japanese");
        expect_refused(reordered(blank_cartridge("SMJ\3", 0x1000), flip), "Shindou");
        expect_refused(reordered(blank_cartridge({"SMP\0", 4}, 0x1000), flip), "European");
        expect_refused(reordered(blank_cartridge({"SME\0", 4}, 0x1000), flip), "truncated");
    }
    expect_refused(blank_cartridge({"SME\0", 4}), "routines are not where");
    EXPECT_FALSE(recognise(bytes_of(blank_cartridge({"ZLE\0", 4}))));
}

TEST_F(Sm64Rom, AWorldPastTheGamesPoolsIsRefusedOnMachineCode) {
    const auto world = [&](int reach, int count) {
        const std::string far = std::to_string(reach);
        std::string text = R"({"format": 1, "game": "sm64", "terrain": 0, "water_boxes": [], "vertices": )";
        text += "[[100,0,100],[100,0," + far + "],[" + far + R"(,0,100]], "triangles": [[0,1,2,0,0])";
        for (int more = 1; more < count; ++more) {
            text += ",[0,1,2,0,0]";
        }
        return std::vector<std::string>{"verify", "sm64/find_floor", "--cases",
                                        "8",      "--world",         folder.write("world.json", text + "]}")};
    };
    expect_refusal(world(500, 2301), {"2301 triangles", "2300"});
    expect_refusal(world(8000, 110), {"7040 entries", "7000"});
    expect_success(world(8000, 109));
}

TEST_F(Sm64Rom, AnObjectPastTheGamesBufferIsRefusedOnMachineCode) {
    expect_refusal({"verify", "sm64/find_floor", "--world", world_with_object(201)}, {"201 vertices", "cog", "200"});
    expect_success({"verify", "sm64/find_floor", "--world", world_with_object(200), "--cases", "50"});
}

TEST_F(Sm64Rom, TheStubRoundsAPoseAsTheReferenceDoes) {
    expect_the_same_rounding_of_poses("stub");
}

TEST_F(Sm64Rom, AFaultInTheLoaderOfObjectsIsFound) {
    ElfWriter elf = stub_as_elf();
    patch(elf, "make_rotation", 0x46000107, 0x46000106);  // The sine of the pitch keeps its sign.
    EXPECT_EQ(run_lockstep({"verify", "sm64/find_floor", "--original", side(elf.file())}).status, 1);
}

TEST_F(Sm64Rom, ABuildWithoutTheLoaderOfObjectsSaysSo) {
    ElfWriter elf = stub_as_elf();
    elf.symbols.erase("obj_build_transform_from_pos_and_angle");
    const Ran ran =
        run_lockstep({"verify", "sm64/find_floor", "--original", side(elf.file()), "--world", world_with_object(3)});
    EXPECT_EQ(ran.status, 2);
    EXPECT_THAT(ran.out + ran.err, HasSubstr("lacks obj_build_transform_from_pos_and_angle"));
}

TEST_F(Sm64Rom, TheReferenceAndTheStubTrapOnANanFloorHeight) {
    expect_trap_on_a_nan_floor_height("reference");
    expect_trap_on_a_nan_floor_height("stub");
}

class Sm64RealCode : public Sm64Rom {
protected:
    void SetUp() override { SKIP_WITHOUT_ROM(rom_variable); }

    /// The user's file as a .z64, or nothing if it is an ELF that is not at the cartridge's addresses.
    std::string cartridge() const {
        const std::string file = read_file(path);
        if (!is_elf32(bytes_of(file))) {
            return reordered(file, file.find('\x80'));
        }
        std::string image = blank_cartridge({"SME\0", 4}, 0x800000);
        constexpr std::array<std::pair<cpu::Address, std::size_t>, 3> parts{
            {{0x80246000, 0x1000}, {0x80378800, 0xF5580}, {0x4EC000, 0x4EC000}}};
        const ElfFile elf = read_elf(bytes_of(file));
        for (const auto& [address, offset] : parts) {
            const auto section = std::ranges::find(elf.sections, address, &ElfSection::address);
            if (section == elf.sections.end() || offset + section->bytes.size() > image.size()) {
                return {};
            }
            std::ranges::copy(section->bytes, &image[offset]);
        }
        const bool as_released = std::ranges::any_of(
            elf.symbols, [](const ElfSymbol& each) { return each.name == "find_floor" && each.address == 0x80381900; });
        return as_released ? image : "";
    }

    const std::string path = testing::environment(rom_variable);
    const std::string rom = "rom:" + path;
};

TEST_F(Sm64RealCode, TheReferenceAgreesOnEveryRoutineAndOnFrames) {
    const Ran ran = run_lockstep({"verify", "sm64", "--original", rom, "--cases", "8000"});
    EXPECT_EQ(ran.status, 0) << ran.out << ran.err;
    EXPECT_THAT(ran.out, HasSubstr("sound"));
    EXPECT_THAT(ran.out, ::testing::EndsWith(", 0 skipped\n"));
}

TEST_F(Sm64RealCode, TheStubIsEquivalent) {
    expect_success({"verify", "sm64", "--original", rom, "--port", "stub", "--cases", "8000"});
}

TEST_F(Sm64RealCode, RoundsAPoseAsTheReferenceDoes) {
    expect_the_same_rounding_of_poses(rom);
}

TEST_F(Sm64RealCode, TrapsOnANanFloorHeight) {
    expect_trap_on_a_nan_floor_height(rom);
}

TEST_F(Sm64RealCode, PlaysTheProjectsRecordings) {
    expect_success({"test", "tests/recordings/sm64", "--on", rom});
}

TEST_F(Sm64RealCode, PlaysAllSharedRecordings) {
    SKIP_WITHOUT_SHARED("recordings/sm64");
    expect_success({"test", testing::shared("recordings/sm64"), "--on", rom});
}

TEST_F(Sm64RealCode, ACartridgePlaysInEachByteOrder) {
    const std::string image = cartridge();
    if (image.empty()) {
        GTEST_SKIP() << path << " is not a build that matches the cartridge";
    }
    for (const auto& [name, flip] : byte_orders) {
        expect_success({"test", "tests/recordings/sm64/seed", "--on", side(reordered(image, flip))});
        EXPECT_THAT(run_lockstep({"inspect", folder / "game.bin"}).out, HasSubstr(name));
    }
}

TEST_F(Sm64RealCode, AHackedCartridgeRunsIfItsRoutinesAreInPlace) {
    std::string image = cartridge();
    if (image.empty()) {
        GTEST_SKIP() << path << " is not a build that matches the cartridge";
    }
    constexpr std::size_t apply_gravity = 0x8025661C - 0x80245000;
    image.replace(image.find(big_endian({0x3C01C296}), apply_gravity), 4, big_endian({0x3C01C200}));  // -75 to -32.
    image.replace(0x3C, 2, "XX");
    const Ran ran = run_lockstep({"verify", "sm64/apply_gravity", "--original", side(image)});
    EXPECT_EQ(ran.status, 1) << ran.out << ran.err;
    EXPECT_THAT(ran.err, HasSubstr("changed: apply_gravity"));

    expect_refused(image.insert(apply_gravity, 16, '\0'), "routines are not where");
}

}  // namespace
}  // namespace lockstep::games::sm64
