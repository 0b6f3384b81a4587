#include "report/cpu_test_report.hpp"

#include "report/json_text.hpp"
#include "report/text.hpp"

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
    const auto miss_json = [](const CpuTestResult::Miss& miss) {
        return JsonObject()
            .text("case", miss.name)
            .text("status", miss.refused ? "refused" : "wrong")
            .text("detail", miss.detail)
            .str();
    };
    return JsonObject()
        .plain("cases", result.cases)
        .plain("exact", result.exact)
        .plain("refused", result.refused)
        .plain("wrong", result.wrong)
        .raw("examples", json_array(result.misses, miss_json))
        .line();
}

}  // namespace lockstep::report
