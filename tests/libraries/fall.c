/* Sonic's object_fall, with the fault that the environment variable FAULT names. Most strike at one speed only. */
#define _POSIX_C_SOURCE 200809L /* NOLINT(bugprone-reserved-identifier) */

#include <lockstep/port.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static const char* fault;
static int* volatile nowhere;
static volatile bool for_ever = true;

static bool has_fault(const char* name) {
    return fault != NULL && strcmp(fault, name) == 0;
}

static int descend(const volatile int* above) { /* NOLINT(misc-no-recursion) */
    const volatile int depth = *above + 1;
    return for_ever ? descend(&depth) + depth : 0;
}

static void die(void) {
    const int top = 0;
    if (has_fault("null")) {
        printf("last words");
        *nowhere = 1;
    } else if (has_fault("overflow")) {
        descend(&top);
    } else if (has_fault("abort")) {
        abort();
    } else if (has_fault("exit")) {
        exit(0);
    } else if (has_fault("_exit")) {
        _exit(0);
    }
    while (has_fault("hang") && for_ever) {
    }
}

static void misbehave(lockstep_request* r) {
    if (has_fault("error")) {
        lockstep_error(r, "too fast");
    } else if (has_fault("field")) {
        lockstep_set(r, "y_sped", 0);
    } else if (has_fault("float")) {
        lockstep_get_float(r, "x");
    } else if (has_fault("index")) {
        lockstep_set_at(r, "x", 1, 0);
    } else if (has_fault("no name")) {
        lockstep_get(r, NULL);
    } else if (has_fault("exit name")) {
        lockstep_exit(r, "retrun");
    } else if (has_fault("skip")) {
        lockstep_skip(r, "no");
    } else if (has_fault("more fields")) {
        lockstep_set(r, "x_speed", 0);
    } else if (has_fault("log")) {
        puts("a line for the log");
    }
}

static void move(lockstep_request* r, const char* pixel, const char* fraction, int64_t speed) {
    const uint32_t moved = (uint32_t)(lockstep_get(r, pixel) * 65536 + lockstep_get(r, fraction) + speed * 256);
    lockstep_set(r, pixel, (int16_t)(moved >> 16));
    lockstep_set(r, fraction, moved & 0xFFFF);
}

static void object_fall(lockstep_request* r) {
    const int64_t y_speed = lockstep_get(r, "y_speed");
    if (has_fault("no fields")) {
        return;
    }
    lockstep_set(r, "y_speed", has_fault("no wrap") ? y_speed + 56 : (int16_t)(y_speed + 56));
    if (has_fault("one field")) {
        return;
    }
    move(r, "x", "x_sub", lockstep_get(r, "x_speed"));
    move(r, "y", "y_sub", y_speed);
    lockstep_exit(r, has_fault("trap") ? "trap" : "return");
    lockstep_cause(r, "the floor gave way");
    if (fault != NULL && y_speed == INT16_MAX) {
        die();
        misbehave(r);
    }
}

const lockstep_port* lockstep_hello(lockstep_request* r, const char* game) {
    static lockstep_routine routines[] = {{"object_fall", object_fall}, {NULL, NULL}};
    static lockstep_port port = {.version = LOCKSTEP_PORT_VERSION, .reentrant = 1, .routines = routines};
    fault = getenv("FAULT");
    if (has_fault("version")) {
        port.version = LOCKSTEP_PORT_VERSION + 1;
    } else if (has_fault("version 1")) {
        /* What lies past the end of that version's struct is not lockstep's to read. */
        port.version = 1;
        memset(&port.scene, 0xFF, sizeof port - offsetof(lockstep_port, scene));
    } else if (has_fault("routine")) {
        routines[0].name = "object_fell";
    } else if (has_fault("no function")) {
        routines[0].call = NULL;
    } else if (has_fault("no start")) {
        port.step = object_fall;
    } else if (has_fault("hello error")) {
        lockstep_error(r, "no assets");
    } else if (has_fault("hello crash")) {
        *nowhere = 1;
    }
    return strcmp(game, "sonic1") == 0 ? &port : NULL;
}
