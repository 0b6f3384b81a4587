#include "wording.hpp"

#include <algorithm>

namespace lockstep::report {
namespace {

constexpr std::size_t most_start_values_shown = 100;
constexpr std::size_t longest_whole_path = 120;
constexpr std::size_t steps_around_a_mark = 12;

std::string leading_text(const std::vector<LeadingFrame>& leading) {
    constexpr std::size_t most_columns = 6;
    if (leading.empty()) {
        return {};
    }
    const std::size_t columns = std::min(leading[0].values.size(), most_columns);
    std::vector<Row> rows{{"frame"}};
    std::ranges::transform(std::span(leading[0].values).first(columns), std::back_inserter(rows[0]), &FieldValue::name);
    rows[0].emplace_back("input");
    for (const LeadingFrame& frame : leading) {
        Row& row = rows.emplace_back(Row{fmt::to_string(frame.frame)});
        for (const FieldValue& field : std::span(frame.values).first(columns)) {
            row.push_back(to_text(field.type, field.value));
        }
        row.push_back(members_text(frame.input));
    }
    return "  leading up to it:\n" + table(rows, std::string(columns + 1, '>') + '<', "    ");
}

/// A long path is cut down to its two ends and what leads to each mark.
std::vector<bool> steps_to_show(const std::vector<PathStep>& path) {
    std::vector<bool> shown(path.size(), path.size() <= longest_whole_path);
    for (std::size_t i = 0; i < path.size(); ++i) {
        if (!path[i].last_wrote.empty() || i == steps_around_a_mark || i + 1 == path.size()) {
            for (std::size_t j = i - std::min(i, steps_around_a_mark); j <= i; ++j) {
                shown[j] = true;
            }
        }
    }
    return shown;
}

Json values_json(const std::vector<FieldValue>& values) {
    Json object = Json::object();
    for (const FieldValue& field : values) {
        object[field.name] = json_of(field.type, field.value);
    }
    return object;
}

Json ending_json(const Ending& ending) {
    return {{"exit", ending.exit}, {"cause", ending.cause}, {"strays", ending.strays}};
}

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

std::string both_ways(Type type, Value value) {
    return fmt::format("{} ({})", to_text(type, value), to_hex(type, value));
}

Rows field_table(Rows rows, std::size_t fields) {
    constexpr std::size_t most_shown = 24;
    if (rows.size() > most_shown) {
        rows.resize(most_shown);
        rows.push_back({fmt::format("({} in all)", fields)});
    }
    rows.insert(rows.begin(), {"field", "before", "original", "port"});
    return rows;
}

Json differing_field(std::string_view name, Json before, Json original, Json port) {
    return {
        {"name", name}, {"before", std::move(before)}, {"original", std::move(original)}, {"port", std::move(port)}};
}

Rows field_rows(const Difference& difference) {
    Rows rows;
    if (difference.original.exit != difference.port.exit) {
        rows.push_back({"exit", "", difference.original.exit, difference.port.exit});
    }
    for (const auto& [name, type, before, original, port] : difference.fields) {
        rows.push_back(
            {name, before ? both_ways(type, *before) : "", both_ways(type, original), both_ways(type, port)});
    }
    return field_table(std::move(rows), difference.fields.size());
}

std::vector<std::string> start_items(const Difference& difference) {
    std::vector<std::string> items;
    for (const FieldValue& field : difference.start) {
        if (items.size() == most_start_values_shown) {
            items.push_back(fmt::format("and {} more (--save keeps them all)", difference.start.size() - items.size()));
            break;
        }
        items.push_back(fmt::format("{}={}", field.name, to_text(field.type, field.value)));
    }
    return items;
}

std::vector<std::string> kinds_lines(const Difference& difference) {
    return difference.kinds.empty() ? std::vector<std::string>()
                                    : std::vector{"kinds that bore on this frame: " + joined(difference.kinds)};
}

std::vector<std::string> ending_lines(const Ending& ending, std::string_view side) {
    std::vector<std::string> lines;
    if (!ending.cause.empty()) {
        lines.push_back(fmt::format("{}: {}: {}", side, ending.exit, ending.cause));
    }
    for (const std::string& stray : ending.strays) {
        lines.push_back(fmt::format("{}: {}", side, stray));
    }
    return lines;
}

Rows path_rows(const Difference& difference) {
    const std::vector<PathStep>& path = difference.path;
    const std::vector<bool> shown = steps_to_show(path);
    Rows rows;
    std::size_t left_out = 0;
    for (std::size_t i = 0; i < path.size(); ++i) {
        if (!shown[i]) {
            ++left_out;
            continue;
        }
        if (left_out != 0) {
            rows.push_back({"", "", "", fmt::format("... {} ...", counted(std::exchange(left_out, 0), "instruction"))});
        }
        const bool marked = !path[i].last_wrote.empty();
        rows.push_back({marked ? ">" : " ", path[i].place, path[i].label, path[i].text,
                        marked ? fmt::format("<- last wrote {}", fmt::join(path[i].last_wrote, ", ")) : ""});
    }
    return rows;
}

std::string difference_text(const Difference& difference, std::string_view original, std::string_view port) {
    std::string text = leading_text(difference.leading);
    if (!difference.start.empty()) {
        text += "  from:\n" + wrapped(start_items(difference), "    ");
    }
    if (!difference.input.empty()) {
        text += fmt::format("  input: {}\n", members_text(difference.input));
    }
    if (const Rows rows = field_rows(difference); rows.size() > 1) {
        text += table(rows, "<>>>", "  ");
    }
    text += lines(kinds_lines(difference), "  ") + lines(ending_lines(difference.original, original), "  ") +
            lines(ending_lines(difference.port, port), "  ") + lines(difference.hints, "  hint: ");
    if (!difference.path.empty()) {
        text += fmt::format("  path on {}:\n{}", one_line(difference.path_side),
                            table(path_rows(difference), "<<<<<", "  "));
    }
    return text;
}

Json difference_json(const Difference& difference) {
    Json fields = Json::array();
    if (difference.original.exit != difference.port.exit) {
        fields.push_back(differing_field("exit", nullptr, difference.original.exit, difference.port.exit));
    }
    for (const auto& [name, type, before, original, port] : difference.fields) {
        fields.push_back(differing_field(name, before ? json_of(type, *before) : Json(), json_of(type, original),
                                         json_of(type, port)));
    }
    const auto leading_json = [](const LeadingFrame& frame) -> Json {
        return {{"frame", frame.frame}, {"input", frame.input}, {"state", values_json(frame.values)}};
    };
    return {{"frame", difference.frame ? Json(*difference.frame) : Json()},
            {"fields", fields},
            {"hints", difference.hints},
            {"kinds", difference.kinds},
            {"start", values_json(difference.start)},
            {"input", difference.frame ? difference.input : Json()},
            {"leading", json_list(difference.leading, leading_json)},
            {"original", ending_json(difference.original)},
            {"port", ending_json(difference.port)}};
}

Rows lacking_rows(const Allowances& allowances) {
    std::vector<std::pair<std::string, std::uint64_t>> ranked(allowances.lacking.begin(), allowances.lacking.end());
    std::ranges::stable_sort(ranked, std::greater(), [](const auto& one) { return one.second; });
    Rows rows;
    for (const auto& [feature, count] : ranked) {
        rows.push_back({feature, grouped(count)});
    }
    return rows;
}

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
    if (!allowances.lacking.empty()) {
        text += fmt::format("{}:\n{}", lacking_title, table(lacking_rows(allowances), "<>", "  "));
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

std::string number_text(const Number& number, const Field* field) {
    return number.other.empty() ? to_text(field != nullptr ? field->type : Type::i32, number.value) : number.other;
}

}  // namespace lockstep::report
