// A wrong limit is hinted at only where it is the one reading of the experiments.
#include "check/hints.hpp"

#include <gmock/gmock.h>

#include "games/games.hpp"

namespace lockstep {
namespace {

using ::testing::ElementsAre;
using ::testing::IsEmpty;

/// Sets results from the starting x.
using Rule = void (*)(Value x, StateView after);

std::vector<std::string> hints_at(Value x, Rule original, Rule port) {
    const Fields& fields = find_game("sonic1").routine("object_fall").fields;
    const auto run = [&](Rule rule, const Values& start) {
        Result result{.state = start};
        const StateView after(fields, result.state);
        rule(after["x"], after);
        return result;
    };
    Values start = fields.initial_values();
    StateView(fields, start)["x"] = x;
    return hints_from_probing(fields, start, [&](Values& state) {
        return std::optional(Experiment{run(original, state), run(port, state)});
    });
}

template <Value Limit>
void stops_from(Value x, StateView after) {
    after["x_speed"] = x >= Limit ? 0 : 300;
}

TEST(WrongLimit, BothLimitsAreFoundFromAnywhereBetweenThem) {
    for (const Value x : {738, 739, 800, 992}) {
        EXPECT_THAT(hints_at(x, stops_from<993>, stops_from<738>),
                    ElementsAre("x_speed differs only for x from 738 to 992: the port changes course at 738 and the "
                                "original at 993: look for a wrong limit"));
    }
    EXPECT_THAT(hints_at(-5, stops_from<-5>, stops_from<-3>),
                ElementsAre("x_speed differs only for x from -5 to -4: the original changes course at -5 and the port "
                            "at -3: look for a wrong limit"));
}

TEST(WrongLimit, AMissingBranchIsNone) {
    const Rule dips = [](Value x, StateView after) { after["x_speed"] = 100 <= x && x < 120 ? 0 : 300; };
    EXPECT_THAT(hints_at(110, dips, stops_from<40'000>), IsEmpty());
}

TEST(WrongLimit, AFaultInABranchThatBothTakeIsNone) {
    // Both meet a wall at 100. The port goes on to land, as long as there is a floor.
    const Rule original = [](Value x, StateView after) {
        stops_from<100>(x, after);
        after["y"] = x >= 100 ? 50 : 0;
    };
    const Rule port = [](Value x, StateView after) {
        stops_from<100>(x, after);
        after["y"] = x >= 120 ? 50 : 0;
    };
    EXPECT_THAT(hints_at(110, original, port), IsEmpty());
}

}  // namespace
}  // namespace lockstep
