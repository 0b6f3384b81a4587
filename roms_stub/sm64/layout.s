# Where the original keeps things, and its numbers for them.

# Globals, at their addresses in the US cartridge.
        .equ MARIO_POINTER,     0x8032D93C
        .equ CURRENT_AREA,      0x8032DDCC      # pointer
        .equ LEVEL_NUMBER,      0x8032DDF8
        .equ AREA_NUMBER,       0x8033BACA
        .equ MARIO_OBJECT,      0x80361158      # pointer
        .equ CURRENT_OBJECT,    0x80361160      # pointer
        .equ SURFACE_COUNT,     0x80361170
        .equ NODE_COUNT,        0x8036116C
        .equ GRID,              0x8038BE98
        .equ OBJECT_GRID,       0x8038D698      # straight after the level's
        .equ NODE_POOL,         0x8038EE98      # pointer
        .equ SURFACE_POOL,      0x8038EE9C      # pointer

# A vector of floats, and a vertex of 16-bit integers.
        .equ X, 0
        .equ Y, 4
        .equ Z, 8
        .equ VERTEX_X, 0
        .equ VERTEX_Y, 2
        .equ VERTEX_Z, 4
        .equ VERTEX_SIZE, 6

# Mario.
        .equ INPUT,             0x02
        .equ FLAGS,             0x04
        .equ ACTION,            0x0C
        .equ INTENDED_MAG,      0x20
        .equ INTENDED_YAW,      0x24
        .equ FACE_PITCH,        0x2C
        .equ FACE_YAW,          0x2E
        .equ YAW_VEL,           0x34
        .equ SLIDE_YAW,         0x38
        .equ POS,               0x3C
        .equ VEL,               0x48
        .equ FORWARD_VEL,       0x54
        .equ SLIDE_VEL_X,       0x58
        .equ SLIDE_VEL_Z,       0x5C
        .equ WALL,              0x60
        .equ CEIL,              0x64
        .equ FLOOR,             0x68
        .equ FLOOR_HEIGHT,      0x70
        .equ FLOOR_YAW,         0x74
        .equ WATER_LEVEL,       0x76
        .equ OBJECT,            0x88
        .equ BODY,              0x98
        .equ PEAK_HEIGHT,       0xBC
        .equ BLOWN_GRAVITY,     0xC4

        .equ INPUT_STICK,       0x0001
        .equ INPUT_A_HELD,      0x0080

        .equ FLAG_VANISH_CAP,   0x00000002
        .equ FLAG_WING_CAP,     0x00000008
        .equ FLAG_JUMP_CAN_END, 0x00000100
        .equ FLAG_HIT_WALL,     0x40000000

# His object and his body, which are for drawing.
        .equ DRAWN_PITCH,       0x1A
        .equ DRAWN_YAW,         0x1C
        .equ DRAWN_ROLL,        0x1E
        .equ DRAWN_POS,         0x20
        .equ WINGS_FLUTTER,     0x07

# An object that is solid. Its angles are words.
        .equ OBJECT_SCALE,      0x02C
        .equ OBJECT_POS,        0x0A0
        .equ OBJECT_VEL,        0x0AC
        .equ OBJECT_PITCH,      0x0D0
        .equ OBJECT_YAW,        0x0D4
        .equ OBJECT_ROLL,       0x0D8
        .equ OBJECT_SPIN,       0x114           # a frame's pitch, yaw and roll
        .equ OBJECT_DISTANCE,   0x15C           # from Mario; 19000 until it is measured
        .equ OBJECT_REACH,      0x194           # it is solid while the distance is less
        .equ OBJECT_WORDS,      0x218           # pointer

# Actions, and the bits of an action that describe it.
        .equ LONG_JUMP,         0x03000888
        .equ SHOT_FROM_CANNON,  0x00880898
        .equ FLYING,            0x10880899
        .equ TWIRLING,          0x108008A4
        .equ GROUND_POUND,      0x008008A9
        .equ SLIDE_KICK,        0x018008AA
        .equ LAVA_BOOST,        0x010208B7
        .equ GETTING_BLOWN,     0x010208B8
        .equ FALL_AFTER_STAR,   0x00001904
        .equ SPIN_INTO_CAGE,    0x00001535

        .equ IS_INTANGIBLE,     0x00001000
        .equ IS_SWIMMING,       0x00002000
        .equ IS_METAL_IN_WATER, 0x00004000
        .equ IS_INVULNERABLE,   0x00020000
        .equ HAS_JUMP_CONTROL,  0x02000000

# An area points to two whirlpools or nulls. A whirlpool starts with a vertex.
        .equ WHIRLPOOLS,        0x2C
        .equ WHIRLPOOL_STRENGTH, 0x06
        .equ DIRE_DIRE_DOCKS,   23              # a level's number

# A surface.
        .equ TYPE,              0x00
        .equ FORCE,             0x02
        .equ SURFACE_FLAGS,     0x04
        .equ LOWEST_Y,          0x06
        .equ HIGHEST_Y,         0x08
        .equ VERTEX_1,          0x0A
        .equ VERTEX_2,          0x10
        .equ VERTEX_3,          0x16
        .equ NORMAL,            0x1C
        .equ PLANE_OFFSET,      0x28
        .equ SURFACE_SIZE,      0x30

        .equ FACES_ALONG_X,     0x08

        .equ BURNING,           0x01
        .equ HANGABLE,          0x05
        .equ FLOWING_WATER,     0x0E
        .equ INTANGIBLE,        0x12
        .equ HORIZONTAL_WIND,   0x2C
        .equ VERTICAL_WIND,     0x38
        .equ CAMERA_ONLY,       0x72
        .equ VANISH_CAP_WALL,   0x7B

# A grid is 16 rows (z) of 16 cells (x). A cell is three nodes, each the head of a list.
        .equ MAP_EDGE,          8192
        .equ CELL_SHIFT,        10
        .equ GRID_WIDTH,        16
        .equ NEXT,              0
        .equ SURFACE,           4
        .equ NODE_SIZE,         8
        .equ FLOORS,            0 * NODE_SIZE
        .equ CEILINGS,          1 * NODE_SIZE
        .equ WALLS,             2 * NODE_SIZE
        .equ CELL_SIZE,         3 * NODE_SIZE
        .equ GRID_SIZE,         GRID_WIDTH * GRID_WIDTH * CELL_SIZE

# A wall query. It starts with a position.
        .equ QUERY_HEIGHT,      0x0C
        .equ QUERY_RADIUS,      0x10
        .equ QUERY_KEPT,        0x16
        .equ QUERY_WALLS,       0x18
        .equ QUERY_SIZE,        0x28
        .equ WALLS_KEPT,        4

# What an air step may do, and how it ends.
        .equ MAY_GRAB_LEDGE,    1
        .equ MAY_HANG,          2

        .equ STEP_NOTHING,      0
        .equ STEP_LANDED,       1
        .equ STEP_HIT_WALL,     2
        .equ STEP_LEDGE,        3
        .equ STEP_HANGING,      4
        .equ STEP_LAVA_WALL,    6

# How a water step ends.
        .equ SWIM_NOTHING,      0
        .equ SWIM_HIT_FLOOR,    1
        .equ SWIM_HIT_CEILING,  2
        .equ SWIM_BLOCKED,      3
        .equ SWIM_HIT_WALL,     4
