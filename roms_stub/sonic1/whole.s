| A tiny whole Mega Drive program of our own, with the game's RAM layout: a flat level, a player, and a moving platform.
| The labels choose_mode, wait, run_object and touch are where the whole game's driver stops.

    .include "memory.s"

    .equ pad_data,      0xA10003    | The second pad's ports are 2 further on.
    .equ pad_control,   0xA10009
    .equ video_control, 0xC00004

    .equ DEMO_MODE,  8
    .equ LEVEL_MODE, 12

    .text
vectors:
    .long   stack_top, power_on
    .rept   28
    .long   crashed
    .endr
    .long   vertical_interrupt
    .org    0x100
    .ascii  "SEGA MEGA DRIVE LOCKSTEP STUB"
    .org    0x1F0
    .ascii  "U"
    .org    0x200

crashed:
    bra.s   crashed

power_on:
    suba.l  a0,a0                   | Down from the top of RAM.
1:  clr.l   -(a0)
    cmpa.l  #objects,a0
    bne.s   1b
    move.b  #0x40,pad_control       | The select line is ours to drive.
    move.b  #0x40,pad_control+2
    move.l  #0x80048124,video_control   | Vertical interrupts, and no others.
    move.b  #LEVEL_MODE,game_mode:w

choose_mode:
    move.b  game_mode:w,-(sp)
    bsr.w   load_level
1:  bsr.s   play_frame
    move.b  game_mode:w,d0
    cmp.b   (sp),d0
    beq.s   1b
    addq.l  #2,sp
    bsr.s   wait_for_frame          | As the game does, when it fades out.
    bra.s   choose_mode

wait_for_frame:
    move.b  #8,vblank_routine:w
    move.w  #0x2300,sr
wait:
    tst.b   vblank_routine:w
    bne.s   wait
    rts

play_frame:
    bsr.s   wait_for_frame
    addq.w  #1,level_frames:w
    cmpi.b  #DEMO_MODE,game_mode:w
    bne.s   1f
    bsr.w   press_demo_buttons
1:  lea     objects:w,a0
    lea     player(pc),a1
    bsr.s   run_object
    lea     objects+OBJECT_SIZE:w,a0
    lea     platform(pc),a1
    bsr.s   run_object
    bra.w   move_bound

run_object:
    jsr     (a1)
    rts

| The pads are read only if the game is waiting. Otherwise the frame lags.
vertical_interrupt:
    movem.l d0-d1/a0-a1,-(sp)
    tst.w   video_control
    tst.b   vblank_routine:w
    beq.s   1f
    clr.b   vblank_routine:w
    lea     pad_held:w,a0
    lea     pad_data,a1
    bsr.s   read_pad
    addq.l  #2,a1
    bsr.s   read_pad
1:  addq.l  #1,vblank_count:w
    movem.l (sp)+,d0-d1/a0-a1
    rte

| In: a1 the port, a0 where the buttons go, which moves on.
read_pad:
    move.b  #0x40,(a1)              | The directions, B and C.
    moveq   #0x3F,d0
    and.b   (a1),d0
    move.b  #0,(a1)                 | A and Start.
    moveq   #0x30,d1
    and.b   (a1),d1
    lsl.b   #2,d1
    or.b    d1,d0
    not.b   d0
    move.b  (a0),d1

| In: d0.b the buttons that are down, d1.b those that were, a0 as above.
store_buttons:
    move.b  d0,(a0)+
    not.b   d1
    and.b   d0,d1
    move.b  d1,(a0)+
    rts

press_demo_buttons:
    lea     demo-4(pc),a0
1:  addq.l  #4,a0
    move.w  (a0),d0
    beq.s   .Ldemo_over
    cmp.w   level_frames:w,d0
    bcs.s   1b
    move.w  2(a0),d0
    move.b  held:w,d1
    lea     pad_held:w,a0
    bra.s   store_buttons
.Ldemo_over:
    move.b  #LEVEL_MODE,game_mode:w
    rts

| Each stretch's last frame, and its buttons. He jumps onto the platform, rides it, runs off, rolls and turns back.
demo:
    .word   20, 0x00,  50, 0x08,  80, 0x40,  150, 0x00,  230, 0x08,  260, 0x02,  270, 0x20,  400, 0x04,  0

    .include "trigonometry.s"
    .include "tables.s"
    .even
    .include "motion.s"
    .include "jump.s"
    .include "sensors.s"
    .include "whole_player.s"
    .include "whole_level.s"
