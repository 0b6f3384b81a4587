#include "check/leniency.hpp"

#include <algorithm>

#include "model/error.hpp"

namespace lockstep {

void Leniency::require_known(const std::vector<std::string_view>& fields) const {
    const auto require = [&](const std::string& option, std::string_view name) {
        if (std::ranges::count(fields, name) == 0) {
            throw Error(option + ": " + unknown_name("field", name, fields));
        }
    };
    for (const std::string& name : ignored) {
        require("--ignore", name);
    }
    for (const auto& [name, amount] : tolerances) {
        require("--tolerance", name);
    }
    for (const Deviation& deviation : deviations) {
        const std::string option = "--deviations: " + in_quotes(deviation.reason);
        for (const std::string& name : deviation.fields) {
            require(option, name);
        }
        for (const Comparison& comparison : deviation.when) {
            require(option, std::string_view(comparison.field).substr(0, comparison.field.find('[')));
        }
    }
}

void Allowances::add(const Allowances& other) {
    not_compared.insert(other.not_compared.begin(), other.not_compared.end());
    close.insert(other.close.begin(), other.close.end());
    deviations.resize(std::max(deviations.size(), other.deviations.size()));
    for (std::size_t i = 0; i < other.deviations.size(); ++i) {
        deviations[i].applied += other.deviations[i].applied;
        deviations[i].needed += other.deviations[i].needed;
    }
}

bool Allowances::exact() const {
    return close.empty() && std::ranges::none_of(deviations, [](const DeviationUse& use) { return use.needed != 0; });
}

bool Allowances::has_needless_deviation() const {
    return std::ranges::any_of(deviations, &DeviationUse::no_longer_needed);
}

}  // namespace lockstep
