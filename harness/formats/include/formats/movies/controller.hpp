// How a game's inputs stand in an emulator's movie.
#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>

#include "model/game.hpp"

namespace lockstep {

namespace movies {

/// Those whose controllers lockstep understands.
enum class Console { other, mega_drive, nintendo_64 };

/// One controller during one frame of a movie.
struct Pad {
    std::uint16_t buttons = 0;  ///< By Button::bit. A .m64 may also set the two bits that are no button.
    std::int8_t x = 0;          ///< Right and up are positive.
    std::int8_t y = 0;

    bool operator==(const Pad&) const = default;
};

struct Button {
    std::string_view name;  ///< As a scenario has it, if the game models it.
    std::uint16_t bit;
    std::string_view bizhawk_name;
    char bizhawk_letter;
};

/// Empty for Console::other.
std::span<const Button> buttons_of(Console console);
std::string_view name_of(Console console);
/// `a, b`
std::string button_names(Console console, unsigned bits);

/// A release of a Nintendo 64 game, by its header.
struct Release {
    std::uint32_t checksum = 0;
    char country = 0;
    std::uint8_t version = 0;

    bool operator==(const Release&) const = default;
};

/// What a movie's header says that it was made on.
struct Hardware {
    std::optional<Release> release;
    bool wii_vc_rounding = false;
};

/// A stick, and by how much the game's reading of it misses what was intended.
struct AimedStick {
    std::int8_t x = 0;
    std::int8_t y = 0;
    int yaw_error = 0;
    float magnitude_error = 0;

    bool exact() const { return yaw_error == 0 && magnitude_error == 0; }
};

/// Between a movie's pads and the inputs of a game that has a controller.
class InputMap {
public:
    explicit InputMap(const Game& game);

    /// The pad's buttons that the game models.
    std::uint16_t mask() const { return mask_; }
    Input input_of(const Pad& pad, std::int16_t camera_yaw) const;
    std::uint16_t pad_buttons(const Input& input) const;

private:
    const Controller& controller_;
    std::vector<std::uint16_t> bits_;  ///< By Game::buttons.
    std::uint16_t mask_ = 0;
};

/// Throws Error if the game has no movies or, given `camera_yaw`, no camera.
const Controller& controller_of(const Game& game, std::span<const Game> games, const std::string& camera_yaw);

}  // namespace movies

/// A game that has one names its buttons as the console does, and keeps the last frame's in a field `held`, as
/// Pad::buttons does.
class Controller {
public:
    movies::Console console = movies::Console::other;
    /// For each of the game's frames, when it does not lag.
    std::size_t video_frames = 1;
    /// What the reference follows in a world, or by default with none.
    movies::Hardware (*hardware)(const World& world) = [](const World&) { return movies::Hardware(); };

    /// A game whose stick follows a camera has these two. This is the input of the pad's stick, with no buttons.
    Input (*read_stick)(const movies::Pad& pad, std::int16_t camera_yaw) = nullptr;
    /// The stick that comes nearest to meaning, under this camera, what the input's means under its own.
    /// Without a camera, it is the input's own stick.
    movies::AimedStick (*aim)(const Input& input, std::optional<std::int16_t> camera_yaw) = nullptr;
    /// Whether a frame goes by the stick's own axes instead. The camera then turns only the field named below.
    bool (*ignores_camera)(StateView before, StateView after) = nullptr;
    std::string_view intended_yaw;
};

}  // namespace lockstep
