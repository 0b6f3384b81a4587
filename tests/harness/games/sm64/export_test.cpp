// What a movie of Mario takes from his actions and from a scenario's variant.
#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "formats/file.hpp"
#include "formats/movies/movie.hpp"
#include "support/program.hpp"
#include "support/scratch_folder.hpp"

namespace lockstep::testing {
namespace {

/// Two frames with the stick down, under a camera that is a quarter turn away.
movies::Movie exported(const std::string& keys) {
    const ScratchFolder folder;
    folder.write("pool.json", R"({"format": 1, "game": "sm64", "triangles": [[0, 1, 2]],
        "vertices": [[-4000, 0, -4000], [0, 0, 4000], [4000, 0, -4000]],
        "water_boxes": [[0, -500, -500, 500, 500, 2000]]})");
    const std::string scenario = folder.write("case.json", R"({"format": 1, "game": "sm64", "world": "pool.json",
        "inputs": [{"frames": 2, "stick": [0, -80]}], )" + keys +
                                                               "}");
    const std::string output = folder / "case.m64";
    const Ran ran = run_lockstep({"export", scenario, "--camera-yaw", "16384", "-o", output});
    EXPECT_EQ(ran.status, 0) << ran.err;
    return movies::read_movie(output, read_file(output)).value();
}

TEST(Sm64Export, TheCameraTurnsTheStickOnLandButNotInWater) {
    const movies::Pad walking = exported(R"("start": {"x": 1000})").pads.at(1);
    EXPECT_LT(walking.x, -60);
    EXPECT_EQ(walking.y, 0);
    EXPECT_THAT(exported(R"("start": {"y": 1000, "action": "water_idle"})").pads,
                ::testing::Each(movies::Pad{.y = -80}));
}

TEST(Sm64Export, TheHeaderHasTheScenariosVariant) {
    const movies::Movie plain = exported(R"("start": {})");
    EXPECT_EQ(plain.release.value().country, 'E');
    EXPECT_FALSE(plain.wii_vc_rounding);
    const movies::Movie other = exported(R"("variant": {"release": "jp", "rounding": "wii_vc"})");
    EXPECT_EQ(other.release, (movies::Release{0x4EAA3D0E, 'J'}));
    EXPECT_TRUE(other.wii_vc_rounding);
}

}  // namespace
}  // namespace lockstep::testing
