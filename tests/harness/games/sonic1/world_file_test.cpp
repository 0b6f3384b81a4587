#include "formats/world_file.hpp"

#include <string>

#include <gmock/gmock.h>

#include "games/games.hpp"
#include "lockstep/sonic1/world.hpp"
#include "sides/sides.hpp"

namespace lockstep {
namespace {

using ::testing::AllOf;
using ::testing::HasSubstr;
using ::testing::ThrowsMessage;

const Game& sonic_game() {
    return find_game(all_games(), "sonic1");
}

std::string sixteen(const std::string& item) {
    std::string list = "[" + item;
    for (int i = 1; i < 16; ++i) {
        list += "," + item;
    }
    return list + "]";
}

/// A good world, whose text a test then spoils.
class SonicWorldFile : public ::testing::Test {
protected:
    void replace(const std::string& from, const std::string& to) { text.replace(text.find(from), from.size(), to); }
    World read() const { return read_world(sonic_game(), JsonDocument(text, "level.json").root()); }

    void expect_refusal(const std::string& place, const std::string& cause) const {
        EXPECT_THAT([this] { read(); },
                    ThrowsMessage<Error>(AllOf(HasSubstr("level.json"), HasSubstr(place), HasSubstr(cause))));
    }

    void expect_console_to_refuse(const std::string& cause) const {
        const auto stub = machine_side(sonic_game(), {"stub", sonic_game().stub()});
        EXPECT_THAT([&] { stub->caller(sonic_game().routine("find_floor"))->prepare(read(), 1); },
                    ThrowsMessage<Error>(HasSubstr(cause)));
    }

    std::string text = R"({"format": 1, "game": "sonic1", "water_level": 300, "special_chunks": null,
        "bounds": {"left": 8, "right": 900, "bottom": 544, "screen_locked": true},
        "layout": [[], [0, 40]], "chunks": {"40": )" +
                       sixteen(sixteen("24577")) + R"(}, "block_shapes": [0, 1], "shapes": [
        {"angle": 255, "heights": )" +
                       sixteen("0") + R"(, "widths": )" + sixteen("0") + R"(},
        {"angle": 12, "heights": )" +
                       sixteen("7") + R"(, "widths": )" + sixteen("-3") + "}]}";
};

TEST_F(SonicWorldFile, GivesTheWorldThatItDescribes) {
    sonic1::World expected{.bounds = {8, 900, 544, true}, .water_level = 300};
    expected.layout[1][1] = 40;
    for (auto& row : expected.chunks[40]) {
        row.fill(1 | sonic1::cell::solid);
    }
    expected.block_shapes[1] = 1;
    expected.shapes[1].angle = 12;
    expected.shapes[1].heights.fill(7);
    expected.shapes[1].widths.fill(-3);
    EXPECT_TRUE(read().as<sonic1::World>() == expected);
}

TEST_F(SonicWorldFile, RefusesADanglingChunk) {
    replace("[0, 40]", "[0, 41]");
    expect_refusal("layout[1][1]", "no chunk 41");
}

TEST_F(SonicWorldFile, RefusesAChunkWithoutItsLowPlane) {
    replace("[0, 40]", "[0, 168]");
    expect_refusal("layout[1][1]", "no chunk 81");
}

TEST_F(SonicWorldFile, RefusesTheLayoutByteThatCrashesTheConsole) {
    replace("[0, 40]", "[128]");
    expect_refusal("layout[1][0]", "no chunk 0");
}

TEST_F(SonicWorldFile, RefusesADanglingBlock) {
    replace("24577]", "24578]");
    expect_refusal("[0][15]", "no block 2");
}

TEST_F(SonicWorldFile, RefusesADanglingShape) {
    replace("[0, 1]", "[0, 2]");
    expect_refusal("block_shapes[1]", "no shape 2");
}

TEST_F(SonicWorldFile, RefusesARaggedRowOfCells) {
    replace("],[24577,", "],[");
    expect_refusal("[1]", "expected 16");
}

TEST_F(SonicWorldFile, RefusesARaggedShape) {
    replace("[7,", "[7,7,");
    expect_refusal("shapes[1].heights", "expected 16");
}

TEST_F(SonicWorldFile, RefusesAMissingTable) {
    replace(R"("block_shapes": [0, 1],)", "");
    expect_refusal("block_shapes", "missing");
}

TEST_F(SonicWorldFile, RefusesAMisspeltKey) {
    replace("water_level", "water_levle");
    expect_refusal("water_levle", "water_level");
}

TEST_F(SonicWorldFile, RefusesAChunkKeyThatIsNoNumberInRange) {
    const std::string good = text;
    for (const std::string key : {"0", "128", "040", "40x", "", "-1"}) {
        text = good;
        replace("\"40\"", '"' + key + '"');
        expect_refusal("chunks", "from 1 to 127");
    }
}

TEST_F(SonicWorldFile, MayHaveMoreChunksThanTheConsoleTakes) {
    replace("[0, 40]", "[0, 83]");
    replace("\"40\"", "\"83\"");
    EXPECT_EQ(read().as<sonic1::World>().layout[1][1], 83);
    expect_console_to_refuse("layout[1][1] needs chunk 83");
}

}  // namespace
}  // namespace lockstep
