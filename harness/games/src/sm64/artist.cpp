// Draws a mesh from above, shaded by height, or cut through from the side.
#include "model/art/artist.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <numbers>
#include <vector>

#include "sm64/game.hpp"

namespace lockstep::games::sm64 {
namespace {

using art::Box;
using art::Camera;
using art::Ink;
using port::Surface;
using port::SurfaceKind;
using port::SurfaceType;

constexpr double mario_radius = 50;
constexpr int first_gas = 50;  // Of the ids of water boxes.

/// A triangle as the camera sees it.
struct Seen {
    std::array<art::Point, 3> corners;
    std::array<double, 3> depths{};

    Seen(const Surface& surface, const Camera& camera) {
        for (std::size_t i = 0; i < corners.size(); ++i) {
            const auto [x, y, z] = surface.vertices[i];
            corners[i] = camera.project(x, y, z);
            depths[i] = camera.depth(x, y, z);
        }
    }

    Box box() const { return Box::at(corners[0]) | Box::at(corners[1]) | Box::at(corners[2]); }
    double nearest() const { return std::ranges::min(depths); }
    double farthest() const { return std::ranges::max(depths); }

    /// All are wound alike, so that those of one ink do not cancel where they overlap.
    void fill(Ink ink, art::Sketch& sketch) const {
        const auto [a, b, c] = corners;
        const bool clockwise = (b.x - a.x) * (c.y - a.y) > (b.y - a.y) * (c.x - a.x);
        sketch.polygon(ink, clockwise ? corners : std::array{a, c, b});
    }

    /// Of a triangle that is seen edge on.
    void stroke_longest_edge(Ink ink, art::Sketch& sketch) const {
        const auto length = [&](std::size_t i) {
            return std::hypot(corners[i].x - corners[(i + 1) % 3].x, corners[i].y - corners[(i + 1) % 3].y);
        };
        const std::size_t edge = std::ranges::max(std::array<std::size_t, 3>{0, 1, 2}, {}, length);
        sketch.line(ink, corners[edge], corners[(edge + 1) % 3]);
    }

    void stroke_cut(double depth, Ink ink, art::Sketch& sketch) const {
        std::vector<art::Point> ends;
        for (std::size_t from = 0; from < corners.size(); ++from) {
            const std::size_t to = (from + 1) % corners.size();
            if ((depths[from] <= depth) != (depths[to] <= depth)) {
                const double share = (depth - depths[from]) / (depths[to] - depths[from]);
                ends.push_back({std::lerp(corners[from].x, corners[to].x, share),
                                std::lerp(corners[from].y, corners[to].y, share)});
            }
        }
        if (!ends.empty()) {
            sketch.line(ink, ends.front(), ends.back());
        }
    }
};

/// Seen from above, a death plane would only hide the level's outline, and an upper storey the path.
bool shows(const Surface& surface, const Seen& seen, const Camera& camera) {
    if (surface.kind == SurfaceKind::dropped || surface.type == SurfaceType::camera_only ||
        (seen.box() & camera.window).empty()) {
        return false;
    }
    if (camera.view == art::View::top) {
        return surface.kind != SurfaceKind::ceiling && surface.type != SurfaceType::death_plane &&
               (camera.depths.empty() || seen.nearest() <= camera.depths.right + mario_height);
    }
    return seen.nearest() <= camera.depths.right + mario_radius && seen.farthest() >= camera.depths.left - mario_radius;
}

/// The largest first.
std::vector<const Surface*> surfaces_shown(const port::World& world, const Camera& camera) {
    std::vector<std::pair<double, const Surface*>> sized;
    for (const Surface& surface : world.surfaces()) {
        if (const Seen seen(surface, camera); shows(surface, seen, camera)) {
            sized.emplace_back(-seen.box().width() - seen.box().height(), &surface);
        }
    }
    std::ranges::sort(sized);
    std::vector<const Surface*> shown(sized.size());
    std::ranges::transform(sized, shown.begin(), [](const auto& one) { return one.second; });
    return shown;
}

int middle_height(const Surface& surface) {
    return (surface.lower_y + surface.upper_y) / 2;
}

void draw_from_above(const port::World& world, const Camera& camera, art::Sketch& sketch) {
    const std::vector<const Surface*> shown = surfaces_shown(world, camera);
    std::vector<int> heights;
    for (const Surface* surface : shown) {
        if (surface->kind == SurfaceKind::floor && !surface->dynamic) {
            heights.push_back(middle_height(*surface));
        }
    }
    std::ranges::sort(heights);
    heights.erase(std::unique(heights.begin(), heights.end()), heights.end());
    for (const port::WaterBox& box : world.mesh().water_boxes) {
        if (box.id < first_gas) {
            sketch.rectangle(Ink::water, camera.window & Box{box.x1 + 0.0, box.z1 + 0.0, box.x2 + 0.0, box.z2 + 0.0});
        }
    }
    for (const Surface* surface : shown) {
        const Seen seen(*surface, camera);
        if (surface->kind == SurfaceKind::wall) {
            seen.stroke_longest_edge(Ink::wall_line, sketch);
        } else if (surface->dynamic) {
            seen.fill(Ink::object, sketch);
        } else {
            // By rank, so that one deep pit does not leave all the rest in one shade.
            const auto rank = std::ranges::lower_bound(heights, middle_height(*surface)) - heights.begin();
            const auto shade = (2 * rank + 1) * art::floor_shades / (2 * std::ssize(heights));
            seen.fill(static_cast<Ink>(static_cast<int>(Ink::lowest_floor) + shade), sketch);
        }
    }
}

Ink line_for(SurfaceKind kind) {
    if (kind == SurfaceKind::wall) {
        return Ink::wall_line;
    }
    return kind == SurfaceKind::floor ? Ink::floor_line : Ink::ceiling_line;
}

void draw_from_the_side(const port::World& world, const Camera& camera, art::Sketch& sketch) {
    for (const port::WaterBox& box : world.mesh().water_boxes) {
        const bool is_cut =
            camera.depth(box.x1, 0, box.z1) < camera.cut && camera.cut < camera.depth(box.x2, 0, box.z2);
        if (box.id < first_gas && is_cut) {
            const art::Point from = camera.project(box.x1, box.y, box.z1);
            const art::Point to = camera.project(box.x2, box.y, box.z2);
            sketch.rectangle(Ink::water, camera.window & Box{from.x, from.y, to.x, camera.window.bottom});
        }
    }
    for (const Surface* surface : surfaces_shown(world, camera)) {
        const Seen seen(*surface, camera);
        seen.stroke_cut(camera.cut, line_for(surface->kind), sketch);
        seen.fill(Ink::off_section, sketch);
    }
}

void draw_circle(Ink ink, art::Point centre, double radius, const Camera& camera, art::Sketch& sketch) {
    std::array<art::Point, 48> circle;
    for (std::size_t i = 0; i < circle.size(); ++i) {
        const double angle = 2 * std::numbers::pi * static_cast<double>(i) / circle.size();
        circle[i] = {centre.x + radius * std::cos(angle), centre.y + radius * std::sin(angle)};
    }
    if (!(Box::at(centre).grown(radius) & camera.window).empty()) {
        sketch.polygon(ink, circle);
    }
}

/// The sphere of each object that is larger than it: its outline from above, and from the side its cut.
void draw_reaches(const port::World& world, const Camera& camera, art::Sketch& sketch) {
    for (const port::Object* object : objects_beyond_reach(world)) {
        const auto& [x, y, z] = object->pose.position;
        const art::Point centre = camera.project(x.value(), y.value(), z.value());
        const double aside =
            camera.view == art::View::top ? 0 : camera.depth(x.value(), y.value(), z.value()) - camera.cut;
        const double distance = object->collision_distance.value();
        if (std::abs(aside) >= distance) {
            continue;
        }
        draw_circle(Ink::reach, centre, std::sqrt(distance * distance - aside * aside), camera, sketch);
    }
}

Ink ink_of(port::Interaction interaction) {
    using enum port::Interaction;
    const port::Bits<port::Interaction> kinds{static_cast<u32>(interaction)};
    if (kinds.has_any(coin, cap, star_or_key, water_ring)) {
        return Ink::item;
    }
    if (kinds.has_any(door, warp_door, warp, bbh_entrance, cannon_base)) {
        return Ink::portal;
    }
    return kinds.has_any(damage, bounce_top, bounce_top_2, hit_from_below, koopa, bully, flame, mr_blizzard,
                         clam_or_bubba, snufit_bullet, shock, whirlpool)
               ? Ink::hazard
               : Ink::object;
}

/// An upright cylinder, unless it is wholly above the path, or to one side of it.
void draw_cylinder(Ink ink, const port::Vec3& axis, double radius, double bottom, double top, const Camera& camera,
                   art::Sketch& sketch) {
    const double x = axis.x.value();
    const double z = axis.z.value();
    if (!std::isfinite(x + z + radius) || !(bottom <= top)) {
        return;
    }
    const art::Point foot = camera.project(x, bottom, z);
    if (camera.view == art::View::top) {
        if (camera.depths.empty() || bottom <= camera.depths.right + mario_height) {
            draw_circle(ink, foot, radius, camera, sketch);
        }
    } else if (const double depth = camera.depth(x, 0, z), near = radius + mario_radius;
               depth - near <= camera.depths.right && depth + near >= camera.depths.left) {
        sketch.rectangle(ink, camera.window & Box{foot.x - radius, -top, foot.x + radius, foot.y});
    }
}

void draw_hitboxes(const port::Environment& around, const Camera& camera, art::Sketch& sketch) {
    for (const port::Actor& actor : around.actors) {
        const double bottom = double{actor.position.y.value()} - actor.hitbox.down_offset.value();
        if (actor.tangible && actor.interaction != port::Interaction::none) {
            draw_cylinder(ink_of(actor.interaction), actor.position, actor.hitbox.radius.value(), bottom,
                          bottom + actor.hitbox.height.value(), camera, sketch);
        }
    }
    for (const port::Push& push : around.pushes) {
        const double y = push.position.y.value();
        draw_cylinder(Ink::object, push.position, push.radius.value(), y - push.reach.value(), y + push.reach.value(),
                      camera, sketch);
    }
}

/// Nothing for a world that stands still, for no time, and for a pose on which the console would crash.
std::optional<port::Scene> scene_at(const port::World& world, std::optional<double> time) try {
    const bool moves = world.moves() && time && *time >= 0 && *time < 0x1p32;
    return moves ? std::optional(world.scene_after(static_cast<u32>(*time))) : std::nullopt;
} catch (const port::Halt&) {
    return std::nullopt;
}

class MarioArtist final : public Artist {
public:
    MarioArtist()
        : Artist(
              {.unit = "units", .stature = mario_height, .has_depth = true, .other = "moving object, on this frame"}) {}

    std::optional<art::Figure> locate(const art::Reading& read) const override {
        constexpr double air_flag = 0x800;  // Of an action.
        // A quarter step only writes his position. It happens where he intends to go.
        const std::string prefix = read("intended_x") ? "intended_" : "";
        const auto x = read(prefix + "x");
        const auto y = read(prefix + "y");
        const auto z = read(prefix + "z");
        if (!x || !y || !z) {
            return std::nullopt;
        }
        const bool airborne = std::fmod(read("action").value_or(0), 2 * air_flag) >= air_flag;
        return art::Figure{*x, *y, *z, mario_radius, mario_height, 0, airborne, read("global_timer")};
    }

    std::vector<Box> others(const World& world, const Camera& camera, const art::Reading& read) const override {
        constexpr std::size_t most = 16;
        const auto& level = world.as<port::World>();
        const std::optional<port::Scene> scene = scene_at(level, read("global_timer"));
        std::vector<Box> boxes;
        if (!scene) {
            return boxes;
        }
        std::span<const Surface> rest = scene->surfaces();
        for (const port::Object& object : level.mesh().objects) {
            Box box;
            bool is_shown = false;
            for (const Surface& surface : rest.first(object.path ? object.triangles.size() : 0)) {
                const Seen seen(surface, camera);
                box = box | seen.box();
                is_shown = is_shown || shows(surface, seen, camera);
            }
            if (is_shown && boxes.size() < most) {
                boxes.push_back(box);
            }
            rest = rest.subspan(object.triangles.size());
        }
        return boxes;
    }

    void draw(const World& world, const Camera& camera, art::Sketch& sketch) const override {
        const auto& level = world.as<port::World>();
        const std::optional<port::Scene> scene = scene_at(level, camera.time);
        const port::World now = scene ? level.starting_in(*scene) : level;
        draw_hitboxes(now.environment(), camera, sketch);
        (camera.view == art::View::top ? draw_from_above : draw_from_the_side)(now, camera, sketch);
        draw_reaches(now, camera, sketch);
    }
};

}  // namespace

std::shared_ptr<const Artist> artist() {
    return std::make_shared<MarioArtist>();
}

}  // namespace lockstep::games::sm64
