#include "formats/movies/controller.hpp"

#include <algorithm>
#include <array>
#include <vector>

#include <fmt/ranges.h>

namespace lockstep::movies {
namespace {

// Both are in the order of BizHawk's columns. The bits are those in which games hold them.
constexpr std::array<Button, 12> mega_drive_buttons{{
    {"up", 0x001, "Up", 'U'},
    {"down", 0x002, "Down", 'D'},
    {"left", 0x004, "Left", 'L'},
    {"right", 0x008, "Right", 'R'},
    {"a", 0x040, "A", 'A'},
    {"b", 0x010, "B", 'B'},
    {"c", 0x020, "C", 'C'},
    {"start", 0x080, "Start", 'S'},
    {"x", 0x100, "X", 'X'},
    {"y", 0x200, "Y", 'Y'},
    {"z", 0x400, "Z", 'Z'},
    {"mode", 0x800, "Mode", 'M'},
}};

constexpr std::array<Button, 14> nintendo_64_buttons{{
    {"d_up", 0x0800, "DPad U", 'U'},
    {"d_down", 0x0400, "DPad D", 'D'},
    {"d_left", 0x0200, "DPad L", 'L'},
    {"d_right", 0x0100, "DPad R", 'R'},
    {"start", 0x1000, "Start", 'S'},
    {"z", 0x2000, "Z", 'Z'},
    {"b", 0x4000, "B", 'B'},
    {"a", 0x8000, "A", 'A'},
    {"c_up", 0x0008, "C Up", 'u'},
    {"c_down", 0x0004, "C Down", 'd'},
    {"c_left", 0x0002, "C Left", 'l'},
    {"c_right", 0x0001, "C Right", 'r'},
    {"l", 0x0020, "L", 'l'},
    {"r", 0x0010, "R", 'r'},
}};

}  // namespace

std::span<const Button> buttons_of(Console console) {
    static constexpr std::array<std::span<const Button>, 3> by_console{{{}, mega_drive_buttons, nintendo_64_buttons}};
    return by_console.at(static_cast<std::size_t>(console));
}

std::string_view name_of(Console console) {
    constexpr std::array names{"unknown", "Mega Drive", "Nintendo 64"};
    return names.at(static_cast<std::size_t>(console));
}

std::string button_names(Console console, unsigned bits) {
    std::vector<std::string_view> names;
    for (const Button& button : buttons_of(console)) {
        if ((bits & button.bit) != 0) {
            names.push_back(button.name);
        }
    }
    return fmt::to_string(fmt::join(names, ", "));
}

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
