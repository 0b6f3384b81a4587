// A small program and its binding file, checked against itself, so that only the binding can be at fault.
#pragma once

#include "assembler.hpp"
#include "support/program.hpp"

namespace lockstep::testing {

class Workbench : public ::testing::Test {
protected:
    void build(std::string_view cpu, std::uint32_t origin, const std::string& code, std::string_view linking = "") {
        cpu_ = cpu;
        folder.write("code.s", code + '\n');
        assemble(folder, cpu, "code", origin, linking);
    }

    /// `rest` follows the file's `cpu`. Returns the file's path.
    std::string bind(const std::string& rest) const {
        return folder.write("game.toml", fmt::format("format = 1\nname = 'game'\ncpu = '{}'\n{}\n", cpu_, rest));
    }

    std::vector<std::string> verifying(const std::string& rest) const {
        return {"verify", bind(rest), "--port", "stub", "--cases", "300", "--threads", "1"};
    }

    void expect_pass(const std::string& rest) const {
        const Ran ran = run_lockstep(verifying(rest));
        EXPECT_EQ(ran.status, 0) << ran.out << ran.err;
        EXPECT_THAT(ran.out, ::testing::Not(::testing::HasSubstr("trap")));
        EXPECT_THAT(listing(rest), ::testing::HasSubstr("The binding covers all"));
    }

    std::string listing(const std::string& rest) const {
        const Ran ran = run_lockstep({"disasm", bind(rest)});
        return ran.out + ran.err;
    }

    /// Runs the routine `f` once, as a saved call.
    std::vector<std::string> calling(const std::string& rest, std::string_view before, std::string_view after) const {
        bind(rest);
        return {"test", folder.write("call.json", fmt::format(R"({{"format": 1, "binding": "game.toml",
            "routine": "f", "state": {{{}}}, "expect": {{"state": {{{}}}, "exit": "return"}}}})",
                                                              before, after))};
    }

    void expect_result(const std::string& rest, std::string_view before, std::string_view after) const {
        const Ran ran = run_lockstep(calling(rest, before, after));
        EXPECT_EQ(ran.status, 0) << ran.out << ran.err;
    }

    ScratchFolder folder;

private:
    std::string cpu_;
};

}  // namespace lockstep::testing
