#include "sonic1/game.hpp"

namespace lockstep::games::sonic1 {

void add_fields(Description& core) {
    const port::State& sonic = Description::state;
    core.field({.name = "x", .about = "his centre, px to the right"}, sonic.x);
    core.field({.name = "x_sub", .about = "1/65536 px"}, sonic.x_sub);
    core.field({.name = "y", .about = "his centre, px downward"}, sonic.y);
    core.field({.name = "y_sub", .about = "1/65536 px"}, sonic.y_sub);
    core.field({.name = "x_speed", .about = "1/256 px a frame"}, sonic.x_speed);
    core.field({.name = "y_speed", .about = "1/256 px a frame"}, sonic.y_speed);
    core.field({.name = "ground_speed", .about = "1/256 px a frame, along the surface"}, sonic.ground_speed);
    core.field({.name = "angle", .about = "256 to a turn: 0 floor, 64 wall on his left, 128 ceiling", .angle = true},
               sonic.angle);
    core.field({.name = "facing_left", .about = "status bit 0"}, sonic.facing_left);
    core.field({.name = "in_air", .about = "status bit 1"}, sonic.in_air);
    core.field({.name = "rolling", .about = "status bit 2: curled up, in a roll or a jump"}, sonic.rolling);
    core.field({.name = "roll_jump", .about = "status bit 4: jumped from a roll, so he cannot steer"}, sonic.roll_jump);
    core.field({.name = "pushing", .about = "status bit 5"}, sonic.pushing);
    core.field({.name = "underwater", .about = "status bit 6"}, sonic.underwater);
    core.field({.name = "x_radius", .about = "px; 7 when curled"}, sonic.x_radius);
    core.field({.name = "y_radius", .about = "px; 14 when curled"}, sonic.y_radius);
    core.field({.name = "jumping", .about = "in the air by a jump, so letting go cuts the rise"}, sonic.jumping);
    core.field({.name = "control_lock", .about = "frames on the ground without left and right"}, sonic.control_lock);
    core.field({.name = "stick_to_convex", .about = "never leaves a surface or slips on it"}, sonic.stick_to_convex);
    core.field({.name = "low_plane", .about = "in the second half of a loop"}, sonic.low_plane);
    core.field({.name = "sensor1_angle", .about = "the angle that the first or only sensor last found", .angle = true},
               sonic.sensor1_angle);
    core.field({.name = "sensor2_angle", .about = "the angle that the second sensor last found", .angle = true},
               sonic.sensor2_angle);
    core.field({.name = "top_speed", .about = "1/256 px a frame"}, sonic.top_speed);
    core.field({.name = "acceleration", .about = "1/256 px a frame, each frame; also friction"}, sonic.acceleration);
    core.field({.name = "deceleration", .about = "1/256 px a frame, each frame of braking"}, sonic.deceleration);
    core.field({.name = "shoes_timer", .about = "frames of speed shoes left"}, sonic.shoes_timer);

    core.field({.name = "held",
                .about = "buttons that are down; from bit 0: up, down, left, right, b, c, a",
                .role = Role::hidden,
                .range = Range{0, 127},
                .modelled_bits = 127},
               sonic.held);
    core.field({.name = "pressed",
                .about = "buttons that went down in this frame; bits as in held",
                .role = Role::hidden,
                .range = Range{0, 127},
                .modelled_bits = 127},
               sonic.pressed);
}

}  // namespace lockstep::games::sonic1
