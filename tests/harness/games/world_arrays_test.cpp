// What C ports are handed of a world, held to the world's file and to docs/c-ports.md.
#include <algorithm>
#include <numeric>

#include <fmt/ranges.h>
#include <gmock/gmock.h>

#include "formats/file.hpp"
#include "formats/json.hpp"
#include "formats/world_file.hpp"
#include "games/games.hpp"

namespace lockstep::testing {
namespace {

using Numbers = std::vector<std::int32_t>;
using Keys = std::initializer_list<std::string_view>;

Numbers integers(const JsonNode& list) {
    Numbers numbers;
    for (const JsonNode& item : list.items()) {
        numbers.push_back(item.integer<std::int32_t>());
    }
    return numbers;
}

Numbers members(const JsonNode& object, Keys keys, Numbers numbers = {}) {
    for (const std::string_view key : keys) {
        numbers.push_back(object[key].integer<std::int32_t>());
    }
    return numbers;
}

class Arrays {
public:
    Arrays(const std::string& game_name, const std::string& world)
        : path_("tests/recordings/" + game_name + "/worlds/" + world + ".json"), document_(path_) {
        const Game& game = find_game(game_name);
        arrays_ = game.world_arrays(read_world(game, path_));
    }

    JsonNode file(std::string_view key) const { return document_.root()[key]; }

    /// The values under the leading indices.
    Numbers operator()(std::string_view name, const std::vector<std::size_t>& indices = {}) const {
        const WorldArray& array =
            arrays_.at(static_cast<std::size_t>(std::ranges::find(arrays_, name, &WorldArray::name) - arrays_.begin()));
        std::span<const std::int32_t> part = array.values;
        for (std::size_t i = 0; i < indices.size(); ++i) {
            const std::size_t each = part.size() / array.shape.at(i);
            part = part.subspan(each * indices[i], each);
        }
        return {part.begin(), part.end()};
    }

private:
    std::filesystem::path path_;
    JsonDocument document_;
    std::vector<WorldArray> arrays_;
};

TEST(WorldArrays, FillTheirShapesAndAreInTheManual) {
    const std::string manual = read_file("docs/c-ports.md");
    for (const Game& game : all_games()) {
        ASSERT_EQ(static_cast<bool>(game.world_arrays), game.has_world()) << game.name;
        Random random(1);
        for (const auto& array :
             game.has_world() ? game.world_arrays(game.generate_world(random)) : std::vector<WorldArray>()) {
            EXPECT_LE(array.shape.size(), 4U);
            EXPECT_EQ(array.values.size(), std::reduce(array.shape.begin(), array.shape.end(), 1UL, std::multiplies()));
            const auto listed = [&](const std::string& first) {
                const std::string rest = array.shape.size() == 1
                                             ? ""
                                             : fmt::format("[{}]", fmt::join(std::span(array.shape).subspan(1), "]["));
                return manual.find(fmt::format("`{}[{}]{}`", array.name, first, rest)) != std::string::npos;
            };
            EXPECT_TRUE(listed(std::to_string(array.shape[0])) || listed("n") || array.name == "solid") << array.name;
        }
    }
}

TEST(WorldArrays, OfSonicAreThoseOfTheFile) {
    const Arrays loops("sonic1", "loops");
    Numbers bounds = members(loops.file("bounds"), {"left", "right", "bottom"});
    bounds.push_back(0);
    EXPECT_EQ(loops("bounds"), bounds);
    Numbers special = members(loops.file("special_chunks"), {"loop", "loop_air_reset"});
    std::ranges::copy(integers(loops.file("special_chunks")["tunnels"]), std::back_inserter(special));
    EXPECT_EQ(loops("special_chunks"), special);
    EXPECT_EQ(loops("water_level"), Numbers());
    for (const JsonNode& chunk : loops.file("chunks").members()) {
        EXPECT_EQ(loops("chunks", {std::stoul(std::string(chunk.key())), 9}), integers(chunk.items()[9]));
    }
    for (std::size_t i = 0; const JsonNode& shape : loops.file("shapes").items()) {
        EXPECT_EQ(loops("angles", {i}), members(shape, {"angle"}));
        EXPECT_EQ(loops("heights", {i}), integers(shape["heights"]));
        EXPECT_EQ(loops("widths", {i++}), integers(shape["widths"]));
    }
    const Arrays pool("sonic1", "pool");
    EXPECT_EQ(pool("water_level"), Numbers{pool.file("water_level").integer<std::int32_t>()});
}

TEST(WorldArrays, OfMarioAreThoseOfTheFile) {
    const Arrays pool("sm64", "pool");
    EXPECT_EQ(pool("vertices", {3}), integers(pool.file("vertices").items()[3]));
    EXPECT_EQ(pool("water_boxes", {0}), integers(pool.file("water_boxes").items().at(0)));
    const Arrays press("sm64", "press");
    const auto moving = press.file("dynamic").items().at(0).integer<std::size_t>(0, 1000);
    Numbers triangle = integers(press.file("triangles").items()[moving]);
    triangle.resize(5);
    triangle.push_back(1);
    EXPECT_EQ(press("triangles", {moving}), triangle);
}

TEST(WorldArrays, OfMarioHaveHisObjectsInPlaceAfterTheLevel) {
    const JsonDocument file(R"({"format": 1, "game": "sm64", "vertices": [[0, 0, 0]], "triangles": [[0, 0, 0]],
        "objects": [{"name": "lift", "position": [0, 500, 0], "vertices": [[1, 2, 3]], "triangles": [[0, 0, 0, 46]]}]})",
                            "lift.json");
    const Game& game = find_game("sm64");
    const auto arrays = game.world_arrays(read_world(game, file.root()));
    const auto values = [&](std::string_view name) {
        return std::ranges::find(arrays, name, &WorldArray::name)->values;
    };
    EXPECT_EQ(values("objects"), (Numbers{1, 1}));
    EXPECT_EQ(values("object_reach"), (Numbers{0, 0x43FA0000, 0, 0x447A0000}));
    EXPECT_EQ(values("triangles"), (Numbers{0, 0, 0, 0, 0, 0, 1, 2, 3, 46, 0, 1}));
    EXPECT_EQ(values("vertices"), (Numbers{0, 0, 0, 1, 502, 3, 1, 502, 3, 1, 502, 3}));
}

TEST(WorldArrays, OfWillyAreThoseOfTheFile) {
    const Arrays house("manic-miner", "winding-house");
    EXPECT_EQ(house("conveyor"), members(house.file("conveyor"), {"direction", "x", "y", "length"}));
    EXPECT_EQ(house("portal"), members(house.file("portal"), {"x", "y", "attribute"}));
    EXPECT_EQ(house("willy"), members(house.file("willy"), {"cell_x", "y", "anim", "facing"}));
    EXPECT_EQ(house("tile_attributes", {3}), members(house.file("tiles")["wall"], {"attribute"}));
    EXPECT_EQ(house("tile_pixels", {2}), integers(house.file("tiles")["crumbling"]["pixels"]));
    EXPECT_EQ(house("willy_sprites", {5}), integers(house.file("willy_sprites").items()[5]));
    EXPECT_EQ(house("items", {0}), members(house.file("items").items().at(0), {"x", "y", "attribute"}, {1}));
    EXPECT_EQ(house("horizontal_guardians", {0}),
              members(house.file("horizontal_guardians").items().at(0),
                      {"x", "y", "frame", "min_x", "max_x", "slow", "attribute"}, {1}));
    EXPECT_EQ(house("vertical_guardians", {0}), members(house.file("vertical_guardians").items().at(0),
                                                        {"x", "y", "frame", "dy", "min_y", "max_y", "attribute"}, {1}));
    EXPECT_EQ(Arrays("manic-miner", "flat")("vertical_guardians", {3}), Numbers(8));
}

}  // namespace
}  // namespace lockstep::testing
