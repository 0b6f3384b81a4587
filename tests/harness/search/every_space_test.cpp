// What a search's results rest on, in every game.
#include <set>

#include <fmt/format.h>
#include <gmock/gmock.h>

#include "check/playback.hpp"
#include "games/games.hpp"
#include "random_play.hpp"
#include "search/search.hpp"

namespace lockstep::search {
namespace {

class SpaceTest : public ::testing::TestWithParam<std::string> {
protected:
    const Game& game = find_game(GetParam());
    Random random{7};

    Scenario any_start() {
        const World world = game.has_world() ? game.generate_world(random) : World();
        return {.game = &game, .world = world, .start = random_start(game, world, random)};
    }

    Values fields_of(const Space& space, const std::vector<std::byte>& state) const {
        Values values(game.fields.slots());
        const std::vector<std::string_view> forgotten = space.advice().forgotten;
        for (std::size_t i = 0; i < game.fields.size(); ++i) {
            if (std::ranges::count(forgotten, game.fields[i].name) == 0) {
                space.read(state.data(), i, &values[game.fields[i].slot]);
            }
        }
        return values;
    }

    std::string across() const { return game.fields.find("x") != nullptr ? "x" : "cell_x"; }

    Report search(const Scenario& scenario, const Options& options, unsigned threads = 1) const {
        const auto space = game.search_space(game, scenario.world);
        return open_search(scenario, *space, options, threads)->run([](const Progress&) { return true; });
    }

    double y_of(const Values& state) const {
        const Field& y = game.fields.at("y");
        return y.type == Type::f32 ? to_float(state[y.slot]) : static_cast<double>(state[y.slot]);
    }

    /// The least y, and the fewest frames to it, by every sequence of the inputs on the plain reference.
    std::pair<double, std::size_t> least_y(const Scenario& scenario, const std::vector<Input>& inputs,
                                           std::size_t frames) const {
        const auto player = game.reference_player();
        player->enter(scenario.world);
        std::pair<double, std::size_t> least{y_of(scenario.start), 0};
        std::set<Values> layer{scenario.start};
        for (std::size_t frame = 1; frame <= frames; ++frame) {
            for (const Values& before : std::exchange(layer, {})) {
                for (const Input& input : inputs) {
                    player->start(before);
                    const Outcome outcome = player->step(input, nullptr);
                    Values after = before;
                    player->read(after);
                    least = outcome.completed() ? std::min(least, {y_of(after), frame}) : least;
                    if (outcome.goes_on()) {
                        layer.insert(std::move(after));
                    }
                }
            }
        }
        return least;
    }
};

INSTANTIATE_TEST_SUITE_P(EveryGame, SpaceTest, ::testing::ValuesIn([] {
                             const std::vector<std::string_view> names = names_of(all_games());
                             return std::vector<std::string>(names.begin(), names.end());
                         }()),
                         [](const auto& game) {
                             std::string name = game.param;
                             std::ranges::replace(name, '-', '_');
                             return name;
                         });

TEST_P(SpaceTest, WhatIsForgottenOrIgnoredChangesNothingElse) {
    for (int world = 0; world < 4; ++world) {
        Scenario scenario = any_start();
        const auto space = game.search_space(game, scenario.world);
        const std::vector<std::byte> meaningful = space->meaningful_bytes();
        for (int start = 0; start < 8; ++start) {
            std::vector<std::byte> plain(space->size());
            space->load(random_start(game, scenario.world, random), plain.data());
            std::vector<std::byte> reduced = plain;
            RandomHands hands(game, random);
            for (int frame = 0; frame < 150; ++frame) {
                space->forget(reduced.data());
                std::ranges::transform(reduced, meaningful, reduced.begin(), std::bit_and());
                const Input input = hands.next(random);
                const Played played = space->step(plain.data(), input);
                ASSERT_EQ(space->step(reduced.data(), space->ignores_input(reduced.data()) ? Input{} : input), played);
                if (played != Played::goes_on) {
                    break;
                }
                ASSERT_EQ(fields_of(*space, reduced), fields_of(*space, plain)) << "frame " << frame;
            }
        }
    }
}

TEST_P(SpaceTest, ProofsAgreeWithTryingEverySequence) {
    constexpr std::size_t frames = 5;
    const std::size_t last = game.buttons.size() - 1;
    const std::size_t other = game.name == "sonic1" ? 3 : 0;
    const std::vector<Input> inputs{{0}, {1U << other}, {1U << last}, {1U << other | 1U << last}};
    const Options common{.moves = fmt::format("{}?+{}?", game.buttons[other], game.buttons[last]),
                         .method = Method::breadth_first,
                         .frames = frames};
    for (int world = 0; world < 4; ++world) {
        const Scenario scenario = any_start();
        const auto [y, frame] = least_y(scenario, inputs, frames);

        Options options = common;
        options.minimize = "y";
        const Report least = search(scenario, options);
        EXPECT_EQ(least.stop, Stop::proof);
        EXPECT_EQ(least.best.frames, frame);

        options = common;
        options.goal = fmt::format("y <= {}", y);
        const Report reached = search(scenario, options);
        EXPECT_TRUE(reached.best.reached && reached.stop == Stop::proof);
        EXPECT_EQ(reached.best.frames, frame);

        options.goal = fmt::format("y < {}", y);
        const Report beyond = search(scenario, options);
        EXPECT_TRUE(!beyond.best.reached && beyond.stop == Stop::proof);
    }
}

TEST_P(SpaceTest, ASeedGivesOneRouteOnAnyThreadsAndItReplays) {
    const Scenario scenario = any_start();
    const Options options{.maximize = across(), .frames = 60, .steps = 45'000, .seed = 3};
    const Report one = search(scenario, options, 1);
    const Report three = search(scenario, options, 3);
    EXPECT_EQ(one.steps, three.steps);
    EXPECT_EQ(one.proof->states, three.proof->states);
    const auto same = [](const InputRun& a, const InputRun& b) { return a.frames == b.frames && a.input == b.input; };
    EXPECT_TRUE(std::ranges::equal(one.scenario.inputs, three.scenario.inputs, same));

    const auto player = game.reference_player();
    player->enter(scenario.world);
    Playback playback(one.scenario, *player);
    play_rows(playback, [] {});
    EXPECT_EQ(playback.frame(), one.best.frames);
    EXPECT_EQ(playback.now().state[game.fields.at(across()).slot], one.best.readings.at(0).value);
}

}  // namespace
}  // namespace lockstep::search
