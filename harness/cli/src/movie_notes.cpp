#include "movie_notes.hpp"

#include <fmt/ranges.h>

#include "frame_range.hpp"
#include "games/games.hpp"

namespace lockstep::cli {

const Controller& controller_of(const Game& game, const std::string& camera_yaw) {
    if (!game.controller) {
        std::vector<std::string_view> names;
        for (const Game& other : all_games()) {
            if (other.controller) {
                names.emplace_back(other.name);
            }
        }
        throw Error(fmt::format("movies are for {}, not for {}", fmt::join(names, " and "), game.name));
    }
    if (!camera_yaw.empty() && !game.controller->aim) {
        throw Error(fmt::format("--camera-yaw does not apply to {}, whose controls follow no camera", game.name));
    }
    return *game.controller;
}

void check_fit(const std::string& name, const movies::Movie& movie, const Game& game, const Context& context) {
    const Controller& controller = *game.controller;
    if (movie.console != controller.console) {
        throw Error(fmt::format("{}: the movie's console is {}, but that of {} is {}", name, movie.platform, game.name,
                                name_of(controller.console)));
    }
    context.warn(movie.warnings);
    if (!movie.title.empty() && !movie.is_of(game)) {
        context.say(fmt::format("warning: the movie is of {}, not of {}", in_quotes(movie.title), game.title));
    } else if (movie.release && controller.release && movie.release != controller.release) {
        context.say(fmt::format("warning: the movie is of another release or a hack (checksum {:08X}); {} follows {}",
                                movie.release->checksum, game.name, game.follows));
    }
}

std::string button_names(movies::Console console, unsigned bits) {
    std::vector<std::string_view> names;
    for (const movies::Button& button : buttons_of(console)) {
        if ((bits & button.bit) != 0) {
            names.push_back(button.name);
        }
    }
    return fmt::to_string(fmt::join(names, ", "));
}

std::string other_buttons(const movies::Movie& movie, std::span<const std::size_t> frames, std::uint16_t mask) {
    std::vector<std::string> pieces;
    for (const movies::Button& button : buttons_of(movie.console)) {
        if ((button.bit & mask) != 0) {
            continue;
        }
        std::vector<std::size_t> pressed;
        std::ranges::copy_if(frames, std::back_inserter(pressed), [&](std::size_t frame) {
            return frame < movie.pads.size() && (movie.pads[frame].buttons & button.bit) != 0;
        });
        if (!pressed.empty()) {
            pieces.push_back(fmt::format("{} on {}", button.name, listed(pressed, "frame", 3)));
        }
    }
    return fmt::to_string(fmt::join(pieces, "; "));
}

std::string resets_within(const movies::Movie& movie, std::size_t first, std::size_t last) {
    const std::span<const std::size_t> within(std::ranges::lower_bound(movie.resets, first),
                                              std::ranges::upper_bound(movie.resets, last));
    return within.empty() ? "" : listed(within, "frame");
}

}  // namespace lockstep::cli
