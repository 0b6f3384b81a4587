#include "sonic1/sensors.hpp"

#include "lockstep/sonic1/routines.hpp"

namespace lockstep::sonic1 {
namespace {

/// A sensor `ahead` px from `from` in its direction, and `aside` px to the right of or below that line.
struct Placement {
    Point from;
    Direction direction;
    int ahead;
    int aside;
};

i16 sense(const World& world, const Placement& at, Cell solidity, bool low_plane, Angle& angle) {
    const bool backward = is_backward(at.direction);
    // Looking backward, pixels are counted from the cell's other edge.
    const auto advanced = [&](i16 from) { return wrap<i16>(backward ? (from - at.ahead) ^ 15 : from + at.ahead); };
    if (is_vertical(at.direction)) {
        const Sensor sensor{wrapping_add(at.from.x, at.aside), advanced(at.from.y), backward, solidity, low_plane};
        return find_floor(world, sensor, angle);
    }
    const Sensor sensor{advanced(at.from.x), wrapping_add(at.from.y, at.aside), backward, solidity, low_plane};
    return find_wall(world, sensor, angle);
}

}  // namespace

Contact sense_corners(State& sonic, const World& world, Direction direction, Cell solidity) {
    // Sensor 1 is the right-hand one on floors and ceilings, and the upper one on walls.
    const int aside = is_vertical(direction) ? sonic.x_radius : -sonic.x_radius;
    const Point centre{sonic.x, sonic.y};
    const i16 first =
        sense(world, {centre, direction, sonic.y_radius, aside}, solidity, sonic.low_plane, sonic.sensor1_angle);
    const i16 second =
        sense(world, {centre, direction, sonic.y_radius, -aside}, solidity, sonic.low_plane, sonic.sensor2_angle);
    return first < second ? Contact{first, second, sonic.sensor1_angle} : Contact{second, first, sonic.sensor2_angle};
}

Contact sense_obstacle(State& sonic, const World& world, Direction direction) {
    return sense_corners(sonic, world, direction, direction == Direction::down ? cell::solid_top : cell::solid_sides);
}

i16 sense_side(State& sonic, const World& world, Point centre, Direction direction) {
    constexpr int reach = 10;
    return sense(world, {centre, direction, reach, 0}, cell::solid_sides, sonic.low_plane, sonic.sensor1_angle);
}

i16 sense_under_centre(State& sonic, const World& world) {
    sonic.sensor1_angle = 0;
    const Placement between_feet{{sonic.x, sonic.y}, Direction::down, sonic.y_radius, 0};
    return sense(world, between_feet, cell::solid_top, sonic.low_plane, sonic.sensor1_angle);
}

}  // namespace lockstep::sonic1
