#include "describe_trace.hpp"

#include <algorithm>

#include <fmt/format.h>

#include "check/game_guess.hpp"
#include "formats/cell.hpp"
#include "formats/openggf.hpp"
#include "games/games.hpp"
#include "report/text.hpp"

namespace lockstep::cli {

report::FileDescription describe_openggf(const std::filesystem::path& folder) {
    const Game& game = find_game(all_games(), openggf::game);
    const openggf::Recording recording = openggf::read(folder, game.fields);
    const std::vector<openggf::Row>& rows = recording.rows;
    const auto lag = std::ranges::count(rows, std::optional(true), &openggf::Row::lag);
    report::FileDescription trace{.kind = "trace",
                                  .game = &game,
                                  .facts = {{"source", "OpenGGF"},
                                            {"level", recording.level},
                                            {"lag", rows[0].lag ? counted(static_cast<std::uint64_t>(lag), "row")
                                                                : "not marked; import finds it"}},
                                  .counts = {{"frames", rows.size()}},
                                  .lists = {{"columns", {openggf::fields.begin(), openggf::fields.end()}}}};
    if (const auto first = std::ranges::find_if(rows, &openggf::Row::outside_model); first != rows.end()) {
        const auto count = std::ranges::count_if(rows, &openggf::Row::outside_model);
        trace.warnings.push_back(fmt::format("he stands on an object or is hurt on {}, first on row {}",
                                             counted(static_cast<std::uint64_t>(count), "row"), first - rows.begin()));
    }
    return trace;
}

bool is_log(const std::filesystem::path& path, std::string_view contents) try {
    const auto has_key = [&](std::string_view key) { return contents.find(key) != std::string_view::npos; };
    if (!std::filesystem::is_regular_file(path) ||
        (has_key("\"format\"") && (has_key("\"game\"") || has_key("\"binding\"")))) {
        return false;
    }
    const CsvReader table(path);
    const auto is_field = [](const std::string& name) { return is_field_of_any(all_games(), name); };
    return table.find(frame_column) || (!has_key("\"game\"") && std::ranges::any_of(table.header(), is_field));
} catch (const Error&) {
    return false;
}

report::FileDescription describe_table(const std::filesystem::path& path) {
    CsvReader table(path);
    std::size_t rows = 0;
    for (std::vector<std::string> cells; table.next(cells);) {
        ++rows;
    }
    std::vector<SeenColumn> columns;
    for (std::size_t place = 0; place < table.header().size(); ++place) {
        columns.push_back(seen_column(table, place));
    }
    report::FileDescription trace{.kind = "trace",
                                  .game = guess_game(columns, all_games()).game,
                                  .counts = {{"frames", rows}},
                                  .lists = {{"columns", table.header()}}};
    if (!table.find(frame_column)) {
        trace.warnings.emplace_back("it has no column \"frame\": `compare` pairs its rows in order");
    }
    if (std::ranges::any_of(table.sample(),
                            [](const auto& row) { return std::ranges::any_of(row, looks_like_bare_hex); })) {
        trace.warnings.emplace_back("some cells look like bare hex, which `compare` reads only with --hex");
    }
    return trace;
}

}  // namespace lockstep::cli
