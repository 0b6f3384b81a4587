# An object's triangles, put where its pose has them and entered in the objects' grid.

        .equ MOST_VERTICES,     200

# load_object(): of CURRENT_OBJECT, whose words are a vertex list and then groups of triangles, as the level's.
# Nothing is loaded unless Mario's object is within its reach.
# One coordinate of all the vertices is worked out at a time, from a row of the rotation in $f4, $f6 and $f8.
#   $f0, $f2 sine and cosine of the pitch       $f10, $f12 of the yaw       $f14, $f16 of the roll
load_object:
        enter   MOST_VERTICES * VERTEX_SIZE, $ra
        lw      $a0, CURRENT_OBJECT
        l.s     $f0, OBJECT_DISTANCE($a0)
        with 19000.0, c.eq.s $f0, $f18
        bc1f    .Ldistance_known
        lw      $t0, MARIO_OBJECT
        mtc1    $zero, $f0
        .irp axis, X, Y, Z
        l.s     $f2, OBJECT_POS+\axis($a0)
        l.s     $f4, OBJECT_POS+\axis($t0)
        sub.s   $f2, $f2, $f4
        mul.s   $f2, $f2, $f2
        add.s   $f0, $f0, $f2
        .endr
        sqrt.s  $f0, $f0
.Ldistance_known:
        l.s     $f2, OBJECT_REACH($a0)
        if_at_least $f0, $f2, .Lobject_done

        lw      $t0, OBJECT_PITCH($a0)
        sine_and_cosine $f0, $f2, $t0
        lw      $t0, OBJECT_YAW($a0)
        sine_and_cosine $f10, $f12, $t0
        lw      $t0, OBJECT_ROLL($a0)
        sine_and_cosine $f14, $f16, $t0

        mul.s   $f8, $f0, $f10
        mul.s   $f4, $f8, $f14
        mul.s   $f18, $f12, $f16
        add.s   $f4, $f4, $f18
        mul.s   $f6, $f8, $f16
        mul.s   $f18, $f12, $f14
        sub.s   $f6, $f6, $f18
        mul.s   $f8, $f2, $f10
        lw      $a3, OBJECT_POS+X($a0)
        addiu   $a2, $sp, LOCALS + VERTEX_X
        jal     place_along_axis

        mul.s   $f4, $f2, $f14
        mul.s   $f6, $f2, $f16
        neg.s   $f8, $f0
        lw      $a3, OBJECT_POS+Y($a0)
        addiu   $a2, $sp, LOCALS + VERTEX_Y
        jal     place_along_axis

        mul.s   $f8, $f0, $f12
        mul.s   $f4, $f8, $f14
        mul.s   $f18, $f10, $f16
        sub.s   $f4, $f4, $f18
        mul.s   $f6, $f8, $f16
        mul.s   $f18, $f10, $f14
        add.s   $f6, $f6, $f18
        mul.s   $f8, $f2, $f12
        lw      $a3, OBJECT_POS+Z($a0)
        addiu   $a2, $sp, LOCALS + VERTEX_Z
        jal     place_along_axis

        addiu   $a2, $sp, LOCALS
        li      $a3, OBJECT_GRID - GRID
        jal     load_groups
.Lobject_done:
        leave   MOST_VERTICES * VERTEX_SIZE, $ra

# place_along_axis(object $a0, where the first vertex's coordinate goes $a2, bits of the object's own $a3, row $f4-$f8)
# -> the words after the vertices $a1. Keeps $a0 and the sines and cosines.
place_along_axis:
        mfc1    $t2, $f0
        l.s     $f0, OBJECT_SCALE+X($a0)
        mul.s   $f4, $f4, $f0
        l.s     $f0, OBJECT_SCALE+Y($a0)
        mul.s   $f6, $f6, $f0
        l.s     $f0, OBJECT_SCALE+Z($a0)
        mul.s   $f8, $f8, $f0
        lw      $a1, OBJECT_WORDS($a0)
        lh      $t0, 2($a1)
        addiu   $a1, $a1, 4
.Lnext_vertex:
        beqz    $t0, .Laxis_placed
        load_short_as_float $f0, VERTEX_X($a1)
        mul.s   $f0, $f0, $f4
        load_short_as_float $f18, VERTEX_Y($a1)
        mul.s   $f18, $f18, $f6
        add.s   $f0, $f0, $f18
        load_short_as_float $f18, VERTEX_Z($a1)
        mul.s   $f18, $f18, $f8
        add.s   $f0, $f0, $f18
        mtc1    $a3, $f18
        add.s   $f0, $f0, $f18
        float_to_int $t1, $f0
        sh      $t1, 0($a2)
        addiu   $a1, $a1, VERTEX_SIZE
        addiu   $a2, $a2, VERTEX_SIZE
        addiu   $t0, $t0, -1
        b       .Lnext_vertex
.Laxis_placed:
        mtc1    $t2, $f0
        jr      $ra
