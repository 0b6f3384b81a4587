| The tiny program's player. He does all that the game's does on level ground with no walls, and no more.

    .equ STEERING_BUTTONS, 1<<LEFT+1<<RIGHT
    .equ TURNING_SPEED,    0x80
    .equ ROLLING_SPEED,    0x80
    .equ SKIDDING_SPEED,   4        | In whole pixels, which is all that the test sees.

| In: a0 Sonic, here and below.
player:
    move.w  pad_held:w,held:w
    lea     on_ground(pc),a1
    btst    #IN_AIR,status(a0)
    beq.s   1f
    lea     in_air(pc),a1
1:  jsr     (a1)
    move.b  sensor1_angle:w,sensor_copies(a0)
    move.b  sensor2_angle:w,sensor_copies+1(a0)
touch:
    jsr     nothing_to_touch:l
    rts

nothing_to_touch:
    rts

in_air:
    bsr.w   jump_height
    bsr.w   jump_direction
    bsr.w   keep_within_bounds
    bsr.w   object_fall
    tst.w   y_speed(a0)
    bmi.s   1f
    bsr.w   measure_drop
    tst.w   d1
    bmi.s   2f
1:  rts
2:  add.w   d1,y(a0)

land:
    andi.b  #~(1<<IN_AIR+1<<ROLL_JUMP),status(a0)
    clr.b   jumping(a0)
    clr.w   y_speed(a0)
    move.w  x_speed(a0),ground_speed(a0)

stand_up:
    bclr    #ROLLING,status(a0)
    beq.s   1f
    move.w  #STANDING_SIZE,y_radius(a0)
    subq.w  #5,y(a0)
1:  rts

on_ground:
    bsr.w   jump                    | A jump does not come back here.
    lea     walk(pc),a1
    btst    #ROLLING,status(a0)
    beq.s   1f
    lea     roll(pc),a1
1:  jsr     (a1)
    move.w  ground_speed(a0),x_speed(a0)
    clr.w   y_speed(a0)
    bsr.w   keep_within_bounds
    bsr.w   speed_to_pos
    btst    #ON_OBJECT,status(a0)
    bne.s   2f
    bsr.w   measure_drop
    add.w   d1,y(a0)
2:  rts

walk:
    btst    #LEFT,held:w
    beq.s   1f
    bsr.s   walk_left
1:  btst    #RIGHT,held:w
    beq.s   2f
    bsr.s   walk_right
2:  moveq   #STEERING_BUTTONS,d1
    and.b   held:w,d1
    bne.s   .Lwalk_on
    move.w  acceleration:w,d0
    bsr.w   slow_down
    btst    #DOWN,held:w
    beq.s   .Lwalk_on
    move.w  ground_speed(a0),d0
    addi.w  #ROLLING_SPEED-1,d0
    cmpi.w  #2*ROLLING_SPEED-1,d0
    bcs.s   .Lwalk_on
    bset    #ROLLING,status(a0)
    move.w  #CURLED_SIZE,y_radius(a0)
    addq.w  #5,y(a0)
.Lwalk_on:
    rts

walk_left:
    move.w  ground_speed(a0),d0
    bgt.s   1f
    bset    #FACING_LEFT,status(a0)
    neg.w   d0
    bsr.s   speed_up
    neg.w   ground_speed(a0)
    rts
1:  move.w  deceleration:w,d0
    bsr.s   brake
    cmpi.b  #SKIDDING_SPEED,ground_speed(a0)
    blt.s   2f
    bclr    #FACING_LEFT,status(a0)
2:  rts

walk_right:
    move.w  ground_speed(a0),d0
    bmi.s   1f
    bclr    #FACING_LEFT,status(a0)
    bra.s   speed_up
1:  move.w  deceleration:w,d0
    bsr.s   brake
    cmpi.b  #-SKIDDING_SPEED,ground_speed(a0)
    bgt.s   2f
    bset    #FACING_LEFT,status(a0)
2:  rts

| In: d0.w his speed, without its sign.
speed_up:
    add.w   acceleration:w,d0
    cmp.w   top_speed:w,d0
    blt.s   1f
    move.w  top_speed:w,d0
1:  move.w  d0,ground_speed(a0)
    rts

| In: d0.w by how much.
brake:
    move.w  #TURNING_SPEED,d1

| The same, and in d1.w the speed that he gets the other way if that takes him past zero.
slow_down:
    tst.w   ground_speed(a0)
    bmi.s   1f
    neg.w   d1
    sub.w   d0,ground_speed(a0)
    bra.s   2f
1:  add.w   d0,ground_speed(a0)
2:  bcc.s   3f
    move.w  d1,ground_speed(a0)
3:  rts

roll:
    move.w  deceleration:w,d0
    lsr.w   #2,d0
    btst    #LEFT,held:w
    beq.s   2f
    tst.w   ground_speed(a0)
    bgt.s   1f
    bset    #FACING_LEFT,status(a0)
    bra.s   2f
1:  bsr.s   brake
2:  btst    #RIGHT,held:w
    beq.s   4f
    tst.w   ground_speed(a0)
    bmi.s   3f
    bclr    #FACING_LEFT,status(a0)
    bra.s   4f
3:  bsr.s   brake
4:  move.w  acceleration:w,d0
    lsr.w   #1,d0
    moveq   #0,d1
    bsr.s   slow_down
    tst.w   ground_speed(a0)
    beq.w   stand_up
    rts

keep_within_bounds:
    move.w  x_speed(a0),d1
    muls.w  #256,d1
    add.l   x(a0),d1
    swap    d1                      | Where he is about to be.
    moveq   #16,d0
    add.w   left_bound:w,d0
    cmp.w   d0,d1
    bcs.s   1f
    move.w  #360,d0
    add.w   right_bound:w,d0
    cmp.w   d0,d1
    bcs.s   2f
1:  move.w  d0,x(a0)
    clr.w   x+2(a0)
    clr.w   x_speed(a0)
    clr.w   ground_speed(a0)
2:  rts

| Out: d1.w, from his feet down to the floor.
measure_drop:
    moveq   #0,d2
    moveq   #0,d3
    move.b  y_radius(a0),d2
    move.b  x_radius(a0),d3
    add.w   y(a0),d2
    movea.w #16,a3
    moveq   #0,d6
    moveq   #SOLID_TOP,d5
    sense_pair find_floor, d3, x
    rts
