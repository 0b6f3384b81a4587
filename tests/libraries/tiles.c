/* Tonypa's hero as an engine with globals, with the fault that the environment variable FAULT names. */
#include <lockstep/port.h>
#include <stdbool.h>
#include <stdlib.h>
#include <string.h>

enum { tile = 30 };
enum { x, y, half_width, half_height, y_speed, airborne, field_count };

static const char* const names[field_count] = {"x", "y", "half_width", "half_height", "y_speed", "airborne"};
static const char* fault;
static int64_t hero[field_count];
static const lockstep_array* solid;

static bool has_fault(const char* name) {
    return fault != NULL && strcmp(fault, name) == 0;
}

static int64_t tile_at(int64_t pixel) {
    return (pixel - (pixel % tile + tile) % tile) / tile;
}

static bool is_open(const int64_t* point) {
    const size_t row = (size_t)tile_at(point[y]);
    const size_t column = (size_t)tile_at(point[x]);
    return row < solid->shape[0] && column < solid->shape[1] && !solid->values[row * solid->shape[1] + column];
}

static bool has_room(int axis, int64_t distance) {
    const int across = 1 - axis;
    int64_t corner[2];
    corner[axis] = hero[axis] + distance + (distance < 0 ? -hero[half_width + axis] : hero[half_width + axis] - 1);
    corner[across] = hero[across] - hero[half_width + across];
    const bool first_is_open = is_open(corner);
    corner[across] += 2 * hero[half_width + across] - 1;
    return first_is_open && is_open(corner);
}

static bool move(int axis, int64_t distance) {
    const bool moves = has_room(axis, distance);
    const int64_t inset = distance < 0 ? hero[half_width + axis] : tile - hero[half_width + axis];
    hero[axis] = (int32_t)(moves ? hero[axis] + distance : tile_at(hero[axis]) * tile + inset);
    return moves;
}

static void play(bool left, bool right, bool jump) {
    if (jump && !hero[airborne]) {
        hero[airborne] = 1;
        hero[y_speed] = has_fault("low jump") ? -16 : -18;
    }
    if ((left || right) && move(x, right ? 4 : -4) && !hero[airborne] && has_room(y, 1)) {
        hero[airborne] = 1;
        hero[y_speed] = 0;
    }
    if (!hero[airborne]) {
        return;
    }
    hero[y_speed] = hero[y_speed] + 2 < tile ? hero[y_speed] + 2 : tile;
    if (hero[y_speed] != 0 && !move(y, hero[y_speed])) {
        hero[hero[y_speed] < 0 ? y_speed : airborne] = 0;
    }
}

static void report(lockstep_request* r) {
    for (int field = 0; field < (has_fault("position only") ? half_width : field_count); ++field) {
        lockstep_set(r, names[field], hero[field]);
    }
}

static void world(lockstep_request* r) {
    solid = lockstep_world_array(r, has_fault("array") ? "solids" : "solid");
    if (has_fault("skip all") || (has_fault("skip odd") && solid->shape[1] % 2 == 1)) {
        lockstep_skip(r, "an awkward width");
    }
}

static void start(lockstep_request* r) {
    for (int field = 0; field < field_count; ++field) {
        hero[field] = lockstep_get(r, names[field]);
    }
    hero[x] += has_fault("loading");
    if (has_fault("skip start") && hero[x] == 0) {
        lockstep_skip(r, "at the edge");
    }
    report(r);
}

static void step(lockstep_request* r) {
    play(lockstep_get(r, "left"), lockstep_get(r, "right"), lockstep_get(r, "jump"));
    if (has_fault("abort") && hero[y_speed] == -12) {
        abort();
    }
    report(r);
    lockstep_exit(r, has_fault("trap") && hero[y_speed] == -14 ? "trap" : "return");
}

const lockstep_port* lockstep_hello(lockstep_request* r, const char* game) {
    static const lockstep_port port = {.version = LOCKSTEP_PORT_VERSION, .world = world, .start = start, .step = step};
    (void)r;
    fault = getenv("FAULT");
    return strcmp(game, "tonypa") == 0 ? &port : NULL;
}
