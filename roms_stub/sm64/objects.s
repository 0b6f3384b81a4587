# An object's triangles, put where its pose has them and entered in the objects' grid.

        .equ MOST_VERTICES,     200
        .equ OBJECT_TURN,       LOCALS + MOST_VERTICES * VERTEX_SIZE    # a local, after the placed vertices
        .equ OBJECT_LOCALS,     MOST_VERTICES * VERTEX_SIZE + ROTATION_SIZE

# load_object(): of CURRENT_OBJECT, whose words are a vertex list and then groups of triangles, as the level's.
# Nothing is loaded unless Mario's object is within its reach.
# One coordinate of all the vertices is worked out at a time.
load_object:
        enter   OBJECT_LOCALS, $ra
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

        load_angles $a0
        addiu   $a0, $sp, OBJECT_TURN
        jal     make_rotation
        lw      $a0, CURRENT_OBJECT
        .irp axis, X, Y, Z
        addiu   $a1, $sp, OBJECT_TURN + \axis/4*ROW_SIZE
        addiu   $a2, $sp, LOCALS + VERTEX_\axis
        lw      $a3, OBJECT_POS+\axis($a0)
        jal     place_along_axis
        .endr

        addiu   $a2, $sp, LOCALS
        li      $a3, OBJECT_GRID - GRID
        jal     load_groups
.Lobject_done:
        leave   OBJECT_LOCALS, $ra

# place_along_axis(object $a0, row of its rotation $a1, where the first vertex's coordinate goes $a2, bits of the object's
# own $a3) -> the words after the vertices $a1. Keeps $a0.
place_along_axis:
        .macro scaled_weight to, axis
        l.s     \to, \axis($a1)
        l.s     $f0, OBJECT_SCALE+\axis($a0)
        mul.s   \to, \to, $f0
        .endm
        scaled_weight $f4, X
        scaled_weight $f6, Y
        scaled_weight $f8, Z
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
        jr      $ra
