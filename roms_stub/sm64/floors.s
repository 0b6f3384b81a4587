# Floors and ceilings. Both are looked up at whole coordinates, and the first of a cell's list that fits is the answer,
# whether or not it is the nearest. The objects' list is asked too, and wins if its answer is nearer.

# cell_at(x $t0, z $t2) -> $v0 in the level's grid, or 0 outside the map. Keeps $t0-$t2 and the arguments.
cell_at:
        li      $v0, 0
        addiu   $t3, $t0, MAP_EDGE - 1
        bgeu    $t3, 2 * MAP_EDGE - 1, .Lcell_found
        addiu   $t4, $t2, MAP_EDGE - 1
        bgeu    $t4, 2 * MAP_EDGE - 1, .Lcell_found
        addiu   $t3, $t0, MAP_EDGE
        srl     $t3, $t3, CELL_SHIFT
        addiu   $t4, $t2, MAP_EDGE
        srl     $t4, $t4, CELL_SHIFT
        # Falls through.

# cell_address(column $t3, row $t4) -> $v0
cell_address:
        sll     $t8, $t4, 4
        addu    $t8, $t8, $t3
        li      $t9, CELL_SIZE
        multu   $t8, $t9
        mflo    $t8
        la      $v0, GRID($t8)
.Lcell_found:
        jr      $ra

# $t3 = which side of the edge of surface $v0 the column ($t0, $t2) is on, seen from above. The products wrap.
        .macro side_of_edge from, to
        lh      $t3, \from+VERTEX_Z($v0)
        lh      $t4, \from+VERTEX_X($v0)
        lh      $t5, \to+VERTEX_X($v0)
        lh      $t6, \to+VERTEX_Z($v0)
        subu    $t5, $t5, $t4
        subu    $t6, $t6, $t3
        subu    $t3, $t3, $t2
        subu    $t4, $t4, $t0
        mult    $t3, $t5
        mflo    $t3
        mult    $t4, $t6
        mflo    $t4
        subu    $t3, $t3, $t4
        .endm

# Defines name(list $a0, x $t0, y $t1, z $t2) -> surface $v0 and its height $f0. With no surface, $f0 is left alone.
# Keeps $t0-$t2, $a1, $a3, $v1 and $f2.
        .macro first_in_list name, if_outside, reach, if_out_of_reach
\name:
        lw      $a0, NEXT($a0)
        li      $v0, 0
        beqz    $a0, .L\name\()_done
        lw      $v0, SURFACE($a0)
        side_of_edge VERTEX_1, VERTEX_2
        \if_outside $t3, \name
        side_of_edge VERTEX_2, VERTEX_3
        \if_outside $t3, \name
        side_of_edge VERTEX_3, VERTEX_1
        \if_outside $t3, \name
        lh      $t3, TYPE($v0)
        beq     $t3, CAMERA_ONLY, \name

        int_to_float $f4, $t0                   # height = -(x * nx + z * nz + offset) / ny
        l.s     $f8, NORMAL+X($v0)
        mul.s   $f4, $f4, $f8
        int_to_float $f6, $t2
        l.s     $f8, NORMAL+Z($v0)
        mul.s   $f6, $f6, $f8
        add.s   $f4, $f4, $f6
        l.s     $f8, PLANE_OFFSET($v0)
        add.s   $f4, $f4, $f8
        neg.s   $f4, $f4
        l.s     $f8, NORMAL+Y($v0)
        div.s   $f4, $f4, $f8

        int_to_float $f6, $t1
        with \reach, add.s $f8, $f4, $f18
        \if_out_of_reach $f6, $f8, \name
        mov.s   $f0, $f4
.L\name\()_done:
        jr      $ra
        .endm

        first_in_list first_floor, bltz, -78.0, if_less
        first_in_list first_ceiling, bgtz, 78.0, if_greater

# The arguments of find_floor and find_ceil, as whole numbers in $t0-$t2.
        .macro truncate_position
        mtc1    $a2, $f4
        float_to_short $t0, $f12
        float_to_short $t1, $f14
        float_to_short $t2, $f4
        .endm

# Searches the objects' twin of list $a1 into $v1 and $f2, and then that list itself into $v0 and $f0.
        .macro search_both routine, no_height
        addiu   $a0, $a1, OBJECT_GRID - GRID
        jal     \routine
        move    $v1, $v0
        mov.s   $f2, $f0
        li.s    $f0, \no_height
        move    $a0, $a1
        jal     \routine
        .endm

# find_floor(x $f12, y $f14, z $a2, where to store the floor $a3) -> height $f0
find_floor:
        enter   0, $ra
        truncate_position
        li.s    $f0, -11000.0
        jal     cell_at
        beqz    $v0, .Lstore_floor
        addiu   $a1, $v0, FLOORS
        search_both first_floor, -11000.0
        beqz    $v0, .Lchoose_floor

        # An intangible floor of the level hands over to one well below it. If there is none, its height still counts.
        lh      $t3, TYPE($v0)
        bne     $t3, INTANGIBLE, .Lchoose_floor
        with 200.0, sub.s $f4, $f0, $f18
        float_to_int $t1, $f4
        move    $a0, $a1
        jal     first_floor

.Lchoose_floor:
        # The objects' "none, at -11000" beats a floor that is lower still.
        if_at_least $f0, $f2, .Lstore_floor
        mov.s   $f0, $f2
        move    $v0, $v1
.Lstore_floor:
        sw      $v0, 0($a3)
        leave   0, $ra

# find_ceil(x $f12, y $f14, z $a2, where to store the ceiling $a3) -> height $f0
find_ceil:
        enter   0, $ra
        truncate_position
        li.s    $f0, 20000.0
        jal     cell_at
        beqz    $v0, .Lstore_ceiling
        addiu   $a1, $v0, CEILINGS
        search_both first_ceiling, 20000.0
        if_at_most $f0, $f2, .Lstore_ceiling
        mov.s   $f0, $f2
        move    $v0, $v1
.Lstore_ceiling:
        sw      $v0, 0($a3)
        leave   0, $ra
