#include "model/art/framing.hpp"

#include <cmath>

#include <fmt/format.h>

namespace lockstep::art {

std::optional<Figure> find_figure(const Artist& artist, const Reading& read) {
    constexpr double farthest = 0x1p32;
    const std::optional<Figure> figure = artist.locate(read);
    if (!figure) {
        return figure;
    }
    for (const double number : {figure->x, figure->y, figure->z, figure->half_width, figure->above, figure->below}) {
        if (std::isnan(number) || std::abs(number) > farthest) {
            return std::nullopt;
        }
    }
    return figure;
}

std::vector<View> views_of(const Artist& artist, std::span<const Figure> figures) {
    if (!artist.traits().has_depth) {
        return {View::flat};
    }
    Box ground;
    Box heights;
    for (const Figure& figure : figures) {
        ground = ground | Box::at({figure.x, figure.z});
        heights = heights | Box::at({0, figure.y});
    }
    const View side = ground.width() >= ground.height() ? View::side_x : View::side_z;
    return heights.height() >= std::min(ground.width(), ground.height()) ? std::vector{side, View::top}
                                                                         : std::vector{View::top, side};
}

Axes axes_of(View view) {
    switch (view) {
        case View::top: return {"x", "z"};
        case View::side_x: return {"x", "y", true};
        case View::side_z: return {"z", "y", true};
        case View::flat: break;
    }
    return {"x", "y"};
}

Camera camera_on(View view, std::span<const Figure> figures, const Figure& anchor) {
    Camera camera{.view = view, .time = anchor.time};
    camera.cut = camera.depth(anchor.x, anchor.y, anchor.z);
    for (const Figure& figure : figures) {
        camera.window = camera.window | camera.body(figure) | Box::at(camera.centre(figure));
        camera.depths = camera.depths | Box::at({camera.depth(figure.x, figure.y, figure.z), 0});
    }
    return camera;
}

std::string caption_of(const Camera& camera) {
    if (camera.view == View::side_x || camera.view == View::side_z) {
        return fmt::format("from the side, cut at {} = {:.6g}", camera.view == View::side_x ? 'z' : 'x', camera.cut);
    }
    return camera.view == View::top ? "from above" : "";
}

Sketch draw_around(const Artist& artist, const World& world, Camera& camera, const Figure& anchor) {
    constexpr double farthest = 512;  // In statures.
    constexpr double nearest = 8;
    const Box centre = Box::at(camera.centre(anchor));
    for (double reach = farthest;; reach /= 2) {
        camera.window = camera.window & centre.grown(reach * artist.traits().stature);
        Sketch sketch;
        artist.draw(world, camera, sketch);
        if (sketch.left_out() == 0 || reach <= nearest) {
            return sketch;
        }
    }
}

}  // namespace lockstep::art
