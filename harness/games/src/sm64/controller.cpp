// Mario's controller, and the stick that means the same under another camera.
//
// On land and in the air, a frame takes from the stick and the camera only the intended yaw and magnitude, and whether
// the stick is tilted more than 48 of 64, which the magnitude tells. Being squished quarters every magnitude exactly,
// so it changes nothing.
#include "formats/movies/controller.hpp"

#include <algorithm>
#include <numbers>
#include <tuple>

#include "lockstep/sm64/step.hpp"
#include "sm64/game.hpp"

namespace lockstep::games::sm64 {
namespace {

constexpr float full_tilt = 32;
/// The magnitude of a tilt of 48. Above it, B dives from a run.
constexpr float diving_tilt = 18;
/// The sine table ignores an angle's low four bits.
constexpr unsigned table_shift = 4;
constexpr double radians_a_unit = 2 * std::numbers::pi / 0x10000;

struct Stick {
    i8 x;
    i8 y;
    port::Angle yaw;
    float magnitude;
};

/// By playing a frame, so that it cannot differ from what a frame does.
Stick as_read(i32 x, i32 y, port::Angle camera) {
    static const port::World nowhere;
    port::State mario;
    port::step(mario, nowhere, {.stick_x = wrap<i8>(x), .stick_y = wrap<i8>(y), .camera_yaw = camera});
    return {wrap<i8>(x), wrap<i8>(y), mario.intended_yaw, mario.intended_mag.value()};
}

/// By yaw under camera 0. Of those that mean the same, the least tilted stands for all: a real pad may reach it.
std::vector<Stick> distinct_sticks() {
    std::vector<Stick> sticks;
    for (i32 x = INT8_MIN; x <= INT8_MAX; ++x) {
        for (i32 y = INT8_MIN; y <= INT8_MAX; ++y) {
            if (const Stick stick = as_read(x, y, {}); stick.magnitude > 0) {
                sticks.push_back(stick);
            }
        }
    }
    std::ranges::sort(sticks, {}, [](const Stick& stick) {
        return std::tuple(stick.yaw.units, stick.magnitude, stick.x * stick.x + stick.y * stick.y, stick.x, stick.y);
    });
    const auto same = [](const Stick& a, const Stick& b) { return a.yaw == b.yaw && a.magnitude == b.magnitude; };
    sticks.erase(std::unique(sticks.begin(), sticks.end(), same), sticks.end());
    return sticks;
}

/// The square of how far apart the two are in direction, as an arc at full tilt: he turns to face even a slight one.
double arc_squared(const Stick& wanted, port::Angle yaw) {
    const double arc = (yaw - wanted.yaw).units * radians_a_unit * full_tilt;
    return arc * arc;
}

/// 0 for an exact stick alone; nothing for one that would do something else, however near it is.
std::optional<double> cost_of(const Stick& wanted, port::Angle yaw, float magnitude) {
    if ((magnitude == full_tilt) != (wanted.magnitude == full_tilt) ||
        (magnitude > diving_tilt) != (wanted.magnitude > diving_tilt)) {
        return std::nullopt;
    }
    // Any yaw with the same sine is better than the nearest with another.
    const bool same_sine = wrap<u16>(yaw.units) >> table_shift == wrap<u16>(wanted.yaw.units) >> table_shift;
    const double step = arc_squared(wanted, wanted.yaw + port::Angle(1 << table_shift));
    const double excess = double{magnitude} - wanted.magnitude;
    return arc_squared(wanted, yaw) + excess * excess + (same_sine ? 0 : step);
}

Input read_stick(const movies::Pad& pad, std::int16_t camera_yaw) {
    return {.axes = {pad.x, pad.y, camera_yaw}};
}

movies::AimedStick aim(const Input& input, std::optional<std::int16_t> camera_yaw) {
    movies::AimedStick best{wrap<i8>(input.axes[0]), wrap<i8>(input.axes[1])};
    if (!camera_yaw || *camera_yaw == input.axes[2]) {
        return best;
    }
    const port::Angle camera(*camera_yaw);
    const Stick wanted = as_read(input.axes[0], input.axes[1], port::Angle(input.axes[2]));
    if (wanted.magnitude == 0) {
        return best;
    }
    static const std::vector<Stick> sticks = distinct_sticks();
    const auto nearest = static_cast<std::size_t>(
        std::ranges::lower_bound(sticks, (wanted.yaw - camera).units, {}, [](const Stick& s) { return s.yaw.units; }) -
        sticks.begin());
    double least = std::numeric_limits<double>::infinity();
    // Outward on each side, for as long as the direction alone is not too far off.
    for (const bool upward : {true, false}) {
        for (std::size_t away = 0; away < sticks.size(); ++away) {
            const Stick& stick = sticks[(upward ? nearest + away : nearest + sticks.size() - 1 - away) % sticks.size()];
            const port::Angle yaw = stick.yaw + camera;
            if (arc_squared(wanted, yaw) >= least) {
                break;
            }
            if (const auto cost = cost_of(wanted, yaw, stick.magnitude); cost && *cost < least) {
                least = *cost;
                best = {stick.x, stick.y, (yaw - wanted.yaw).units, stick.magnitude - wanted.magnitude};
            }
        }
    }
    return best;
}

/// A jump from a pole is steered as any other, on its first frame too.
bool ignores_camera(StateView before, StateView after) {
    const auto action_in = [](StateView state) { return port::Action{wrap<u32>(Value{state["action"]})}; };
    return steers_by_axes(action_in(after)) ||
           (steers_by_axes(action_in(before)) && port::family_of(action_in(before)) != port::Family::poles);
}

movies::Hardware hardware_of(const World& world) {
    const port::Variant variant = world.data ? world.as<port::World>().variant() : port::Variant();
    return {variant.release == port::Release::jp ? movies::Release{0x4EAA3D0E, 'J'} : movies::Release{0x635A2BFF, 'E'},
            variant.rounding != port::Rounding::nearest};
}

}  // namespace

bool steers_by_axes(port::Action action) {
    using enum port::Family;
    const std::optional<port::Family> family = port::family_of(action);
    return family == swimming || (family == poles && action != port::Action::top_of_pole_jump) ||
           action == port::Action::flying || action == port::Action::in_cannon;
}

std::shared_ptr<const Controller> controller() {
    return std::make_shared<const Controller>(Controller{.console = movies::Console::nintendo_64,
                                                         .video_frames = 2,
                                                         .hardware = hardware_of,
                                                         .read_stick = read_stick,
                                                         .aim = aim,
                                                         .ignores_camera = ignores_camera,
                                                         .intended_yaw = "intended_yaw"});
}

}  // namespace lockstep::games::sm64
