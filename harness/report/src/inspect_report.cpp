#include <algorithm>

#include "wording.hpp"

namespace lockstep::report {

std::string inspect_text(const FileDescription& file) {
    std::vector<Fact> facts{{"kind", file.kind}, {"game", file.game}};
    facts.insert(facts.end(), file.facts.begin(), file.facts.end());
    for (const auto& [name, value] : file.counts) {
        facts.push_back({name, value ? grouped(*value) : "none"});
    }
    if (file.unmodified) {
        facts.push_back({"unmodified", *file.unmodified ? "yes" : "no"});
    }
    for (const auto& [name, items] : file.lists) {
        facts.push_back({name, joined(items)});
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
    Json json{{"kind", file.kind}, {"game", file.game.empty() ? Json() : Json(file.game)}};
    for (const auto& [name, value] : file.facts) {
        json[name] = value;
    }
    for (const auto& [name, value] : file.counts) {
        json[name] = value ? Json(*value) : Json();
    }
    if (file.unmodified) {
        json["unmodified"] = *file.unmodified;
    }
    for (const auto& [name, items] : file.lists) {
        json[name] = items;
    }
    json["warnings"] = file.warnings;
    return json_report(json);
}

}  // namespace lockstep::report
