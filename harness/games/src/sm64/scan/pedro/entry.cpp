// Finds play in which Mario enters a pedro spot.
#include <fmt/format.h>

#include "lockstep/sm64/step.hpp"
#include "sm64/scan/definitions.hpp"
#include "sm64/scan/scans.hpp"

namespace lockstep::scan {
namespace {

using sm64::Angle;
using sm64::State;

constexpr int longest_hover = 120;
constexpr int shortest_hover = 3;

/// With the camera's yaw set to his own, this is straight ahead.
constexpr i8 full_tilt = -80;

/// Keeps the floor and ceiling of the latest step, if that landed him in a gap.
class GapWatcher final : public sm64::Observer {
public:
    void action_entered(sm64::Action /*from*/, sm64::Action /*to*/, u32 /*argument*/,
                        std::string_view /*cause*/) override {}
    void noted(std::string_view /*event*/, sm64::SurfaceId /*surface*/) override {}

    void stepped(const sm64::StepReport& step) override {
        const sm64::Surroundings& found = step.found;
        const bool in_gap = step.kind == sm64::StepKind::air && found.floor.surface != sm64::no_surface &&
                            found.pos.y <= found.floor.height && found.ceil.height - found.floor.height <= mario_height;
        gap = in_gap ? std::optional(std::pair(found.floor.surface, found.ceil.surface)) : std::nullopt;
    }

    std::optional<std::pair<sm64::SurfaceId, sm64::SurfaceId>> gap;
};

struct Attempt {
    State start;
    int frames = 0;  ///< For which he landed in a gap, in place and faster than before.
    float speed = 0;
    std::string_view obstacle;  ///< Why the first frame did not finish, if it did not.
};

Attempt play(const sm64::World& world, const PedroSpot& spot, const State& start, int most_frames) {
    Attempt attempt{start};
    State mario = start;
    while (attempt.frames < most_frames) {
        const State before = mario;
        GapWatcher watcher;
        const sm64::Outcome outcome =
            step(mario, world, {.stick_y = full_tilt, .camera_yaw = start.face_yaw}, &watcher);
        if (outcome.exit != sm64::Exit::returned || mario.warp != sm64::Warp::none) {
            attempt.obstacle = mario.warp != sm64::Warp::none ? "he dies or is warped there" : outcome.cause;
            break;
        }
        const bool stayed = watcher.gap && mario.pos.x == before.pos.x && mario.pos.z == before.pos.z;
        if (!stayed || (attempt.frames == 0 ? watcher.gap != std::pair(spot.floor, spot.ceil)
                                            : mario.forward_vel <= before.forward_vel)) {
            break;
        }
        ++attempt.frames;
        attempt.speed = mario.forward_vel.value();
    }
    return attempt;
}

/// A coordinate within a column, `share` of the way from its whole number to its other end. Truncation is toward zero.
float within_column(int column, float share) {
    return static_cast<float>(column) + (column < 0 ? -share : share);
}

/// The plainest come first. A witness is usually a corner of its spot, so the best heading is seldom straight in.
std::vector<State> starts_for(const PedroSpot& spot) {
    const Angle inward = yaw_of(sm64::Float::from_integer(spot.column.z - spot.from.z),
                                sm64::Float::from_integer(spot.column.x - spot.from.x));
    constexpr std::array<std::pair<float, float>, 6> places{
        {{0, 0}, {0.5F, 0.5F}, {0.96875F, 0.5F}, {0.03125F, 0.5F}, {0.5F, 0.96875F}, {0.5F, 0.03125F}}};
    std::vector<State> starts;
    for (const auto& [x, z] : places) {
        for (const float speed : {4.0F, 0.0F, -1.0F}) {
            for (int turn = 0; turn < 31; ++turn) {
                State& mario = starts.emplace_back(
                    sm64::standing_at({within_column(spot.from.x, x), spot.y, within_column(spot.from.z, z)}));
                mario.action = sm64::Action::freefall;
                mario.forward_vel = speed;
                mario.face_yaw = inward + Angle((turn % 2 == 0 ? turn : -turn - 1) * 0x200);
            }
        }
    }
    return starts;
}

Scenario scenario_of(const Game& game, const World& world, const PedroSpot& spot, const Attempt& attempt) {
    Scenario scenario{.game = &game, .world = world, .start = game.default_start(world)};
    scenario.about = fmt::format("Mario enters the pedro spot of floor {} and ceiling {}", spot.floor, spot.ceil);
    if (spot.kind == PedroKind::hover) {
        scenario.about += fmt::format(", and reaches speed {:.1f} in it", attempt.speed);
    }
    const State& mario = attempt.start;
    const StateView start(game.fields, scenario.start);
    for (const std::string prefix : {"", "gfx_"}) {
        start.set_real(prefix + "x", mario.pos.x.value());
        start.set_real(prefix + "y", mario.pos.y.value());
        start.set_real(prefix + "z", mario.pos.z.value());
    }
    start.set_real("peak_height", mario.peak_height.value());
    start.set_real("forward_vel", mario.forward_vel.value());
    start["face_yaw"] = mario.face_yaw.units;
    start["action"] = static_cast<Value>(mario.action);
    scenario.inputs = {{as_unsigned(attempt.frames), {.axes = {0, full_tilt, mario.face_yaw.units}}}};
    return scenario;
}

}  // namespace

search::Demonstration enter_pedro_spot(const Game& game, const World& world, const search::Finding& finding) {
    const auto& spot = finding.witness.as<PedroSpot>();
    if (spot.kind < PedroKind::edge) {
        return {};
    }
    const bool hover = spot.kind == PedroKind::hover;
    const int wanted = hover ? longest_hover : 1;
    Attempt best{.frames = -1};
    for (const State& start : starts_for(spot)) {
        const Attempt attempt = play(world.as<sm64::World>(), spot, start, wanted);
        if (attempt.frames > best.frames) {
            best = attempt;
        }
        if (attempt.frames == wanted) {
            break;
        }
    }
    if (best.frames == 0) {
        return {.why_none = std::string(best.obstacle.empty() ? "no start tried lands in it" : best.obstacle)};
    }
    if (hover && best.frames < shortest_hover) {
        return {.why_none = "he lands in it, but no start tried lets him build speed"};
    }
    return {scenario_of(game, world, spot, best), fmt::format("{}-{}", spot.floor, spot.ceil)};
}

}  // namespace lockstep::scan
