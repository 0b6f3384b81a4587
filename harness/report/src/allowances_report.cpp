
#include "wording.hpp"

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

std::vector<std::string> deviation_lines(const Allowances& allowances, std::span<const Deviation> deviations) {
    std::vector<std::string> known;
    for (std::size_t i = 0; i < deviations.size(); ++i) {
        known.push_back(
            fmt::format("known deviation: {} ({})", deviations[i].reason, verdict_on(use_of(allowances, i))));
    }
    return known;
}

std::string allowances_text(const Allowances& allowances, std::span<const Deviation> deviations) {
    std::string text;
    if (!allowances.not_compared.empty()) {
        text += "not compared:\n" + wrapped({allowances.not_compared.begin(), allowances.not_compared.end()}, "  ");
    }
    if (!allowances.close.empty()) {
        text +=
            "within tolerance, but not exact:\n" + wrapped({allowances.close.begin(), allowances.close.end()}, "  ");
    }
    return text + lines(deviation_lines(allowances, deviations));
}

Json deviations_json(const Allowances& allowances, std::span<const Deviation> deviations) {
    std::size_t index = 0;
    return json_list(deviations, [&](const Deviation& deviation) -> Json {
        const DeviationUse use = use_of(allowances, index++);
        return {{"reason", deviation.reason},
                {"applied", use.applied},
                {"needed", use.needed},
                {"no_longer_needed", use.no_longer_needed()}};
    });
}

}  // namespace lockstep::report
