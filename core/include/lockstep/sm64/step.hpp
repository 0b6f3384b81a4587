// One frame of Mario's movement.
//
//     const World world(mesh);
//     State mario = standing_at({0, 0, 0});
//     const Outcome outcome = step(mario, world, {.buttons = Bits<Button>::of(Button::a), .stick_y = 80});
#pragma once

#include <string_view>

#include "lockstep/sm64/observer.hpp"
#include "lockstep/sm64/state.hpp"
#include "lockstep/sm64/world.hpp"

namespace lockstep::sm64 {

struct Input {
    Bits<Button> buttons;
    i8 stick_x = 0;  ///< The pad's raw bytes. Right and up are positive.
    i8 stick_y = 0;
    Angle camera_yaw;  ///< Added to the stick's angle. With 0, down points at +z and right at +x.
};

using guest::Outcome;

/// The scene's objects that are solid throughout the frame are those near where it starts.
/// A frame that does not finish leaves `state` as it was. One that finishes allocates nothing.
Outcome step(State& state, const World& world, const Scene& scene, const Input& input, Observer* observer = nullptr);

/// In the world's own scene. If the world moves, this builds the scene for the state's `global_timer`, which allocates.
Outcome step(State& state, const World& world, const Input& input, Observer* observer = nullptr);

}  // namespace lockstep::sm64
