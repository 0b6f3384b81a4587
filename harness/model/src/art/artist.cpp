#include "model/art/artist.hpp"

namespace lockstep {
namespace art {

Point Camera::project(double x, double y, double z) const {
    switch (view) {
        case View::top: return {x, z};
        case View::side_x: return {x, -y};
        case View::side_z: return {z, -y};
        case View::flat: break;
    }
    return {x, y};
}

double Camera::depth(double x, double y, double z) const {
    switch (view) {
        case View::top: return y;
        case View::side_x: return z;
        case View::side_z: return x;
        case View::flat: break;
    }
    return 0;
}

Box Camera::body(const Figure& figure) const {
    const Point at = centre(figure);
    return view == View::top
               ? Box::at(at).grown(figure.half_width)
               : Box{at.x - figure.half_width, at.y - figure.above, at.x + figure.half_width, at.y + figure.below};
}

}  // namespace art

std::optional<art::Figure> Artist::locate(const art::Reading& read) const {
    const auto x = read("x");
    const auto y = read("y");
    return x && y ? std::optional(art::Figure{*x, *y}) : std::nullopt;
}

}  // namespace lockstep
