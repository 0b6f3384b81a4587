// ROMs and movies in archives.
#include <gmock/gmock.h>

#include "formats/file.hpp"
#include "formats/packed_file.hpp"
#include "formats/zip.hpp"
#include "support/program.hpp"
#include "support/scratch_folder.hpp"
#include "support/sonic_images.hpp"

namespace lockstep::testing {
namespace {

using ::testing::HasSubstr;

class PackedFiles : public ::testing::Test {
protected:
    /// With what else such archives have.
    std::string archive(Members members) const {
        members.insert(
            members.begin(),
            {{"README.txt", "Have fun"}, {"game/cover.png", "\x89PNG\x01"}, {"__MACOSX/._game.bin", "\x05\x16"}});
        return folder.write("download", zipped(members));
    }

    static std::string cartridge(std::uint8_t last_byte = 0) {
        MadeSonic made;
        made.image.back() = last_byte;
        return {made.image.begin(), made.image.end()};
    }

    ScratchFolder folder;
};

TEST_F(PackedFiles, ARomIsFoundByContent) {
    const std::string packed = archive({{"game.srm", "\x01\x02"}, {"game", cartridge()}, {"copy", cartridge()}});
    const Ran ran = run_lockstep({"inspect", packed});
    EXPECT_EQ(ran.status, 0) << ran.err;
    EXPECT_EQ(ran.out, run_lockstep({"inspect", folder.write("game.bin", cartridge())}).out);
    EXPECT_EQ(run_lockstep({"verify", "sonic1/speed_to_pos", "--original", "rom:" + packed, "--cases", "50"}).status,
              0);
}

TEST_F(PackedFiles, WhatIsAmbiguousOrMissingIsRefusedWithTheMembers) {
    expect_refusal({"inspect", archive({{"a.bin", cartridge()}, {"b.bin", cartridge(1)}})},
                   {R"(several files that could be meant: "a.bin", "b.bin")"});
    expect_refusal({"inspect", archive({})}, {R"(an archive of "README.txt", "game/cover.png", with no ROM or movie)"});
    expect_refusal({"inspect", archive({{"cut.bin", cartridge().substr(0, 999)}})},
                   {"download: cut.bin: ", "truncated"});
    expect_refusal({"inspect", folder.write("game.7z", "7z\xBC\xAF\x27\x1C")}, {"7-Zip", "unpack it first"});
}

TEST_F(PackedFiles, AMovieIsFoundAndSplicedInto) {
    const std::string route = "docs/examples/five-jumps/sonic.json";
    ASSERT_EQ(run_lockstep({"export", route, "-o", folder / "run.bk2"}).status, 0);
    const std::string packed = archive({{"run.bk2", read_file(folder / "run.bk2")}, {"run.state", "\x01"}});
    EXPECT_EQ(run_lockstep({"inspect", packed}).out, run_lockstep({"inspect", folder / "run.bk2"}).out);
    for (const auto& [into, output] : {std::pair(packed, "a.bk2"), {folder / "run.bk2", "b.bk2"}}) {
        const Ran ran = run_lockstep({"export", route, "--into", into, "--at", "3", "-o", folder / output});
        EXPECT_EQ(ran.status, 0) << ran.err;
    }
    EXPECT_EQ(read_file(folder / "a.bk2"), read_file(folder / "b.bk2"));
}

TEST_F(PackedFiles, AFileWithNoSignatureIsTheOnlyOneThatIsNoDocument) {
    EXPECT_EQ(unpack_if_packed("", read_file(archive({{"code", "\x01\x02"}}))), "\x01\x02");
    EXPECT_EQ(unpack_if_packed("", zipped({{"code", "Nu"}})), "Nu");
    EXPECT_THAT(
        [&] {
            unpack_if_packed("", read_file(archive({{"a", "\x01"}, {"b", "\x02"}})));
        },
        ::testing::ThrowsMessage<Error>(HasSubstr(R"("a", "b")")));
}

}  // namespace
}  // namespace lockstep::testing
