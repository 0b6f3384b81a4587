| Where the game keeps things.

| Offsets into an object, whose address is in a0.
    .equ draw_flags,      0x01
    .equ x,               0x08      | 16.16
    .equ y,               0x0C
    .equ x_speed,         0x10      | 8.8
    .equ y_speed,         0x12
    .equ y_radius,        0x16
    .equ x_radius,        0x17
    .equ status,          0x22
    .equ angle,           0x26
    .equ stick_to_convex, 0x38
    .equ jumping,         0x3C

| A bit of draw_flags, and those of status.
    .equ LOW_PLANE,   6
    .equ FACING_LEFT, 0
    .equ IN_AIR,      1
    .equ ROLLING,     2
    .equ ROLL_JUMP,   4
    .equ PUSHING,     5
    .equ UNDERWATER,  6

| RAM. From 0xFFFF8000 on, a sign-extended word reaches it.
    .equ chunks,               0xFFFF0000   | 512 bytes each, from chunk 1
    .equ layout,               0xFFFFA400   | 8 rows of 128
    .equ held,                 0xFFFFF602
    .equ pressed,              0xFFFFF603
    .equ top_speed,            0xFFFFF760
    .equ acceleration,         0xFFFFF762
    .equ sensor1_angle,        0xFFFFF768
    .equ sensor2_angle,        0xFFFFF76A
    .equ block_shapes_pointer, 0xFFFFF796

| The pad.
    .equ LEFT,         2
    .equ RIGHT,        3
    .equ JUMP_BUTTONS, 0x70

| The cartridge's tables of 256 shapes.
    .equ shape_angles,  0x62900
    .equ shape_heights, 0x62A00
    .equ shape_widths,  0x63A00

| A cell of a chunk.
    .equ BLOCK_MASK,  0x7FF
    .equ MIRRORED_X,  11
    .equ MIRRORED_Y,  12
    .equ SOLID_TOP,   13
    .equ SOLID_SIDES, 14
