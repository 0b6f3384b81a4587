/* Two of Mario's routines as a C library. The physics works on globals, as an engine's does, and knows nothing of
 * lockstep; the adapter below it copies fields in and out.
 *
 *     cc -std=c99 -O2 -shared -fPIC -fvisibility=hidden -Icore/include docs/examples/c-library/mario.c -o mario.so
 *     lockstep verify sm64 --port lib:mario.so
 */
#include <lockstep/port.h>
#include <math.h>
#include <stdbool.h>
#include <string.h>

enum Action {
    spinning_into_cage = 0x00001535,
    falling_with_star = 0x00001904,
    ground_pound = 0x008008A9,
    shot_from_cannon = 0x00880898,
    lava_boost = 0x010208B7,
    blown_by_wind = 0x010208B8,
    slide_kick = 0x018008AA,
    long_jump = 0x03000888,
    twirling = 0x108008A4,
};
enum ActionBit {
    intangible = 1 << 12,
    metal_under_water = 1 << 14,
    invulnerable = 1 << 17,
    height_follows_a = 1 << 25,
};
enum Flag { wing_cap = 0x8, jump_can_be_cut = 0x100 };
enum SurfaceType { vertical_wind = 0x38 };

static struct {
    float y;
    float vel_y;
    uint32_t action;
    uint32_t flags;
    int16_t yaw_vel;
    int32_t floor_type;
    bool a_held;
} mario;

static void fall(float pull, float terminal_vel) {
    mario.vel_y -= pull;
    if (mario.vel_y < terminal_vel) {
        mario.vel_y = terminal_vel;
    }
}

static void rise(float push, float top_vel) {
    mario.vel_y += push;
    if (mario.vel_y > top_vel) {
        mario.vel_y = top_vel;
    }
}

static bool jump_is_cut_short(void) {
    return (mario.flags & jump_can_be_cut) && !mario.a_held && mario.vel_y > 20.0F &&
           (mario.action & (intangible | invulnerable | height_follows_a)) == height_follows_a;
}

static void pull_down(void) {
    if (mario.action == twirling && mario.vel_y < 0.0F) {
        const float weight = mario.yaw_vel > 1024 ? 1024.0F / (float)mario.yaw_vel : 1.0F;
        fall(4.0F * weight, -75.0F * weight);
    } else if (mario.action == shot_from_cannon || mario.action == blown_by_wind) {
        /* The wind has a gravity of its own, which is no field: on machine code, lockstep holds it at 1. */
        fall(1.0F, -75.0F);
    } else if (mario.action == long_jump || mario.action == slide_kick || mario.action == spinning_into_cage) {
        fall(2.0F, -75.0F);
    } else if (mario.action == lava_boost || mario.action == falling_with_star) {
        fall(3.2F, -65.0F);
    } else if (jump_is_cut_short()) {
        mario.vel_y /= 4.0F;
    } else if (mario.action & metal_under_water) {
        fall(1.6F, -16.0F);
    } else if ((mario.flags & wing_cap) && mario.vel_y < 0.0F && mario.a_held) {
        mario.vel_y -= 2.0F;
        if (mario.vel_y < -37.5F) {
            rise(4.0F, -37.5F);
        }
    } else {
        fall(4.0F, -75.0F);
    }
}

static void blow_upward(void) {
    const float height = mario.y + 1500.0F;
    if (mario.action != ground_pound && mario.floor_type == vertical_wind && height > -3000.0F && height < 2000.0F) {
        const float top_vel = height >= 0.0F ? 10000.0F / (height + 200.0F) : 50.0F;
        if (mario.vel_y < top_vel) {
            rise(top_vel / 8.0F, top_vel);
        }
    }
}

/* The adapter. */

static const lockstep_array* triangles;

static void load_world(lockstep_request* r) {
    triangles = lockstep_world_array(r, "triangles");
}

static void apply_gravity(lockstep_request* r) {
    mario.vel_y = lockstep_get_float(r, "vel_y");
    mario.action = (uint32_t)lockstep_get(r, "action");
    mario.flags = (uint32_t)lockstep_get(r, "flags");
    mario.yaw_vel = (int16_t)lockstep_get(r, "yaw_vel");
    mario.a_held = lockstep_get(r, "a_held");
    /* A port that names its exits must also say where the console would crash. */
    lockstep_exit(r, isnan(mario.vel_y) || fpclassify(mario.vel_y) == FP_SUBNORMAL ? "trap" : "return");
    pull_down();
    lockstep_set_float(r, "vel_y", mario.vel_y);
}

/* This one names no exit, so cases on which the console would crash are left out. */
static void apply_vertical_wind(lockstep_request* r) {
    enum { type_column = 3 };
    const int64_t floor = lockstep_get(r, "floor"); /* A row of `triangles`, or -1 for none. */
    mario.floor_type = floor < 0 ? 0 : triangles->values[(size_t)floor * triangles->shape[1] + type_column];
    mario.y = lockstep_get_float(r, "y");
    mario.vel_y = lockstep_get_float(r, "vel_y");
    mario.action = (uint32_t)lockstep_get(r, "action");
    blow_upward();
    lockstep_set_float(r, "vel_y", mario.vel_y);
}

const lockstep_port* lockstep_hello(lockstep_request* r, const char* game) {
    static const lockstep_routine routines[] = {
        {"apply_gravity", apply_gravity},
        {"apply_vertical_wind", apply_vertical_wind},
        {NULL, NULL},
    };
    static const lockstep_port port = {.version = LOCKSTEP_PORT_VERSION, .routines = routines, .world = load_world};
    (void)r;
    return strcmp(game, "sm64") == 0 ? &port : NULL;
}
