#include "formats/movies/inputs.hpp"

#include <algorithm>

namespace lockstep::movies {

InputMap::InputMap(const Game& game) : has_stick_(game.axes.size() != 0) {
    const std::span<const Button> buttons = buttons_of(game.controller->console);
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
    Input input;
    for (std::size_t button = 0; button < bits_.size(); ++button) {
        input.buttons |= (pad.buttons & bits_[button]) != 0 ? 1U << button : 0;
    }
    if (has_stick_) {
        input.axes = {pad.x, pad.y, camera_yaw};
    }
    return input;
}

Pad InputMap::pad_of(const Input& input) const {
    Pad pad{.x = static_cast<std::int8_t>(input.axes[0]), .y = static_cast<std::int8_t>(input.axes[1])};
    for (std::size_t button = 0; button < bits_.size(); ++button) {
        if (input.holds(button)) {
            pad.buttons |= bits_[button];
        }
    }
    return pad;
}

}  // namespace lockstep::movies
