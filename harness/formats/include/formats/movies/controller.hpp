// How a game's inputs stand in an emulator's movie.
#pragma once

#include <functional>
#include <optional>

#include "formats/movies/pad.hpp"
#include "model/outcome.hpp"

namespace lockstep {

namespace movies {

/// A release of a Nintendo 64 game, by its header.
struct Release {
    std::uint32_t checksum = 0;
    char country = 0;

    bool operator==(const Release&) const = default;
};

/// A stick, and by how much the game's reading of it misses what was intended.
struct AimedStick {
    std::int8_t x = 0;
    std::int8_t y = 0;
    int yaw_error = 0;
    float magnitude_error = 0;

    bool exact() const { return yaw_error == 0 && magnitude_error == 0; }
};

}  // namespace movies

/// A game that has one names its buttons as the console does, and keeps the last frame's in a field `held`, as
/// Pad::buttons does. If it has axes, they are the stick's x and y and then the camera's yaw.
class Controller {
public:
    movies::Console console = movies::Console::other;
    /// For each of the game's frames, when it does not lag.
    std::size_t video_frames = 1;
    /// The one that the reference follows.
    std::optional<movies::Release> release;
    /// The stick that comes nearest to meaning, under this camera, what the input's means under its own.
    /// Empty for a game without a camera.
    std::function<movies::AimedStick(const Input&, std::int16_t camera_yaw)> aim;
};

}  // namespace lockstep
