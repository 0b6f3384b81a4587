// Which game a log is of, when nobody says.
#pragma once

#include <span>
#include <string>
#include <vector>

#include "formats/csv.hpp"
#include "model/game.hpp"

namespace lockstep {

struct SeenColumn {
    std::string name;
    bool fractional = false;  ///< The sample has a fraction in it.
    bool shared = false;      ///< The log that it is compared with has it too.
};

struct GameGuess {
    const Game* game = nullptr;
    /// False if it rests on names that any game might use, such as `x` and `flags`.
    bool sure = false;
};

/// The game that has the most of the columns, unless another has all of those too. A column of no game has no say.
GameGuess guess_game(std::span<const SeenColumn> columns, std::span<const Game> games);

SeenColumn seen_column(const CsvReader& table, std::size_t place);

/// Null if there is no game, or it has no such field.
const Field* field_for(const Game* game, std::string_view column);
bool is_field_of_any(std::span<const Game> games, std::string_view column);

/// `attributes`, for `attributes[3]`.
inline std::string_view without_index(std::string_view column) {
    return column.substr(0, column.find('['));
}

}  // namespace lockstep
