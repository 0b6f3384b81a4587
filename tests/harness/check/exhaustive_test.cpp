// `verify --exhaustive` and its checkpoints.
#include <fmt/format.h>

#include "formats/file.hpp"
#include "formats/json.hpp"
#include "support/program.hpp"
#include "support/scratch_folder.hpp"

namespace lockstep::testing {
namespace {

using ::testing::AllOf;
using ::testing::HasSubstr;
using Words = std::vector<std::string>;

/// A Z80 routine that adds b to c, and a port that fails on the sum that the variable FAULT names, and logs each
/// case. That is the one way to change it that a checkpoint cannot see.
class Exhaustive : public ::testing::Test {
protected:
    Exhaustive() {
        folder.write("add.bin", "\x78\x81\xD8\xC9");  // ld a,b; add a,c; ret c; ret
        folder.write("adder.py", "def add(b, c): return b + c + int(open(__file__[:-2] + 'txt').read())\n");
        folder.write("adder.txt", "0");
        folder.write("rare.py", "pass");
        folder.write("my port.py", R"(
import json, os, pathlib, sys
import adder
here = pathlib.Path(__file__).parent
fault = os.environ['FAULT']
with open(here / 'log', 'a') as log:
    for line in sys.stdin:
        state = json.loads(line).get('state')
        if state is None:
            print('{"routines": ["add"]}', flush=True)
            continue
        case = f"{state['b']} {state['c']}"
        if fault == 'dies at ' + case:
            sys.exit(1)
        print(case, file=log, flush=True)
        print(json.dumps({'state': {'sum': (adder.add(state['b'], state['c']) + (fault == case)) % 256}}), flush=True)
)");
    }

    Words walking(const std::string& fault, const Words& more = {}) const {
        setenv("FAULT", fault.c_str(), 1);
        Words words{"verify",       binding,  "--port",      fmt::format("exec:python3 '{}'", folder / "my port.py"),
                    "--exhaustive", "--json", "--threads=1", "--checkpoint",
                    checkpoint};
        words.insert(words.end(), more.begin(), more.end());
        return words;
    }

    ScratchFolder folder;
    std::string checkpoint = folder / "progress.json";
    std::string binding = folder.write("add.toml", R"(format = 1
name = "adder"
cpu = "z80"
memory = [{ at = 0x100, file = "add.bin" }, { at = 0x8000, size = 256 }]
[fields]
b = { type = "u8", register = "b", range = [0, 15] }
c = { type = "u8", register = "c" }
sum = { type = "u8", register = "a" }
[routines.add]
entry = 0x100
registers = { sp = 0x8100 }
reads = ["b", "c"]
writes = ["sum"]
)");
};

TEST_F(Exhaustive, ARunThatWasCutShortResumesAndMissesNoInput) {
    ASSERT_EQ(run_lockstep(walking("dies at 3 200")).status, 2);
    const auto kept = JsonDocument(checkpoint).root()["compared"].integer();
    EXPECT_GT(kept, 0);

    const Ran resumed = run_lockstep(walking("none"));
    ASSERT_EQ(resumed.status, 0) << resumed.err;
    EXPECT_THAT(resumed.out, AllOf(HasSubstr(R"("cases": 4096)"), HasSubstr(R"("reached": 2, "total": 2)"),
                                   HasSubstr(fmt::format(R"("exhaustive": true, "resumed": {})", kept))));
    const std::string log = read_file(folder / "log");
    std::istringstream lines(log);
    std::set<std::string> inputs;
    for (std::string line; std::getline(lines, line);) {
        inputs.insert(line);
    }
    EXPECT_EQ(inputs.size(), 4096U);
    EXPECT_FALSE(std::filesystem::exists(checkpoint));
}

TEST_F(Exhaustive, WhatAnotherBuildComparedIsNoProofOfThisOne) {
    ASSERT_EQ(run_lockstep(walking("dies at 3 200")).status, 2);
    std::string kept = read_file(checkpoint);
    const std::string_view key = R"("build": ")";
    folder.write("progress.json", kept.insert(kept.find(key) + key.size(), "earlier "));
    ASSERT_EQ(run_lockstep(walking("dies at 14 200")).status, 2);

    const Ran resumed = run_lockstep(walking("none"));
    EXPECT_EQ(resumed.status, 0);
    EXPECT_THAT(resumed.out, AllOf(HasSubstr(R"("cases": 4096)"), HasSubstr(R"("exhaustive": false)")));
    EXPECT_THAT(resumed.err, HasSubstr("another build"));
}

TEST_F(Exhaustive, ACheckpointNeverPassesADifference) {
    for (int run = 0; run < 2; ++run) {
        EXPECT_EQ(run_lockstep(walking("15 255")).status, 1);
    }
}

TEST_F(Exhaustive, SomeOfWhatACheckpointCoversRunsAgain) {
    ASSERT_EQ(run_lockstep(walking("dies at 3 200")).status, 2);
    const Ran resumed = run_lockstep(walking("1 0"));
    EXPECT_EQ(resumed.status, 1);
    EXPECT_THAT(resumed.out, HasSubstr(R"("resumed": 0)"));
}

TEST_F(Exhaustive, AProgramOnThePathAndWhatItRunsArePartOfThePort) {
    const std::string path = std::getenv("PATH");
    setenv("PATH", (folder.path() + ':' + path).c_str(), 1);
    const std::string launcher = fmt::format("#!/bin/sh\npython3 '{}'\n", folder / "my port.py");
    std::filesystem::permissions(folder.write("launch", launcher), std::filesystem::perms::owner_all);
    Words words = walking("dies at 3 200");
    words[3] = "exec:launch";
    ASSERT_EQ(run_lockstep(words).status, 2);
    for (const char* name : {"launch", "my port.py"}) {
        const std::string before = read_file(folder / name);
        folder.write(name, before + '\n');
        expect_refusal(words, {name, "is not as it was"});
        folder.write(name, before);
    }
    setenv("PATH", path.c_str(), 1);
}

TEST_F(Exhaustive, TheFirstReleasesCheckpointResumes) {
    ASSERT_EQ(run_lockstep(walking("dies at 3 200")).status, 2);
    std::string kept = read_file(checkpoint);
    const std::size_t files = kept.find(R"("port_files")");
    folder.write("progress.json", kept.erase(files, kept.find("},", files) + 2 - files));
    const Ran resumed = run_lockstep(walking("none"));
    EXPECT_EQ(resumed.status, 0) << resumed.err;
    EXPECT_THAT(resumed.out, AllOf(HasSubstr(R"("cases": 4096)"), HasSubstr(R"("exhaustive": false)")));
}

TEST_F(Exhaustive, ACheckpointOfAnotherRunIsRefusedAndKept) {
    ASSERT_EQ(run_lockstep(walking("dies at 3 200")).status, 2);
    const std::string kept = read_file(checkpoint);
    EXPECT_THAT(run_lockstep({"inspect", checkpoint, "--json"}).out, HasSubstr(R"("kind": "checkpoint")"));
    for (const char* name : {"add.bin", "add.toml", "my port.py", "adder.py", "adder.txt", "rare.py"}) {
        const std::string before = read_file(folder / name);
        folder.write(name, before + '\n');
        expect_refusal(walking("none"), {"progress.json", "files have changed"});
        folder.write(name, before);
    }
    expect_refusal(walking("none", {"--seed", "2"}), {"progress.json", R"(seed was "1", and is now "2")"});
    expect_refusal(walking("none", {"--shard", "1/2"}), {"progress.json", "shard"});
    expect_refusal(walking("none", {"--tolerance", "sum=1"}), {"exact agreement"});
    EXPECT_EQ(read_file(checkpoint), kept);

    folder.write("progress.json", kept.substr(0, kept.rfind(':')) + ": 4096}");
    expect_refusal(walking("none"), {"progress.json", "no run stops after"});
    folder.write("progress.json", R"({"format": 1})");
    expect_refusal(walking("none"), {"progress.json", "not a checkpoint"});
}

TEST(ExhaustiveOption, SaysWhichRoutinesItCannotWalk) {
    expect_refusal({"verify", "sonic1/object_fall", "--exhaustive"}, {"more than 32 bits"});
    expect_refusal({"verify", "sonic1/find_floor", "--exhaustive"}, {"a world is among the inputs"});
    expect_refusal({"verify", "manic-miner", "--exhaustive"}, {"nothing was compared"});
    expect_refusal({"verify", "sonic1", "--exhaustive", "--checkpoint", "unused.json"}, {"one routine"});
}

TEST(ExhaustiveOption, AStoredCheckpointOfFormat1Resumes) {
    const ScratchFolder folder;
    const Ran ran =
        run_lockstep({"verify", "sonic1/calc_angle", "--exhaustive", "--shard", "1/32768", "--json", "--checkpoint",
                      folder.write("kept", read_file("tests/harness/check/format-1.checkpoint"))});
    EXPECT_EQ(ran.status, 0) << ran.err;
    EXPECT_THAT(ran.out, AllOf(HasSubstr(R"("cases": 131072)"), HasSubstr(R"("resumed": 65536)")));
}

TEST(ExhaustiveOption, APartOfThirtyTwoBitsIsNotCalledExhaustive) {
    const Ran ran = run_lockstep({"verify", "sonic1/calc_angle", "--exhaustive", "--shard", "65536/65536", "--json"});
    EXPECT_EQ(ran.status, 0) << ran.err;
    EXPECT_THAT(ran.out, AllOf(HasSubstr(R"("cases": 65536)"), HasSubstr(R"("exhaustive": false)")));
}

}  // namespace
}  // namespace lockstep::testing
