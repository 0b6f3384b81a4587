// Recognition and import: on a cartridge made here around our stub, and on a real one if there is one.
#include <algorithm>
#include <vector>

#include <gmock/gmock.h>

#include "formats/file.hpp"
#include "formats/world_file.hpp"
#include "games/games.hpp"
#include "lockstep/sonic1/routines.hpp"
#include "support/outside_files.hpp"
#include "support/sonic_images.hpp"

namespace lockstep {
namespace {

using testing::as_smd;
using testing::byte_swapped;
using testing::Bytes;
using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::ThrowsMessage;

constexpr auto rom_variable = "LOCKSTEP_SONIC1_ROM";

const Game& sonic() {
    return find_game(all_games(), "sonic1");
}

Rom recognised(const Bytes& file) {
    return sonic().recognise(file).value();
}

std::string fact(const Rom& rom, std::string_view name) {
    const auto found = std::ranges::find(rom.facts, name, &Fact::name);
    return found == rom.facts.end() ? "" : found->value;
}

void expect_refusal(const Bytes& file, const std::string& cause) {
    EXPECT_THAT([&] { sonic().recognise(file); }, ThrowsMessage<Error>(HasSubstr(cause)));
}

void expect_every_form_to_load(const Bytes& plain) {
    for (const auto& [order, file] :
         {std::pair{"plain", plain}, std::pair{"byte-swapped", byte_swapped(plain)}, std::pair{"smd", as_smd(plain)}}) {
        const Rom rom = recognised(file);
        EXPECT_EQ(fact(rom, "byte_order"), order);
        EXPECT_TRUE(rom.binding->contents.at(0).bytes == plain) << order;
    }
}

class SonicMadeRom : public ::testing::Test, protected testing::MadeSonic {
protected:
    sonic1::World import_with_chunks(const Bytes& packed) {
        put_first_act(packed);
        return recognised(image).import_level(0).as<sonic1::World>();
    }
};

TEST_F(SonicMadeRom, LoadsFromEachFormOfFile) {
    expect_every_form_to_load(image);
}

TEST_F(SonicMadeRom, LoadsWithASpaceBeforeSega) {
    put(0x100, std::string_view(" SEGA"));
    expect_every_form_to_load(image);
}

TEST_F(SonicMadeRom, RunsWithAWarningWhateverItsHeaderSays) {
    put(0x180, std::string_view("GM 00001009-00"));
    const Rom rom = recognised(image);
    EXPECT_EQ(fact(rom, "revision"), "REV01");
    EXPECT_FALSE(rom.unmodified);
    EXPECT_THAT(rom.warnings, ElementsAre(HasSubstr("modified")));
}

TEST_F(SonicMadeRom, IsRefusedWithARoutineOutOfPlace) {
    put_long(0x13ABE, 0);
    expect_refusal(image, "not in place: Sonic_Jump");
}

TEST_F(SonicMadeRom, IsRefusedByNameAsAnotherGame) {
    put_long(0x13ABE, 0);
    put(0x180, std::string_view("GM 12345678-00"));
    expect_refusal(image, R"("A TEST CARTRIDGE" ("GM 12345678-00"))");
}

TEST_F(SonicMadeRom, IsRefusedIfItsSensorsReadTerrainOtherwise) {
    divert(find_wall, "find_floor");
    expect_refusal(image, "find_wall saw a shape grow by 7 px when it grew by 4");
    divert(find_floor, "jump_height");
    expect_refusal(image, "find_floor found the angle 0");
    put_long(find_floor + 2, find_floor);
    expect_refusal(image, "find_floor did not return");
}

TEST_F(SonicMadeRom, IsRefusedWhenTruncatedInAnyForm) {
    for (Bytes file : {image, byte_swapped(image), as_smd(image)}) {
        for (const std::size_t size : {0x7FFFFU, 0x20001U, 0x3000U}) {
            file.resize(size);
            expect_refusal(file, "truncated");
        }
    }
    image.resize(0x110);
    expect_refusal(image, "truncated");
}

TEST_F(SonicMadeRom, IsNotOursWithoutAMegaDriveHeader) {
    image[0x100] = 0;
    EXPECT_FALSE(sonic().recognise(image));
    EXPECT_FALSE(sonic().recognise({}));
}

TEST_F(SonicMadeRom, ImportsAnActThroughEveryKindOfKosinskiCode) {
    // Control bits, lowest first: 4 literals, a short repeat of 4, a long one of 6, a counted one of 18, an empty one,
    // and the end. That uses up the word, so the next one comes before the end's own bytes.
    const sonic1::World world = import_with_chunks(
        {0x4F, 0xAA, 0x20, 1, 0x40, 2, 0xFC, 0xFE, 0xFC, 0xF2, 0xF8, 17, 0, 0xF0, 1, 0, 0, 0, 0xF0, 0});
    EXPECT_THAT(world.chunks[1][0], ElementsAre(0x2001, 0x4002, 0x2001, 0x4002, 0x4002, 0x4002, 0x4002, 0x2001, 0x4002,
                                                0x2001, 0x4002, 0x4002, 0x4002, 0x4002, 0x2001, 0x4002));
    EXPECT_EQ(world.layout[1][0], 0);
    EXPECT_EQ(world.layout[1][1], 1);
    EXPECT_EQ(world.block_shapes[2], 8);
    EXPECT_EQ(world.bounds.bottom, 3 * 256 - 224);
}

TEST_F(SonicMadeRom, RefusesToImportDamagedChunks) {
    EXPECT_THAT([&] { import_with_chunks({0, 0, 0xFF}); }, ThrowsMessage<Error>(HasSubstr("before its start")));
    EXPECT_THAT([&] { import_with_chunks(Bytes(0xE000, 0xFF)); }, ThrowsMessage<Error>(HasSubstr("more than 41984")));
}

TEST_F(SonicMadeRom, RefusesToImportALayoutThatNoWorldCouldHold) {
    put_first_act({});
    for (const u8 byte : Bytes{0x80, 0xFF}) {
        image[0x70014] = byte;
        EXPECT_THAT([&] { recognised(image).import_level(0); }, ThrowsMessage<Error>(HasSubstr("names no chunk")));
    }
}

Bytes real_image() {
    const std::string file = read_file(testing::environment(rom_variable));
    return recognised({file.begin(), file.end()}).binding->contents.at(0).bytes;
}

TEST(SonicRealRom, LoadsUnmodifiedFromEachFormOfFile) {
    SKIP_WITHOUT_ROM(rom_variable);
    expect_every_form_to_load(real_image());
    const Rom rom = recognised(as_smd(real_image()));
    EXPECT_TRUE(rom.unmodified);
    EXPECT_THAT(rom.warnings, ElementsAre());
}

TEST(SonicRealRom, PassesTheSelfTestWhenModifiedInPlace) {
    SKIP_WITHOUT_ROM(rom_variable);
    Bytes image = real_image();
    image[0x150] = 'T';
    EXPECT_THAT(recognised(image).warnings, ElementsAre(HasSubstr("modified")));
}

TEST(SonicRealRom, IsRefusedWhenItsCodeHasMoved) {
    SKIP_WITHOUT_ROM(rom_variable);
    Bytes image = real_image();
    image.insert(image.begin() + 0x10000, 2, 0);
    expect_refusal(image, "not in place: SonicPlayer");
}

/// Compares what every cell of the layout shows a sensor, since a world may also hold chunks that nothing names.
bool same_to_sensors(const sonic1::World& one, const sonic1::World& other) {
    for (int y = 0; y < 2048; y += 15) {
        for (int x = 0; x < 0x8000; x += 15) {
            const sonic1::Sensor sensor{wrap<i16>(x), wrap<i16>(y), false, sonic1::cell::solid, y % 2 == 0};
            std::array<sonic1::Angle, 2> angles{};
            if (find_floor(one, sensor, angles[0]) != find_floor(other, sensor, angles[1]) || angles[0] != angles[1]) {
                return false;
            }
        }
    }
    return one.layout == other.layout && one.shapes == other.shapes;
}

TEST(SonicRealRom, AnImportedActStartsWhereTheGameDoes) {
    SKIP_WITHOUT_ROM(rom_variable);
    Values start = sonic().default_start(recognised(real_image()).import_level(0));
    EXPECT_EQ(StateView(sonic().fields, start)["x"], 80);
    EXPECT_EQ(StateView(sonic().fields, start)["y"], 944);
}

TEST(SonicRealRom, ImportsTheActsOfTheRecordings) {
    SKIP_WITHOUT_ROM(rom_variable);
    SKIP_WITHOUT_SHARED("recordings/sonic1/worlds");
    const Rom rom = recognised(real_image());
    ASSERT_EQ(rom.levels.size(), 19U);
    for (std::size_t act = 0; act < rom.levels.size(); ++act) {
        const std::string& name = rom.levels[act];
        SCOPED_TRACE(name);
        const World imported =
            read_world(sonic(), JsonDocument(world_text(sonic(), rom.import_level(act)), name).root());
        EXPECT_EQ(imported.level, name);
        // The recordings have no Final Zone, and their Marble and Scrap Brain chunks are REV01's.
        if (name == "fz" || fact(rom, "revision") == "REV00") {
            continue;
        }
        const World recorded =
            read_world(sonic(), testing::shared("recordings/sonic1/worlds/retail-" + name + ".json"));
        const auto& ours = imported.as<sonic1::World>();
        const auto& theirs = recorded.as<sonic1::World>();
        EXPECT_TRUE(same_to_sensors(ours, theirs));
        EXPECT_TRUE(ours.bounds == theirs.bounds && ours.water_level == theirs.water_level &&
                    ours.special_chunks == theirs.special_chunks);
    }
}

}  // namespace
}  // namespace lockstep
