// LOCKSTEP_FUZZ_ROUNDS is the number of mutants for a target of cost 1, and LOCKSTEP_FUZZ_SEED chooses them.
#include <csignal>
#include <iostream>

#include <fmt/format.h>
#include <gmock/gmock.h>

#include "formats/file.hpp"
#include "fuzz/campaign.hpp"
#include "fuzz/mutators.hpp"
#include "model/error.hpp"
#include "support/outside_files.hpp"
#include "support/scratch_folder.hpp"

namespace lockstep::fuzz {
namespace {

using ::testing::HasSubstr;

constexpr std::size_t usual_rounds = 1000;

std::size_t setting(const char* variable, std::size_t otherwise) {
    const std::string text = testing::environment(variable);
    return text.empty() ? otherwise : std::stoull(text);
}

class Fuzz : public ::testing::TestWithParam<std::size_t> {};

TEST_P(Fuzz, GivesAResultOrAnError) {
    const Target& target = all_targets()[GetParam()];
    const Seeds seeds = target.seeds();
    if (seeds.empty()) {
        GTEST_SKIP() << "the game's LOCKSTEP_..._ROM is not set";
    }
    const Tally tally = run_campaign(target, seeds,
                                     {.seed = setting("LOCKSTEP_FUZZ_SEED", 1),
                                      .rounds = setting("LOCKSTEP_FUZZ_ROUNDS", usual_rounds) / target.cost,
                                      .keep = std::filesystem::temp_directory_path() / "lockstep-fuzz"});
    std::cout << fmt::format("{}: {} mutants accepted, {} refused\n", target.name, tally.accepted, tally.refused);
    for (const std::string& fault : tally.faults) {
        ADD_FAILURE() << fault;
    }
    EXPECT_GT(tally.accepted, 0) << "no mutant gets past the parser";
    EXPECT_GT(tally.refused, 0) << "no mutant troubles the parser";
}

INSTANTIATE_TEST_SUITE_P(Every, Fuzz, ::testing::Range<std::size_t>(0, all_targets().size()),
                         [](const auto& each) { return all_targets()[each.param].name; });

void (*planted_fault)() = nullptr;

void fail_on_a_minus(const Trial& trial) {
    if (trial.bytes.starts_with('-')) {
        planted_fault();
    }
}

void spin() {
    for (volatile bool forever = true; forever;) {
    }
}

TEST(Fuzzer, FindsEachKindOfPlantedFaultAndKeepsItsInput) {
    const std::vector<std::pair<void (*)(), std::string>> faults{
        {[] { throw std::out_of_range("past the end"); }, "past the end"},
        {[] { throw Error(""); }, "no cause given"},
        {[] { raise(SIGKILL); }, "Killed"},
        {[] { _exit(0); }, "ended the process"},
        {spin, "does not end"}};
    for (const auto& [fault, complaint] : faults) {
        planted_fault = fault;
        const testing::ScratchFolder kept;
        const Tally tally =
            run_campaign({"planted", "input", {}, as_text, fail_on_a_minus}, {{"12"}},
                         {.rounds = 30, .patience = std::chrono::milliseconds(100), .keep = kept.path()});
        ASSERT_FALSE(tally.faults.empty()) << complaint;
        EXPECT_THAT(tally.faults[0], HasSubstr(complaint));
        EXPECT_EQ(read_file(tally.faults[0].substr(tally.faults[0].find(kept.path()))).at(0), '-');
        EXPECT_GT(tally.accepted, 0);
    }
}

}  // namespace
}  // namespace lockstep::fuzz
