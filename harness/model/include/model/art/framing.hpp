// Chooses how to look at some paths, and has their surroundings drawn.
#pragma once

#include <span>
#include <string>

#include "model/art/artist.hpp"

namespace lockstep::art {

/// As Artist::locate, but nothing for a place that no picture can show: NaN, or beyond any 32-bit integer.
std::optional<Figure> find_figure(const Artist& artist, const Reading& read);

/// Those that the game has, with the one that shows the most of these first.
std::vector<View> views_of(const Artist& artist, std::span<const Figure> figures);

struct Axes {
    std::string_view across;
    std::string_view down;
    bool inverted = false;  ///< The field grows upward, so it is minus the picture's y.
};

Axes axes_of(View view);

/// Its window holds just the bodies. A side view cuts the world at `anchor`.
Camera camera_on(View view, std::span<const Figure> figures, const Figure& anchor);

/// `from the side, cut at z = 120`; empty for a flat view.
std::string caption_of(const Camera& camera);

/// Where the window holds more than a sketch can, it is first narrowed around `anchor`.
Sketch draw_around(const Artist& artist, const World& world, Camera& camera, const Figure& anchor);

}  // namespace lockstep::art
