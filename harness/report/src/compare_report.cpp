#include <algorithm>
#include <cmath>
#include <cstdlib>

#include "formats/scenario_file.hpp"
#include "games/games.hpp"
#include "page/page.hpp"

namespace lockstep::report {
namespace {

constexpr std::size_t most_columns_over_time = 3;

std::string_view status_of(const TraceComparison& comparison) {
    if (comparison.difference) {
        return "differ";
    }
    return comparison.allowances.exact() ? "agree" : "close";
}

std::string cell_text(const Number& number, const Field* field) {
    return field != nullptr && number.other.empty() ? both_ways(field->type, number.value) : number_text(number, field);
}

Json number_json(const Number& number, const Field* field) {
    if (number.other.empty()) {
        return json_of(field != nullptr ? field->type : Type::i32, number.value);
    }
    if (number.is_text()) {
        return Json::parse(number.other);
    }
    // Readers of JSON refuse what a double cannot hold, or take it for infinity.
    return std::isfinite(std::strtod(number.other.c_str(), nullptr)) ? json_digits(number.other) : Json(number.other);
}

/// The original's value a row earlier; null if there is none.
const Number* before(const TraceDifference& difference, std::size_t column) {
    return difference.leading.empty() ? nullptr : &difference.leading.back().original[column];
}

std::string over_time_text(const TraceComparison& comparison, const TraceDifference& difference) {
    const auto columns =
        std::span(difference.columns).first(std::min(difference.columns.size(), most_columns_over_time));
    std::vector<Row> rows{{"", "frame"}};
    for (const std::size_t index : columns) {
        rows[0].insert(rows[0].end(), {"original " + comparison.columns[index].name, "port"});
    }
    const auto add = [&](const RowPair& pair) {
        Row& row = rows.emplace_back(Row{&pair == &difference.at ? ">" : "", fmt::to_string(pair.frame)});
        for (const std::size_t index : columns) {
            for (const std::vector<Number>* side : {&pair.original, &pair.port}) {
                row.push_back(side->empty() ? "-" : number_text((*side)[index], comparison.columns[index].field));
            }
        }
    };
    std::ranges::for_each(difference.leading, add);
    add(difference.at);
    std::ranges::for_each(difference.following, add);
    return table(rows, std::string(rows[0].size(), '>'), "  ");
}

/// In the order in which they go wrong, which tends to be that of cause and effect.
std::vector<ComparedColumn> differing_columns(const TraceComparison& comparison) {
    std::vector<ComparedColumn> columns = comparison.columns;
    std::erase_if(columns, [](const ComparedColumn& column) { return column.differing == 0; });
    std::ranges::stable_sort(columns, {}, &ComparedColumn::first_differing);
    return columns;
}

Rows differing_rows(const TraceComparison& comparison, const TraceDifference& difference) {
    Rows rows;
    for (const std::size_t index : difference.columns) {
        const ComparedColumn& column = comparison.columns[index];
        const Number* earlier = before(difference, index);
        rows.push_back({column.name, earlier != nullptr ? cell_text(*earlier, column.field) : "",
                        cell_text(difference.at.original[index], column.field),
                        cell_text(difference.at.port[index], column.field)});
    }
    return field_table(std::move(rows), difference.columns.size());
}

std::string missing_row_text(const TraceComparison& comparison, const RowPair& at) {
    const bool in_port = at.port.empty();
    const ComparedFile& file = in_port ? comparison.port : comparison.original;
    const std::uint64_t lacking = (in_port ? comparison.original : comparison.port).unpaired;
    return fmt::format("the {} has no row for it: {} lacks {} that the other has", in_port ? "port" : "original",
                       file.name, counted(lacking, "row"));
}

Rows column_rows(const TraceComparison& comparison) {
    Rows rows{{"column", "first differs on", "frames that differ"}};
    for (const ComparedColumn& column : differing_columns(comparison)) {
        rows.push_back({column.name, fmt::to_string(column.first_differing), grouped(column.differing)});
    }
    return rows;
}

std::string first_difference_text(const TraceComparison& comparison, const TraceDifference& difference) {
    std::string text = fmt::format("first difference on frame {}\n", difference.at.frame);
    text += difference.at.whole() ? table(differing_rows(comparison, difference), "<>>>", "  ") + '\n' +
                                        over_time_text(comparison, difference)
                                  : lines({missing_row_text(comparison, difference.at)}, "  ");
    text += lines(difference.hints, "  hint: ");
    const Rows rows = column_rows(comparison);
    return text + (rows.size() == 1 ? "\n" : '\n' + table(rows, "<>>", "  ") + '\n');
}

Json first_difference_json(const TraceComparison& comparison, const TraceDifference& difference) {
    const RowPair& at = difference.at;
    Json fields = Json::array();
    if (!at.whole()) {
        const auto frame_in = [&](const std::vector<Number>& row) { return row.empty() ? Json() : Json(at.frame); };
        fields.push_back(differing_field(frame_column, nullptr, frame_in(at.original), frame_in(at.port)));
    }
    for (const std::size_t index : difference.columns) {
        const ComparedColumn& column = comparison.columns[index];
        const Number* earlier = before(difference, index);
        fields.push_back(differing_field(column.name, earlier != nullptr ? number_json(*earlier, column.field) : Json(),
                                         number_json(at.original[index], column.field),
                                         number_json(at.port[index], column.field)));
    }
    const auto leading_json = [&](const RowPair& pair) -> Json {
        Json state = Json::object();
        for (const std::size_t index : difference.columns) {
            state[comparison.columns[index].name] = number_json(pair.original[index], comparison.columns[index].field);
        }
        return {{"frame", pair.frame}, {"state", state}};
    };
    return {{"frame", at.frame},
            {"fields", fields},
            {"hints", difference.hints},
            {"leading", json_list(difference.leading, leading_json)}};
}

/// How the files were read.
std::vector<std::string> notes_of(const TraceComparison& comparison) {
    std::vector<std::string> notes;
    std::vector<std::string> untyped;
    std::vector<std::string> angles;
    for (const ComparedColumn& column : comparison.columns) {
        if (column.field == nullptr) {
            untyped.push_back(column.name);
        } else if (column.other_sign) {
            angles.push_back(column.name);
        }
    }
    if (comparison.game == nullptr) {
        notes.emplace_back("values are compared as exact decimals: no one game fits the header, and --game names none");
    } else {
        notes.push_back(
            fmt::format("types are those of {}{}", comparison.game->name,
                        untyped.empty() ? "" : fmt::format("; exact decimals: {}", fmt::join(untyped, ", "))));
    }
    if (!angles.empty()) {
        notes.push_back(fmt::format("an angle is the same signed or unsigned: {}", fmt::join(angles, ", ")));
    }
    if (!comparison.paired_by_frame) {
        notes.emplace_back("rows are paired in order, not by frame");
    }
    for (const auto& [role, file] : {std::pair("original", &comparison.original), {"port", &comparison.port}}) {
        if (file->hex) {
            notes.push_back(fmt::format("the {} is read as hex", role));
        }
        if (file->left_by_offset != 0) {
            notes.push_back(
                fmt::format("the offset leaves out {} of the {}", counted(file->left_by_offset, "row"), role));
        }
    }
    return notes;
}

std::string summary_of(const TraceComparison& comparison) {
    std::string text = fmt::format("{}: {} compared on {}", status_of(comparison), counted(comparison.frames, "frame"),
                                   counted(comparison.columns.size(), "column"));
    if (comparison.differing != 0) {
        text += fmt::format(", {} with a difference", grouped(comparison.differing));
    }
    for (const auto& [role, file] : {std::pair("original", &comparison.original), {"port", &comparison.port}}) {
        if (file->unpaired != 0) {
            text += fmt::format("; {} more only in the {}", grouped(file->unpaired), role);
        }
    }
    return text;
}

/// A trace names no world, but the scenario beside it does.
void add_terrain(Film& film, std::filesystem::path trace) {
    const std::filesystem::path beside = trace.replace_extension(".json");
    if (std::error_code absent; film.game == nullptr || !std::filesystem::is_regular_file(beside, absent)) {
        return;
    }
    try {
        if (const Scenario scenario = CaseReader(all_games()).scenario(beside); scenario.game == film.game) {
            film.world = scenario.world;
            film.notes.push_back(fmt::format("The terrain is that of {}.", beside.string()));
        }
    } catch (const Error& error) {
        film.notes.push_back(fmt::format("No terrain: {}", error.what()));
    }
}

}  // namespace

std::string compare_text(const TraceComparison& comparison, std::span<const Deviation> deviations) {
    std::string text = comparison.difference ? first_difference_text(comparison, *comparison.difference) : "";
    text += allowances_text(comparison.allowances, deviations);
    return printable(text + lines(notes_of(comparison)) + summary_of(comparison) + '\n');
}

std::string compare_json(const TraceComparison& comparison, std::span<const Deviation> deviations) {
    const auto column_json = [](const ComparedColumn& column) -> Json {
        return {{"name", column.name}, {"first_frame", column.first_differing}, {"frames", column.differing}};
    };
    return json_report(
        {{"status", status_of(comparison)},
         {"frames", comparison.frames},
         {"not_compared", comparison.allowances.not_compared},
         {"difference", comparison.difference ? first_difference_json(comparison, *comparison.difference) : Json()},
         {"game", comparison.game != nullptr ? Json(comparison.game->name) : Json()},
         {"compared", names_of(comparison.columns)},
         {"differing", json_list(differing_columns(comparison), column_json)},
         {"within_tolerance", comparison.allowances.close},
         {"deviations", deviations_json(comparison.allowances, deviations)},
         {"notes", notes_of(comparison)}});
}

std::string compare_page(const TraceComparison& comparison, const Leniency& leniency) {
    const std::string summary = summary_of(comparison);
    Page page = open_page("compare", comparison.difference.has_value(), comparison.allowances, {},
                          summary.substr(summary.find(": ") + 2));
    page.fact("Original", comparison.original.name);
    std::error_code absent;
    const bool same_file = std::filesystem::equivalent(comparison.original.name, comparison.port.name, absent);
    page.fact("Port", comparison.port.name + (same_file ? ": the same file, so agreement shows nothing" : ""));
    Case one{.film = comparison.film};
    add_terrain(one.film.value(), comparison.original.name);
    if (const auto& difference = comparison.difference) {
        one.heading = fmt::format("First difference, on frame {}", difference->at.frame);
        one.mark = difference->at.frame;
        one.hints = difference->hints;
        if (difference->at.whole()) {
            one.fields = differing_rows(comparison, *difference);
        } else {
            one.remarks = {missing_row_text(comparison, difference->at)};
        }
    }
    page.add(one, leniency);

    page.table("Columns that differ", column_rows(comparison), "<>>");
    page.list("Compared", {joined(names_of(comparison.columns))});
    page.allowances(comparison.allowances, leniency.deviations);
    page.list("How the files were read", notes_of(comparison));
    return page.html();
}

}  // namespace lockstep::report
