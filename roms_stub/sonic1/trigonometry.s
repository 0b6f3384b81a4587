| CalcSine. In: d0.b angle. Out: d0.w sine, d1.w cosine.
calc_sine:
    moveq   #64,d1
    add.b   d0,d1
    add.w   d1,d1
    andi.w  #255,d0
    add.w   d0,d0
    pea     (a0)
    lea     sines(pc),a0
    move.w  (a0,d0.w),d0
    move.w  (a0,d1.w),d1
    movea.l (sp)+,a0
    rts

| CalcAngle. In: d1.w x, d2.w y. Out: d0.b angle.
calc_angle:
    movem.l d3/a0,-(sp)
    move.w  d1,d0
    bpl.s   1f
    neg.w   d0
1:  move.w  d2,d3
    bpl.s   2f
    neg.w   d3
2:  cmp.w   d0,d3                   | Unsigned, which is right for -32768 too.
    bcs.s   .Lshallow
    tst.w   d3
    beq.s   .Lsteep                 | (0, 0) counts as straight down.
    bsr.s   arctangent
.Lsteep:
    neg.b   d0
    addi.b  #64,d0
    bra.s   .Lmirror
.Lshallow:
    exg     d0,d3
    bsr.s   arctangent
.Lmirror:
    tst.w   d1
    bpl.s   3f
    not.b   d0
    addi.b  #129,d0                 | 128 - angle
3:  tst.w   d2
    bpl.s   4f
    neg.b   d0
4:  movem.l (sp)+,d3/a0
    rts

| In: d0.w <= d3.w, unsigned. Out: d0.b, the angle of the slope d0 / d3. Overwrites a0.
arctangent:
    mulu.w  #256,d0
    divu.w  d3,d0
    lea     arctangents(pc),a0
    move.b  (a0,d0.w),d0
    rts
