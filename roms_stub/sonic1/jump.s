    .equ LEAST_HEADROOM,    6
    .equ JUMP_SPEED,        0x680
    .equ WET_JUMP_SPEED,    0x380
    .equ RELEASED_RISE,     -0x400
    .equ WET_RELEASED_RISE, -0x200
    .equ FASTEST_RISE,      -0xFC0
    .equ DRAGGED_RISE,      -0x400

| Both radii as one word, y first.
    .equ STANDING_SIZE, 19 * 256 + 9
    .equ CURLED_SIZE,   14 * 256 + 7

| Sonic_Jump. In: a0 Sonic. If he jumps, it returns to its caller's caller.
jump:
    moveq   #JUMP_BUTTONS,d0
    and.b   pressed:w,d0
    beq.s   .Lstay
    bsr.w   measure_headroom
    subq.w  #LEAST_HEADROOM,d1
    bge.s   .Ltake_off
.Lstay:
    rts

.Ltake_off:
    moveq   #-64,d0                 | The ground's normal.
    add.b   angle(a0),d0
    bsr.w   calc_sine
    move.w  #WET_JUMP_SPEED,d2
    btst    #UNDERWATER,status(a0)
    bne.s   1f
    move.w  #JUMP_SPEED,d2
1:  muls.w  d2,d0
    muls.w  d2,d1
    asr.l   #8,d0
    asr.l   #8,d1
    add.w   d0,y_speed(a0)
    add.w   d1,x_speed(a0)

    move.b  #1,jumping(a0)
    sf      stick_to_convex(a0)
    bset    #IN_AIR,status(a0)
    bclr    #PUSHING,status(a0)
    bset    #ROLLING,status(a0)
    bne.s   .Lfrom_roll
    move.w  #CURLED_SIZE,y_radius(a0)
    addq.w  #5,y(a0)
    bra.s   .Lskip_caller
.Lfrom_roll:
    move.w  #STANDING_SIZE,y_radius(a0)
    bset    #ROLL_JUMP,status(a0)
.Lskip_caller:
    addq.l  #4,sp
    rts

| Sonic_JumpHeight. In: a0 Sonic. Picks the fastest rise that is allowed now, and holds him to it.
jump_height:
    move.w  #FASTEST_RISE,d1
    tst.b   jumping(a0)
    beq.s   .Llimit_rise
    moveq   #JUMP_BUTTONS,d0
    and.b   held:w,d0
    bne.s   .Lrise_on
    move.w  #RELEASED_RISE,d1
    btst    #UNDERWATER,status(a0)
    beq.s   .Llimit_rise
    move.w  #WET_RELEASED_RISE,d1
.Llimit_rise:
    cmp.w   y_speed(a0),d1
    ble.s   .Lrise_on
    move.w  d1,y_speed(a0)
.Lrise_on:
    rts

| Sonic_JumpDirection. In: a0 Sonic.
jump_direction:
    move.w  x_speed(a0),d0
    btst    #ROLL_JUMP,status(a0)
    bne.s   .Ldrag
    move.w  acceleration:w,d5
    add.w   d5,d5

    btst    #LEFT,held:w
    beq.s   .Lsteer_right
    bset    #FACING_LEFT,status(a0)
    moveq   #0,d6
    sub.w   top_speed:w,d6
    sub.w   d5,d0
    cmp.w   d0,d6
    blt.s   .Lsteer_right
    move.w  d6,d0
.Lsteer_right:
    btst    #RIGHT,held:w
    beq.s   .Ldrag
    bclr    #FACING_LEFT,status(a0)
    add.w   d5,d0
    cmp.w   top_speed:w,d0
    blt.s   .Ldrag
    move.w  top_speed:w,d0

.Ldrag:
    cmpi.w  #DRAGGED_RISE,y_speed(a0)   | Unsigned: from there to -1.
    bcs.s   1f
    move.w  d0,d1
    asr.w   #5,d1
    sub.w   d1,d0
1:  move.w  d0,x_speed(a0)
    rts
