#include <filesystem>

#include <gmock/gmock.h>

#include "sm64/game.hpp"
#include "support/program.hpp"
#include "support/scratch_folder.hpp"

namespace lockstep::games::sm64 {
namespace {

using port::Mesh;
using port::SurfaceType;
using testing::expect_refusal;
using ::testing::HasSubstr;
using ::testing::Not;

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
    /// Leaves the warnings in `said`.
    Mesh mesh_of(std::string_view text, const MeshOptions& options = {}, const std::string& name = "mesh") {
        const MeshImport imported = import_mesh(folder / name, text, options).value();
        said.clear();
        for (const std::string& warning : imported.warnings) {
            said += warning + "\n";
        }
        return imported.world.as<port::World>().mesh();
    }

    port::Terrain terrain_by(const std::string& script, const std::string& script_name = "script.c",
                             const std::string& name = "area_1/collision.inc.c") {
        const std::string level = "level" + std::to_string(++levels) + "/";
        std::filesystem::create_directories(std::filesystem::path(folder / (level + name)).parent_path());
        folder.write(level + script_name, script);
        return mesh_of(source, {}, level + name).terrain;
    }

    void expect_refused(const std::string& text, std::vector<std::string> parts,
                        std::vector<std::string> options = {}) const {
        parts.emplace_back("mesh.txt");
        options.insert(options.begin(), {"import", folder.write("mesh.txt", text), "-o", folder / "world.json"});
        expect_refusal(options, parts);
        EXPECT_FALSE(std::filesystem::exists(folder / "world.json"));
    }

    const std::vector<port::Vertex> corners{{-100, 0, -100}, {-100, 0, 100}, {100, 0, 100}, {100, -1, -100}};
    testing::ScratchFolder folder;
    std::string said;
    int levels = 0;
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
    EXPECT_EQ(mesh_of(both, {"lid_collision"}).triangles.at(0).type, SurfaceType::not_slippery);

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
    expect_refused(replaced(source, "(0, 1, 2)", "(0, 1)"), {"line 14", "takes 3 arguments"});
    expect_refused(replaced(source, "(0x4)", "(COUNT)"), {"line 4", "COUNT", "#define"});
    expect_refused(replaced(source, "(0x4)", "(4 / (1 - 1))"), {"line 4", "divides by zero"});
    expect_refused(replaced(source, "(0x4)", "(0xFFFFFFFF * 0xFFFFFFFF)"), {"line 4", "overflows"});
    expect_refused(replaced(source, "(0x4)", "(4 +)"), {"line 4", "\"4+\""});
    for (const char* count : {"(8 * 0.5)", "((1.5) * 4)", "((5.0f) / 2 * 2)"}) {
        expect_refused(replaced(source, "(0x4)", count), {"line 4", "fraction"});
    }
    expect_refused(replaced(source, "    COL_TRI_STOP", "#include \"more.inc.c\"\nCOL_TRI_STOP"),
                   {"line 15", "#include"});
    expect_refused(replaced(source, "#endif", ""), {"#endif"});
    expect_refused(replaced(source, "#else", "#else\n#error Not for the US"), {"line 9", "Not for the US"});
    expect_refused(replaced(source, "0xFFFF", "40000"), {"line 9", "32767"});
    expect_refused(std::string(source.substr(0, source.find("COL_END"))), {"COL_END()", "end of the file"});
}

std::string area(const std::string& commands) {
    return "AREA(1, geo), TERRAIN(yard_collision), " + commands + ", END_AREA(),\n";
}

TEST_F(Sm64Import, TheScriptIsFoundInAnyLayout) {
    for (const char* name : {"collision.inc.c", "area_1/collision.inc.c", "areas/1/collision.inc.c", "areas/1/2/c.c"}) {
        for (const char* script : {"script.c", "custom.script.c", "script.inc.c"}) {
            EXPECT_EQ(terrain_by(area("TERRAIN_TYPE(TERRAIN_SLIDE)"), script, name), port::Terrain::slide) << name;
            EXPECT_THAT(said, Not(HasSubstr("terrain type")));
        }
    }
    const std::string with_script = std::string(source) + "s[] = {" + area("TERRAIN_TYPE(3)") + "};";
    EXPECT_EQ(mesh_of(with_script).terrain, port::Terrain::sand);
}

TEST_F(Sm64Import, TheTerrainTypeIsWhatTheGameWouldCompute) {
    for (const std::string& script : {
             area("TERRAIN_TYPE(6)"),
             area("TERRAIN_TYPE(/*terrainType*/ 0x0006)"),
             area("TERRAIN_TYPE((TERRAIN_SPOOKY | 2))"),
             area("TERRAIN_TYPE(TERRAIN_SNOW), TERRAIN_TYPE(4)"),
             area("TERRAIN_TYPE(6), OBJECT(TERRAIN_SAND) /* TERRAIN_TYPE(1) */"),
             "#define MINE TERRAIN_SLIDE\n" + area("TERRAIN_TYPE(MINE)"),
             area("\n#ifdef VERSION_US\nTERRAIN_TYPE(6)\n#else\nTERRAIN_TYPE(1)\n#endif\n"),
             area("JUMP_LINK(rest)") + "const LevelScript rest[] = {TERRAIN_TYPE(6), RETURN()};",
             area("TERRAIN_TYPE(6)") + "AREA(2, geo), TERRAIN(other), TERRAIN_TYPE(1), END_AREA(),",
         }) {
        EXPECT_EQ(terrain_by(script), port::Terrain::slide) << script;
        EXPECT_THAT(said, Not(HasSubstr("terrain type"))) << script;
    }
}

TEST_F(Sm64Import, ATerrainTypeThatIsMissingOrAmbiguousIsSaidToBe) {
    for (const auto& [script, cause] : std::vector<std::pair<std::string, std::string>>{
             {"", "no level script"},
             {area("NOP()"), "no TERRAIN_TYPE"},
             {area("TERRAIN_TYPE(TERRAIN_MUD)"), "TERRAIN_MUD"},
             {area("TERRAIN_TYPE(7)"), "type is 7"},
             {"a[] = {JUMP(a)};" + area("JUMP_LINK(a)"), "circles"},
             {area("TERRAIN_TYPE(0)") + area("TERRAIN_TYPE(2)"), "may be TERRAIN_SNOW"},
             {area("\n#ifdef HARD\nTERRAIN_TYPE(6)\n#else\nTERRAIN_TYPE(0)\n#endif\n"), "may be TERRAIN_SLIDE"},
         }) {
        EXPECT_EQ(terrain_by(script), port::Terrain::grass);
        EXPECT_THAT(said, ::testing::AllOf(HasSubstr("terrain type"), HasSubstr(cause)));
    }
}

TEST_F(Sm64Import, AnArrayThatIsNotThereIsRefused) {
    expect_refused(std::string(source), {"unknown array", "yard_collision"}, {"--level", "none_such"});
    folder.write("script.c", area("TERRAIN_TYPE(1)"));
    expect_refused(std::string(second_array) + std::string(source), {"unknown array"}, {"--level", "none_such"});
}

TEST_F(Sm64Import, ArgumentsAreComputedAsCDoes) {
    for (const char* minus_one : {"3 - 4",
                                  "-(1)",
                                  "~0",
                                  "(1 << 3) - 9",
                                  "-0x10 / 16",
                                  "-7 % 3",
                                  "-3 / 2",
                                  "2 - 1 * 3",
                                  "010 - 9",
                                  "1L - 2",
                                  "(s16) 0xFFFE / 2",
                                  "(u8) -1 - 256",
                                  "(s8) (250 + 5)",
                                  "(s16) (s32) -1.9f",
                                  "-1.5",
                                  "2 > 1 ? -1 : 5",
                                  "1 ? -1 : 1 < 2",
                                  "0 ? 1 : 0 ? 2 : -1",
                                  "-(1 < 2 == 3 < 4 && 1 | 2 ^ 2 & 0)",
                                  "-8 >> 1 + 2",
                                  "5 - 4 - 2",
                                  "(4.0f) / 2 - 3",
                                  "~1 / 2",
                                  "2 - (1 | 2)",
                                  "(1 < 2) - 2",
                                  "!0 - 2",
                                  "SURFACE_DEFAULT - SURFACE_BURNING",
                                  "DEPTH",
                                  "HALF(DEPTH * 2)"}) {
        const std::string macros = "#define DEPTH \\\n  (-1)\n#define HALF(a) ((a) / 2)\n";
        EXPECT_EQ(mesh_of(macros + replaced(source, "0xFFFF", minus_one)).vertices, corners) << minus_one;
    }
}

TEST_F(Sm64Import, AShiftThatCDoesNotDefineIsRefused) {
    for (const char* shift : {"1 << 64", "1 >> -1", "1 << 32 + 32"}) {
        expect_refused(replaced(source, "0xFFFF", shift), {"shift"});
    }
}

TEST_F(Sm64Import, OtherSpellingsOfTheSameCGiveTheSameMesh) {
    const Mesh expected = mesh_of(source);
    for (const std::string& text : {
             replaced(source, "(0x4)", "(12 - 8)"),
             replaced(source, "#ifdef VERSION_JP", "#if !(defined(VERSION_US) && 2 > 1)"),
             replaced(source, "const Collision yard_collision[]", "ALIGNED8 static const s16 yard_collision[4 + 36]"),
             replaced(source, "COL_END(),", "COL_END()"),
             replaced(source, "COL_TRI(0, 1, 2)", "0, 1, 1 + 1"),
             replaced(source, "COL_INIT(),\n    COL_VERTEX_INIT(0x4)", "0x40, 4"),
             replaced(source, "COL_TRI_INIT(SURFACE_PAINTING_WARP_D3, 1)", "SURFACE_PAINTING_WARP_D3, 1"),
             "#define FAN(a) COL_TRI(0, a, a + 1)\n" + replaced(source, "COL_TRI(0, 1, 2)", "FAN(1)"),
             "#define COL_INIT() 0x40\n#define COL_VERTEX(x, y, z) x, y, z\n#define COL_END() 0x42\n" +
                 std::string(source),
             "#pragma once\n#ifndef GUARD\n#define GUARD\n// Caf\xC3\xA9's\n" + std::string(source) + "#endif",
             "const u8 rooms[] = {1, 2};\nextern const Collision other[];\n" + std::string(source),
         }) {
        EXPECT_EQ(mesh_of(text), expected) << text;
        EXPECT_THAT(said, Not(HasSubstr("not defined")));
    }
    EXPECT_EQ(mesh_of(replaced(source, "VERSION_JP", "MY_HACK")), expected);
    EXPECT_THAT(said, HasSubstr("MY_HACK, taken here as not defined"));
}

TEST_F(Sm64Import, WhatOnlyAHacksEngineHasIsCounted) {
    const Mesh mesh = mesh_of(replaced(source, "COL_TRI_STOP", R"(
        COL_TRI_INIT(SURFACE_DEATH_PLANE, 2), COL_TRI_SPECIAL(0, 1, 2, 0xF1), COL_TRI(0, 2, 3),
        COL_TRI_INIT(SURFACE_NEW_WATER, 2), COL_TRI(0, 1, 2), COL_TRI(0, 2, 3),
        COL_TRI_INIT(SURFACE_MOVING_QUICKSAND, 1), COL_TRI(0, 1, 2),
        COL_TRI_INIT(SURFACE_SUPER_SLIPPERY, 1), COL_TRI(0, 1, 2),
        COL_TRI_INIT(SURFACE_TRAMPOLINE, 1), COL_TRI(0, 1, 2), COL_TRI_STOP)"));
    EXPECT_EQ(std::vector(mesh.triangles.begin() + 2, mesh.triangles.end()),
              (std::vector<port::Triangle>{{{0, 1, 2}, SurfaceType::death_plane},
                                           {{0, 2, 3}, SurfaceType::death_plane},
                                           {{0, 1, 2}, SurfaceType::moving_quicksand},
                                           {{0, 1, 2}, SurfaceType{7}},
                                           {{0, 1, 2}}}));
    for (const char* part : {"the force is left out (1 triangle)", "water boxes (2 triangles)", "the force is 0",
                             "SURFACE_SUPER_SLIPPERY", "SURFACE_TRAMPOLINE", "left out (1 object)"}) {
        EXPECT_THAT(said, HasSubstr(part));
    }
}

TEST_F(Sm64Import, JavaScriptIsRefusedAsSuch) {
    const std::string text =
        "import {COL_INIT, COL_END} from '../surfaces'\nexport const yard = [COL_INIT(), COL_END()].flat();";
    expect_refused(text, {"only C is read"});
    expect_refusal({"import", folder.write("collision.inc.js", text), "-o", folder / "world.json"}, {"JavaScript"});
}

TEST_F(Sm64Import, SourceThatWouldExhaustThePreprocessorIsRefused) {
    std::string nested;
    for (int i = 0; i < 100; ++i) {
        nested += "F(";
    }
    nested += "a" + std::string(100, ')') + "\nCOL_INIT";
    expect_refused("#define F(a) a\n" + nested, {"line 2", "macros nest past the limit"});
    const std::string wide = "F(F(F(F(F(F(F(F(a))))))))\nCOL_INIT";
    expect_refused("#define F(a) a a a a a a a a a a a a a a a a a a a a a a a a a a a a a a a a a\n" + wide,
                   {"limit"});
    expect_refused("#if " + std::string(9000, '(') + "\nCOL_INIT", {"line 1", "limit"});
    expect_refused("#define A " + std::string(9000, '!') + "\n#if A 1\nCOL_INIT", {"line 2", "limit"});
    expect_refused(replaced(source, "0x4", std::string(9000, '~') + "4"), {"line 4", "limit"});
}

TEST_F(Sm64Import, TheScaleAppliesBeforeRoundingAndToEveryKindOfMesh) {
    const Mesh shelf = mesh_of("v -10 3.4 -2.75\nv -10 3.4 10\nv 2.25 3.4 10\nf 1 2 3\n", {.scale = 100});
    EXPECT_EQ(shelf.vertices, (std::vector<port::Vertex>{{-1000, 340, -275}, {-1000, 340, 1000}, {225, 340, 1000}}));
    EXPECT_EQ(said, "");
    EXPECT_EQ(mesh_of("v 0 0 0\nv 0 0 90000\nv 90000 0 0\nf 1 2 3\n", {.scale = 0.01}).vertices[1].z, 900);

    const Mesh yard = mesh_of(source, {.scale = 2});
    EXPECT_EQ(yard.vertices[3], (port::Vertex{200, -2, -200}));
    EXPECT_EQ(yard.water_boxes[0], (port::WaterBox{0, -100, -120, 100, 120, 400}));
    EXPECT_EQ(yard.triangles[0].force, 0x140);
    expect_refused(std::string(source), {"line 5", "--scale"}, {"--scale", "1000"});
}

TEST_F(Sm64Import, AMeshThatIsTooSmallOrCollapsesIsRefused) {
    const std::string small = "v 0 0 0\nv 0 0 20\nv 20 0 0\nf 1 2 3\n";
    expect_refused(small, {"20 units across", "--scale"});
    expect_refused(small, {"40 units across", "--scale"}, {"--scale", "2"});
    expect_refused(replaced(small, "20", "150.5"), {"--scale"});
    expect_refused(std::string(source), {"--scale"}, {"--scale", "1/100"});
    expect_refused("v 0 0 0\nv 0 0 900\nv 0.4 0 0\nf 1 2 3\n", {"collapses 1 of the 1", "--scale"});
    const std::string with_death_plane =
        replaced(small, "20", "5.5") + "f 1 2 3\nv -82 0 -82\nv 82 0 82\nv 82 0 -82\nf 4 5 6\n";
    expect_refused(with_death_plane, {"2 of the 3 triangles", "--scale"});
    EXPECT_EQ(mesh_of(small, {.scale = 1}).triangles.size(), 1U);
    EXPECT_EQ(said, "");
}

TEST_F(Sm64Import, WhatAnObjLosesIsCounted) {
    // The second face is flattened by rounding, the third is turned over, and the fourth never had an area.
    const Mesh mesh = mesh_of(
        "v 0 0 0\nv 0 0 900\nv 900 0 0\nv 0.4 0 450\nv 0.4 0 0\nv 1.4 0 900\nv 0.6 0 90\nv 0.55 0 450\n"
        "f 1 2 3\nf 1 2 4\nf 5 8 6\nf 1 2 2\nf 1 2 3\nl 1 2\n");
    EXPECT_EQ(mesh.triangles.size(), 3U);
    for (const char* part :
         {"collapses 2 of the 4", "without area, and are not solid (1 triangle)", "\"l\" is left out"}) {
        EXPECT_THAT(said, HasSubstr(part));
    }
}

TEST_F(Sm64Import, MaterialsAreNamedInAnyCase) {
    const auto type_of = [&](const char* name) {
        return mesh_of(replaced(wavefront, "SURFACE_BURNING.001", name)).triangles.at(1).type;
    };
    for (const char* name : {"surface_burning", "Surface Burning.002", "SURFACE_BURNING_001", "surface_burning_f3d"}) {
        EXPECT_EQ(type_of(name), SurfaceType::lava) << name;
        EXPECT_EQ(said, "");
    }
    EXPECT_EQ(type_of("surface_ttc_painting_2"), SurfaceType{0xF5});
    for (const char* name :
         {"Burning", "surface_marble", "my_SURFACE_BURNING", "level.SURFACE_BURNING", "Surface_Snow"}) {
        EXPECT_EQ(type_of(name), SurfaceType::plain);
        EXPECT_THAT(said, ::testing::AllOf(HasSubstr(name), HasSubstr("taken as plain")));
    }
    expect_refused(replaced(wavefront, "SURFACE_BURNING", "SURFACE_BURNNG"), {"line 12", "SURFACE_BURNING"});
}

TEST_F(Sm64Import, ImportAndScanCountWhatLiesBeyondTheGrid) {
    const std::string world = folder / "world.json";
    const std::string edge = "v 8000 0 0\nv 8000 0 300\nv 8192 0 0\nf 1 2 3\n";
    EXPECT_THAT(testing::run_lockstep({"import", folder.write("edge.obj", edge), "-o", folder / "edge.json"}).err,
                Not(HasSubstr("warning")));

    const std::string far = edge + "v 0 0 -8192\nv 300 0 -8500\nv 0 0 -8500\nf 4 5 6\nf 1 2 6\n";
    const auto counts = ::testing::AllOf(HasSubstr("2 of the 3 triangles reach beyond 8192"), HasSubstr("1 of them"));
    EXPECT_THAT(testing::run_lockstep({"import", folder.write("far.obj", far), "-o", world}).err, counts);
    EXPECT_THAT(testing::run_lockstep({"scan", "pedro", world}).err, counts);

    Mesh mesh;
    mesh.objects.push_back({.pose = {.position = {9000, 0, 0}}, .vertices = corners, .triangles = {{{0, 1, 2}}}});
    EXPECT_THAT(out_of_bounds(World::of(port::World(mesh))), ::testing::ElementsAre(HasSubstr("1 of the 1")));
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
    expect_refused("v 0 0 0\nv 900 0 900\nv 900 0 0\nv 0 0 900\nf 1 2 3 4\n", {"line 5", "crosses itself"});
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
