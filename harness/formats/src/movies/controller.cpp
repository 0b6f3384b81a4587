#include "formats/movies/controller.hpp"

#include <algorithm>

#include <fmt/ranges.h>

namespace lockstep::movies {

InputMap::InputMap(const Game& game) : controller_(*game.controller) {
    const std::span<const Button> buttons = buttons_of(controller_.console);
    for (const std::string& name : game.buttons) {
        const auto button = std::ranges::find(buttons, name, &Button::name);
        if (button == buttons.end()) {
            throw std::logic_error("the console of " + game.name + " has no button " + name);
        }
        bits_.push_back(button->bit);
        mask_ |= button->bit;
    }
}

Input InputMap::input_of(const Pad& pad, std::int16_t camera_yaw) const {
    Input input = controller_.read_stick != nullptr ? controller_.read_stick(pad, camera_yaw) : Input();
    for (std::size_t button = 0; button < bits_.size(); ++button) {
        input.buttons |= (pad.buttons & bits_[button]) != 0 ? 1U << button : 0;
    }
    return input;
}

std::uint16_t InputMap::pad_buttons(const Input& input) const {
    std::uint16_t buttons = 0;
    for (std::size_t button = 0; button < bits_.size(); ++button) {
        if (input.holds(button)) {
            buttons |= bits_[button];
        }
    }
    return buttons;
}

const Controller& controller_of(const Game& game, std::span<const Game> games, const std::string& camera_yaw) {
    if (!game.controller) {
        std::vector<std::string_view> names;
        for (const Game& other : games) {
            if (other.controller) {
                names.emplace_back(other.name);
            }
        }
        throw Error(fmt::format("movies are for {}, not for {}", fmt::join(names, " and "), game.name));
    }
    if (!camera_yaw.empty() && game.controller->aim == nullptr) {
        throw Error(fmt::format("--camera-yaw does not apply to {}, whose controls follow no camera", game.name));
    }
    return *game.controller;
}

}  // namespace lockstep::movies
