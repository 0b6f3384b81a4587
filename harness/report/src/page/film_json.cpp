// A film and its terrain, as the page's script takes them.
// Every value of a field goes as text, so that no number of the browser's can blur it.
#include <cmath>
#include <cstdlib>
#include <map>

#include "page/page.hpp"

namespace lockstep::report {
namespace {

const Cells& cells_of(const FilmRow& row, std::size_t side) {
    return side == 0 ? row.original : row.port;
}

/// To ten digits, which keeps a page small.
Json coordinate(double exact) {
    const double rounded = std::strtod(fmt::format("{:.10g}", exact).c_str(), nullptr);
    return std::abs(rounded) < 1e10 && rounded == std::trunc(rounded) ? Json(std::llround(rounded)) : Json(rounded);
}

/// `-1|0xFFFF`, and then the value's name if it has one. Two are the same text only if they are the same bits.
Json cell_json(const Number& number, const Field* field) {
    std::string text = number_text(number, field);
    if (field != nullptr && number.other.empty()) {
        text += '|' + to_hex(field->type, number.value);
        if (const auto named = std::ranges::find(field->names, number.value, &NamedValue::value);
            named != field->names.end()) {
            text += '|' + named->name;
        }
    }
    return one_line(text);
}

/// An array in which 0 stands for the item before.
Json compact_array(const std::vector<FilmRow>& rows, const std::function<Json(const FilmRow&)>& item_of) {
    Json items = Json::array();
    Json before;
    for (const FilmRow& row : rows) {
        Json item = item_of(row);
        items.push_back(!items.empty() && item == before ? Json(0) : item);
        before = std::move(item);
    }
    return items;
}

std::string allowance_for(const FilmColumn& column, const Leniency& leniency) {
    const std::string& name = column.field != nullptr ? column.field->name : column.name;
    if (leniency.ignored.contains(name)) {
        return "ignored";
    }
    const auto tolerance = leniency.tolerances.find(name);
    return tolerance == leniency.tolerances.end() ? "" : fmt::format("tolerance {}", tolerance->second);
}

Json column_json(const Film& film, std::size_t index, std::size_t sides, const Leniency& leniency) {
    const FilmColumn& column = film.columns[index];
    Json cells;
    for (std::size_t side = 0; side < sides; ++side) {
        cells.push_back(compact_array(film.rows, [&](const FilmRow& row) {
            const auto& values = cells_of(row, side).values;
            const std::optional<Number> number = values.empty() ? std::nullopt : values[index];
            return number ? cell_json(*number, column.field) : Json();
        }));
    }
    if (cells.front() == cells.back()) {
        cells = Json::array({cells.front()});
    }
    const Field* field = column.field;
    return {
        {"name", shown(column.name)},
        {"about", shown(field == nullptr ? "" : fmt::format("{}: {}", lockstep::name_of(field->type), field->about))},
        {"allowance", allowance_for(column, leniency)},
        {"cells", std::move(cells)}};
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
    Json views_json(std::size_t anchor_row) const {
        if (all_.empty()) {
            return Json::array();
        }
        art::Figure anchor = all_.front();
        for (const auto& figure : std::span(by_side_.front()).first(anchor_row + 1)) {
            anchor = figure.value_or(anchor);
        }
        return json_list(art::views_of(*artist_, all_), [&](art::View view) { return one_view(view, anchor); });
    }

private:
    /// A side that has a place may lack what refines it, such as subpixels. Defaults for those would part the paths.
    std::optional<art::Figure> locate(const FilmRow& row, std::size_t side) const {
        const art::Reading own = reading(cells_of(row, side));
        const art::Reading other = reading(cells_of(row, by_side_.size() - 1 - side));
        const auto either = [&](std::string_view name) {
            const auto value = own(name);
            return value ? value : other(name);
        };
        return artist_->locate(own) ? art::find_figure(*artist_, either) : std::nullopt;
    }

    art::Reading reading(const Cells& cells) const {
        return [&](std::string_view name) -> std::optional<double> {
            const auto column = columns_.find(name);
            const std::optional<Number> number =
                column == columns_.end() || cells.values.empty() ? std::nullopt : cells.values[column->second];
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

    Json one_view(art::View view, const art::Figure& anchor) const {
        constexpr double margin = 24;  // In statures.
        art::Camera camera = art::camera_on(view, all_, anchor);
        camera.window = camera.window.grown(std::max(margin * artist_->traits().stature, camera.window.width() / 2));
        const art::Sketch sketch =
            has_terrain_ ? art::draw_around(*artist_, film_.world, camera, anchor) : art::Sketch();
        const auto place_json = [&](const std::optional<art::Figure>& figure) {
            return figure ? Json{coordinate(camera.centre(*figure).x), coordinate(camera.centre(*figure).y),
                                 box_json(camera.body(*figure))}
                          : Json();
        };
        Json json = view_json(*artist_, camera, sketch);
        json["hasTerrain"] = has_terrain_;
        json["tracks"] = json_list(by_side_, [&](const auto& track) { return json_list(track, place_json); });
        json["other"] = artist_->traits().other;
        json["others"] = compact_array(film_.rows, [&](const FilmRow& row) {
            return has_terrain_ ? json_list(artist_->others(film_.world, camera, reading(row.original)), box_json)
                                : Json::array();
        });
        return json;
    }

    const Film& film_;
    std::shared_ptr<const Artist> artist_;
    bool has_terrain_;
    std::map<std::string_view, std::size_t> columns_;
    std::vector<std::vector<std::optional<art::Figure>>> by_side_;
    std::vector<art::Figure> all_;
};

std::string name_of_world(const World& world) {
    if (world.path.empty() && world.level.empty()) {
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

Json box_json(const art::Box& box) {
    return {coordinate(box.left), coordinate(box.top), coordinate(box.right), coordinate(box.bottom)};
}

Json layers_json(const art::Sketch& sketch) {
    return json_list(sketch.layers(), [](const auto& layer) -> Json {
        return {
            {"style", art::style_of(layer.first)}, {"meaning", art::meaning_of(layer.first)}, {"path", layer.second}};
    });
}

Json view_json(const Artist& artist, const art::Camera& camera, const art::Sketch& sketch) {
    const art::Axes axes = art::axes_of(camera.view);
    return {{"name", camera.view == art::View::top ? "Top" : "Side"},
            {"caption", art::caption_of(camera)},
            {"across", axes.across},
            {"down", axes.down},
            {"inverted", axes.inverted},
            {"stature", artist.traits().stature},
            {"window", box_json(camera.window)},
            {"layers", layers_json(sketch)},
            {"leftOut", sketch.left_out()}};
}

Json film_json(const Case& one, const Film& film, const Leniency& leniency) {
    const std::size_t sides = one.sides[1].empty() ? 1 : 2;
    const auto marked = std::ranges::find_if(film.rows, [&](const FilmRow& row) { return row.frame == one.mark; });
    const auto mark = static_cast<std::size_t>(marked - film.rows.begin());
    Json columns = Json::array();
    for (std::size_t index = 0; index < film.columns.size(); ++index) {
        columns.push_back(column_json(film, index, sides, leniency));
    }
    Json exits;
    for (std::size_t side = 0; side < sides; ++side) {
        exits.push_back(compact_array(film.rows, [&](const FilmRow& row) { return shown(cells_of(row, side).exit); }));
    }
    const auto input_text = [&](const FilmRow& row) {
        return shown(row.input ? input_words(*film.game, *row.input) : "");
    };
    return {{"isCall", film.is_call},
            {"frames", json_list(film.rows, [](const FilmRow& row) { return fmt::to_string(row.frame); })},
            {"mark", marked == film.rows.end() ? Json() : Json(mark)},
            {"markLabel", one.mark_label},
            {"inputs", compact_array(film.rows, input_text)},
            {"exits", std::move(exits)},
            {"columns", std::move(columns)},
            {"blamed", json_list(one.fields, [](const Row& row) { return shown(row.front()); })},
            {"plotted", all_shown(one.plotted)},
            {"world", shown(name_of_world(film.world))},
            {"views", Tracks(film, sides).views_json(std::min(mark, film.rows.size() - 1))},
            {"notes", all_shown(film_notes(film))}};
}

}  // namespace lockstep::report
