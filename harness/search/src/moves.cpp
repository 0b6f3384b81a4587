#include "moves.hpp"

#include <algorithm>
#include <bit>

#include <fmt/ranges.h>

#include "formats/number.hpp"

namespace lockstep::search {
namespace {

constexpr std::size_t most_moves = 4096;
constexpr std::string_view nothing = "none";

void keep_within_limit(std::size_t moves) {
    if (moves > most_moves) {
        throw Error(fmt::format("this goes past the limit of {} moves", most_moves));
    }
}

void set_axis(const Field& axis, std::string_view word, std::span<const std::string_view> numbers, Input& input) {
    for (std::size_t i = 0; i < axis.count; ++i) {
        const auto number = numbers.size() == axis.count ? parse_integer(numbers[i]) : std::nullopt;
        if (!number || !axis.limits().contains(*number)) {
            throw Error(fmt::format("expected {}:{}, with N from {} to {}; found {}", axis.name,
                                    fmt::join(std::vector(axis.count, 'N'), ":"), axis.limits().low, axis.limits().high,
                                    in_quotes(word)));
        }
        input.axes.at(axis.slot + i) = static_cast<std::int32_t>(*number);
    }
}

Move with_word(Move move, std::string_view word, const Game& game, std::span<const std::string_view> headings) {
    if (word == nothing) {
        return move;
    }
    ++move.words;
    const std::vector<std::string_view> parts = split(word, ':');
    if (const auto button = std::ranges::find(game.buttons, word); button != game.buttons.end()) {
        move.input.buttons |= 1U << static_cast<unsigned>(button - game.buttons.begin());
    } else if (const auto heading = std::ranges::find(headings, word); heading != headings.end()) {
        if (move.heading) {
            throw Error(fmt::format("one move cannot head both {} and {}", headings[*move.heading], word));
        }
        move.heading = static_cast<std::size_t>(heading - headings.begin());
    } else if (const Field* axis = game.axes.find(parts.front())) {
        set_axis(*axis, word, std::span(parts).subspan(1), move.input);
    } else {
        std::vector<std::string_view> known = names_of(game.axes);
        known.insert(known.begin(), headings.begin(), headings.end());
        known.insert(known.begin(), game.buttons.begin(), game.buttons.end());
        known.push_back(nothing);
        throw Error(unknown_name("move", word, known));
    }
    return move;
}

/// Every way to take one word from each factor.
std::vector<Move> product(std::string_view term, const Game& game, std::span<const std::string_view> headings) {
    std::vector<Move> moves(1);
    for (std::string_view factor : split(term, '+')) {
        const bool optional = factor.ends_with('?');
        factor.remove_suffix(optional ? 1 : 0);
        std::vector<Move> longer = optional ? moves : std::vector<Move>();
        for (const std::string_view word : split(factor, '|')) {
            for (const Move& move : moves) {
                longer.push_back(with_word(move, word, game, headings));
            }
            keep_within_limit(longer.size());
        }
        moves = std::move(longer);
    }
    return moves;
}

}  // namespace

Moves::Moves(std::string_view text, const Game& game, std::span<const std::string_view> headings) {
    for (const std::string_view term : split(text, ',')) {
        for (const Move& move : product(term, game, headings)) {
            const auto same = [&](const Move& other) {
                return other.input == move.input && other.heading == move.heading;
            };
            if (std::ranges::none_of(all_, same)) {
                all_.push_back(move);
            }
        }
        keep_within_limit(all_.size());
    }
    choices_ = all_.size();
    for (MoveId id = 0; id < choices_; ++id) {
        if (const Move& move = all_[id]; !move.heading) {
            ids_.emplace(std::pair(move.input.buttons, move.input.axes), id);
        }
    }
}

MoveId Moves::id_of(const Input& input) {
    const auto [known, is_new] = ids_.emplace(std::pair(input.buttons, input.axes), static_cast<MoveId>(all_.size()));
    if (is_new) {
        const int words = std::popcount(input.buttons) + (input.axes == Input().axes ? 0 : 1);
        all_.push_back({.input = input, .words = static_cast<std::size_t>(words)});
    }
    return known->second;
}

std::string_view trimmed(std::string_view text) {
    constexpr std::string_view spaces = " \t\r\n";
    text.remove_prefix(std::min(text.find_first_not_of(spaces), text.size()));
    return text.substr(0, text.find_last_not_of(spaces) + 1);
}

std::vector<std::string_view> split(std::string_view text, char separator) {
    std::vector<std::string_view> pieces;
    for (std::size_t from = 0; from <= text.size();) {
        const std::string_view piece = text.substr(from, text.find(separator, from) - from);
        from += piece.size() + 1;
        pieces.push_back(trimmed(piece));
    }
    return pieces;
}

}  // namespace lockstep::search
