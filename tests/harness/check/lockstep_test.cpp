#include "check/lockstep.hpp"

#include <gmock/gmock.h>

#include "sides/port_failure.hpp"

namespace lockstep {
namespace {

using ::testing::ElementsAre;

/// Its one field counts up by the first axis, and by the number that the scene holds.
class Counter final : public Player {
public:
    std::size_t batch = 1;
    std::function<Outcome(Value& count)> after_step = [](Value& /*count*/) { return Outcome(); };
    std::optional<Value> declined_start;
    bool fails_afterwards = false;

    std::size_t batch_size() const override { return batch; }
    void enter(const World& /*world*/) override {}
    void set_scene(const Scene& scene) override { boost_ = scene.as<Value>(); }
    void read(std::span<Value> state) override { state[0] = count_; }

    void play_all(std::span<Turn> turns) override {
        Player::play_all(turns);
        if (fails_afterwards) {
            throw PortFailure("it closed its pipe", false);
        }
    }

    void start(std::span<const Value> state) override {
        if (state[0] == declined_start) {
            throw Skipped("");
        }
        count_ = state[0];
        boost_ = 0;
    }

    Outcome step(const Input& input, std::vector<std::string>* /*why*/) override {
        count_ += input.axes[0] + boost_;
        return after_step(count_);
    }

private:
    Value count_ = 0;
    Value boost_ = 0;
};

class ListedRows final : public Rows {
public:
    std::vector<Row> rows;

    /// A start, and frames that each add one.
    void add_play(Value start, std::size_t frames, bool restarts = false) {
        for (std::size_t frame = 0; frame <= frames; ++frame) {
            const Value count = start + static_cast<Value>(frame);
            Row& row = rows.emplace_back(Row{.frame = frame, .result = {.state = {count}}, .restarts = restarts});
            if (frame != 0) {
                row.input = Input{.axes = {1}};
                row.from = {count - 1};
            }
        }
    }

    bool next(Row& row) override { return given_ < rows.size() && (row = rows[given_++], true); }

private:
    std::size_t given_ = 0;
};

/// However far a side reads ahead, the verdicts are the same.
class OneLoop : public ::testing::TestWithParam<std::size_t> {
protected:
    OneLoop() {
        game.fields.add({.name = "count", .type = Type::i32});
        side.batch = GetParam();
    }

    /// A letter for each row: it agrees, differs, is set apart, or is skipped; or the side fails.
    std::string verdicts() {
        Judge judge(game.fields, leniency, "case");
        Lockstep loop(source, side, judge, reference_exit);
        std::string letters;
        try {
            while (loop.next()) {
                letters += std::string_view("=x-s?").at(static_cast<std::size_t>(loop.verdict()));
                if (loop.verdict() == Verdict::differ) {
                    differences.push_back(loop.difference(game, {}));
                }
            }
        } catch (const PortFailure&) {
            letters += '!';
        }
        return letters;
    }

    void at(Value count, const std::function<Outcome(Value&)>& fault) {
        side.after_step = [count, fault, usual = side.after_step](Value& now) {
            return now == count ? fault(now) : usual(now);
        };
    }
    void slip_at(Value count) {
        at(count, [](Value& now) { return now += 100, Outcome(); });
    }
    void exit_at(Value count, std::string_view exit) {
        at(count, [exit](Value& /*now*/) { return Outcome{exit}; });
    }

    Game game;
    Leniency leniency;
    ReferenceExit reference_exit;
    ListedRows source;
    Counter side;
    std::vector<Difference> differences;
};

TEST_P(OneLoop, ASlipLastsUntilTheNextStart) {
    source.add_play(0, 4);
    source.add_play(10, 2);
    slip_at(3);
    EXPECT_EQ(verdicts(), "===xx===");
    EXPECT_EQ(differences[0].frame, 3);
    EXPECT_EQ(differences[0].fields[0].before, 2);
    EXPECT_EQ(differences[0].fields[0].port, 103);
}

TEST_P(OneLoop, RowsThatRestartShowEachSlipAlone) {
    source.add_play(0, 5, true);
    slip_at(2);
    slip_at(4);
    EXPECT_EQ(verdicts(), "==x=x=");
}

TEST_P(OneLoop, ADeviationPutsTheSideBackInStep) {
    source.add_play(0, 5);
    slip_at(2);
    slip_at(4);
    leniency.deviations = {{.reason = "known", .when = {"count == 1", Condition::Names::refused}}};
    EXPECT_EQ(verdicts(), "====xx");
}

TEST_P(OneLoop, AFailureComesAfterTheRowsBeforeIt) {
    source.add_play(0, 2);
    source.add_play(10, 4);
    slip_at(2);
    at(12, [](Value& /*now*/) -> Outcome { throw PortFailure("it died", false); });
    EXPECT_EQ(verdicts(), "==x==!");
}

TEST_P(OneLoop, ADeclinedStartCostsOnlyItsOwnPlay) {
    source.add_play(0, 2);
    source.add_play(10, 2);
    source.add_play(20, 3, true);
    side.declined_start = 10;
    EXPECT_EQ(verdicts(), "===sss====");
}

TEST_P(OneLoop, ASideThatEndsTheRunHasNoMoreRowsEvenIfRestarted) {
    for (const bool restarts : {false, true}) {
        source.add_play(0, 3, restarts);
    }
    std::ranges::for_each(source.rows, [](Row& row) { row.has_exit = false; });
    exit_at(1, "death");
    EXPECT_EQ(verdicts(), "==xx==x=");
    EXPECT_EQ(differences[0].port.exit, ended);
    EXPECT_EQ(differences[0].port.cause, "the frame before took the exit death");
}

TEST_P(OneLoop, PlayOutsideTheModelIsPassedOver) {
    source.add_play(0, 4);
    source.add_play(10, 1);
    exit_at(2, exits::out_of_scope);
    reference_exit = [](const auto&, const auto&, const Result& port) { return port.outcome.exit; };
    EXPECT_EQ(verdicts(), "==-==");
}

TEST_P(OneLoop, RowsPastTheInputsDifferEvenAfterOneOutsideTheModel) {
    source.add_play(0, 2, true);
    source.rows[1].outside = true;
    source.rows[2].input.reset();
    EXPECT_EQ(verdicts(), "=-x");
}

TEST_P(OneLoop, WhereTheOriginalEndsASideMayStopOnlyAsTheModelDoes) {
    for (const Value start : {0, 10, 20}) {
        source.add_play(start, 1);
        source.rows.back().ended = true;
        source.rows.back().stops = {exits::trap};
    }
    exit_at(1, exits::trap);
    exit_at(11, exits::budget);
    EXPECT_EQ(verdicts(), "=-=x=x");
}

TEST_P(OneLoop, ADeclinedRestartHidesNoDifference) {
    source.add_play(0, 3, true);
    source.add_play(10, 2, true);
    std::ranges::for_each(source.rows, [](Row& row) { row.has_exit = false; });
    source.rows.back().input.reset();
    exit_at(1, "death");
    source.rows[5].from = {1};
    side.declined_start = 1;
    EXPECT_EQ(verdicts(), "==x==sx");
}

TEST_P(OneLoop, AFailureThatNoTurnShowsIsStillThrown) {
    source.add_play(0, 2);
    side.fails_afterwards = true;
    EXPECT_THAT(verdicts(), ::testing::EndsWith("=!"));
}

TEST_P(OneLoop, OnlyTheRowsThatAllowThemMayHaveUnmodelledBits) {
    const Field flags{.name = "count", .type = Type::i32, .modelled_bits = 0xFF};
    source.add_play(0, 3, true);
    source.rows[3].with_unmodelled_bits = {&flags};
    side.after_step = [](Value& now) { return now |= 0x100, Outcome(); };
    EXPECT_EQ(verdicts(), "=xx=");
}

TEST_P(OneLoop, RowsThatRestartMayNotEndEarlyAfterOneOutsideTheModel) {
    source.add_play(0, 2, true);
    source.rows[1].outside = true;
    source.rows[2].ended = true;
    exit_at(1, exits::out_of_scope);
    EXPECT_EQ(verdicts(), "=-x");
}

TEST_P(OneLoop, ARowsSceneReachesTheSide) {
    source.add_play(0, 2);
    source.rows[2].scene = Scene::of(Value{5});
    source.rows[2].result.state = {7};
    EXPECT_EQ(verdicts(), "===");
    EXPECT_THAT(differences, ElementsAre());
}

INSTANTIATE_TEST_SUITE_P(Batches, OneLoop, ::testing::Values(1, 2, 3, 64));

}  // namespace
}  // namespace lockstep
