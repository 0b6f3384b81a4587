#include "formats/deviations_file.hpp"

#include <algorithm>

#include <fnmatch.h>

#include "formats/file.hpp"
#include "formats/json.hpp"
#include "formats/world_file.hpp"

namespace lockstep {
namespace {

Deviation read_deviation(const JsonNode& node) {
    node.allow_only({"reason", "fields", "case", "when"});
    Deviation deviation{.reason = std::string(node["reason"].text())};
    if (deviation.reason.empty()) {
        node["reason"].fail("say why the port may differ");
    }
    if (const auto fields = node.find("fields")) {
        for (const JsonNode& field : fields->items(1, 1000)) {
            deviation.fields.emplace_back(field.text());
        }
    }
    if (const auto pattern = node.find("case")) {
        deviation.case_pattern = pattern->text();
    }
    if (const auto when = node.find("when")) {
        const std::string_view text = when->text();
        deviation.when = blaming(*when, [&] { return Condition(text, Condition::Names::refused); });
    }
    if (deviation.fields.empty() && deviation.case_pattern.empty() && deviation.when.empty()) {
        node.fail(R"(it would let everything pass; give it "fields", a "case" or a "when")");
    }
    return deviation;
}

}  // namespace

bool Deviation::covers_case(std::string_view name) const {
    const std::string whole = "/" + std::string(name);
    const auto matches = [&](const char* ending) {
        const std::string pattern = (case_pattern.starts_with('/') ? "*" : "*/") + case_pattern + ending;
        return fnmatch(pattern.c_str(), whole.c_str(), 0) == 0;
    };
    return case_pattern.empty() || matches("") || matches(".json") || matches(".csv");
}

bool Deviation::covers_field(std::string_view name) const {
    return fields.empty() || std::ranges::count(fields, name) != 0;
}

std::vector<Deviation> read_deviations(const std::filesystem::path& path) {
    const JsonDocument document(path);
    check_version(document.root());
    document.root().allow_only({"format", "about", "deviations"});
    std::vector<Deviation> deviations;
    std::ranges::transform(document.root()["deviations"].items(), std::back_inserter(deviations), read_deviation);
    return deviations;
}

}  // namespace lockstep
