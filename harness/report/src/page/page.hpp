// Gathers what a page shows, as the JSON that its script reads.
#pragma once

#include <optional>

#include "check/film.hpp"
#include "model/art/framing.hpp"
#include "wording.hpp"

namespace lockstep::report {

/// A user's text on one line, and cut short if it is long.
std::string shown(std::string_view text);

template <class Items>
Json all_shown(const Items& items) {
    return json_list(items, shown);
}

Json box_json(const art::Box& box);
Json layers_json(const art::Sketch& sketch);
/// With no paths on it.
Json view_json(const Artist& artist, const art::Camera& camera, const art::Sketch& sketch);

/// A difference, a route, or two traces that agree.
struct Case {
    std::string title;
    std::string brief;  ///< Under the title, in a list of cases.
    std::string about;
    std::string heading;
    std::array<std::string, 2> sides{"original", "port"};  ///< A route has only the first.
    Rows fields;
    std::vector<std::string> remarks;
    std::vector<std::string> hints;
    std::vector<std::string> start;
    Rows path;
    std::string path_side;

    std::optional<Film> film;
    std::string no_film;        ///< Why there is none.
    std::optional<Value> mark;  ///< The frame that the heading is about.
    std::string mark_label = "first difference";
    std::vector<std::string> plotted;  ///< If empty, the fields that differ.

    /// Sets `film`, or else `no_film`.
    void try_filming(const std::function<Film()>& make);
};

Case case_of(std::string title, const Difference& difference, std::string_view original, std::string_view port);

Json film_json(const Case& one, const Film& film, const Leniency& leniency);

/// How the verdict is coloured.
enum class Tone : std::uint8_t { good, close, bad, plain };

class Page {
public:
    Page(std::string_view command, Tone tone, std::string_view verdict, std::string_view summary);

    void fact(std::string_view name, std::string_view value);
    /// These three add nothing if there is nothing to show.
    void list(std::string_view title, const std::vector<std::string>& items);
    void table(std::string_view title, const Rows& rows, std::string_view alignment);
    void allowances(const Allowances& allowances, std::span<const Deviation> deviations);

    /// As it fills up, it leaves out films, then details, then cases, and says so.
    void add(const Case& one, const Leniency& leniency);
    bool has_room_for_a_film() const;

    void spots(Json json) { data_["spots"] = std::move(json); }
    void timeline(Json json) { data_["timeline"] = std::move(json); }

    std::string html() const;

private:
    std::string title_;
    Json data_;
    std::size_t case_bytes_ = 0;
};

/// For a command that compares two sides: the page has its verdict, and what could not be checked.
Page open_page(std::string_view command, bool differs, const Allowances& allowances,
               const std::vector<std::string>& obstacles, std::string_view summary);

Rows group_rows(const TestRun& run);
/// What the side says of itself, and what was let pass or skipped.
void add_remarks(Page& page, const TestRun& run);

}  // namespace lockstep::report
