#include "describe_trace.hpp"

#include <algorithm>

#include <fmt/format.h>

#include "check/compare.hpp"
#include "formats/openggf.hpp"
#include "games/games.hpp"
#include "report/text.hpp"

namespace lockstep::cli {

report::FileDescription describe_openggf(const std::filesystem::path& folder) {
    const Game& game = find_game(all_games(), openggf::game);
    const openggf::Recording recording = openggf::read(folder, game.fields);
    const std::vector<openggf::Row>& rows = recording.rows;
    const auto lag = std::ranges::count(rows, std::optional(true), &openggf::Row::lag);
    report::FileDescription trace{
        .kind = "trace",
        .game = &game,
        .facts = {{"source", "OpenGGF"},
                  {"level", recording.level},
                  {"lag", rows[0].lag ? report::counted(static_cast<std::uint64_t>(lag), "row")
                                      : "not marked; import finds it"}},
        .counts = {{"frames", rows.size()}},
        .lists = {{"columns", {openggf::fields.begin(), openggf::fields.end()}}}};
    if (const auto first = std::ranges::find_if(rows, &openggf::Row::outside_model); first != rows.end()) {
        const auto count = std::ranges::count_if(rows, &openggf::Row::outside_model);
        trace.warnings.push_back(fmt::format("he stands on an object or is hurt on {}, first on row {}",
                                             report::counted(static_cast<std::uint64_t>(count), "row"),
                                             first - rows.begin()));
    }
    return trace;
}

report::FileDescription describe_table(const std::filesystem::path& path) {
    CsvReader table(path);
    std::size_t rows = 0;
    for (std::vector<std::string> cells; table.next(cells);) {
        ++rows;
    }
    report::FileDescription trace{.kind = "trace",
                                  .game = game_that_fits(table.header(), all_games()),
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
