# Walls. The cell is chosen with wrapped coordinates but the walls are tested with floats, so the map's repeats have
# floors and no walls.

# find_wall_collisions(query $a0) -> how many walls pushed $v0
find_wall_collisions:
        enter   0, $ra
        jal     begin_wall_query
        beqz    $v0, .Lquery_done
        l.s     $f12, QUERY_RADIUS($a0)
        with 200.0, if_at_most $f12, $f18, .Lradius_held
        mov.s   $f12, $f18
.Lradius_held:
        jal     push_out_of_walls
.Lquery_done:
        leave   0, $ra

# begin_wall_query(query $a0) -> its cell $v0, or 0 outside the map
begin_wall_query:
        sh      $zero, QUERY_KEPT($a0)
        l.s     $f14, X($a0)
        l.s     $f2, Z($a0)
        float_to_short $t0, $f14
        float_to_short $t2, $f2
        j       cell_at

# push_out_of_walls(query $a0, its cell $v0, radius $f12) -> how many walls pushed $v0
# The objects' walls push first. The level's then see the new position, but are those of the old cell.
push_out_of_walls:
        enter   0, $ra
        li      $v1, 0
        addiu   $a3, $v0, WALLS
        addiu   $a1, $a3, OBJECT_GRID - GRID
        jal     push_out_of_list
        move    $a1, $a3
        jal     push_out_of_list
        move    $v0, $v1
        leave   0, $ra

# push_out_of_list(query $a0, list $a1, radius $f12, count so far $v1) -> count $v1. Keeps $a0, $a3 and $f12.
# Every wall is tested against the position as it was given, and the pushes add up.
#   $f14, $f16, $f2  that position's x, y and z       $a1 node       $a2 wall
push_out_of_list:
        enter   0, $ra
        l.s     $f14, X($a0)
        l.s     $f2, Z($a0)
        l.s     $f16, Y($a0)
        l.s     $f4, QUERY_HEIGHT($a0)
        add.s   $f16, $f16, $f4

.Lnext_wall:
        lw      $a1, NEXT($a1)
        beqz    $a1, .Lwalls_done
        lw      $a2, SURFACE($a1)
        load_short_as_float $f4, LOWEST_Y($a2)
        if_less $f16, $f4, .Lnext_wall
        load_short_as_float $f4, HIGHEST_Y($a2)
        if_greater $f16, $f4, .Lnext_wall

        l.s     $f0, NORMAL+X($a2)              # $f0 = distance in front of the wall's plane
        mul.s   $f0, $f0, $f14
        l.s     $f4, NORMAL+Y($a2)
        mul.s   $f4, $f4, $f16
        add.s   $f0, $f0, $f4
        l.s     $f4, NORMAL+Z($a2)
        mul.s   $f4, $f4, $f2
        add.s   $f0, $f0, $f4
        l.s     $f4, PLANE_OFFSET($a2)
        add.s   $f0, $f0, $f4
        neg.s   $f4, $f12
        if_less $f0, $f4, .Lnext_wall
        if_greater $f0, $f12, .Lnext_wall

        jal     is_beside_wall
        bnez    $v0, .Lnext_wall

        lh      $t0, TYPE($a2)
        beq     $t0, CAMERA_ONLY, .Lnext_wall
        bne     $t0, VANISH_CAP_WALL, .Lpush
        lw      $t0, MARIO_POINTER
        lw      $t0, FLAGS($t0)
        andi    $t0, $t0, FLAG_VANISH_CAP
        bnez    $t0, .Lnext_wall

.Lpush:
        sub.s   $f0, $f12, $f0
        .irp axis, X, Z
        l.s     $f4, NORMAL+\axis($a2)
        mul.s   $f4, $f4, $f0
        l.s     $f6, \axis($a0)
        add.s   $f6, $f6, $f4
        s.s     $f6, \axis($a0)
        .endr

        addiu   $v1, $v1, 1
        bgt     $v1, WALLS_KEPT, .Lnext_wall
        sh      $v1, QUERY_KEPT($a0)
        sll     $t0, $v1, 2
        addu    $t0, $t0, $a0
        sw      $a2, QUERY_WALLS-4($t0)
        b       .Lnext_wall

.Lwalls_done:
        leave   0, $ra

# Leaves is_beside_wall if the point is outside one edge. $t0 + VERTEX_n is the vertex's coordinate along the wall,
# $f10 the point's, and $t1 the sign bit that makes "outside" positive.
        .macro leave_if_outside from, to
        load_short_as_float $f4, \from+VERTEX_Y($a2)
        sub.s   $f4, $f4, $f16
        lh      $t2, \to($t0)
        lh      $t3, \from($t0)
        subu    $t2, $t2, $t3
        int_to_float $f6, $t2
        mul.s   $f4, $f4, $f6

        int_to_float $f6, $t3
        sub.s   $f6, $f6, $f10
        lh      $t2, \to+VERTEX_Y($a2)
        lh      $t3, \from+VERTEX_Y($a2)
        subu    $t2, $t2, $t3
        int_to_float $f8, $t2
        mul.s   $f6, $f6, $f8

        sub.s   $f4, $f4, $f6
        mfc1    $t2, $f4
        xor     $t2, $t2, $t1
        bgtz    $t2, .Lside_known               # as an integer, a float above zero is above zero too
        .endm

# is_beside_wall -> $v0: whether the point misses the wall's triangle, seen along x or z, whichever the wall faces.
# Works on the registers of push_out_of_list, and keeps them.
is_beside_wall:
        li      $v0, 1
        lbu     $t0, SURFACE_FLAGS($a2)
        andi    $t0, $t0, FACES_ALONG_X
        bnez    $t0, .Lseen_along_x
        addiu   $t0, $a2, VERTEX_X
        mov.s   $f10, $f14
        l.s     $f4, NORMAL+Z($a2)
        b       .Laxis_chosen
.Lseen_along_x:
        addiu   $t0, $a2, VERTEX_Z
        mov.s   $f10, $f2
        l.s     $f4, NORMAL+X($a2)
        neg.s   $f4, $f4                        # seen along x, the vertices wind the other way
.Laxis_chosen:
        mfc1    $t1, $f4
        and     $t1, $t1, 0x80000000
        leave_if_outside VERTEX_1, VERTEX_2
        leave_if_outside VERTEX_2, VERTEX_3
        leave_if_outside VERTEX_3, VERTEX_1
        li      $v0, 0
.Lside_known:
        jr      $ra

# push_position(position $a0, height above it $a1, radius $a2) -> the last wall kept $v0, or 0
push_position:
        enter   QUERY_SIZE, $ra, $s0
        move    $s0, $a0
        copy_vector LOCALS, $sp, 0, $s0
        sw      $a1, LOCALS+QUERY_HEIGHT($sp)
        addiu   $a0, $sp, LOCALS
        jal     begin_wall_query
        beqz    $v0, .Lposition_pushed
        mtc1    $a2, $f12
        jal     push_out_of_walls
        copy_vector 0, $s0, LOCALS, $sp
        beqz    $v0, .Lposition_pushed
        lh      $t0, LOCALS+QUERY_KEPT($sp)
        sll     $t0, $t0, 2
        addu    $t0, $t0, $sp
        lw      $v0, LOCALS+QUERY_WALLS-4($t0)
.Lposition_pushed:
        leave   QUERY_SIZE, $ra, $s0
