#include "report/json_text.hpp"
#include "report/reports.hpp"
#include "report/text.hpp"

namespace lockstep::report {
namespace {

std::string skipped_text(const std::vector<SkippedCase>& skipped) {
    std::map<std::string, std::vector<const SkippedCase*>> by_reason;
    for (const SkippedCase& one : skipped) {
        by_reason[one.reason].push_back(&one);
    }
    std::string text;
    for (const auto& [reason, cases] : by_reason) {
        text += fmt::format("skipped {}{}: {}\n", cases.front()->path.string(),
                            cases.size() == 1 ? "" : fmt::format(" and {} more", cases.size() - 1), reason);
    }
    return text;
}

}  // namespace

std::string test_text(const TestRun& run) {
    std::string text;
    for (const auto& [path, difference] : run.failures) {
        text += fmt::format("FAILED {}{}\n{}\n", path.string(),
                            difference.frame ? fmt::format(" on frame {}", *difference.frame) : "",
                            difference_text(difference, "recording", run.side));
    }
    text += skipped_text(run.skipped);
    for (const std::string& note : run.notes) {
        text += fmt::format("{}: {}\n", run.side, note);
    }
    if (!run.not_compared.empty()) {
        text += "not compared in some cases:\n" + wrapped({run.not_compared.begin(), run.not_compared.end()}, "  ");
    }
    const std::string stopped = run.stopped == 0 ? "" : fmt::format(", {} stopped where the model ends", run.stopped);
    return printable(text + fmt::format("{} on {}: {} passed{}, {} failed; {} matched\n", counted(run.cases(), "case"),
                                        run.side, run.passed, stopped, run.failures.size(),
                                        counted(run.frames, "frame")));
}

std::string test_json(const TestRun& run) {
    const auto failure_json = [](const FailedCase& failed) {
        return JsonObject()
            .text("case", failed.path.string())
            .raw("difference", difference_json(failed.difference))
            .str();
    };
    const auto skipped_json = [](const SkippedCase& skipped) {
        return JsonObject().text("case", skipped.path.string()).text("reason", skipped.reason).str();
    };
    return JsonObject()
               .text("side", run.side)
               .plain("passed", run.passed)
               .plain("failed", run.failures.size())
               .plain("stopped", run.stopped)
               .plain("frames", run.frames)
               .raw("failures", json_array(run.failures, failure_json))
               .raw("skipped", json_array(run.skipped, skipped_json))
               .raw("not_compared", json_strings(run.not_compared))
               .raw("notes", json_strings(run.notes))
               .str() +
           '\n';
}

}  // namespace lockstep::report
