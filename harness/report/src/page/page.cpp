#include "page/page.hpp"

#include "assets.hpp"

namespace lockstep::report {
namespace {

constexpr std::size_t longest_text = 2000;
constexpr std::size_t most_lines = 2000;  // Of a list or a table.
constexpr std::size_t most_films = 200;
// The cases so far, past which another has no film, no details, and no place.
constexpr std::size_t bytes_for_films = 8'000'000;
constexpr std::size_t bytes_for_details = 12'000'000;
constexpr std::size_t bytes_for_cases = 16'000'000;

/// Values are never cut short, since two that differ might then look the same.
Json whole_rows_json(const Rows& rows) {
    return json_list(rows, [](const Row& row) { return json_list(row, one_line); });
}

/// Inside a script element, only `<` can begin anything but text.
std::string without_angle_brackets(std::string_view json) {
    std::string safe;
    for (const char letter : json) {
        safe += letter == '<' ? std::string_view("\\u003c") : std::string_view(&letter, 1);
    }
    return safe;
}

std::pair<Tone, std::string_view> verdict_on(bool differs, bool has_obstacles, const Allowances& allowances) {
    if (differs || has_obstacles) {
        return {Tone::bad, differs ? "Differs" : "Undecided"};
    }
    if (allowances.has_needless_deviation()) {
        return {Tone::bad, "A deviation is no longer needed"};
    }
    return allowances.exact() ? std::pair(Tone::good, "Agrees") : std::pair(Tone::close, "Close, but not exact");
}

}  // namespace

std::string shown(std::string_view text) {
    return one_line(text.substr(0, longest_text)) + (text.size() > longest_text ? "..." : "");
}

void Case::try_filming(const std::function<Film()>& make) {
    try {
        film = make();
    } catch (const Error& error) {
        no_film = fmt::format("It could not be drawn: {}", error.what());
    }
}

Case case_of(std::string title, const Difference& difference, std::string_view original, std::string_view port) {
    const std::string fields = joined(difference.names());
    Case one{.title = std::move(title),
             .brief = fmt::format("{}{}{:.100}", difference.frame ? fmt::format("frame {}", *difference.frame) : "call",
                                  fields.empty() ? "" : ": ", one_line(fields)),
             .heading = difference.frame ? fmt::format("First difference, on frame {}", *difference.frame)
                                         : "The call differs",
             .fields = field_rows(difference),
             .remarks = ending_lines(difference.original, original),
             .hints = difference.hints,
             .start = start_items(difference),
             .path = path_rows(difference),
             .path_side = difference.path_side,
             .mark = static_cast<Value>(difference.frame.value_or(1))};
    std::ranges::move(ending_lines(difference.port, port), std::back_inserter(one.remarks));
    std::ranges::move(kinds_lines(difference), std::back_inserter(one.remarks));
    return one;
}

Page::Page(std::string_view command, Tone tone, std::string_view verdict, std::string_view summary)
    : title_(fmt::format("{} - lockstep {}", verdict, command)) {
    constexpr std::array tones{"good", "close", "bad", "plain"};
    data_ = {{"command", command},        {"tone", tones.at(static_cast<std::size_t>(tone))},
             {"verdict", shown(verdict)}, {"summary", shown(summary)},
             {"facts", Json::array()},    {"sections", Json::array()},
             {"cases", Json::array()},    {"casesLeftOut", 0},
             {"spots", nullptr}};
}

void Page::fact(std::string_view name, std::string_view value) {
    if (!value.empty()) {
        data_["facts"].push_back(all_shown(std::array{name, value}));
    }
}

void Page::list(std::string_view title, const std::vector<std::string>& items) {
    if (const std::size_t kept = std::min(items.size(), most_lines); kept != 0) {
        data_["sections"].push_back({{"title", shown(title)},
                                     {"items", all_shown(std::span(items).first(kept))},
                                     {"leftOut", items.size() - kept}});
    }
}

void Page::table(std::string_view title, const Rows& rows, std::string_view alignment) {
    if (const std::size_t kept = std::min(rows.size(), most_lines + 1); kept > 1) {
        data_["sections"].push_back({{"title", shown(title)},
                                     {"rows", json_list(std::span(rows).first(kept), all_shown<Row>)},
                                     {"alignment", alignment},
                                     {"leftOut", rows.size() - kept}});
    }
}

void Page::allowances(const Allowances& allowances, std::span<const Deviation> deviations) {
    const auto names = [&](std::string_view title, const std::set<std::string>& fields) {
        if (!fields.empty()) {
            list(title, {joined(fields)});
        }
    };
    names("Not compared", allowances.not_compared);
    Rows lacking = lacking_rows(allowances);
    lacking.insert(lacking.begin(), {"what the port does not say that it has", "frames or calls"});
    table("Not ported", lacking, "<>");
    names("Within tolerance, but not exact", allowances.close);
    list("Known deviations", deviation_lines(allowances, deviations));
}

bool Page::has_room_for_a_film() const {
    return case_bytes_ < bytes_for_films && data_["cases"].size() < most_films;
}

void Page::add(const Case& one, const Leniency& leniency) {
    if (case_bytes_ >= bytes_for_cases) {
        data_["casesLeftOut"] = data_["casesLeftOut"].get<std::size_t>() + 1;
        return;
    }
    Json json{{"title", shown(one.title)}, {"brief", shown(one.brief)}, {"heading", shown(one.heading)}};
    if (case_bytes_ < bytes_for_details) {
        json.update({{"about", shown(one.about)},
                     {"sides", all_shown(one.sides)},
                     {"fields", whole_rows_json(one.fields)},
                     {"remarks", all_shown(one.remarks)},
                     {"hints", all_shown(one.hints)},
                     {"start", all_shown(one.start)},
                     {"path", json_list(one.path, all_shown<Row>)},
                     {"pathSide", shown(one.path_side)}});
    }
    if (one.film) {
        json["film"] = film_json(one, *one.film, leniency);
    } else if (!one.no_film.empty()) {
        json["noFilm"] = shown(one.no_film);
    }
    case_bytes_ += json.dump().size();
    data_["cases"].push_back(std::move(json));
}

std::string Page::html() const {
    std::string page(assets::page());
    // The later place first, so that no user's text is taken for one.
    for (const auto& [place, text] : {std::pair(std::string_view("@data@"), without_angle_brackets(data_.dump())),
                                      std::pair(std::string_view("@title@"), xml_text(title_))}) {
        page.replace(page.find(place), place.size(), text);
    }
    return page;
}

Page open_page(std::string_view command, bool differs, const Allowances& allowances,
               const std::vector<std::string>& obstacles, std::string_view summary) {
    const auto [tone, verdict] = verdict_on(differs, !obstacles.empty(), allowances);
    Page page(command, tone, verdict, summary);
    page.list("What could not be checked", obstacles);
    return page;
}

}  // namespace lockstep::report
