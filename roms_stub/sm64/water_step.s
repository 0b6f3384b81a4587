# Moving Mario through water: a frame is one step.

# It has the first four locals of air_quarter_step, and uses that routine's macros.
        .equ WATER_LOCALS,      24

# water_step(mario $a0) -> SWIM_... $v0
#   $s0 mario       $s1 result
water_step:
        enter   WATER_LOCALS, $ra, $s0, $s1
        move    $s0, $a0
        copy_vector TARGET, $sp, VEL, $s0
        lw      $t0, ACTION($s0)
        andi    $t0, $t0, IS_SWIMMING
        beqz    $t0, .Lstep_known
        addiu   $a1, $sp, TARGET
        jal     add_currents
.Lstep_known:
        .irp axis, X, Z, Y                      # y last, so that it stays in $f4
        l.s     $f4, POS+\axis($s0)
        l.s     $f6, TARGET+\axis($sp)
        add.s   $f4, $f4, $f6
        s.s     $f4, TARGET+\axis($sp)
        .endr

        lh      $t0, WATER_LEVEL($s0)           # he floats with his feet 80 under
        addiu   $t0, $t0, -80
        int_to_float $f6, $t0
        if_at_most $f4, $f6, .Lunder_water
        s.s     $f6, TARGET+Y($sp)
        sw      $zero, VEL+Y($s0)
.Lunder_water:
        push_target 10.0, 110.0
        li      $s1, SWIM_NOTHING
        beqz    $v0, .Lwall_noted
        li      $s1, SWIM_HIT_WALL
.Lwall_noted:
        find_floor_and_ceiling
        lw      $t0, FOUND_FLOOR($sp)
        beqz    $t0, .Lswim_blocked

        # A floor or a ceiling moves him up or down by any amount, so long as he fits between them.
        l.s     $f4, TARGET+Y($sp)
        l.s     $f6, FOUND_HEIGHT($sp)
        li.s    $f10, 160.0
        if_less $f4, $f6, .Lraise_to_floor
        sub.s   $f8, $f0, $f4
        if_at_least $f8, $f10, .Lswim
        sub.s   $f4, $f0, $f10
        li      $s1, SWIM_HIT_CEILING
        b       .Lswim_if_room
.Lraise_to_floor:
        mov.s   $f4, $f6
        li      $s1, SWIM_HIT_FLOOR
.Lswim_if_room:
        sub.s   $f8, $f0, $f6
        if_at_least $f8, $f10, .Lswim
.Lswim_blocked:
        li      $s1, SWIM_BLOCKED
        b       .Lswum
.Lswim:
        s.s     $f4, TARGET+Y($sp)
        copy_vector POS, $s0, TARGET, $sp
        adopt_found_floor
.Lswum:
        lw      $t0, OBJECT($s0)
        copy_vector DRAWN_POS, $t0, POS, $s0
        move    $v0, $s1
        leave   WATER_LOCALS, $ra, $s0, $s1

# Adds the product of two floats to one coordinate of the step, $a1. Spoils the second.
        .macro add_to_step axis, a, b
        mul.s   \b, \a, \b
        l.s     $f18, \axis($a1)
        add.s   \b, $f18, \b
        s.s     \b, \axis($a1)
        .endm

# add_currents(mario $a0, step $a1): that of a floor of flowing water, and then each whirlpool's.
add_currents:
        enter   0, $ra
        lw      $t0, FLOOR($a0)
        lh      $t1, TYPE($t0)
        bne     $t1, FLOWING_WATER, .Lflow_added
        lb      $t1, FORCE($t0)                 # the high byte is the speed's class, and the low one the heading
        lb      $t1, flow_speeds($t1)
        int_to_float $f0, $t1
        lbu     $t1, FORCE+1($t0)
        sll     $t1, $t1, 8
        sine_and_cosine $f4, $f6, $t1
        add_to_step X, $f0, $f4
        add_to_step Z, $f0, $f6
.Lflow_added:
        .irp place, 0, 4
        lw      $a2, CURRENT_AREA
        lw      $a2, WHIRLPOOLS+\place($a2)
        jal     add_whirlpool
        .endr
        leave   0, $ra

flow_speeds:
        .byte   28, 12, 8, 4

        .macro hypotenuse to, a, b
        mul.s   $f4, \a, \a
        mul.s   $f6, \b, \b
        add.s   $f4, $f4, $f6
        sqrt.s  \to, $f4
        .endm

# add_whirlpool(mario $a0, step $a1, whirlpool or 0 $a2). Keeps $a0 and $a1.
#   $f0 distance, then the pull       $f2, $f14, $f16 the way to its centre       $t3 pitch       $t4 yaw
add_whirlpool:
        enter   0, $ra
        beqz    $a2, .Lwhirlpool_done
        .macro toward_centre to, axis, vertex_axis
        load_short_as_float \to, \vertex_axis($a2)
        l.s     $f4, POS+\axis($a0)
        sub.s   \to, \to, $f4
        .endm
        toward_centre $f2, X, VERTEX_X
        toward_centre $f14, Y, VERTEX_Y
        toward_centre $f16, Z, VERTEX_Z
        hypotenuse $f12, $f2, $f16
        hypotenuse $f0, $f12, $f14
        jal     atan2s
        move    $t3, $v0
        mov.s   $f12, $f16
        mov.s   $f14, $f2
        jal     atan2s

        # The pull is to one side of the centre: an eighth of a turn there, and less with distance.
        with 1000.0, add.s $f4, $f0, $f18
        with 8192000.0, div.s $f4, $f18, $f4
        float_to_int $t4, $f4
        subu    $t4, $v0, $t4

        # A jet has no calm eye, and no level widens it.
        li.s    $f6, 2000.0
        lh      $t0, WHIRLPOOL_STRENGTH($a2)
        bltz    $t0, .Lreach_known
        with 26.0, if_less $f0, $f18, .Lcalm
        lh      $t1, LEVEL_NUMBER
        bne     $t1, DIRE_DIRE_DOCKS, .Lreach_known
        lh      $t1, AREA_NUMBER
        bne     $t1, 2, .Lreach_known
        li.s    $f6, 4000.0
.Lreach_known:
        if_at_least $f0, $f6, .Lcalm
        div.s   $f4, $f0, $f6
        with 1.0, sub.s $f4, $f18, $f4
        int_to_float $f0, $t0
        mul.s   $f0, $f0, $f4
        b       .Lpull
.Lcalm:
        mtc1    $zero, $f0                      # still added, since that can change the sign of a zero
.Lpull:
        sine_and_cosine $f4, $f6, $t3
        add_to_step Y, $f0, $f4
        mul.s   $f0, $f0, $f6
        sine_and_cosine $f4, $f6, $t4
        add_to_step X, $f0, $f4
        add_to_step Z, $f0, $f6
.Lwhirlpool_done:
        leave   0, $ra
