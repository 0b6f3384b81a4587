// Between a movie's pads and a game's inputs. The game has a controller.
#pragma once

#include "formats/movies/controller.hpp"
#include "model/game.hpp"

namespace lockstep::movies {

class InputMap {
public:
    explicit InputMap(const Game& game);

    /// The pad's buttons that the game models.
    std::uint16_t mask() const { return mask_; }
    Input input_of(const Pad& pad, std::int16_t camera_yaw) const;
    Pad pad_of(const Input& input) const;

private:
    std::vector<std::uint16_t> bits_;  ///< By Game::buttons.
    std::uint16_t mask_ = 0;
    bool has_stick_;
};

}  // namespace lockstep::movies
