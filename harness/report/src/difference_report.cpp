#include <algorithm>

#include "formats/state_json.hpp"
#include "report/json_text.hpp"
#include "report/reports.hpp"
#include "report/text.hpp"
#include "wording.hpp"

namespace lockstep::report {
namespace {

constexpr std::size_t most_fields_shown = 24;
constexpr std::size_t most_start_values_shown = 100;
constexpr std::size_t longest_whole_path = 120;
constexpr std::size_t steps_around_a_mark = 12;

std::string both_ways(Type type, Value value) {
    return fmt::format("{} ({})", to_text(type, value), to_hex(type, value));
}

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
        row.push_back(fmt::to_string(fmt::join(frame.input, ", ")));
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

std::string field_json(const FieldDifference& field) {
    return JsonObject()
        .text("name", field.name)
        .raw("before", field.before ? value_json(field.type, *field.before) : "null")
        .raw("original", value_json(field.type, field.original))
        .raw("port", value_json(field.type, field.port))
        .str();
}

std::string values_json(const std::vector<FieldValue>& values) {
    JsonObject object;
    for (const FieldValue& field : values) {
        object.raw(field.name, value_json(field.type, field.value));
    }
    return object.str();
}

std::string ending_json(const Ending& ending) {
    return JsonObject()
        .text("exit", ending.exit)
        .text("cause", ending.cause)
        .raw("strays", json_strings(ending.strays))
        .str();
}

}  // namespace

Rows field_rows(const Difference& difference) {
    Rows rows{{"field", "before", "original", "port"}};
    if (difference.original.exit != difference.port.exit) {
        rows.push_back({"exit", "", difference.original.exit, difference.port.exit});
    }
    for (const FieldDifference& field : difference.fields) {
        if (rows.size() > most_fields_shown) {
            rows.push_back({fmt::format("({} in all)", difference.fields.size())});
            break;
        }
        rows.push_back({field.name, field.before ? both_ways(field.type, *field.before) : "",
                        both_ways(field.type, field.original), both_ways(field.type, field.port)});
    }
    return rows;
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
        text += fmt::format("  input: {}\n", fmt::join(difference.input, ", "));
    }
    if (const Rows rows = field_rows(difference); rows.size() > 1) {
        text += table(rows, "<>>>", "  ");
    }
    text += lines(ending_lines(difference.original, original), "  ") +
            lines(ending_lines(difference.port, port), "  ") + lines(difference.hints, "  hint: ");
    if (!difference.path.empty()) {
        text += fmt::format("  path on {}:\n{}", one_line(difference.path_side),
                            table(path_rows(difference), "<<<<<", "  "));
    }
    return text;
}

std::string difference_json(const Difference& difference) {
    std::vector<std::string> fields;
    if (difference.original.exit != difference.port.exit) {
        fields.push_back(JsonObject()
                             .text("name", "exit")
                             .raw("before", "null")
                             .text("original", difference.original.exit)
                             .text("port", difference.port.exit)
                             .str());
    }
    std::ranges::transform(difference.fields, std::back_inserter(fields), field_json);
    const auto input_json = [](const std::vector<std::string>& members) {
        return fmt::format("{{{}}}", fmt::join(members, ", "));
    };
    const auto leading_json = [&](const LeadingFrame& frame) {
        return JsonObject()
            .plain("frame", frame.frame)
            .raw("input", input_json(frame.input))
            .raw("state", values_json(frame.values))
            .str();
    };
    return JsonObject()
        .raw("frame", difference.frame ? fmt::to_string(*difference.frame) : "null")
        .raw("fields", json_array(fields, std::identity()))
        .raw("hints", json_strings(difference.hints))
        .raw("start", values_json(difference.start))
        .raw("input", difference.frame ? input_json(difference.input) : "null")
        .raw("leading", json_array(difference.leading, leading_json))
        .raw("original", ending_json(difference.original))
        .raw("port", ending_json(difference.port))
        .str();
}

}  // namespace lockstep::report
