| The tiny program's level: a floor, a right bound that comes and goes, and a platform that sways.

    .equ MARBLE,         2          | A zone with neither water nor loops.
    .equ FLOOR_ROW,      2          | Its top is at y = 512.
    .equ PLAYER_TYPE,    0x01
    .equ PLATFORM_TYPE,  0x18
    .equ PLATFORM_X,     256        | It sways 32 px to either side.
    .equ PLATFORM_TOP,   448
    .equ PLATFORM_REACH, 64

load_level:
    lea     objects:w,a0
    moveq   #2*OBJECT_SIZE/4-1,d0
1:  clr.l   (a0)+
    dbra    d0,1b
    lea     chunks,a0
    move.w  #255,d0
2:  move.w  #1<<SOLID_TOP+1<<SOLID_SIDES+1,(a0)+
    dbra    d0,2b
    lea     layout+128*FLOOR_ROW:w,a0
    moveq   #7,d0
3:  move.b  #1,(a0)+
    dbra    d0,3b
    move.l  #block_shapes,block_shapes_pointer:w
    move.b  #MARBLE,zone:w
    move.w  #544,bottom_bound:w
    clr.w   level_frames:w

    lea     objects:w,a0
    move.b  #PLAYER_TYPE,type(a0)
    move.b  #2,routine(a0)
    move.w  #224,x(a0)
    move.w  #492,y(a0)
    move.w  #STANDING_SIZE,y_radius(a0)
    move.w  #0x600,top_speed:w
    move.w  #0xC,acceleration:w
    move.w  #0x80,deceleration:w
    move.b  #PLATFORM_TYPE,OBJECT_SIZE+type(a0)
    move.w  #PLATFORM_X,OBJECT_SIZE+x(a0)

move_bound:
    moveq   #64,d0
    and.w   level_frames:w,d0
    addi.w  #256,d0
    move.w  d0,right_bound:w
    rts

| In: a0 the platform. Like many of the game's objects, it keeps time by the count of interrupts.
platform:
    move.b  vblank_count+3:w,d0
    bsr.w   calc_sine
    asr.w   #3,d0
    addi.w  #PLATFORM_X,d0
    move.w  d0,d2
    sub.w   x(a0),d2                | How far it moves.
    move.w  d0,x(a0)

    lea     objects:w,a0
    sub.w   x(a0),d0
    addi.w  #PLATFORM_REACH,d0      | Below twice the reach if he is over it.
    btst    #ON_OBJECT,status(a0)
    beq.s   .Lcatch
    btst    #IN_AIR,status(a0)
    bne.s   .Llet_go
    cmpi.w  #2*PLATFORM_REACH,d0
    bcc.s   .Llet_go
    add.w   d2,x(a0)
.Lput_on_top:
    move.w  #PLATFORM_TOP-1,d0
    moveq   #0,d1
    move.b  y_radius(a0),d1
    sub.w   d1,d0
    move.w  d0,y(a0)
.Lleave_him:
    rts
.Llet_go:
    bclr    #ON_OBJECT,status(a0)
    bset    #IN_AIR,status(a0)
    rts

.Lcatch:
    cmpi.w  #2*PLATFORM_REACH,d0
    bcc.s   .Lleave_him
    tst.w   y_speed(a0)
    bmi.s   .Lleave_him
    moveq   #0,d0
    move.b  y_radius(a0),d0
    add.w   y(a0),d0
    subi.w  #PLATFORM_TOP,d0        | How deep his feet are in it.
    cmpi.w  #16,d0
    bcc.s   .Lleave_him
    bsr.w   land
    bset    #ON_OBJECT,status(a0)
    move.b  #1,underfoot(a0)
    bra.s   .Lput_on_top

| Block 1 has shape 1, which is full and has no angle. The driver reads 256 shapes from each table.
block_shapes:
    .byte   0, 1
shape_angles:
    .fill   256, 1, 255
shape_heights:
shape_widths:
    .fill   16, 1, 0
    .fill   16, 1, 16
    .fill   254*16, 1, 0
