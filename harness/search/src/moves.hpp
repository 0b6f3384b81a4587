// What a search may hold in a frame: `left|right?+a?,down`.
#pragma once

#include <map>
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

using MoveId = std::uint32_t;
using Route = std::vector<MoveId>;

/// The moves that a search chooses from, and after them the other inputs of routes that it was given.
class Moves {
public:
    /// The choices are not empty, and have no duplicates. Throws Error.
    Moves(std::string_view text, const Game& game, std::span<const std::string_view> headings);

    /// Adds a move if there is none that always gives this input.
    MoveId id_of(const Input& input);

    const Move& operator[](MoveId id) const { return all_[id]; }
    std::size_t size() const { return all_.size(); }
    std::size_t choices() const { return choices_; }

private:
    std::vector<Move> all_;
    std::size_t choices_ = 0;
    std::map<std::pair<std::uint32_t, decltype(Input::axes)>, MoveId> ids_;
};

std::string_view trimmed(std::string_view text);
/// The pieces between separators, without the spaces around them.
std::vector<std::string_view> split(std::string_view text, char separator);

}  // namespace lockstep::search
