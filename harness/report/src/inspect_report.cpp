#include "report/inspect_report.hpp"

#include <algorithm>

#include <fmt/ranges.h>

#include "report/json_text.hpp"
#include "report/text.hpp"

namespace lockstep::report {

std::string inspect_text(const FileDescription& file) {
    std::vector<Fact> facts{{"kind", file.kind}, {"game", file.game != nullptr ? file.game->name : ""}};
    facts.insert(facts.end(), file.facts.begin(), file.facts.end());
    for (const auto& [name, value] : file.counts) {
        facts.push_back({name, value ? grouped(*value) : "none"});
    }
    if (file.unmodified) {
        facts.push_back({"unmodified", *file.unmodified ? "yes" : "no"});
    }
    for (const auto& [name, items] : file.lists) {
        facts.push_back({name, fmt::to_string(fmt::join(items, ", "))});
    }
    std::vector<Row> rows;
    for (Fact& fact : facts) {
        std::ranges::replace(fact.name, '_', ' ');
        if (!fact.value.empty()) {
            rows.push_back({fact.name + ':', fact.value});
        }
    }
    return printable(table(rows, "<<"));
}

std::string inspect_json(const FileDescription& file) {
    JsonObject object;
    object.text("kind", file.kind).raw("game", file.game != nullptr ? json_string(file.game->name) : "null");
    for (const auto& [name, value] : file.facts) {
        object.text(name, value);
    }
    for (const auto& [name, value] : file.counts) {
        object.raw(name, value ? fmt::to_string(*value) : "null");
    }
    if (file.unmodified) {
        object.plain("unmodified", *file.unmodified);
    }
    for (const auto& [name, items] : file.lists) {
        object.raw(name, json_strings(items));
    }
    return object.raw("warnings", json_strings(file.warnings)).line();
}

}  // namespace lockstep::report
