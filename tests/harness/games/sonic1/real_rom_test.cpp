// The reference and the stub against the game itself.
#include <gmock/gmock.h>

#include "formats/file.hpp"
#include "support/outside_files.hpp"
#include "support/program.hpp"
#include "support/scratch_folder.hpp"

namespace lockstep::testing {
namespace {

using ::testing::AllOf;
using ::testing::HasSubstr;

class SonicOriginal : public ::testing::Test {
protected:
    void SetUp() override { SKIP_WITHOUT_ROM("LOCKSTEP_SONIC1_ROM"); }

    static void expect_success(std::vector<std::string> arguments, const std::string& summary) {
        const Ran ran = run_lockstep(std::move(arguments));
        EXPECT_EQ(ran.status, 0) << ran.out << ran.err;
        EXPECT_THAT(ran.out, HasSubstr(summary));
    }

    std::string path = environment("LOCKSTEP_SONIC1_ROM");
    std::string side = "rom:" + path;
};

TEST_F(SonicOriginal, AgreesWithTheReference) {
    expect_success({"verify", "sonic1", "--original", side}, "10 routines: 10 agree.");
}

TEST_F(SonicOriginal, AgreesWithTheStub) {
    expect_success({"verify", "sonic1", "--original", side, "--port", "stub"}, "9 routines: 9 agree.");
}

TEST_F(SonicOriginal, PlaysTheRecordings) {
    expect_success({"test", "tests/recordings/sonic1", "--on", side}, " 0 failed");
}

TEST_F(SonicOriginal, PlaysTheRetailRecordingsOnImportedActs) {
    SKIP_WITHOUT_SHARED("recordings/sonic1/retail-demos");
    const ScratchFolder folder;
    for (const std::string zone : {"ghz", "mz", "syz", "lz", "slz", "sbz"}) {
        for (const std::string& act : {zone + '1', zone + '2', zone + '3'}) {
            const std::string world = folder / ("worlds/retail-" + act + ".json");
            ASSERT_EQ(run_lockstep({"import", path, "--level", act, "-o", world}).status, 0) << act;
        }
    }
    for (const std::string suite :
         {"retail-demos", "retail-ghz", "retail-lz", "retail-mz", "retail-slz", "retail-syz"}) {
        for (const auto& file : std::filesystem::directory_iterator(shared("recordings/sonic1") / suite)) {
            write_file(std::filesystem::path(folder / suite) / file.path().filename(), read_file(file));
        }
    }
    expect_success({"test", folder.path()}, " 0 failed");
}

// `verify` counts a frame apart if either side leaves the model, so it would not see one of them leave early.
TEST_F(SonicOriginal, FallsOutOfTheLevelOnTheSamePixelAsTheReference) {
    const ScratchFolder folder;
    folder.write("ledge.json", read_file("tests/recordings/sonic1/worlds/ledge.json"));
    for (const auto& [y, status] : {std::pair{"1024", 0}, std::pair{"1025", 3}}) {
        const std::string fall = folder.write("fall.json", R"({"format": 1, "game": "sonic1", "world": "ledge.json",
            "inputs": [{"frames": 1}], "start": {"x": 100, "y": )" +
                                                               std::string(y) + "}}");
        EXPECT_EQ(run_lockstep({"run", fall}).status, status) << y;
        EXPECT_EQ(run_lockstep({"run", fall, "--on", side}).status, status) << y;
    }
}

TEST_F(SonicOriginal, DiffersFromAHackWithOtherGravity) {
    std::string image = read_file(path);
    const std::size_t gravity = image.find(std::string("\x06\x68\x00\x38\x00\x12\x48\xC0", 8));  // addi.w to y_speed
    if (gravity == std::string::npos) {
        GTEST_SKIP() << "the ROM is not a plain one";
    }
    ++image[gravity + 3];
    const ScratchFolder folder;
    const std::string hack = "rom:" + folder.write("hack.bin", image);
    for (const std::string target : {"sonic1/object_fall", "sonic1/frame"}) {
        const Ran ran = run_lockstep({"verify", target, "--original", side, "--port", hack});
        EXPECT_EQ(ran.status, 1) << ran.err;
        EXPECT_THAT(ran.out + ran.err,
                    AllOf(HasSubstr("y_speed"), HasSubstr("modified build"), HasSubstr("last wrote y_speed")));
    }
}

}  // namespace
}  // namespace lockstep::testing
