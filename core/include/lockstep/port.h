/* A port as a shared library, for `lockstep verify --port lib:FILE`. C99 or C++; nothing to link.
 *
 *     static void speed_up(lockstep_request* r) {
 *         lockstep_set(r, "speed", (int16_t)(lockstep_get(r, "speed") + 12));
 *         lockstep_exit(r, "return");
 *     }
 *
 *     const lockstep_port* lockstep_hello(lockstep_request* r, const char* game) {
 *         static const lockstep_routine routines[] = {{"speed_up", speed_up}, {NULL, NULL}};
 *         static const lockstep_port port = {.version = LOCKSTEP_PORT_VERSION, .routines = routines};
 *         return strcmp(game, "my-game") == 0 ? &port : NULL;
 *     }
 *
 * Names are those that `lockstep list GAME/ROUTINE` shows. A request that is misused, as with a name that it does not
 * have, ends the library with a message. Structs here grow only at their ends, and only with a new version.
 *
 * SPDX-License-Identifier: MIT
 */
#ifndef LOCKSTEP_PORT_H
#define LOCKSTEP_PORT_H

#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

#define LOCKSTEP_PORT_VERSION 2

/* What lockstep asks, and where the reply goes. It lasts until the handler returns. */
typedef struct lockstep_request lockstep_request;
typedef void (*lockstep_handler)(lockstep_request* r);

typedef struct lockstep_routine {
    const char* name;
    lockstep_handler call; /* Gets the fields before and sets those after. No call may affect the next. */
} lockstep_routine;

/* Any member but the version may be left zero. */
typedef struct lockstep_port {
    uint32_t version;                 /* LOCKSTEP_PORT_VERSION */
    uint32_t reentrant;               /* 1 allows several threads in one loaded copy, each with its own game. */
    const lockstep_routine* routines; /* Ends with a null name. `frame` is not listed: it is `start` and `step`. */
    lockstep_handler world;           /* Comes before the calls and starts that need one. */
    lockstep_handler start;           /* Gets a whole state, and may set the fields as it loaded them. */
    lockstep_handler step;            /* Gets each button (0 or 1) and axis, plays a frame, and sets the fields. */

    /* Since version 2. */
    lockstep_handler scene; /* Gets what surrounds the player from now on. Without it, each scene is a new world. */
    /* What the port has, if the game lists such things. Each list ends with NULL, and "all" stands for every name.
     * Frames that need anything else are counted and not played. Null lists stand for what version 1 had. */
    const char* const* actions;
    const char* const* groups; /* Of actions. */
    const char* const* kinds;  /* Of things around the player. */
} lockstep_port;

/* Define this. It is called first, once in each loaded copy. Return NULL for a game that you do not have. */
__attribute__((visibility("default"))) const lockstep_port* lockstep_hello(lockstep_request* r, const char* game);

/* Part of a world, which lasts until the next world; or of a scene, which lasts until the next scene. */
typedef struct lockstep_array {
    const int32_t* values;
    size_t count;    /* Of all the values. */
    size_t shape[4]; /* As in values[shape[0]][shape[1]]...; 1 for a dimension that it does not have. */
} lockstep_array;

/* Use the functions below instead. */
struct lockstep_request {
    int64_t (*get_integer)(lockstep_request* r, const char* name, size_t index);
    float (*get_float)(lockstep_request* r, const char* name, size_t index);
    void (*set_integer)(lockstep_request* r, const char* name, size_t index, int64_t value);
    void (*set_float)(lockstep_request* r, const char* name, size_t index, float value);
    const lockstep_array* (*world_array)(lockstep_request* r, const char* name);
    const char* (*level)(lockstep_request* r);
    void (*take_exit)(lockstep_request* r, const char* name);
    void (*cause)(lockstep_request* r, const char* text);
    void (*skip)(lockstep_request* r, const char* reason);
    void (*fail)(lockstep_request* r, const char* message);
    const char* const* (*kinds)(lockstep_request* r);
};

/* A value as it was given, whatever has been set since. The forms with `_at` are for the elements of an array. */
static inline int64_t lockstep_get(lockstep_request* r, const char* name) {
    return r->get_integer(r, name, 0);
}
static inline int64_t lockstep_get_at(lockstep_request* r, const char* name, size_t index) {
    return r->get_integer(r, name, index);
}
static inline float lockstep_get_float(lockstep_request* r, const char* name) {
    return r->get_float(r, name, 0);
}
static inline float lockstep_get_float_at(lockstep_request* r, const char* name, size_t index) {
    return r->get_float(r, name, index);
}

/* Only the fields that are set are compared, and every reply of a routine must set the same ones, each of them whole.
 * An integer is taken as it is, so a missed wrap shows. */
static inline void lockstep_set(lockstep_request* r, const char* name, int64_t value) {
    r->set_integer(r, name, 0, value);
}
static inline void lockstep_set_at(lockstep_request* r, const char* name, size_t index, int64_t value) {
    r->set_integer(r, name, index, value);
}
static inline void lockstep_set_float(lockstep_request* r, const char* name, float value) {
    r->set_float(r, name, 0, value);
}
static inline void lockstep_set_float_at(lockstep_request* r, const char* name, size_t index, float value) {
    r->set_float(r, name, index, value);
}

/* For `world` and `scene`: one of its arrays, and the kinds of thing in it, as a list that ends with NULL. */
static inline const lockstep_array* lockstep_world_array(lockstep_request* r, const char* name) {
    return r->world_array(r, name);
}
static inline const char* const* lockstep_kinds(lockstep_request* r) {
    return r->kinds(r);
}
/* For `world`: the retail level that it holds, or NULL. */
static inline const char* lockstep_level(lockstep_request* r) {
    return r->level(r);
}

/* These four copy their text, and return to the handler. */

/* How a call or a frame ended. Without it, exits are not compared. */
static inline void lockstep_exit(lockstep_request* r, const char* name) {
    r->take_exit(r, name);
}
/* Why it took the exit `trap`, `budget` or `out_of_scope`, for the report. */
static inline void lockstep_cause(lockstep_request* r, const char* text) {
    r->cause(r, text);
}
/* Declines a world, a scene or a start. Skips are counted and listed. */
static inline void lockstep_skip(lockstep_request* r, const char* reason) {
    r->skip(r, reason);
}
/* Stops the command with this message and exit status 2. */
static inline void lockstep_error(lockstep_request* r, const char* message) {
    r->fail(r, message);
}

#ifdef __cplusplus
}
#endif

#endif
