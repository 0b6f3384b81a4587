| Adds an 8.8 speed to a 16.16 position. Overwrites d0.
    .macro  advance position, speed
    move.w  \speed(a0),d0
    muls.w  #256,d0
    add.l   d0,\position(a0)
    .endm

| SpeedToPos. In: a0 object.
speed_to_pos:
    advance x, x_speed
    advance y, y_speed
    rts

| ObjectFall. In: a0 object. It moves by the speed from before gravity.
    .equ GRAVITY, 0x38
object_fall:
    advance x, x_speed
    advance y, y_speed
    addi.w  #GRAVITY,y_speed(a0)
    rts
