// `exec:` ports, well and badly behaved, and the options that make room for inexact ones.
#include <filesystem>

#include <fmt/format.h>
#include <unistd.h>

#include "formats/file.hpp"
#include "formats/json.hpp"
#include "formats/json_output.hpp"
#include "support/program.hpp"
#include "support/scratch_folder.hpp"

namespace lockstep::testing {
namespace {

using ::testing::ContainsRegex;
using ::testing::HasSubstr;
using ::testing::Not;
using ::testing::StartsWith;

const std::string served = "exec:'" LOCKSTEP_PROGRAM "' serve";

/// Falling, as a routine and as a frame. A test's own lines come between the two parts, and may replace any function.
constexpr std::string_view port_functions = R"(
import json, os, sys, time
def word(n): return (n + 0x8000) % 0x10000 - 0x8000
def gravity(s): return word(s['y_speed'] + 56)
def hello(r): return {'routines': ['object_fall', 'frame']} if r['game'] == 'sonic1' else {'error': 'only Sonic'}
def call(r): return {'state': {'y_speed': gravity(r['state'])}}
def world(r): return {}
def start(r):
    global now
    now = r['state']
    return {}
def step(r):
    now['y_speed'] = gravity(now)
    return {'state': {'y_speed': now['y_speed'], 'angle': now['angle']}}
)";
constexpr std::string_view port_loop = R"(
for line in sys.stdin:
    request = json.loads(line)
    print(json.dumps(globals()[request['op']](request)), flush=True)
)";

class Port : public ::testing::Test {
protected:
    ScratchFolder folder;

    std::string port(std::string_view lines) const {
        return fmt::format("exec:python3 \"{}\"",
                           folder.write("my port.py", fmt::format("{}{}{}", port_functions, lines, port_loop)));
    }

    std::vector<std::string> verifying(std::string_view lines, std::vector<std::string> more = {}) const {
        more.insert(more.begin(),
                    {"verify", "sonic1/object_fall", "--cases", "600", "--threads", "1", "--port", port(lines)});
        return more;
    }

    Ran verify(std::string_view lines, std::vector<std::string> more = {}) const {
        return run_lockstep(verifying(lines, std::move(more)));
    }

    /// Twenty frames of falling through nothing, with the reference's trace.
    std::string fall(const std::string& name = "fall") const {
        const std::string world = std::filesystem::absolute("tests/recordings/sonic1/worlds/void.json");
        std::string path = folder.write(name + ".json", fmt::format(R"({{"format": 1, "game": "sonic1", "world": {},
            "start": {{"x": 256, "in_air": 1, "y_speed": -280}}, "inputs": [{{"frames": 20}}]}})",
                                                                    json_line(world)));
        folder.write(name + ".csv", run_lockstep({"run", path}).out);
        return path;
    }

    Ran test(std::string_view lines, std::vector<std::string> more = {}) const {
        more.insert(more.begin(), {"test", fall(), "--on", port(lines)});
        return run_lockstep(std::move(more));
    }

    std::string deviations(std::string_view entry) const {
        return folder.write("known.json",
                            fmt::format(R"({{"format": 1, "deviations": [{{"reason": "on purpose", {}}}]}})", entry));
    }
};

TEST_F(Port, ServeAgreesWithItselfOnEveryRoutineOfEveryGame) {
    const Ran ran = run_lockstep({"verify", "--port", served, "--cases", "400", "--json"});
    ASSERT_EQ(ran.status, 0) << ran.out << ran.err;
    const JsonDocument document(ran.out, "output");
    EXPECT_GE(document.root()["checks"].items().size(), 20U);
    for (const JsonNode& check : document.root()["checks"].items()) {
        EXPECT_TRUE(check["not_compared"].items().empty());
        EXPECT_TRUE(check["cpu"].is_null() && check["branches"].is_null());
    }
    EXPECT_EQ(run_lockstep({"verify", "sm64/air_step", "--cases", "400", "--port", served + " --on stub"}).status, 0);
}

TEST_F(Port, PassesNoScenarioThatHasNoFrames) {
    const std::string world = std::filesystem::absolute("tests/recordings/sonic1/worlds/void.json");
    folder.write("still.csv", "frame,y_speed\n0,0\n");
    const std::string still =
        folder.write("still.json", fmt::format(R"({{"format": 1, "game": "sonic1", "world": {}}})", json_line(world)));
    expect_refusal({"test", still, "--on", port("")}, {"nothing was compared", "no frame"});
}

TEST_F(Port, ADifferenceInJsonHasItsInput) {
    const Ran ran = test("def gravity(s): return s['y_speed'] + 57", {"--json"});
    const JsonDocument document(ran.out, "output");
    EXPECT_TRUE(document.root()["failures"].items(1)[0]["difference"]["input"].is_object());
}

TEST_F(Port, UpdatingACallKeepsItsAboutAndInventsNoValue) {
    const auto saved = [&](std::string_view expected) {
        return folder.write("call.json", fmt::format(R"({{"format": 1, "game": "sonic1", "about": "Mine",
            "routine": "object_fall", "state": {{"y_speed": 256}}, "expect": {{"state": {}, "exit": "return"}}}})",
                                                     expected));
    };
    const std::string path = saved(R"({"y_speed": 1})");
    EXPECT_EQ(run_lockstep({"test", path, "--update", "--on", port("")}).status, 0);
    EXPECT_THAT(read_file(path), AllOf(HasSubstr(R"("about": "Mine")"), HasSubstr(R"({"state": {"y_speed": 312})")));
    EXPECT_EQ(run_lockstep({"test", path}).status, 0);

    const std::string before = read_file(saved(R"({"y_speed": 1, "y": 1})"));
    expect_refusal({"test", path, "--update", "--on", port("")}, {"nothing was changed", "does not report y"});
    EXPECT_EQ(read_file(path), before);
}

TEST_F(Port, ServeReplaysRecordingsWholeAndFrameByFrame) {
    for (const char* suite : {"sonic1/seed", "sm64/seed", "manic-miner/quirks"}) {
        const std::string path = std::string("tests/recordings/") + suite;
        EXPECT_THAT(run_lockstep({"test", path, "--on", served}).out, HasSubstr(" 0 failed"));
        EXPECT_THAT(run_lockstep({"test", path, "--on", served, "--each-frame"}).out, HasSubstr(" 0 failed"));
    }
}

TEST_F(Port, WhatItLeavesOutIsNamed) {
    const Ran ran = verify("", {"--json"});
    EXPECT_EQ(ran.status, 0);
    EXPECT_THAT(ran.out, HasSubstr(R"("not_compared": ["exit", "x", "x_speed", "x_sub", "y", "y_sub"])"));
    EXPECT_THAT(run_lockstep({"run", fall(), "--on", port("")}).out,
                StartsWith("frame,y_speed,angle\n0,-280,0\n1,-224,0\n"));
    EXPECT_THAT(test("").out, ContainsRegex("not compared:\n  acceleration"));
}

TEST_F(Port, ComparingNothingIsNoPass) {
    expect_refusal(verifying("def call(r): return {'state': {'x_speed': 0}}"), {"nothing would be compared"});
    expect_refusal(verifying("", {"--ignore", "y_speed"}), {"nothing would be compared"});
    expect_refusal(verifying("def hello(r): return {'routines': ['objectfall']}"), {"did you mean \"object_fall\""});
    expect_refusal({"verify", "sm64", "--port", port("")}, {"only Sonic"});
    expect_refusal({"test", fall(), "--on", port("def world(r): return {'skip': 'retail only'}")},
                   {"nothing was compared", "retail only"});
    expect_refusal(
        {"verify", "sonic1/frame", "--cases=50", "--port", port("def start(r): return {'skip': 'not there'}")},
        {"nothing was compared", "not there"});
}

TEST_F(Port, ARoutineWhoseCasesItAllSkipsIsListedBesideTheOthers) {
    const std::string declines = "def world(r): return {'skip': 'retail only'}\n";
    const Ran ran = run_lockstep({"verify", "sonic1", "--cases=50", "--port", port(declines), "--json"});
    EXPECT_EQ(ran.status, 0) << ran.err;
    EXPECT_THAT(ran.out, ContainsRegex(R"("routine": "frame", "reason": "[^"]*skipped every case: retail only")"));
    expect_refusal(
        {"verify", "sonic1", "--cases=50", "--port", port(declines + "def hello(r): return {'routines': ['frame']}")},
        {"nothing was compared", "retail only"});
}

TEST_F(Port, ABadReplyIsShownWithItsRequest) {
    const auto expect = [&](std::string_view lines, const std::string& cause, const std::string& came_back) {
        expect_refusal(verifying(lines),
                       {cause, R"(request: {"op": "call", "routine": "object_fall")", "came back: " + came_back});
    };
    expect("def call(r): print('falling!'); return {}", "logs belong on standard error", "falling!");
    expect("def call(r): return {'state': {'y_speed': None}}", "state.y_speed: expected a whole number, found null",
           "{");
    expect("def call(r): return {'state': {'y_speed': 0.5}}", "found 0.5", "{");
    expect("def call(r): return {'state': {'yspeed': 0}}", "did you mean \"y_speed\"", "{");
    expect("def call(r): return {'state': {'y_speed': 0}, 'exit': 'retrun'}", "did you mean \"return\"", "{");
    expect("def call(r): return {'error': 'no such luck'}", "no such luck", "{");
    const Ran uneven = verify(
        "def call(r): return {'state': {'y_speed': gravity(r['state']), **({'x_speed': 0} if r['state']['x_speed'] == "
        "0 else {})}}");
    EXPECT_EQ(uneven.status, 2);
    EXPECT_THAT(uneven.err, HasSubstr("the same fields"));
    expect("def call(r): os._exit(0)", "ended with exit status 0 before it replied", "nothing");
    expect("def call(r): os.abort()", "died of signal 6", "nothing");
    expect("def call(r): print('{' * 17000000, end='', flush=True); time.sleep(60)", "limit of 16 MiB", "{{{");
    expect_refusal({"verify", "--port", "exec:" + (folder / "absent")}, {"cannot start"});
    expect_refusal({"verify", "--port", "exec:python3 'open"}, {"quote is not closed"});
}

TEST_F(Port, ItsCommandIsSplitAsInAShellButNothingIsExpandedOrRun) {
    const std::string shows_arguments = port("def hello(r): return {'error': '|'.join(sys.argv[1:])}");
    expect_refusal(
        {"verify", "sonic1", "--port", shows_arguments + R"( $(echo x) `echo` $HOME * ~ #1 a;b '' 'c\' d\ e "f\"g")"},
        {R"($(echo|x)|`echo`|$HOME|*|~|#1|a;b||c\|d e|f"g)"});
    expect_refusal({"verify", "--port", "exec: "}, {"expected a command"});
}

TEST_F(Port, OneThatHangsIsNotLeftRunningNorIsItsChild) {
    const std::string hang = fmt::format(R"(
def call(r):
    child = os.fork()
    if child:
        open('{}', 'w').write(str(child))
    time.sleep(60))",
                                         folder / "child");
    expect_refusal(verifying(hang, {"--timeout", "1"}), {"no reply in 1 s", "request: "});
    // An orphan stays a zombie until something reaps it.
    const std::string status = "/proc/" + read_file(folder / "child") + "/stat";
    const auto gone = [&] {
        std::string line;
        return !std::getline(std::ifstream(status), line) || line.find(") Z ") != std::string::npos;
    };
    for (int waited = 0; waited < 500 && !gone(); ++waited) {
        usleep(10'000);
    }
    EXPECT_TRUE(gone());
}

TEST_F(Port, LongRepliesToManyRequestsDoNotDeadlock) {
    EXPECT_EQ(verify("def call(r): return {'state': {'y_speed': gravity(r['state'])}, 'log': 'x' * 100000}").status, 0);
}

TEST_F(Port, AStartLoadedWronglyIsTheAdaptersFault) {
    expect_refusal({"test", fall(), "--on", port("def start(r): return {'state': {'x': 255}}")},
                   {"fault of the adapter", "x = 256"});
}

TEST_F(Port, ItMayAskForFloatsAsBits) {
    const std::string lines = R"(
def hello(r): return {'routines': ['apply_vertical_wind'], 'floats': 'bits'}
def call(r): return {'error': repr(r['state']['vel_y'])})";
    expect_refusal({"verify", "sm64", "--port", port(lines)}, {"error: '0x"});
}

TEST_F(Port, HintsFollowFromExperiments) {
    EXPECT_THAT(verify("def gravity(s): return word(s['y_speed'] + 56 + (s['y_speed'] == -1))").out,
                HasSubstr("only at exactly y_speed = -1"));
    EXPECT_THAT(verify("def gravity(s): return word(s['y_speed'] + 57)").out, Not(HasSubstr("hint")));
    EXPECT_THAT(verify("def gravity(s): n = s['y_speed']; return word(n + 56 + int(n / 4) - (n >> 2))").out,
                HasSubstr("look for a division in place of a shift"));
    EXPECT_THAT(test("def gravity(s): n = s['y_speed']; return word(max(n, -4032) + 56 + (n == -56))").out,
                HasSubstr("only at exactly y_speed = -56"));
    const Ran late =
        test("rests = iter([0])\ndef gravity(s): return s['y_speed'] + (next(rests, 56) if s['y_speed'] == 0 else 56)");
    EXPECT_THAT(late.out, HasSubstr("shifted by 1 frame: the port is late"));
    EXPECT_THAT(late.out, ContainsRegex("leading up to it:\n +frame +y_speed +input\n +3 +-112\n +4 +-56\n +5 +0\n"));
}

constexpr std::string_view two_faults = R"(
def step(r):
    speed = now['y_speed']
    now['y_speed'] = speed + 56 + (speed == -112)
    return {'state': {'y_speed': now['y_speed'], 'angle': 2 if speed > 600 else 0}})";

TEST_F(Port, EachFrameShowsIndependentFaultsLargestFirst) {
    EXPECT_THAT(test(two_faults).out, Not(HasSubstr("angle  ")));
    const Ran ran = test(two_faults, {"--each-frame"});
    EXPECT_EQ(ran.status, 1);
    EXPECT_THAT(ran.out, ContainsRegex(" 1 +4 +1 +angle\n +2 +1 +1 +y_speed\n"));
    EXPECT_THAT(ran.out, HasSubstr("15 frames matched"));
    EXPECT_THAT(ran.out, ContainsRegex("group 2, for example .*5 differing rows in 2 groups:\n"));
    EXPECT_THAT(ran.out, HasSubstr("--explain"));
    EXPECT_THAT(test("def gravity(s): return s['y_speed'] + 56 + 65536", {"--each-frame"}).out,
                HasSubstr("hint for group 1: y_speed is off by a multiple of 2^16"));
}

TEST_F(Port, ManyFailuresNameTheirFieldsAndPointToEachFrame) {
    EXPECT_THAT(test(two_faults).out, Not(HasSubstr("--each-frame")));
    for (char name = 'g'; name <= 'p'; ++name) {
        fall(std::string(1, name));
    }
    const Ran ran = run_lockstep({"test", folder.path(), "--on", port(two_faults), "--threads", "1"});
    EXPECT_THAT(ran.out, HasSubstr("p.json on frame 4: y_speed\n"));
    EXPECT_THAT(ran.out, HasSubstr("--each-frame finds them all"));
}

TEST_F(Port, ACrashInAnExperimentCostsNoOtherHint) {
    const Ran ran = test(R"(
def gravity(s):
    if s['x'] == 257: sys.exit(3)
    return word(max(s['y_speed'], -4032) + 56 + (s['y_speed'] == -56)))");
    EXPECT_EQ(ran.status, 1);
    EXPECT_THAT(ran.out, ContainsRegex("hint: it differs only at exactly y_speed = -56[^\n]*\n"
                                       "  hint: a side fails with x = 257 instead: [^\n]*\n\n"));
}

TEST_F(Port, WithinAToleranceTheVerdictIsCloseNeverAgree) {
    const char* inexact = "def gravity(s): n = word(s['y_speed'] + 56); return n + 2 * (n % 2)";
    const Ran ran = verify(inexact, {"--tolerance", "y_speed=2", "--json"});
    EXPECT_EQ(ran.status, 0);
    EXPECT_THAT(ran.out, HasSubstr(R"("status": "close")"));
    EXPECT_EQ(verify(inexact, {"--tolerance", "y_speed=1.5"}).status, 1);
    EXPECT_THAT(test(two_faults, {"--tolerance", "y_speed=1,angle=2"}).out, HasSubstr("1 passed (1 only close)"));
    EXPECT_EQ(test(two_faults, {"--ignore", "angle", "--tolerance", "y_speed=1"}).status, 0);
    expect_refusal(verifying("", {"--tolerance", "yspeed=1"}), {"--tolerance", "\"y_speed\"?"});
    expect_refusal(verifying("", {"--tolerance", "y_speed"}), {"FIELD=N"});
    expect_refusal({"test", fall(), "--ignore", "angel"}, {"--ignore", "\"angle\"?"});
}

TEST_F(Port, AKnownDeviationIsListedAndFailsOnceItIsNotNeeded) {
    const char* capped = "def gravity(s): return min(s['y_speed'] + 56, 4096)";
    const std::string known = deviations(R"("fields": ["y_speed"], "when": "y_speed > 4040")");
    const Ran ran = verify(capped, {"--deviations", known});
    EXPECT_EQ(ran.status, 0);
    EXPECT_THAT(ran.out, ContainsRegex("close.*known deviation: on purpose \\(it let pass [0-9]+ differences"));

    const Ran mended = verify("", {"--deviations", known});
    EXPECT_EQ(mended.status, 1);
    EXPECT_THAT(mended.out, HasSubstr("NO LONGER NEEDED"));
    EXPECT_EQ(verify(capped, {"--deviations", deviations(R"("when": "y_speed > 5000 and x >= -0x8000")")}).status, 1);
}

TEST_F(Port, ADeviationMayNameACaseAndPutsThePortBackInStep) {
    EXPECT_EQ(test(two_faults, {"--deviations", deviations(R"("case": "fall")")}).status, 0);
    EXPECT_EQ(test(two_faults, {"--deviations", deviations(R"("case": "all")")}).status, 1);
    EXPECT_EQ(
        test(two_faults, {"--ignore", "angle", "--deviations", deviations(R"("when": "y_speed == -112")")}).status, 0);
    expect_refusal({"test", fall(), "--deviations", deviations(R"("when": "x >")")},
                   {"known.json: deviations[0].when"});
    expect_refusal({"test", fall(), "--deviations", deviations(R"("case": "")")}, {"would let everything pass"});
}

TEST_F(Port, UpdateRewritesOnlyWhatFailsAndKeepsItsColumns) {
    const std::string whole = run_lockstep({"run", fall("kept")}).out;
    folder.write("kept.csv", "A title\n" + whole);
    fall("missing");
    std::filesystem::remove(folder / "missing.csv");
    fall("wrong");
    folder.write("wrong.csv", "frame,y_speed\n0,1\n");
    EXPECT_THAT(run_lockstep({"test", folder.path(), "--update"}).out, HasSubstr("1 passed, 2 updated, 0 failed"));
    EXPECT_EQ(read_file(folder / "kept.csv"), "A title\n" + whole);
    EXPECT_EQ(read_file(folder / "missing.csv"), whole);
    EXPECT_THAT(read_file(folder / "wrong.csv"), StartsWith("frame,y_speed\n0,-280\n1,-224\n"));
}

TEST_F(Port, JUnitKeepsAUsersTextAsText) {
    fall("<b>&\x01\xFF");
    fall("good");
    const std::string faulty = port(two_faults);
    EXPECT_EQ(run_lockstep({"test", folder.path(), "--on", faulty, "--junit", folder / "out.xml"}).status, 1);
    const std::string xml = read_file(folder / "out.xml");
    EXPECT_THAT(xml, HasSubstr(R"(tests="2" failures="2")"));
    EXPECT_THAT(xml, HasSubstr("name=\"&#60;b&#62;&#38;\\x01\xEF\xBF\xBD\"><failure message=\"differs on frame 4\">"));
}

TEST_F(Port, BisectSkipsWhatCannotRunAndNothingElse) {
    EXPECT_EQ(verify("def call(r): os._exit(1)", {"--bisect"}).status, 125);
    EXPECT_EQ(verify("def gravity(s): return 0", {"--bisect"}).status, 1);
    EXPECT_EQ(verify("", {"--bisect"}).status, 0);
}

}  // namespace
}  // namespace lockstep::testing
