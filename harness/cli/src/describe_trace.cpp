#include "describe_trace.hpp"

#include <algorithm>

#include <fmt/format.h>

#include "check/compare.hpp"
#include "formats/openggf.hpp"
#include "games/games.hpp"
#include "report/text.hpp"

namespace lockstep::cli {

TraceFacts describe_openggf(const std::filesystem::path& folder) {
    const Game& game = find_game(all_games(), openggf::game);
    const openggf::Recording recording = openggf::read(folder, game.fields);
    const std::vector<openggf::Row>& rows = recording.rows;
    const auto lag = std::ranges::count(rows, std::optional(true), &openggf::Row::lag);
    TraceFacts trace{&game,
                     {{"source", "OpenGGF"},
                      {"level", recording.level},
                      {"columns", fmt::to_string(fmt::join(openggf::fields, ", "))},
                      {"lag", rows[0].lag ? report::counted(static_cast<std::uint64_t>(lag), "row")
                                          : "not marked; import finds it"}},
                     rows.size()};
    if (const auto first = std::ranges::find_if(rows, &openggf::Row::outside_model); first != rows.end()) {
        const auto count = std::ranges::count_if(rows, &openggf::Row::outside_model);
        trace.warnings.push_back(fmt::format("he stands on an object or is hurt on {}, first on row {}",
                                             report::counted(static_cast<std::uint64_t>(count), "row"),
                                             first - rows.begin()));
    }
    return trace;
}

TraceFacts describe_table(const std::filesystem::path& path) {
    CsvReader table(path);
    TraceFacts trace{game_that_fits(table.header(), all_games()),
                     {{"columns", fmt::to_string(fmt::join(table.header(), ", "))}}};
    for (std::vector<std::string> cells; table.next(cells);) {
        ++trace.rows;
    }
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
