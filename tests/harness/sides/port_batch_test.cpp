// Ports are given many turns at once, and must make of them what they would one at a time.
#include <cstdlib>

#include <fmt/format.h>
#include <gmock/gmock.h>

#include "formats/file.hpp"
#include "formats/world_file.hpp"
#include "games/games.hpp"
#include "sides/port_failure.hpp"
#include "sides/sides.hpp"
#include "support/scratch_folder.hpp"

namespace lockstep::testing {
namespace {

/// tests/libraries/tiles.c for as long as the hero rises. It logs each request, and has no patience with a step after a
/// skip. AFTER_THE_END is what it does about a step after a trap.
constexpr std::string_view rising_hero = R"(
import json, os, sys, time
fault, log = os.environ['FAULT'], open(sys.argv[1], 'a', buffering=1)
def hello(r): return {'routines': ['frame']}
def world(r): return {}
def start(r):
    global speed
    speed = None if fault == 'skip start' and r['state']['x'] == 0 else -18
    return {} if speed else {'skip': 'at the edge'}
def step(r):
    global speed
    if fault == 'trap' and speed == -14:
        return eval(os.environ['AFTER_THE_END'])
    speed += 2
    if fault == 'abort' and speed == -12:
        os.abort()
    return {'state': {'y_speed': speed}, 'exit': 'trap' if fault == 'trap' and speed == -14 else 'return'}
for request in map(json.loads, sys.stdin):
    print(request['op'], file=log)
    print(json.dumps(globals()[request['op']](request)), flush=True)
)";

class PortBatch : public ::testing::Test {
protected:
    ScratchFolder folder;
    const Game& game = find_game("tonypa");
    const World shaft = read_world(game, std::filesystem::path(folder.write("shaft.json", R"({"format": 1,
        "game": "tonypa", "rows": ["...", "...", "...", "...", "..."]})")));
    const std::string program = fmt::format("exec:python3 {} {}", folder.write("port.py", rising_hero), folder / "log");
    const std::string library = "lib:" PORT_LIBRARIES "/tiles.so";
    std::vector<Turn> turns;

    ~PortBatch() override {
        unsetenv("FAULT");
        unsetenv("AFTER_THE_END");
    }

    /// `s` is a start, `e` a start at the edge, `j` a frame that holds jump, and `o` one that also changes the scene.
    void plan(std::string_view letters) {
        const auto jump = std::ranges::find(game.buttons, "jump") - game.buttons.begin();
        turns.assign(letters.size(), {.result = {.state = game.default_start(shaft)}});
        for (std::size_t i = 0; i < letters.size(); ++i) {
            const StateView state(game.fields, turns[i].result.state);
            state["x"] = letters[i] == 'e' ? 0 : 45;
            state["y"] = 140;
            turns[i].input = letters[i] == 's' || letters[i] == 'e' ? std::nullopt : std::optional(Input{1U << jump});
            turns[i].scene = letters[i] == 'o' ? Scene::of(0) : Scene();
        }
    }

    /// A word for each turn: the speed or the exit if it was played, `declined`, or `-`. Then any failure.
    std::string play(const std::string& side, const char* fault, std::string_view letters) {
        setenv("FAULT", fault, 1);
        plan(letters);
        SideChoice choice(side, {}, cpu::default_budget, std::chrono::seconds(3));
        const auto player = choice.require(game, game.frame()).player();
        player->enter(shaft);
        std::string failure;
        try {
            player->play_all(turns);
        } catch (const PortFailure&) {
            failure = "failed";
        }
        std::string words;
        for (Turn& turn : turns) {
            const std::string result = turn.result.outcome.goes_on()
                                           ? std::to_string(StateView(game.fields, turn.result.state)["y_speed"])
                                           : std::string(turn.result.outcome.exit);
            words += turn.played ? result + ' ' : turn.declined ? "declined " : "- ";
        }
        return words + failure;
    }

    void expect_of_both(const char* fault, std::string_view letters, std::string_view words) {
        EXPECT_EQ(play(library, fault, letters), words);
        EXPECT_EQ(play(program, fault, letters), words);
    }
};

TEST_F(PortBatch, HoldsSeveralPlays) {
    expect_of_both("none", "sjjjssjj", "0 -16 -14 -12 0 0 -16 -14 ");
}

TEST_F(PortBatch, NoStepFollowsAStartThatIsSkipped) {
    expect_of_both("skip start", "sjejjsj", "0 -16 declined - - 0 -16 ");
    EXPECT_EQ(read_file(folder / "log"), "hello\nworld\nstart\nstep\nstart\nstart\nstep\n");
}

TEST_F(PortBatch, ASceneIsDeclinedWithTheRestOfItsPlay) {
    expect_of_both("none", "sjojsj", "0 -16 declined - 0 -16 ");
    expect_of_both("trap", "sjjosj", "0 -16 trap - 0 -16 ");
}

TEST_F(PortBatch, ACrashLeavesTheTurnsBeforeItComplete) {
    expect_of_both("abort", "sjjsjjjjsj", "0 -16 -14 0 -16 -14 - - - - failed");
}

TEST_F(PortBatch, APortIsNotBlamedForStepsAfterItHasEndedTheRun) {
    const std::string words = "0 -16 trap - - 0 -16 trap - 0 -16 ";
    EXPECT_EQ(play(library, "trap", "sjjjjsjjjsj"), words);
    for (const char* deed : {"{}", "{'error': 'it is over'}", "os.abort()", "print('what?')", "time.sleep(60)"}) {
        setenv("AFTER_THE_END", deed, 1);
        EXPECT_EQ(play(program, "trap", "sjjjjsjjjsj"), words) << deed;
    }
}

TEST_F(PortBatch, MayBeLongerThanTheRoomForALibrarysAnswers) {
    std::string letters;
    std::string words;
    for (int i = 0; i < 400; ++i) {
        letters += "sjjjj";
        words += "0 -16 trap - - ";
    }
    EXPECT_EQ(play(library, "trap", letters), words);
}

}  // namespace
}  // namespace lockstep::testing
