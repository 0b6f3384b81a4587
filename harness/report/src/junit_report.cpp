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
    for (const std::filesystem::path& path : run.passes) {
        cases += test_case(path, "");
    }
    for (const Update& update : run.updated) {
        cases += test_case(update.case_file, "");
    }
    for (const auto& [path, difference] : run.failures) {
        cases += test_case(path,
                           failure(difference.frame ? fmt::format("differs on frame {}", *difference.frame) : "differs",
                                   difference_text(difference, "recording", run.side)));
    }
    for (const auto& [path, reason, partly] : run.skipped) {
        cases += test_case(path, fmt::format("<skipped message=\"{}\"/>", xml_text(reason)));
    }
    const std::vector<std::string> errors = run.obstacles();
    for (std::size_t i = 0; i < errors.size(); ++i) {
        cases += test_case(i < run.errors.size() ? run.errors[i].path : "skips",
                           fmt::format("<error message=\"{}\">{}</error>",
                                       xml_text(errors[i].substr(0, errors[i].find('\n'))), xml_lines(errors[i])));
    }
    const std::size_t needless = run.allowances.has_needless_deviation() ? 1 : 0;
    const std::string allowed = allowances_text(run.allowances, run.deviations);
    if (needless != 0) {
        cases += test_case("deviations", failure("a known deviation is no longer needed", allowed));
    }
    return fmt::format(
        "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<testsuites>\n"
        "  <testsuite name=\"{}\" tests=\"{}\" failures=\"{}\" errors=\"{}\" skipped=\"{}\">\n{}"
        "    <system-out>{}</system-out>\n  </testsuite>\n</testsuites>\n",
        xml_text("lockstep test on " + run.side), run.cases() + run.skipped.size() + errors.size() + needless,
        run.failures.size() + needless, errors.size(), run.skipped.size(), cases, xml_lines(allowed));
}

}  // namespace lockstep::report
