#include "levels/yard/header.h"
#define WIDE (50 << 1)
#define FAN(a, ...) COL_TRI(0, a, __VA_ARGS__)
#define TYPE(name) SURFACE_##name
const Collision yard_collision[] = {
    COL_INIT(),
    COL_VERTEX_INIT(0x4),
    COL_VERTEX(-100, 0, -100), COL_VERTEX(-100, 0, 100), COL_VERTEX(WIDE, (s16) 0, 2 * 50),
#if defined(VERSION_JP) || !VERSION_US
    COL_VERTEX(1, 2, 3),
#elif 1
    COL_VERTEX(100, 0xFFFF, -100),  // A comment.
#else
#endif
    COL_TRI_INIT(TYPE(HORIZONTAL_WIND), 1),
    COL_TRI_SPECIAL(0, 2, 3, 0x140),
    COL_TRI_INIT(21, 1),
    FAN(1, 2),
    COL_TRI_STOP(),
    COL_SPECIAL_INIT(1),
    SPECIAL_OBJECT(/*preset*/ special_tree, (1 + 2), 2, 3),
    COL_WATER_BOX_INIT(1),
    COL_WATER_BOX(0, -50, -60, 50, 60, 200),
    COL_END(),
};
const LevelScript rest[] = {TERRAIN_TYPE(TERRAIN_SNOW | 4), RETURN()};
const LevelScript entry[] = {AREA(1, geo), TERRAIN(yard_collision), JUMP_LINK(rest), END_AREA()};
