// A target that accepts nothing, or everything, would fuzz nothing and still pass.
#include <gtest/gtest.h>

#include "fuzz/targets.hpp"

namespace lockstep::fuzz {
namespace {

class FuzzTarget : public ::testing::TestWithParam<std::size_t> {};

TEST_P(FuzzTarget, AcceptsItsSeedsAndRefusesRubbish) {
    const Workspace workspace(all_targets()[GetParam()]);
    if (workspace.seeds().empty()) {
        GTEST_SKIP() << "the game's LOCKSTEP_..._ROM is not set";
    }
    for (std::size_t i = 0; i < workspace.seeds().size(); ++i) {
        EXPECT_EQ(workspace.refusal_of(workspace.seeds()[i]), "") << "seed " << i;
    }
    EXPECT_NE(workspace.refusal_of(std::string(1000, '?')), "");
}

INSTANTIATE_TEST_SUITE_P(Every, FuzzTarget, ::testing::Range<std::size_t>(0, all_targets().size()),
                         [](const auto& each) { return all_targets()[each.param].name; });

}  // namespace
}  // namespace lockstep::fuzz
