| FindNearestTile, and the read after it. In: a0 object, d2.w y, d3.w x. Out: d4.w cell. Overwrites d0, a1.
cell_at:
    move.w  d2,d0
    andi.w  #0x700,d0
    move.w  d3,d4
    lsr.w   #7,d4
    move.b  d4,d0
    lsr.w   #1,d0                   | 128 row + column
    lea     layout:w,a1
    moveq   #0,d4
    move.b  (a1,d0.w),d4
    beq.s   .Lno_chunk
    bclr    #7,d4                   | Has it a second plane?
    beq.s   .Lin_chunk
    btst    #LOW_PLANE,draw_flags(a0)
    beq.s   .Lin_chunk
    cmpi.b  #40,d4                  | The one chunk whose other plane is not the next chunk.
    bne.s   1f
    moveq   #80,d4
1:  addq.w  #1,d4
.Lin_chunk:
    subq.w  #1,d4
    lsl.w   #8,d4
    moveq   #-16,d0
    and.b   d2,d0
    move.b  d3,d4
    lsr.b   #4,d4
    or.b    d0,d4                   | 256 (chunk - 1) + 16 row + column
    add.w   d4,d4
    movea.l #chunks,a1
    move.w  (a1,d4.l),d4
.Lno_chunk:
    rts

| A sensor along one axis.
| In: a0 object, d2.w y, d3.w x, d5 the number of the solid bit, a4 the address of the angle byte.
| To look down or right: a3 = 16, d6 = 0. Up or left: a3 = -16, d6 = the mask of mirrored_along.
| Out: d1.w distance. Overwrites d0, d4, a1, a2.
    .macro  sensor name, along, across, mirrored_along, mirrored_across, extents
\name:
    bsr.s   \name\()_extent
    cmpi.w  #16,d0
    beq.s   .Lbefore\@
    tst.w   d0
    bgt.s   .Lto_surface\@
    add.w   d1,d0
    bmi.s   .Lbefore\@
    add.w   a3,\along
    bsr.s   \name\()_neighbour
    addi.w  #16,d1
    sub.w   a3,\along
    rts
.Lbefore\@:
    sub.w   a3,\along
    bsr.s   \name\()_neighbour
    subi.w  #16,d1
    add.w   a3,\along
    rts

\name\()_neighbour:
    bsr.s   \name\()_extent
    tst.w   d0
    bgt.s   .Lto_surface\@
    add.w   d1,d0
    bmi.s   .Lto_near_edge\@
    moveq   #0,d0
.Lto_surface\@:
    add.w   d0,d1
    subi.w  #16,d1
.Lto_near_edge\@:
    not.w   d1
    rts

| Out: d0.w how much of the sensor's line through its cell is solid, negative from the near edge;
| d1.w the sensor's pixel on that line.
\name\()_extent:
    bsr.w   cell_at
    btst    d5,d4
    beq.s   .Lempty\@
    move.w  #BLOCK_MASK,d1
    and.w   d4,d1
    beq.s   .Lempty\@
    movea.l block_shapes_pointer:w,a2
    moveq   #0,d0
    move.b  (a2,d1.w),d0
    beq.s   .Lempty\@

    lea     shape_angles,a2
    move.b  (a2,d0.w),d1
    btst    #MIRRORED_X,d4
    beq.s   1f
    neg.b   d1
1:  btst    #MIRRORED_Y,d4
    beq.s   2f
    neg.b   d1
    eori.b  #128,d1
2:  move.b  d1,(a4)

    lsl.w   #4,d0
    moveq   #15,d1
    and.w   \across,d1
    or.w    d1,d0
    btst    #\mirrored_across,d4
    beq.s   3f
    eori.w  #15,d0
3:  lea     \extents,a2
    move.b  (a2,d0.w),d0
    ext.w   d0
    eor.w   d6,d4
    btst    #\mirrored_along,d4
    beq.s   .Lpixel\@
    neg.w   d0
    bra.s   .Lpixel\@
.Lempty\@:
    moveq   #0,d0
.Lpixel\@:
    moveq   #15,d1
    and.w   \along,d1
    rts
    .endm

| FindFloor and FindWall.
    sensor  find_floor, d2, d3, MIRRORED_Y, MIRRORED_X, shape_heights
    sensor  find_wall,  d3, d2, MIRRORED_X, MIRRORED_Y, shape_widths

| Turns the offset in `offset` into a coordinate ahead of `centre`, and aims a3 and d6 that way.
| d0 bit 0 says whether that is backward: up or left.
    .macro  aim offset, centre, mirrored_along
    movea.w #16,a3
    moveq   #0,d6
    btst    #0,d0
    beq.s   .Lforward\@
    movea.w #-16,a3
    bset    #\mirrored_along,d6
    neg.w   \offset
    add.w   \centre(a0),\offset
    eori.w  #15,\offset
    bra.s   .Laimed\@
.Lforward\@:
    add.w   \centre(a0),\offset
.Laimed\@:
    .endm

| Runs sensor 1 at `offset` from `centre` and sensor 2 opposite it. Out: d1.w, the lesser distance.
    .macro  sense_pair find, offset, centre
    move.w  \offset,-(sp)
    add.w   \centre(a0),\offset
    lea     sensor1_angle:w,a4
    bsr.w   \find
    move.w  \centre(a0),\offset
    sub.w   (sp),\offset
    move.w  d1,(sp)
    lea     sensor2_angle:w,a4
    bsr.w   \find
    move.w  (sp)+,d0
    cmp.w   d1,d0
    bge.s   .Lnearer\@
    move.w  d0,d1
.Lnearer\@:
    .endm

| In: a0 Sonic. Out: d1.w, the room over his head, whichever way that points.
measure_headroom:
    moveq   #-128,d0
    add.b   angle(a0),d0
    move.b  d0,sensor1_angle:w
    move.b  d0,sensor2_angle:w
    move.b  y_radius(a0),d2
    move.b  x_radius(a0),d3
    ext.w   d2
    ext.w   d3
    moveq   #SOLID_SIDES,d5
    addi.b  #32,d0
    lsr.b   #7,d0                   | Down 0 and up 1, without carry; left 0 and right 1, with.
    bcs.s   .Lsideways
    bne.s   1f
    moveq   #SOLID_TOP,d5           | Upside down, his head meets floors.
1:  aim     d2, y, MIRRORED_Y
    sense_pair find_floor, d3, x
    rts
.Lsideways:
    not.b   d0
    exg     d2,d3
    neg.w   d2                      | On walls, sensor 1 is the upper one.
    aim     d3, x, MIRRORED_X
    sense_pair find_wall, d2, y
    rts
