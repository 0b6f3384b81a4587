#include <filesystem>

#include <gmock/gmock.h>

#include "sm64/import/mesh_import.hpp"
#include "support/program.hpp"
#include "support/scratch_folder.hpp"

namespace lockstep::games::sm64 {
namespace {

using port::Mesh;
using port::SurfaceType;
using testing::expect_refusal;

constexpr std::string_view source = R"(#include "levels/yard/header.h"
const Collision yard_collision[] = {
    COL_INIT(),
    COL_VERTEX_INIT(0x4),
    COL_VERTEX(-100, 0, -100), COL_VERTEX(-100, 0, 100), COL_VERTEX(100, 0, 100),
#ifdef VERSION_JP
    COL_VERTEX(1, 2, 3),
#else
    COL_VERTEX(100, 0xFFFF, -100),  // COL_VERTEX(9, 9, 9)
#endif
    COL_TRI_INIT(SURFACE_HORIZONTAL_WIND, 1),
    COL_TRI_SPECIAL(0, 2, 3, 0x140),
    COL_TRI_INIT(SURFACE_PAINTING_WARP_D3, 1),
    COL_TRI(0, 1, 2),
    COL_TRI_STOP(),
    COL_SPECIAL_INIT(1),
    SPECIAL_OBJECT(/*preset*/ special_tree, /*pos*/ (1 + 2), 2, 3),
    COL_WATER_BOX_INIT(1),
    COL_WATER_BOX(0, -50, -60, 50, 60, 200),
    COL_END(),
};
)";

constexpr std::string_view second_array = R"(
const Collision lid_collision[] = {
    COL_INIT(), COL_VERTEX_INIT(3), COL_VERTEX(0, 5, 0), COL_VERTEX(0, 5, 9), COL_VERTEX(9, 5, 0),
    COL_TRI_INIT(0x15, 1), COL_TRI(0, 1, 2), COL_TRI_STOP(), COL_END()
};
)";

constexpr std::string_view wavefront = R"(mtllib absent.mtl
o Yard
v -100 0 -100
v -100.2 0.4 99.6
v 1e2 0 +100 1.0
v 100 -0.5 -100  # Halves round away from zero.
vt 0 0
vn 0 1 0
usemtl Grass
f 1/1/1 2/1/1 3/1/1
g Pit
usemtl SURFACE_BURNING.001
f -4//1 -2//1 \
  -1//1
)";

std::string replaced(std::string_view text, std::string_view from, std::string_view to) {
    std::string result(text);
    for (std::size_t at = result.find(from); at != std::string::npos; at = result.find(from, at + to.size())) {
        result.replace(at, from.size(), to);
    }
    return result;
}

class Sm64Import : public ::testing::Test {
protected:
    Mesh mesh_of(std::string_view text, std::string_view level = {}, const std::string& name = "mesh") const {
        return import_mesh(folder / name, text, {std::string(level)}).value().world.as<port::World>().mesh();
    }

    void expect_refused(const std::string& text, std::vector<std::string> parts) const {
        parts.emplace_back("mesh.txt");
        expect_refusal({"import", folder.write("mesh.txt", text), "-o", folder / "world.json"}, parts);
        EXPECT_FALSE(std::filesystem::exists(folder / "world.json"));
    }

    const std::vector<port::Vertex> corners{{-100, 0, -100}, {-100, 0, 100}, {100, 0, 100}, {100, -1, -100}};
    testing::ScratchFolder folder;
};

TEST_F(Sm64Import, ALoneCarriageReturnEndsACommentAndADirective) {
    const Mesh mesh = mesh_of(
        "// A floor\r#ifdef VERSION_US\rconst Collision floor[] = {\rCOL_INIT(), COL_VERTEX_INIT(3), COL_VERTEX(0, 0, "
        "0),\r"
        "COL_VERTEX(0, 0, 9), COL_VERTEX(9, 0, 0), COL_TRI_INIT(SURFACE_DEFAULT, 1), COL_TRI(0, 1, 2),\r"
        "COL_TRI_STOP(), COL_END() };\r#endif\r");
    EXPECT_EQ(mesh.triangles.size(), 1U);
}

TEST_F(Sm64Import, CollisionSourceKeepsOrderTypesForcesAndWater) {
    const Mesh expected{.vertices = corners,
                        .triangles = {{{0, 2, 3}, SurfaceType::horizontal_wind, 0x140}, {{0, 1, 2}, SurfaceType{0xD3}}},
                        .water_boxes = {{0, -50, -60, 50, 60, 200}}};
    EXPECT_EQ(mesh_of(source), expected);
    EXPECT_EQ(mesh_of("\xEF\xBB\xBF" + replaced(source, "\n", "\r\n")), expected);
    EXPECT_EQ(mesh_of(replaced(source, "#ifdef VERSION_JP", "#if !defined(VERSION_US) // Others")), expected);
    EXPECT_EQ(mesh_of(replaced(source, "#ifdef VERSION_JP", "#if defined(VERSION_JP) || defined VERSION_SH")),
              expected);
}

TEST_F(Sm64Import, TheLevelScriptChoosesTheArrayAndGivesTheTerrain) {
    const std::string both = std::string(second_array) + std::string(source);
    expect_refused(both, {"2 arrays", "--level", "lid_collision, yard_collision"});
    EXPECT_EQ(mesh_of(both, "lid_collision").triangles.at(0).type, SurfaceType::not_slippery);

    std::filesystem::create_directories(folder / "areas/2");
    folder.write("script.c", R"(AREA(1, geo), TERRAIN(other), TERRAIN_TYPE(TERRAIN_SAND), END_AREA(),
        #if ANYTHING
        AREA(2, geo), TERRAIN(/*data*/ yard_collision), TERRAIN_TYPE(/*type*/ TERRAIN_SNOW), END_AREA(),
        #endif)");
    const Mesh mesh = mesh_of(both, {}, "areas/2/collision.inc.c");
    EXPECT_EQ(mesh.terrain, port::Terrain::snow);
    EXPECT_EQ(mesh.vertices, corners);
}

TEST_F(Sm64Import, FaultsInCollisionSourceAreNamedWithTheirLine) {
    expect_refused(replaced(source, "_WIND", "_WINS"), {"line 11", "did you mean \"SURFACE_HORIZONTAL_WIND\""});
    expect_refused(replaced(source, "(0x4)", "(5)"), {"line 11", "COL_VERTEX number 5 of 5"});
    expect_refused(replaced(source, "(0x4)", "(3)"), {"line 9", "one COL_VERTEX more"});
    expect_refused(replaced(source, "(0, 1, 2)", "(0, 1, 4)"), {"line 14", "no vertex 4"});
    expect_refused(replaced(source, "_SPECIAL(0, 2, 3, 0x140)", "(0, 2, 3)"), {"line 12", "expected COL_TRI_SPECIAL"});
    expect_refused(replaced(source, "0xFFFF", "40000"), {"line 9", "32767"});
    expect_refused(replaced(source, "VERSION_JP", "MY_HACK"), {"line 6", "MY_HACK"});
    expect_refused(std::string(source.substr(0, source.find("COL_END"))), {"COL_END()", "end of the file"});
}

TEST_F(Sm64Import, WavefrontIsRoundedAndTakesTypesFromMaterialNames) {
    const Mesh expected{.vertices = corners, .triangles = {{{0, 1, 2}}, {{0, 2, 3}, SurfaceType::lava}}};
    EXPECT_EQ(mesh_of(wavefront), expected);
    EXPECT_EQ(mesh_of("\xEF\xBB\xBF" + replaced(wavefront, "\n", "\r\n")), expected);
    EXPECT_EQ(mesh_of(replaced(wavefront, " ", "\t")), expected);
}

TEST_F(Sm64Import, AConcaveFaceIsAFloorJustWhereItIsDrawn) {
    // An L, starting from a corner that cannot see all of it.
    const port::World world(
        mesh_of("v 200 0 100\nv 200 0 0\nv 0 0 0\nv 0 0 200\nv 100 0 200\nv 100 0 100\nf 1 2 3 4 5 6\n"));
    EXPECT_NE(world.find_floor({50, 0, 150}).surface, port::no_surface);
    EXPECT_NE(world.find_floor({150, 0, 50}).surface, port::no_surface);
    EXPECT_EQ(world.find_floor({120, 0, 120}).surface, port::no_surface);
    EXPECT_THAT(world.surfaces(), ::testing::Each(::testing::Field(&port::Surface::kind, port::SurfaceKind::floor)));
}

TEST_F(Sm64Import, FaultsInWavefrontAreNamedWithTheirLine) {
    expect_refused(replaced(wavefront, "99.6", "99,6"), {"line 4", "\"99,6\""});
    expect_refused(replaced(wavefront, "1e2", "1e5"), {"line 5", "32767"});
    expect_refused(replaced(wavefront, "3/1/1", "5/1/1"), {"line 10", "4 vertices"});
    expect_refused(replaced(wavefront, " 3/1/1", ""), {"line 10", "has 2"});
    expect_refused(replaced(wavefront, "BURNING", "BURNNG"), {"line 12", "SURFACE_BURNING"});
    expect_refused("v 0 0 0\nv 0 0 0.3\nv 0.3 0 0\nf 1 2 3\n", {"160 units tall"});
    expect_refused("v 0 0 0\n", {"without faces"});
}

TEST_F(Sm64Import, AnImportedWorldCanBeVerifiedOn) {
    const std::string world = folder / "world.json";
    ASSERT_EQ(testing::run_lockstep({"import", folder.write("collision.inc.c", source), "-o", world}).status, 0);
    const testing::Ran ran = testing::run_lockstep({"verify", "sm64", "--world", world, "--cases", "100"});
    EXPECT_EQ(ran.status, 0) << ran.out << ran.err;
}

}  // namespace
}  // namespace lockstep::games::sm64
