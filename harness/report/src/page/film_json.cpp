// A film, as the page's script takes it. Every value goes as text, so that no number of the browser's can blur it.
#include <cstdlib>
#include <map>

#include "page/page.hpp"

namespace lockstep::report {
namespace {

/// `-1|0xFFFF`, and then the value's name if it has one. Two are the same text only if they are the same bits.
std::string cell_json(const Number& number, const Field* field) {
    std::string text = number_text(number, field);
    if (field != nullptr && number.other.empty()) {
        text += '|' + to_hex(field->type, number.value);
        if (const auto named = std::ranges::find(field->names, number.value, &NamedValue::value);
            named != field->names.end()) {
            text += '|' + named->name;
        }
    }
    return json_string(one_line(text));
}

/// An array in which 0 stands for the item before.
std::string compact_array(const std::vector<FilmRow>& rows, const std::function<std::string(const FilmRow&)>& json_of) {
    std::string text;
    std::string before;
    for (const FilmRow& row : rows) {
        std::string item = json_of(row);
        text += text.empty() ? "" : ",";
        text += item == before ? "0" : item;
        before = std::move(item);
    }
    return '[' + text + ']';
}

std::string allowance_for(const FilmColumn& column, const Leniency& leniency) {
    const std::string& name = column.field != nullptr ? column.field->name : column.name;
    if (leniency.ignored.contains(name)) {
        return "ignored";
    }
    const auto tolerance = leniency.tolerances.find(name);
    return tolerance == leniency.tolerances.end() ? "" : fmt::format("tolerance {}", tolerance->second);
}

std::string column_json(const Film& film, std::size_t index, std::size_t sides, const Leniency& leniency) {
    const FilmColumn& column = film.columns[index];
    std::vector<std::string> cells;
    for (std::size_t side = 0; side < sides; ++side) {
        cells.push_back(compact_array(film.rows, [&](const FilmRow& row) {
            const auto& values = row.takes.at(side).values;
            const std::optional<Number> number = values.empty() ? std::nullopt : values[index];
            return number ? cell_json(*number, column.field) : "null";
        }));
    }
    if (cells.front() == cells.back()) {
        cells.resize(1);
    }
    return JsonObject()
        .raw("name", shown(column.name))
        .raw("about", shown(column.field == nullptr
                                ? ""
                                : fmt::format("{}: {}", lockstep::name_of(column.field->type), column.field->about)))
        .text("allowance", allowance_for(column, leniency))
        .raw("cells", json_array(cells, std::identity()))
        .str();
}

/// `right + a, stick 0 127`
std::string input_words(const Game& game, const Input& input) {
    std::vector<std::string_view> held;
    for (std::size_t button = 0; button < game.buttons.size(); ++button) {
        if (input.holds(button)) {
            held.emplace_back(game.buttons[button]);
        }
    }
    std::string words = fmt::to_string(fmt::join(held, " + "));
    for (const Field& axis : game.axes) {
        const auto values = axis.in(std::span<const std::int32_t>(input.axes));
        if (std::ranges::any_of(values, [](std::int32_t value) { return value != 0; })) {
            words += fmt::format("{}{} {}", words.empty() ? "" : ", ", axis.name, fmt::join(values, " "));
        }
    }
    return words.empty() ? "nothing held" : words;
}

/// Where the player is in each row of a film, and how that looks.
class Tracks {
public:
    Tracks(const Film& film, std::size_t sides)
        : film_(film),
          artist_(film.game != nullptr && film.game->artist ? film.game->artist : std::make_shared<Artist>()),
          has_terrain_(film.game != nullptr && film.game->artist && (film.world.data || !film.game->has_world())),
          by_side_(sides) {
        for (std::size_t index = 0; index < film.columns.size(); ++index) {
            columns_.emplace(film.columns[index].name, index);
        }
        for (std::size_t side = 0; side < sides; ++side) {
            for (const FilmRow& row : film.rows) {
                const auto figure = locate(row, side);
                by_side_[side].push_back(figure);
                if (figure) {
                    all_.push_back(*figure);
                }
            }
        }
    }

    /// The terrain is drawn around the last place that the first side had by row `anchor_row`.
    std::string views_json(std::size_t anchor_row) const {
        if (all_.empty()) {
            return "[]";
        }
        art::Figure anchor = all_.front();
        for (const auto& figure : std::span(by_side_.front()).first(anchor_row + 1)) {
            anchor = figure.value_or(anchor);
        }
        return json_array(art::views_of(*artist_, all_), [&](art::View view) { return one_view(view, anchor); });
    }

private:
    /// A side that has a place may lack what refines it, such as subpixels. Defaults for those would part the paths.
    std::optional<art::Figure> locate(const FilmRow& row, std::size_t side) const {
        const art::Reading own = reading(row.takes.at(side));
        const art::Reading other = reading(row.takes.at(by_side_.size() - 1 - side));
        const auto either = [&](std::string_view name) {
            const auto value = own(name);
            return value ? value : other(name);
        };
        return artist_->locate(own) ? art::find_figure(*artist_, either) : std::nullopt;
    }

    art::Reading reading(const Take& take) const {
        return [&](std::string_view name) -> std::optional<double> {
            const auto column = columns_.find(name);
            const std::optional<Number> number =
                column == columns_.end() || take.values.empty() ? std::nullopt : take.values[column->second];
            if (!number) {
                return std::nullopt;
            }
            if (!number->other.empty()) {
                return std::strtod(number->other.c_str(), nullptr);
            }
            const Field* field = film_.columns[column->second].field;
            return number_of(field != nullptr ? field->type : Type::i32, number->value);
        };
    }

    std::string one_view(art::View view, const art::Figure& anchor) const {
        constexpr double margin = 24;  // In statures.
        art::Camera camera = art::camera_on(view, all_, anchor);
        camera.window = camera.window.grown(std::max(margin * artist_->traits().stature, camera.window.width() / 2));
        const art::Sketch sketch =
            has_terrain_ ? art::draw_around(*artist_, film_.world, camera, anchor) : art::Sketch();
        const auto place_json = [&](const std::optional<art::Figure>& figure) {
            return figure ? fmt::format("[{:.10g},{:.10g},{}]", camera.centre(*figure).x, camera.centre(*figure).y,
                                        box_json(camera.body(*figure)))
                          : "null";
        };
        const auto others_json = [&](const FilmRow& row) {
            return has_terrain_ ? json_array(artist_->others(film_.world, reading(row.takes[0])), box_json) : "[]";
        };
        return view_json(*artist_, camera, sketch)
            .plain("hasTerrain", has_terrain_)
            .raw("tracks", json_array(by_side_, [&](const auto& track) { return json_array(track, place_json); }))
            .raw("others", compact_array(film_.rows, others_json))
            .str();
    }

    const Film& film_;
    std::shared_ptr<const Artist> artist_;
    bool has_terrain_;
    std::map<std::string_view, std::size_t> columns_;
    std::vector<std::vector<std::optional<art::Figure>>> by_side_;
    std::vector<art::Figure> all_;
};

std::string name_of_world(const World& world) {
    if (world.path.empty()) {
        return world.data ? "generated terrain" : "";
    }
    return world.level.empty() ? world.path.filename().string() : world.level;
}

std::vector<std::string> film_notes(const Film& film) {
    std::vector<std::string> notes = film.notes;
    if (film.game != nullptr && film.game->artist && !film.game->artist->traits().caveat.empty() && film.world.data) {
        notes.emplace_back(film.game->artist->traits().caveat);
    }
    if (film.earlier_rows != 0 || film.goes_on) {
        notes.push_back(fmt::format(
            "Only frames {} to {} are shown. Left out: {}{}{}.", film.rows.front().frame, film.rows.back().frame,
            film.earlier_rows == 0 ? "" : counted(film.earlier_rows, "earlier frame"),
            film.earlier_rows != 0 && film.goes_on ? ", and " : "", film.goes_on ? "the later frames" : ""));
    }
    return notes;
}

}  // namespace

std::string film_json(const Case& one, const Film& film, const Leniency& leniency) {
    const std::size_t sides = one.sides[1].empty() ? 1 : 2;
    const auto marked = std::ranges::find_if(film.rows, [&](const FilmRow& row) { return row.frame == one.mark; });
    const auto mark = static_cast<std::size_t>(marked - film.rows.begin());
    std::vector<std::string> columns;
    for (std::size_t index = 0; index < film.columns.size(); ++index) {
        columns.push_back(column_json(film, index, sides, leniency));
    }
    std::vector<std::string> exits;
    for (std::size_t side = 0; side < sides; ++side) {
        exits.push_back(compact_array(film.rows, [&](const FilmRow& row) { return shown(row.takes.at(side).exit); }));
    }
    const auto input_json = [&](const FilmRow& row) {
        return shown(row.input ? input_words(*film.game, *row.input) : "");
    };
    return JsonObject()
        .plain("isCall", film.is_call)
        .raw("frames", json_array(film.rows, [](const FilmRow& row) { return fmt::format("\"{}\"", row.frame); }))
        .raw("mark", marked == film.rows.end() ? "null" : fmt::to_string(mark))
        .text("markLabel", one.mark_label)
        .raw("inputs", compact_array(film.rows, input_json))
        .raw("exits", json_array(exits, std::identity()))
        .raw("columns", json_array(columns, std::identity()))
        .raw("blamed", json_array(one.fields, [](const Row& row) { return shown(row.front()); }))
        .raw("plotted", all_shown(one.plotted))
        .raw("world", shown(name_of_world(film.world)))
        .raw("views", Tracks(film, sides).views_json(std::min(mark, film.rows.size() - 1)))
        .raw("notes", all_shown(film_notes(film)))
        .str();
}

}  // namespace lockstep::report
