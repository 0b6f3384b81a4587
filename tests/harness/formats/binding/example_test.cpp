// docs/examples/z80-binding as a user meets it, whole and with mistakes.
#include <algorithm>

#include "assembler.hpp"
#include "formats/binding_file.hpp"
#include "formats/file.hpp"
#include "formats/json.hpp"
#include "support/program.hpp"

namespace lockstep::testing {
namespace {

using ::testing::AllOf;
using ::testing::ContainsRegex;
using ::testing::HasSubstr;
using ::testing::Not;

std::string replaced(std::string text, const std::string& from, const std::string& to) {
    return text.replace(text.find(from), from.size(), to);
}

class BallBinding : public ::testing::Test {
protected:
    BallBinding() {
        std::filesystem::copy("docs/examples/z80-binding", folder.path());
        assemble(folder, "z80", "ball", 0x8000);
    }

    std::string changed(const std::string& from, const std::string& to) const {
        return folder.write("changed.toml", replaced(read_file(binding), from, to));
    }

    ScratchFolder folder;
    std::string binding = folder / "ball.toml";
    std::string port = "exec:python3 " + folder / "port.py";
};

TEST_F(BallBinding, ThePythonPortAgreesOnEveryBranch) {
    const Ran ran = run_lockstep({"verify", binding, "--port", port, "--cases", "4000", "--json"});
    ASSERT_EQ(ran.status, 0) << ran.out << ran.err;
    EXPECT_THAT(ran.out, AllOf(HasSubstr(R"("game": "ball", "routine": "move_ball", "cpu": "z80")"),
                               HasSubstr(R"("original": "ball.toml")"), HasSubstr(R"("not_compared": [])"),
                               HasSubstr(R"("reached": 6, "total": 6)")));
}

TEST_F(BallBinding, AFaultIsShrunkSavedAndReplayedWhereverTheFolderMoves) {
    const std::string wrong =
        "exec:python3 " + folder.write("wrong.py", replaced(read_file(folder / "port.py"), "y < FLOOR", "y <= FLOOR"));
    const Ran ran = run_lockstep({"verify", binding + "/move_ball", "--port", wrong, "--save", folder / "saved"});
    ASSERT_EQ(ran.status, 1) << ran.err;
    EXPECT_THAT(ran.out, AllOf(HasSubstr("bounced"), HasSubstr("inc (ix+$04)")));
    EXPECT_EQ(JsonDocument(folder / "saved/ball-move_ball-1.json").root()["binding"].text(), "../ball.toml");

    const ScratchFolder moved;
    std::filesystem::copy(folder.path(), moved.path(), std::filesystem::copy_options::recursive);
    EXPECT_EQ(run_lockstep({"test", moved.path(), "--on", wrong}).status, 1);
    EXPECT_EQ(run_lockstep({"test", moved.path(), "--on", port}).status, 0);
    EXPECT_EQ(run_lockstep({"test", moved.path()}).status, 0);
    EXPECT_THAT(run_lockstep({"inspect", moved / "saved/ball-move_ball-1.json"}).out, HasSubstr("move_ball"));
    std::filesystem::remove(moved / "ball.toml");
    expect_refusal({"test", moved.path()}, {"ball-move_ball-1.json", "ball.toml: No such file"});
}

TEST_F(BallBinding, ItNeedsAPort) {
    expect_refusal({"verify", binding}, {"no reference", "--port"});
    expect_refusal({"verify", binding + "/move_bal", "--port", port}, {"did you mean \"move_ball\""});
}

TEST_F(BallBinding, AMissedInputIsNamedAndThePortIsNotBlamed) {
    expect_refusal({"verify", changed("at = 0xC000 }", "at = 0xC001 }"), "--port", port},
                   {"misses an input", "0xC000"});
}

TEST_F(BallBinding, AnUnlistedClobberIsADifference) {
    const Ran ran = run_lockstep({"verify", changed("\"de\", ", ""), "--port", port});
    EXPECT_EQ(ran.status, 1);
    EXPECT_THAT(ran.out, HasSubstr("clobbered register de"));
}

TEST_F(BallBinding, CodeThatNeverReturnsIsRefusedSoon) {
    folder.write("ball.bin", "\x18\xFE");
    const std::string silent = replaced(read_file(folder / "port.py"), ", 'exit': 'return'", "");
    expect_refusal({"verify", binding, "--port", "exec:python3 " + folder.write("silent.py", silent), "--threads", "1"},
                   {"uses up its budget", "\"gravity\""});
}

TEST_F(BallBinding, DisasmLeadsFromAnEntryAndAStackPointerToTheWholeBinding) {
    const std::string whole = read_file(binding);
    const std::string start = whole.substr(0, whole.find("[fields]")) + "[routines.move_ball]\nentry = 0x8000\n";
    const auto shown = [&](const std::string& rest) {
        const Ran ran = run_lockstep({"disasm", folder.write("draft.toml", start + rest)});
        EXPECT_EQ(ran.status, 0) << ran.err;
        return ran.out;
    };
    EXPECT_THAT(shown("registers = { sp = 0xFF00 }"),
                AllOf(HasSubstr("0x8037  inc (ix+$04)"), ContainsRegex("\nix +read +NOT COVERED"),
                      Not(ContainsRegex("\n(a|de|hl|iy|flag c) +read"))));
    EXPECT_THAT(shown("registers = { sp = 0xFF00, ix = 0xC010 }"),
                AllOf(ContainsRegex("0xC000 +1 +read +NOT COVERED"), ContainsRegex("0xC014 +1 +written +NOT COVERED"),
                      ContainsRegex("\nix +read +registers"), ContainsRegex("\nde +written +NOT COVERED"),
                      Not(ContainsRegex("0xC000 +1 +written"))));
    EXPECT_THAT(run_lockstep({"disasm", binding}).out,
                AllOf(ContainsRegex("0xC012 +2 +written +speed"), ContainsRegex("flag c +written +bounced"),
                      Not(HasSubstr("NOT COVERED")), Not(HasSubstr("never ran"))));
    EXPECT_THAT(run_lockstep({"disasm", changed("[\"y\", ", "["), "--json"}).out,
                HasSubstr(R"({"place": "0xC010", "bytes": 1, "use": "written", "covered_by": null})"));
}

TEST(Disasm, ShowsABuiltInRoutine) {
    const Ran ran = run_lockstep({"disasm", "sonic1/object_fall"});
    EXPECT_THAT(ran.out, AllOf(HasSubstr("rts"), ContainsRegex("written +y_speed"), Not(HasSubstr("NOT COVERED"))));
    expect_refusal({"disasm", "sonic1"}, {"name one routine"});
    expect_refusal({"disasm", "sonic1/object_fall", "--on", "reference"}, {"not machine code"});
}

struct Mistake {
    const char* right;
    std::string wrong;
    int line;
    const char* cause;
};

std::string repeated(const std::string& text, int times) {
    std::string all;
    for (int i = 0; i < times; ++i) {
        all += text;
    }
    return all;
}

TEST_F(BallBinding, EachMistakeGetsItsLineAndCause) {
    const std::vector<Mistake> mistakes{
        {"format = 1", "format = 2", 1, "reads format 1, not 2"},
        {"format = 1", "", 1, "\"format\" is missing"},
        {"\"ball\"", "\"../ball\"", 2, "will not do as a name"},
        {"\"z80\"", "\"Z80A\"", 3, "did you mean \"z80\""},
        {"\"z80\"", "z80", 3, "not valid TOML"},
        {"at = 0x8000", "at = $8000", 6, "written 0x1234"},
        {"at = 0x8000", "at = 0x8000\u00E9", 6, "must be ASCII"},
        {"at = 0x8000", "at = \"0x8000\"", 6, "without quotes"},
        {"at = 0x8000", "at = 0xBFF0", 5, "overlaps the memory of line 9"},
        {"ball.bin", "bal.bin", 7, "No such file"},
        {"ball.bin", ".", 7, "not a regular file"},
        {"size = 0x4000", "size = 0x4001", 9, "do not fit the z80's addresses"},
        {"size = 0x4000", "size = 0", 11, "out of range"},
        {"size = 0x4000", "size = 0x4000\nfill = \"zeros\"", 12, "did you mean \"zero\""},
        {"[fields]", "[feilds]", 13, "did you mean \"fields\""},
        {"\"i16\"", "\"s16\"", 16, "unknown type"},
        {"at = 0xC012", "adr = 0xC012", 16, "unknown key \"adr\""},
        {", at = 0xC012", "", 16, "does not say where"},
        {"at = 0xC012", "at = 0xC012, register = \"bc\"", 16, "one place"},
        {"at = 0xC012", "at = 0xC011", 16, "overlaps y (line 15)"},
        {"at = 0xC012", "at = 0x4012", 16, "outside memory"},
        {"at = 0xC012", "at = 0x1C012", 16, "addresses end at 0xFFFF"},
        {"at = 0xC012", "at = 0xFFFF", 16, "run past the end"},
        {"at = 0xC012", "at = 0xFEFF", 16, "return address"},
        {"at = 0xC012", "at = 0x8002", 24, "read-only"},
        {"at = 0xC012", "stack_offset = 256", 16, "outside memory"},
        {"at = 0xC012", "register = \"b\"", 16, "does not fit in b"},
        {"at = 0xC012", "register = \"sp\"", 16, "cannot hold a field"},
        {"at = 0xC012", "register = \"ix\"", 24, "fixed value"},
        {"at = 0xC012", "register = \"bc\", count = 2", 16, "an array must be in memory"},
        {"at = 0xC012", "at = 0xC012, bit = 16", 16, "expected 0 to 15"},
        {"at = 0xC012", "at = 0xC012, count = 1000000", 16, "expected 1 to 4096"},
        {"at = 0xC012", "at = 0xD000, count = 4096", 24, "limit of 4096 values"},
        {"at = 0xC012", "at = 0xC012, range = [0, 40000]", 16, "expected -32768 to 32767"},
        {"at = 0xC012", "at = 0xC012, range = [5, 4]", 16, "range is empty"},
        {"flag = \"c\"", "flag = \"cy\"", 18, "did you mean \"c\""},
        {"routines.move_ball", "routines.frame", 20, "choose another"},
        {"entry = 0x8000", "entry = 0x7000", 21, "outside memory"},
        {"entry = 0x8000", "entry = 0xD000", 21, "no file puts code"},
        {"entry = 0x8000", "", 20, "\"entry\" is missing"},
        {", sp = 0xFF00", "", 22, "no stack pointer"},
        {"sp = 0xFF00", "sp = 0xC000", 22, "no writable memory"},
        {"ix = 0xC010", "ix = 0x1C010", 22, "out of range"},
        {"ix = 0xC010", "ix = 0xC010, ixl = 1", 22, "ixl overlaps ix"},
        {"[\"gravity\"", "[\"gravty\"", 23, "did you mean \"gravity\""},
        {"writes = [", "writes = [] # ", 24, "writes no field"},
        {"writes = [", "# ", 20, "writes no field"},
        {"\"de\"", "\"d0\"", 25, "unknown register \"d0\""},
        {"clobbers = [", "clobbers = \"a\" # ", 25, "expected a list"},
        {"clobbers", "set = [{ at = 0xD000, type = \"u8\", value = 256 }] #", 25, "expected 0 to 255"},
        {"clobbers", "set = [{ at = 0xC000, type = \"u8\", value = 1 }] #", 25, "overlaps the field gravity"},
        {"clobbers", "scratch = [0xD000, 16] #", 25, "[address, bytes]"},
        {"clobbers", "exits = { trap = 0x8037 } #", 25, "already has an exit"},
        {"clobbers", "exits = { dead = 0x8000 } #", 25, "already the entry"},
        {"clobbers", repeated("a.", 100'000) + "a", 25, "limit of 64 levels"},
        {"clobbers", "a = " + repeated("[", 100) + repeated("]", 100) + '#', 25, "limit of 64 levels"},
    };
    for (const auto& [right, wrong, line, cause] : mistakes) {
        SCOPED_TRACE(wrong.substr(0, 80));
        expect_refusal({"verify", changed(right, wrong), "--port", port},
                       {fmt::format("changed.toml:{}: ", line), cause});
    }
}

TEST_F(BallBinding, ItReadsTheSameAsWindowsSavesIt) {
    std::string text = "\xEF\xBB\xBF";
    for (const char letter : replaced(read_file(binding), "ix =", "IX =")) {
        text += letter == '\n' ? "\r\n" : std::string(1, letter);
    }
    const std::string usual = run_lockstep({"disasm", binding}).out;
    EXPECT_EQ(run_lockstep({"disasm", folder.write("ball.toml", text)}).out, usual);
}

TEST_F(BallBinding, ADamagedFileIsReadOrRefusedByName) {
    const std::string whole = read_file(binding);
    const std::vector<std::string> pieces{"[",  "]",  "[[", "{", "}",    "=",      ",", ".",
                                          "\"", "'",  "\n", "#", "\\",   R"(""")", "-", "0x",
                                          "9",  "e9", " ",  "é", "\xFF", "nan",    ":", "1979-05-27T"};
    Random random(1);
    int refused = 0;
    for (int i = 0; i < 3000; ++i) {
        std::string text = whole;
        do {
            text.replace(random.below(text.size()), random.below(3), random.pick(pieces));
        } while (random.one_in(2));
        text.resize(random.one_in(8) ? random.below(text.size()) : text.size());
        try {
            EXPECT_EQ(read_binding_file(folder.write("damaged.toml", text)).routines.size(), 1U) << text;
        } catch (const Error& error) {
            EXPECT_THAT(error.what(), ContainsRegex("damaged.toml:[0-9]+: "));
            ++refused;
        }
    }
    EXPECT_GT(refused, 2000);
}

}  // namespace
}  // namespace lockstep::testing
