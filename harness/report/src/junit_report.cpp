#include <fmt/format.h>

#include "report/reports.hpp"
#include "report/text.hpp"

namespace lockstep::report {
namespace {

std::string test_case(const std::filesystem::path& path, const std::string& contents) {
    return fmt::format("    <testcase classname=\"{}\" name=\"{}\">{}</testcase>\n",
                       xml_text(path.parent_path().string()), xml_text(path.stem().string()), contents);
}

std::string failure(std::string_view message, std::string_view details) {
    return fmt::format("<failure message=\"{}\">{}</failure>", xml_text(message), xml_lines(details));
}

}  // namespace

std::string test_junit(const TestRun& run) {
    std::string cases;
    for (const auto* paths : {&run.passes, &run.updated}) {
        for (const std::filesystem::path& path : *paths) {
            cases += test_case(path, "");
        }
    }
    for (const auto& [path, difference] : run.failures) {
        cases += test_case(path,
                           failure(difference.frame ? fmt::format("differs on frame {}", *difference.frame) : "differs",
                                   difference_text(difference, "recording", run.side)));
    }
    for (const auto& [path, reason] : run.skipped) {
        cases += test_case(path, fmt::format("<skipped message=\"{}\"/>", xml_text(reason)));
    }
    const std::size_t needless = run.allowances.has_needless_deviation() ? 1 : 0;
    const std::string allowed = allowances_text(run.allowances, run.deviations);
    if (needless != 0) {
        cases += test_case("deviations", failure("a known deviation is no longer needed", allowed));
    }
    return fmt::format(
        "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<testsuites>\n"
        "  <testsuite name=\"{}\" tests=\"{}\" failures=\"{}\" errors=\"0\" skipped=\"{}\">\n{}"
        "    <system-out>{}</system-out>\n  </testsuite>\n</testsuites>\n",
        xml_text("lockstep test on " + run.side), run.cases() + run.skipped.size() + needless,
        run.failures.size() + needless, run.skipped.size(), cases, xml_lines(allowed));
}

}  // namespace lockstep::report
