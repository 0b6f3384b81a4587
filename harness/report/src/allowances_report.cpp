#include "report/json_text.hpp"
#include "report/reports.hpp"
#include "report/text.hpp"

namespace lockstep::report {
namespace {

DeviationUse use_of(const Allowances& allowances, std::size_t index) {
    return index < allowances.deviations.size() ? allowances.deviations[index] : DeviationUse{};
}

std::string verdict_on(const DeviationUse& use) {
    if (use.applied == 0) {
        return "it applied to nothing in this run";
    }
    return use.needed == 0 ? "NO LONGER NEEDED, which fails the run: remove it"
                           : "it let pass " + counted(use.needed, "difference");
}

}  // namespace

std::string allowances_text(const Allowances& allowances, std::span<const Deviation> deviations) {
    std::string text;
    if (!allowances.not_compared.empty()) {
        text += "not compared:\n" + wrapped({allowances.not_compared.begin(), allowances.not_compared.end()}, "  ");
    }
    if (!allowances.close.empty()) {
        text +=
            "within tolerance, but not exact:\n" + wrapped({allowances.close.begin(), allowances.close.end()}, "  ");
    }
    for (std::size_t i = 0; i < deviations.size(); ++i) {
        text += fmt::format("known deviation: {} ({})\n", one_line(deviations[i].reason),
                            verdict_on(use_of(allowances, i)));
    }
    return text;
}

std::string deviations_json(const Allowances& allowances, std::span<const Deviation> deviations) {
    std::size_t index = 0;
    return json_array(deviations, [&](const Deviation& deviation) {
        const DeviationUse use = use_of(allowances, index++);
        return JsonObject()
            .text("reason", deviation.reason)
            .plain("applied", use.applied)
            .plain("needed", use.needed)
            .plain("no_longer_needed", use.no_longer_needed())
            .str();
    });
}

}  // namespace lockstep::report
