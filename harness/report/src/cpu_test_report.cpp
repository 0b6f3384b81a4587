#include "wording.hpp"

namespace lockstep::report {

std::string cpu_test_text(const CpuTestResult& result) {
    std::string text;
    for (const CpuTestResult::Miss& miss : result.misses) {
        text += fmt::format("{} {}: {}\n", miss.refused ? "refused" : "WRONG", miss.name, miss.detail);
    }
    if (const std::uint64_t unlisted = result.refused + result.wrong - result.misses.size(); unlisted != 0) {
        text += fmt::format("and {} more\n", grouped(unlisted));
    }
    return printable(text + fmt::format("{}: {} exact, {} refused, {} wrong\n", counted(result.cases, "case"),
                                        grouped(result.exact), grouped(result.refused), grouped(result.wrong)));
}

std::string cpu_test_json(const CpuTestResult& result) {
    const auto miss_json = [](const CpuTestResult::Miss& miss) -> Json {
        return {{"case", miss.name}, {"status", miss.refused ? "refused" : "wrong"}, {"detail", miss.detail}};
    };
    return json_report({{"cases", result.cases},
                        {"exact", result.exact},
                        {"refused", result.refused},
                        {"wrong", result.wrong},
                        {"examples", json_list(result.misses, miss_json)}});
}

}  // namespace lockstep::report
