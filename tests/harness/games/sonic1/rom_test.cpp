// Recognition and import: on a cartridge made here around our stub, and on a real one if there is one.
#include <algorithm>
#include <vector>

#include <gmock/gmock.h>

#include "formats/file.hpp"
#include "formats/world_file.hpp"
#include "games/games.hpp"
#include "lockstep/sonic1/routines.hpp"
#include "support/outside_files.hpp"

namespace lockstep {
namespace {

using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::ThrowsMessage;
using Bytes = std::vector<u8>;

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

Bytes byte_swapped(Bytes bytes) {
    for (std::size_t i = 0; i + 1 < bytes.size(); i += 2) {
        std::swap(bytes[i], bytes[i + 1]);
    }
    return bytes;
}

Bytes as_smd(const Bytes& bytes) {
    Bytes file(512);
    for (std::size_t block = 0; block < bytes.size(); block += 0x4000) {
        for (const std::size_t parity : {1U, 0U}) {
            for (std::size_t i = parity; i < 0x4000; i += 2) {
                file.push_back(bytes[block + i]);
            }
        }
    }
    return file;
}

void expect_every_form_to_load(const Bytes& plain) {
    for (const auto& [order, file] :
         {std::pair{"plain", plain}, std::pair{"byte-swapped", byte_swapped(plain)}, std::pair{"smd", as_smd(plain)}}) {
        const Rom rom = recognised(file);
        EXPECT_EQ(fact(rom, "byte_order"), order);
        EXPECT_TRUE(rom.binding->contents.at(0).bytes == plain) << order;
    }
}

/// A "hack" of REV01 in which each routine is a jump into our stub.
class SonicMadeRom : public ::testing::Test {
protected:
    SonicMadeRom() {
        put(0x100, std::string_view("SEGA"));
        put(0x150, std::string_view("A TEST     CARTRIDGE"));
        put(0x180, std::string_view("GM 00004049-01"));
        put(stub->contents.at(0).at, stub->contents.at(0).bytes);
        for (const std::size_t entry :
             {0x29D2U, 0x2C6AU, 0xDC40U, 0xDC6CU, 0x132ACU, 0x1391CU, 0x13ABEU, 0x13B6CU, 0x1B84EU}) {
            divert(entry, "speed_to_pos");
        }
        divert(find_floor, "find_floor");
        divert(find_wall, "find_wall");
    }

    void put(std::size_t address, const auto& bytes) { std::ranges::copy(bytes, &image[address]); }
    void put_long(std::size_t address, u32 value) {
        put(address, Bytes{wrap<u8>(value >> 24U), wrap<u8>(value >> 16U), wrap<u8>(value >> 8U), wrap<u8>(value)});
    }
    void divert(std::size_t entry, const std::string& routine) {
        put(entry, Bytes{0x4E, 0xF9});
        put_long(entry + 2, stub->routines.at(routine).entry);
    }

    /// Green Hill's first act, 2 chunks wide and 3 high, with these as its packed chunks.
    sonic1::World import_with_chunks(const Bytes& packed) {
        put_long(0x738E, 0x70000);
        put(0x70000, Bytes{0, 0x10, 0, 0x20});
        put(0x70010, Bytes{1, 2, 0, 0, 0, 1, 1, 1});
        put_long(0x1DD16 + 8, 0x71000);
        put(0x71000, packed);
        put_long(0x4102, 0x72000);
        put(0x72000, Bytes{0, 9, 8});
        return recognised(image).import_level(0).as<sonic1::World>();
    }

    static constexpr std::size_t find_floor = 0x15136;
    static constexpr std::size_t find_wall = 0x15274;
    std::shared_ptr<const Binding> stub = sonic().stub();
    Bytes image = Bytes(0x80000);
};

TEST_F(SonicMadeRom, LoadsFromEachFormOfFile) {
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
