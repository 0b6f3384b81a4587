// One sensor against the terrain. The original has this twice, once for each axis.
#include "sonic1/terrain.hpp"

#include "lockstep/sonic1/routines.hpp"

namespace lockstep::sonic1 {
namespace {

constexpr int cell_size = 16;
constexpr int last_pixel = cell_size - 1;

/// What tells a vertical sensor from a horizontal one.
struct Axis {
    i16 Sensor::*along;
    i16 Sensor::*across;
    Cell mirrored_along;
    Cell mirrored_across;
    std::array<i8, cell_size> Shape::*extents;
};

constexpr Axis vertical{&Sensor::y, &Sensor::x, cell::mirrored_y, cell::mirrored_x, &Shape::heights};
constexpr Axis horizontal{&Sensor::x, &Sensor::y, cell::mirrored_x, cell::mirrored_y, &Shape::widths};

/// FindNearestTile.
Cell cell_at(const World& world, const Sensor& sensor) {
    const u8 byte = layout_byte_at(world, sensor.x, sensor.y);
    int chunk = byte & ~World::two_planes;
    if (sensor.low_plane && (byte & World::two_planes) != 0) {
        chunk = low_plane_chunk(chunk);
    }
    if (chunk == 0) {
        return 0;
    }
    return world.chunks[as_unsigned(chunk)][as_unsigned(sensor.y) / 16U % 16U][as_unsigned(sensor.x) / 16U % 16U];
}

Angle mirrored(Angle angle, Cell placed) {
    if ((placed & cell::mirrored_x) != 0) {
        angle = wrapping_neg(angle);
    }
    return (placed & cell::mirrored_y) != 0 ? wrapping_sub(Angle{128}, angle) : angle;
}

/// How much of the sensor's line through its cell is solid: from the far edge or, if negative, from the near one.
template <const Axis& axis>
int solid_extent(const World& world, const Sensor& sensor, Angle& angle) {
    const Cell placed = cell_at(world, sensor);
    const unsigned block = placed & cell::block;
    if (block == 0 || (placed & sensor.solidity) == 0 || world.block_shapes[block] == 0) {
        return 0;
    }
    const Shape& shape = world.shapes[world.block_shapes[block]];
    // The angle is stored even where the shape turns out to be empty on this line.
    angle = mirrored(shape.angle, placed);

    const int line = sensor.*axis.across & last_pixel;
    const bool from_the_end = (placed & axis.mirrored_across) != 0;
    const bool turned_round = ((placed & axis.mirrored_along) != 0) != sensor.backward;
    const i8 extent = (shape.*axis.extents)[as_unsigned(from_the_end ? last_pixel - line : line)];
    return turned_round ? -extent : extent;
}

/// FindFloor2 and FindWall2: the distance by way of the next cell (`cells` is 1) or the one before (-1).
/// The search ends there, so a sensor sees no more than two cells.
template <const Axis& axis>
int distance_in_neighbour(const World& world, Sensor sensor, int cells, Angle& angle) {
    const int offset = cells * cell_size;
    sensor.*axis.along = wrapping_add(sensor.*axis.along, sensor.backward ? -offset : offset);
    const int pixel = sensor.*axis.along & last_pixel;
    const int extent = solid_extent<axis>(world, sensor, angle);
    if (extent > 0) {
        return offset + last_pixel - pixel - extent;
    }
    return offset + (pixel < -extent ? -1 - pixel : last_pixel - pixel);
}

template <const Axis& axis>
i16 distance_to_surface(const World& world, const Sensor& sensor, Angle& angle) {
    const int pixel = sensor.*axis.along & last_pixel;
    const int extent = solid_extent<axis>(world, sensor, angle);
    // What reaches the near edge may go on into the cell before.
    if (extent == cell_size || pixel < -extent) {
        return wrap<i16>(distance_in_neighbour<axis>(world, sensor, -1, angle));
    }
    return wrap<i16>(extent > 0 ? last_pixel - pixel - extent : distance_in_neighbour<axis>(world, sensor, 1, angle));
}

}  // namespace

i16 find_floor(const World& world, const Sensor& sensor, Angle& angle) {
    return distance_to_surface<vertical>(world, sensor, angle);
}

i16 find_wall(const World& world, const Sensor& sensor, Angle& angle) {
    return distance_to_surface<horizontal>(world, sensor, angle);
}

}  // namespace lockstep::sonic1
