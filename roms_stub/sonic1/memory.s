| Where the game keeps things.

| Offsets into an object, whose address is in a0.
    .equ type,            0x00
    .equ draw_flags,      0x01
    .equ x,               0x08      | 16.16
    .equ y,               0x0C
    .equ x_speed,         0x10      | 8.8
    .equ y_speed,         0x12
    .equ ground_speed,    0x14
    .equ y_radius,        0x16
    .equ x_radius,        0x17
    .equ status,          0x22
    .equ routine,         0x24
    .equ angle,           0x26
    .equ sensor_copies,   0x36
    .equ stick_to_convex, 0x38
    .equ jumping,         0x3C
    .equ underfoot,       0x3D      | The number of the object that he stands on
    .equ OBJECT_SIZE,     0x40

| A bit of draw_flags, and those of status.
    .equ LOW_PLANE,   6
    .equ FACING_LEFT, 0
    .equ IN_AIR,      1
    .equ ROLLING,     2
    .equ ON_OBJECT,   3
    .equ ROLL_JUMP,   4
    .equ PUSHING,     5
    .equ UNDERWATER,  6

| RAM. From 0xFFFF8000 on, a sign-extended word reaches it.
    .equ chunks,               0xFFFF0000   | 512 bytes each, from chunk 1
    .equ layout,               0xFFFFA400   | 8 rows of 128
    .equ objects,              0xFFFFD000   | The first is Sonic
    .equ game_mode,            0xFFFFF600
    .equ held,                 0xFFFFF602
    .equ pressed,              0xFFFFF603
    .equ pad_held,             0xFFFFF604   | Then pressed, and the same two for the second pad
    .equ vblank_routine,       0xFFFFF62A
    .equ left_bound,           0xFFFFF728
    .equ right_bound,          0xFFFFF72A
    .equ bottom_bound,         0xFFFFF72E
    .equ top_speed,            0xFFFFF760
    .equ acceleration,         0xFFFFF762
    .equ deceleration,         0xFFFFF764
    .equ sensor1_angle,        0xFFFFF768
    .equ sensor2_angle,        0xFFFFF76A
    .equ block_shapes_pointer, 0xFFFFF796
    .equ stack_top,            0xFFFFFE00
    .equ level_frames,         0xFFFFFE04
    .equ vblank_count,         0xFFFFFE0C
    .equ zone,                 0xFFFFFE10

| The pad.
    .equ DOWN,         1
    .equ LEFT,         2
    .equ RIGHT,        3
    .equ JUMP_BUTTONS, 0x70

| A cell of a chunk.
    .equ BLOCK_MASK,  0x7FF
    .equ MIRRORED_X,  11
    .equ MIRRORED_Y,  12
    .equ SOLID_TOP,   13
    .equ SOLID_SIDES, 14
