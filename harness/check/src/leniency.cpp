#include "check/leniency.hpp"

#include <algorithm>
#include <numeric>

#include "model/error.hpp"

namespace lockstep {

std::vector<std::pair<std::string, std::string_view>> Leniency::named_fields() const {
    std::vector<std::pair<std::string, std::string_view>> named;
    for (const std::string& name : ignored) {
        named.emplace_back("--ignore", name);
    }
    for (const auto& [name, amount] : tolerances) {
        named.emplace_back("--tolerance", name);
    }
    for (const Deviation& deviation : deviations) {
        const std::string option = "--deviations: " + in_quotes(deviation.reason);
        for (const std::string& name : deviation.fields) {
            named.emplace_back(option, name);
        }
        for (const Comparison& comparison : deviation.when) {
            named.emplace_back(option, std::string_view(comparison.field).substr(0, comparison.field.find('[')));
        }
    }
    return named;
}

void Leniency::require_known(const std::set<const Game*>& games) const {
    std::set<std::string_view> fields;
    for (const Game* game : games) {
        for (const Routine& routine : game->routines) {
            std::ranges::copy(names_of(routine.fields), std::inserter(fields, fields.end()));
        }
    }
    for (const auto& [option, name] : named_fields()) {
        if (!fields.empty() && !fields.contains(name)) {
            throw Error(option + ": " + unknown_name("field", name, {fields.begin(), fields.end()}));
        }
    }
}

void Allowances::add(const Allowances& other) {
    not_compared.insert(other.not_compared.begin(), other.not_compared.end());
    close.insert(other.close.begin(), other.close.end());
    for (const auto& [feature, count] : other.lacking) {
        lacking[feature] += count;
    }
    deviations.resize(std::max(deviations.size(), other.deviations.size()));
    for (std::size_t i = 0; i < other.deviations.size(); ++i) {
        deviations[i].applied += other.deviations[i].applied;
        deviations[i].needed += other.deviations[i].needed;
    }
}

std::uint64_t Allowances::all_lacking() const {
    return std::accumulate(lacking.begin(), lacking.end(), std::uint64_t{0},
                           [](std::uint64_t total, const auto& count) { return total + count.second; });
}

bool Allowances::exact() const {
    return close.empty() && std::ranges::none_of(deviations, [](const DeviationUse& use) { return use.needed != 0; });
}

bool Allowances::has_needless_deviation() const {
    return std::ranges::any_of(deviations, &DeviationUse::no_longer_needed);
}

}  // namespace lockstep
