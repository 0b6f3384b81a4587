// What a search may hold in a frame: `left|right?+a?,down`.
#pragma once

#include <optional>
#include <span>
#include <string>
#include <vector>

#include "model/game.hpp"

namespace lockstep::search {

struct Move {
    Input input;
    std::optional<std::size_t> heading;  ///< An index into Advice::headings.
    std::size_t words = 0;               ///< Minimising prefers fewer.
};

using MoveId = std::uint16_t;
using Route = std::vector<MoveId>;

/// Not empty, and without duplicates. Throws Error.
std::vector<Move> parse_moves(std::string_view text, const Game& game, std::span<const std::string_view> headings);

/// The pieces between separators, without the spaces around them.
std::vector<std::string_view> split(std::string_view text, char separator);

}  // namespace lockstep::search
