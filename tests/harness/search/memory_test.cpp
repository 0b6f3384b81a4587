// A search that runs out of memory.
#include <atomic>

#include <gmock/gmock.h>

#include "../../../harness/search/src/headroom.hpp"
#include "formats/file.hpp"
#include "formats/scenario_file.hpp"
#include "games/games.hpp"
#include "search/search.hpp"
#include "support/scratch_folder.hpp"

namespace lockstep::search {
namespace {

/// A game's space, in which one frame, on whichever thread plays it, finds no memory.
class FailingSpace final : public Space {
public:
    FailingSpace(const Space& space, std::int64_t frames) : space_(space), frames_left_(frames) {}

    Advice advice() const override { return space_.advice(); }
    std::size_t size() const override { return space_.size(); }
    std::vector<std::byte> meaningful_bytes() const override { return space_.meaningful_bytes(); }
    void load(std::span<const Value> fields, std::byte* state) const override { space_.load(fields, state); }
    void read(const std::byte* state, std::size_t field, Value* to) const override { space_.read(state, field, to); }
    Played step(std::byte* state, const Input& input) const override {
        if (frames_left_-- == 0) {
            throw std::bad_alloc();
        }
        return space_.step(state, input);
    }

private:
    const Space& space_;
    mutable std::atomic<std::int64_t> frames_left_;
};

class OutOfMemory : public ::testing::Test {
protected:
    testing::ScratchFolder folder;
    Scenario scenario = CaseReader(all_games()).scenario("docs/examples/search/below-the-ledge.json");
    std::unique_ptr<Space> space = scenario.game->search_space(*scenario.game, scenario.world);

    Report search(Method method, std::int64_t good_frames, std::optional<std::uint64_t> steps = {}) const {
        const FailingSpace failing(*space, good_frames);
        const Options options{.maximize = "x",
                              .moves = "left|right?+a?",
                              .method = method,
                              .frames = method == Method::breadth_first ? 5 : 50,
                              .steps = steps,
                              .checkpoint = folder / std::string(name_of(method))};
        const auto search = open_search(scenario, failing, options, 3);
        Report report = search->run([](const Progress&) { return true; });
        search->save();
        return report;
    }
};

TEST_F(OutOfMemory, EveryMethodKeepsItsBestAndItsCheckpoint) {
    for (const auto& [method, frames] : {std::pair(Method::breadth_first, 900), std::pair(Method::best_first, 9000),
                                         std::pair(Method::scattershot, 40'000)}) {
        const Report cut = search(method, frames);
        EXPECT_EQ(cut.stop, Stop::out_of_memory);
        EXPECT_GT(cut.best.frames, 0U);
        const Report again = search(method, -1, 1);
        EXPECT_EQ(again.steps, cut.steps);
        EXPECT_FALSE(cut.best.beats(again.best));
    }
}

TEST_F(OutOfMemory, AProofThatIsResumedHasLostNoState) {
    const Report unbroken = search(Method::breadth_first, -1);
    std::filesystem::remove(folder / "breadth-first");
    EXPECT_EQ(search(Method::breadth_first, 900).stop, Stop::out_of_memory);
    const Report resumed = search(Method::breadth_first, -1);
    EXPECT_EQ(resumed.stop, Stop::proof);
    EXPECT_EQ(resumed.proof->states, unbroken.proof->states);
}

TEST_F(OutOfMemory, ACheckpointThatDoesNotFitGivesItsBestAndStaysAsItIs) {
    const Report whole = search(Method::breadth_first, -1);
    const std::string saved = read_file(folder / "breadth-first");
    const Report cut = search(Method::breadth_first, 50);
    EXPECT_EQ(cut.stop, Stop::out_of_memory);
    EXPECT_EQ(cut.best.cost, whole.best.cost);
    EXPECT_FALSE(cut.proof);
    EXPECT_EQ(read_file(folder / "breadth-first"), saved);
}

TEST_F(OutOfMemory, LessMemoryThanACheckpointHoldsLosesNothingOfItsProof) {
    const auto prove = [&](Options options) {
        options.goal = "x > 999";
        options.frames = 8;
        const auto search = open_search(scenario, *space, options, 1);
        Report report = search->run([](const Progress&) { return true; });
        search->save();
        return report;
    };
    const Report unbroken = prove({.method = Method::breadth_first});
    const std::string checkpoint = folder / "kept";
    const Report begun = prove({.steps = 60'000, .checkpoint = checkpoint});
    ASSERT_EQ(begun.stop, Stop::steps);
    ASSERT_GT(begun.proof->states, 1024U) << "memory is measured only that often";
    const Report cramped = prove({.steps = begun.steps + 1, .memory = 1, .checkpoint = checkpoint});
    EXPECT_EQ(cramped.stop, Stop::steps);
    EXPECT_EQ(cramped.proof->states, begun.proof->states);
    EXPECT_EQ(prove({.checkpoint = checkpoint}).proof->states, unbroken.proof->states);
}

TEST(MemoryLimit, IsTheLeastOfTheGroupsThatHoldTheProcess) {
    const testing::ScratchFolder root;
    const std::uint64_t machine = memory_limit(root.path());
    write_file(root / "proc/self/cgroup", "0::/jobs/one\n");
    write_file(root / "sys/fs/cgroup/jobs/one/memory.max", "max\n");
    EXPECT_EQ(memory_limit(root.path()), machine);
    write_file(root / "sys/fs/cgroup/jobs/memory.max", "9000\n");
    EXPECT_EQ(memory_limit(root.path()), 9000U);
    write_file(root / "sys/fs/cgroup/memory.max", "8000\n");
    EXPECT_EQ(memory_limit(root.path()), 8000U);

    // In a container, version 1 shows the host's path and mounts only the group itself.
    write_file(root / "proc/self/cgroup", "5:cpu,cpuacct:/docker/a\n4:memory:/docker/a\n");
    write_file(root / "sys/fs/cgroup/memory/memory.limit_in_bytes", "7000\n");
    EXPECT_EQ(memory_limit(root.path()), 7000U);
}

TEST(Headroom, GivesUpBeforeALimitAtWhichTheProcessWouldBeKilled) {
    EXPECT_NO_THROW(Headroom{mebibyte});
    EXPECT_THROW(Headroom(mebibyte, mebibyte), std::bad_alloc);
}

}  // namespace
}  // namespace lockstep::search
