// Small worlds built in memory, and a Mario to play in them.
#pragma once

#include <string>
#include <utility>
#include <vector>

#include "lockstep/sm64/step.hpp"

namespace lockstep::sm64::testing {

inline constexpr Input no_input{};
inline constexpr Input hold_a{Bits<Button>::of(Button::a)};
inline constexpr Input hold_b{Bits<Button>::of(Button::b)};
inline constexpr Input hold_z{Bits<Button>::of(Button::z)};
inline constexpr Input toward_z{.stick_y = -80};

/// Everything spans x from -4000 to 4000, so a level is a profile along z. Each part is two triangles.
struct Level {
    Mesh mesh;

    Level& floor(i16 y, i16 from_z = -4000, i16 to_z = 4000, SurfaceType type = SurfaceType::plain) {
        return strip({y, from_z}, {y, to_z}, type);
    }

    Level& ceiling(i16 y, i16 from_z = -4000, i16 to_z = 4000, SurfaceType type = SurfaceType::plain) {
        return strip({y, to_z}, {y, from_z}, type);
    }

    /// It faces -z.
    Level& wall(i16 z, i16 from_y = 0, i16 to_y = 4000, SurfaceType type = SurfaceType::plain) {
        return strip({from_y, z}, {to_y, z}, type);
    }

    Level& water(i16 y) {
        mesh.water_boxes.push_back({0, -4000, -4000, 4000, 4000, y});
        return *this;
    }

    /// Its id is its place among the actors.
    Actor& actor(Interaction interaction, Vec3 position, i32 value = 0) {
        std::vector<Actor>& actors = mesh.environment.actors;
        return actors.emplace_back(Actor{
            .id = wrap<ObjectId>(actors.size()), .interaction = interaction, .position = position, .value = value});
    }

    /// Each end is (y, z).
    Level& strip(std::pair<i16, i16> from, std::pair<i16, i16> to, SurfaceType type = SurfaceType::plain) {
        const auto first = static_cast<u32>(mesh.vertices.size());
        mesh.vertices.insert(mesh.vertices.end(), {{-4000, from.first, from.second},
                                                   {-4000, to.first, to.second},
                                                   {4000, to.first, to.second},
                                                   {4000, from.first, from.second}});
        mesh.triangles.push_back({{first, first + 1, first + 2}, type});
        mesh.triangles.push_back({{first, first + 2, first + 3}, type});
        return *this;
    }
};

/// Keeps the events of the latest frame.
class Stage : public Observer {
public:
    Stage(const Level& level, const State& start) : world(level.mesh), mario(start) {}

    Outcome play(const Input& input = no_input, int frames = 1) {
        Outcome outcome;
        for (int frame = 0; frame < frames && outcome.exit == Exit::returned; ++frame) {
            entered.clear();
            steps.clear();
            outcome = step(mario, world, input, this);
        }
        return outcome;
    }

    void action_entered(Action /*from*/, Action to, u32 /*argument*/, std::string_view /*cause*/) override {
        entered.push_back(to);
    }
    void stepped(const StepReport& step) override { steps.emplace_back(step.outcome); }
    void noted(std::string_view /*event*/, SurfaceId /*surface*/) override {}

    World world;
    State mario;
    std::vector<Action> entered;
    std::vector<std::string> steps;
};

/// At x = 1000, clear of the seams between triangles, and facing +z.
inline State doing(Action action, float y, float z, float vel_y = 0, float forward_vel = 0) {
    State mario = standing_at({1000, y, z});
    mario.action = action;
    mario.vel.y = vel_y;
    mario.forward_vel = forward_vel;
    mario.flags.set(Flag::jump_can_be_cut);
    return mario;
}

inline State jumping(float y, float z, float vel_y = 0, float forward_vel = 0) {
    return doing(Action::jump, y, z, vel_y, forward_vel);
}

inline Level flat() {
    return Level().floor(0);
}

}  // namespace lockstep::sm64::testing
