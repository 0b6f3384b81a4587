# The terrain loader. It reads the game's stream of 16-bit words, so the host lays out a world in one way for this code
# and for the original's.

        .equ VERTEX_LIST,       0x40            # count, then x, y, z for each
        .equ END_OF_TRIANGLES,  0x41            # water boxes follow, which nothing here needs
        .equ CELL_MARGIN,       50

# load_terrain(unused $a0, words $a1): empties both grids, and fills the level's.
load_terrain:
        sw      $zero, SURFACE_COUNT
        sw      $zero, NODE_COUNT
        li      $t0, GRID
        addiu   $t1, $t0, 2 * GRID_SIZE
.Lempty_list:
        sw      $zero, NEXT($t0)
        addiu   $t0, $t0, NODE_SIZE
        bne     $t0, $t1, .Lempty_list
        li      $a3, 0
        # Falls through.

# load_groups(words $a1, vertices $a2 until the words give others, grid's offset from the level's $a3). Any word but the
# two above is a surface type, followed by a count and that many triangles.
#   $s0 next word       $s1 vertices       $s2 type       $s3 triangles left       $s4 words a triangle
load_groups:
        enter   0, $ra, $s0, $s1, $s2, $s3, $s4
        move    $s0, $a1
        move    $s1, $a2
.Lnext_group:
        lh      $s2, 0($s0)
        beq     $s2, END_OF_TRIANGLES, .Lterrain_loaded
        lh      $s3, 2($s0)
        addiu   $s0, $s0, 4
        bne     $s2, VERTEX_LIST, .Ltriangle_group
        move    $s1, $s0
        mul     $t0, $s3, VERTEX_SIZE
        addu    $s0, $s0, $t0
        b       .Lnext_group

.Ltriangle_group:
        li      $s4, 4                          # wind, flowing water and moving sand carry a force
        .irp type, 0x04, 0x0E, 0x24, 0x25, 0x27, 0x2C, 0x2D
        beq     $s2, \type, .Lnext_triangle
        .endr
        li      $s4, 3
.Lnext_triangle:
        beqz    $s3, .Lnext_group
        lw      $t0, SURFACE_COUNT
        mul     $t0, $t0, SURFACE_SIZE
        lw      $a0, SURFACE_POOL
        addu    $a0, $a0, $t0
        sh      $s2, TYPE($a0)
        sh      $zero, SURFACE_FLAGS($a0)
        sh      $zero, FORCE($a0)
        beq     $s4, 3, .Lcopy_vertices
        lh      $t0, 6($s0)
        sh      $t0, FORCE($a0)
.Lcopy_vertices:
        .irp corner, 0, 1, 2
        lh      $t0, 2*\corner($s0)
        mul     $t0, $t0, VERTEX_SIZE
        addu    $t0, $t0, $s1
        .irp axis, VERTEX_X, VERTEX_Y, VERTEX_Z
        lh      $t1, \axis($t0)
        sh      $t1, VERTEX_1+VERTEX_SIZE*\corner+\axis($a0)
        .endr
        .endr
        jal     add_surface
        sll     $t0, $s4, 1
        addu    $s0, $s0, $t0
        addiu   $s3, $s3, -1
        b       .Lnext_triangle

.Lterrain_loaded:
        leave   0, $ra, $s0, $s1, $s2, $s3, $s4

# One part of (v2 - v1) x (v3 - v2) for surface $a0, in integers that wrap.
        .macro cross_product to, first, second
        .macro edge_part register, from, axis
        lh      \register, \from+VERTEX_SIZE+\axis($a0)
        lh      $t9, \from+\axis($a0)
        subu    \register, \register, $t9
        .endm
        edge_part $t0, VERTEX_1, \first
        edge_part $t1, VERTEX_2, \second
        edge_part $t2, VERTEX_1, \second
        edge_part $t3, VERTEX_2, \first
        .purgem edge_part
        mult    $t0, $t1
        mflo    $t0
        mult    $t2, $t3
        mflo    $t2
        subu    $t0, $t0, $t2
        int_to_float \to, $t0
        .endm

# add_surface(surface $a0, grid's offset $a3): completes it from its vertices and enters it in the grid. One without
# area is dropped. Keeps $a3.
#   $s0 list within a cell       $s1 direction of the sort       $s2, $s3 first and last column       $s4 last row
add_surface:
        enter   0, $ra, $s0, $s1, $s2, $s3, $s4
        cross_product $f4, VERTEX_Y, VERTEX_Z
        cross_product $f6, VERTEX_Z, VERTEX_X
        cross_product $f8, VERTEX_X, VERTEX_Y
        mul.s   $f0, $f4, $f4
        mul.s   $f2, $f6, $f6
        add.s   $f0, $f0, $f2
        mul.s   $f2, $f8, $f8
        add.s   $f0, $f0, $f2
        sqrt.s  $f0, $f0
        with 0.0, if_at_most $f0, $f18, .Lsurface_done
        lw      $t0, SURFACE_COUNT
        addiu   $t0, $t0, 1
        sw      $t0, SURFACE_COUNT

        with 1.0, div.s $f0, $f18, $f0
        mul.s   $f4, $f4, $f0
        s.s     $f4, NORMAL+X($a0)
        mul.s   $f6, $f6, $f0
        s.s     $f6, NORMAL+Y($a0)
        mul.s   $f8, $f8, $f0
        s.s     $f8, NORMAL+Z($a0)

        load_short_as_float $f0, VERTEX_1+VERTEX_X($a0)
        mul.s   $f0, $f4, $f0
        load_short_as_float $f2, VERTEX_1+VERTEX_Y($a0)
        mul.s   $f2, $f6, $f2
        add.s   $f0, $f0, $f2
        load_short_as_float $f2, VERTEX_1+VERTEX_Z($a0)
        mul.s   $f2, $f8, $f2
        add.s   $f0, $f0, $f2
        neg.s   $f0, $f0
        s.s     $f0, PLANE_OFFSET($a0)

        addiu   $a1, $a0, VERTEX_Y
        jal     extent
        addiu   $v0, $v0, -5
        sh      $v0, LOWEST_Y($a0)
        addiu   $v1, $v1, 5
        sh      $v1, HIGHEST_Y($a0)

        # The original compares doubles. As floats, 0.01 rounds down and 0.707 up, which decides the ties here.
        li      $s0, FLOORS
        li      $s1, 1
        with 0.01, if_greater $f6, $f18, .Lkind_known
        li      $s0, CEILINGS
        li      $s1, -1
        with -0.01, if_less $f6, $f18, .Lkind_known
        li      $s0, WALLS
        li      $s1, 0
        abs.s   $f4, $f4
        with 0.707, if_less $f4, $f18, .Lkind_known
        li      $t0, FACES_ALONG_X
        sb      $t0, SURFACE_FLAGS($a0)

.Lkind_known:
        addiu   $a1, $a0, VERTEX_X
        jal     cell_range
        move    $s2, $v0
        move    $s3, $v1
        addiu   $a1, $a0, VERTEX_Z
        jal     cell_range
        move    $t4, $v0
        move    $s4, $v1
.Lnext_row:
        bgt     $t4, $s4, .Lsurface_done
        move    $t3, $s2
.Lnext_column:
        bgt     $t3, $s3, .Lrow_done
        jal     cell_address
        addu    $a1, $v0, $s0
        addu    $a1, $a1, $a3
        move    $a2, $s1
        jal     insert_in_list
        addiu   $t3, $t3, 1
        b       .Lnext_column
.Lrow_done:
        addiu   $t4, $t4, 1
        b       .Lnext_row
.Lsurface_done:
        leave   0, $ra, $s0, $s1, $s2, $s3, $s4

# extent(surface plus VERTEX_X, _Y or _Z $a1) -> least $v0 and greatest $v1 of that coordinate
extent:
        lh      $v0, VERTEX_1($a1)
        move    $v1, $v0
        .irp vertex, VERTEX_2, VERTEX_3
        lh      $t0, \vertex($a1)
        bge     $t0, $v0, 1f
        move    $v0, $t0
1:      ble     $t0, $v1, 2f
        move    $v1, $t0
2:
        .endr
        jr      $ra

# Measures a coordinate from the map's low edge. The sum wraps, and what is then negative counts as 0.
        .macro from_map_edge register
        addiu   \register, \register, MAP_EDGE
        wrap_to_short \register
        bgez    \register, 1f
        li      \register, 0
1:
        .endm

# cell_range(as for extent) -> first $v0 and last $v1 cell on that axis
cell_range:
        enter   0, $ra
        jal     extent
        from_map_edge $v0
        addiu   $v0, $v0, -CELL_MARGIN
        sra     $v0, $v0, CELL_SHIFT
        bgez    $v0, .Lfirst_cell_known
        li      $v0, 0
.Lfirst_cell_known:
        from_map_edge $v1
        addiu   $v1, $v1, CELL_MARGIN - 1
        sra     $v1, $v1, CELL_SHIFT
        blt     $v1, GRID_WIDTH, .Llast_cell_known
        li      $v1, GRID_WIDTH - 1
.Llast_cell_known:
        leave   0, $ra

# $register = the key by which a surface is sorted: the height of its first vertex, times $a2.
        .macro sort_key register, surface
        lh      \register, VERTEX_1+VERTEX_Y(\surface)
        mult    \register, $a2
        mflo    \register
        wrap_to_short \register
        .endm

# insert_in_list(surface $a0, list $a1, direction $a2): after every surface whose key is no less. Keeps $a0, $t3, $t4.
insert_in_list:
        sort_key $t0, $a0
.Lfind_place:
        move    $t1, $a1
        lw      $a1, NEXT($t1)
        beqz    $a1, .Lplace_found
        lw      $t2, SURFACE($a1)
        sort_key $t2, $t2
        ble     $t0, $t2, .Lfind_place
.Lplace_found:
        lw      $t0, NODE_COUNT
        addiu   $t2, $t0, 1
        sw      $t2, NODE_COUNT
        sll     $t0, $t0, 3
        lw      $t2, NODE_POOL
        addu    $t2, $t2, $t0
        sw      $a1, NEXT($t2)
        sw      $a0, SURFACE($t2)
        sw      $t2, NEXT($t1)
        jr      $ra
