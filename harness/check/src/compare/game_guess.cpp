#include "check/game_guess.hpp"

#include <algorithm>
#include <array>

#include "formats/cell.hpp"

namespace lockstep {
namespace {

constexpr auto everyday_names = std::to_array<std::string_view>({
    "x",      "y",       "z",      "vel_x",  "vel_y",    "vel_z", "speed",   "angle",  "height",
    "facing", "jumping", "moving", "action", "airborne", "flags", "floor",   "health", "wall",
    "held",   "pressed", "score",  "air",    "clock",    "anim",  "outcome",
});

struct Fit {
    const Game* game;
    std::vector<std::string_view> columns;
    std::size_t telling = 0;
    std::size_t shared = 0;
    std::size_t shared_and_telling = 0;

    /// The columns that are compared count first.
    std::array<std::size_t, 4> merit() const { return {shared_and_telling, shared, telling, columns.size()}; }
};

Fit fit_of(const Game& game, std::span<const SeenColumn> columns) {
    Fit fit{&game};
    for (const SeenColumn& column : columns) {
        const Field* field = field_for(&game, column.name);
        if (field != nullptr && (field->type == Type::f32 || !column.fractional)) {
            fit.columns.push_back(column.name);
            const bool telling = std::ranges::count(everyday_names, field->name) == 0;
            fit.telling += telling ? 1 : 0;
            fit.shared_and_telling += telling && column.shared ? 1 : 0;
            fit.shared += column.shared ? 1 : 0;
        }
    }
    return fit;
}

}  // namespace

const Field* field_for(const Game* game, std::string_view column) {
    if (game == nullptr) {
        return nullptr;
    }
    const auto found = std::ranges::find_if(
        game->fields, [&](const Field& field) { return same_column(field.name, without_index(column)); });
    return found == game->fields.end() ? nullptr : &*found;
}

bool is_field_of_any(std::span<const Game> games, std::string_view column) {
    return std::ranges::any_of(games, [&](const Game& game) { return field_for(&game, column) != nullptr; });
}

SeenColumn seen_column(const CsvReader& table, std::size_t place) {
    return {table.header()[place],
            std::ranges::any_of(table.sample(), [&](const auto& row) { return has_fraction(row[place]); })};
}

GameGuess guess_game(std::span<const SeenColumn> columns, std::span<const Game> games) {
    std::vector<Fit> fits;
    std::ranges::transform(games, std::back_inserter(fits), [&](const Game& game) { return fit_of(game, columns); });
    const auto best = std::ranges::max_element(fits, {}, &Fit::merit);
    const auto rivals = [&](const Fit& other) {
        const auto has = [&](std::string_view column) { return field_for(other.game, column) != nullptr; };
        return other.game != best->game && (other.merit() == best->merit() || std::ranges::all_of(best->columns, has));
    };
    if (best == fits.end() || best->columns.empty() || std::ranges::any_of(fits, rivals)) {
        return {};
    }
    return {best->game, best->telling != 0};
}

}  // namespace lockstep
