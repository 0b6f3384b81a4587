// How a game is drawn. Pages and plots know a game only through this.
#pragma once

#include <functional>
#include <optional>
#include <string_view>
#include <vector>

#include "model/art/sketch.hpp"
#include "model/world.hpp"

namespace lockstep {
namespace art {

/// A field's value by name. Nothing if the routine, the trace or the port lacks it.
using Reading = std::function<std::optional<double>(std::string_view field)>;

/// The player, in the game's own coordinates.
struct Figure {
    double x = 0;
    double y = 0;
    double z = 0;
    double half_width = 0;
    double above = 0;  ///< How far the body reaches from that point.
    double below = 0;
    bool airborne = false;
    std::optional<double> time;  ///< By the clock of a world that moves.
};

enum class View : std::uint8_t {
    flat,    ///< The only one of a game without depth: x, and y downward.
    top,     ///< x and z.
    side_x,  ///< x and height.
    side_z,
};

/// What part of a world to draw, and from where.
struct Camera {
    View view = View::flat;
    Box window;
    Box depths;      ///< Its left and right are the range of the paths along the line of sight. Empty for no limit.
    double cut = 0;  ///< Where on that line a side view cuts the world.
    std::optional<double> time;  ///< Without one, a world that moves is as its file places it.

    Point project(double x, double y, double z) const;
    double depth(double x, double y, double z) const;
    Point centre(const Figure& figure) const { return project(figure.x, figure.y, figure.z); }
    Box body(const Figure& figure) const;
};

}  // namespace art

/// As it stands, it draws any trace that has `x` and `y`, on no terrain.
class Artist {
public:
    struct Traits {
        std::string_view unit = "px";
        double stature = 16;      ///< The player's usual height, by which margins are measured.
        bool has_depth = false;   ///< Then y is up.
        std::string_view caveat;  ///< What the terrain does not show, for a page to say.
        std::string_view other;   ///< What one of `others` is, for a legend.
    };

    Artist() = default;
    explicit Artist(Traits traits) : traits_(traits) {}
    virtual ~Artist() = default;

    const Traits& traits() const { return traits_; }

    virtual std::optional<art::Figure> locate(const art::Reading& read) const;
    /// What else moves.
    virtual std::vector<art::Box> others(const World& /*world*/, const art::Camera& /*camera*/,
                                         const art::Reading& /*read*/) const {
        return {};
    }
    /// At least all that is in the camera's window, the most important first. The window is finite.
    virtual void draw(const World& /*world*/, const art::Camera& /*camera*/, art::Sketch& /*sketch*/) const {}

private:
    Traits traits_;
};

}  // namespace lockstep
