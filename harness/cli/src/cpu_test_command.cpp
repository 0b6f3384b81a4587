#include "commands.hpp"
#include "model/error.hpp"
#include "report/cpu_test_report.hpp"

namespace lockstep::cli {

Status execute(const CpuTestCommand& command, const Context& context) {
    const CpuTestResult result = run_cpu_vectors(command.file);
    context.out << (context.json ? report::cpu_test_json(result) : report::cpu_test_text(result));
    if (result.wrong == 0 && (result.exact == 0 || result.exact < result.refused)) {
        throw Error(command.file + (result.exact == 0 ? ": nothing was compared: every case was refused"
                                                      : ": too little was compared: most cases were refused"));
    }
    return result.wrong == 0 ? Status::done : Status::differed;
}

}  // namespace lockstep::cli
