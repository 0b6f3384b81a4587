# Moving Mario through the air: a frame is four quarter steps.

# air_step(mario $a0, what he may grab $a1) -> the last result that was not STEP_NOTHING $v0
#   $s0 mario       $s1 what he may grab       $s2 quarters left       $s3 result
air_step:
        enter   16, $ra, $s0, $s1, $s2, $s3
        move    $s0, $a0
        move    $s1, $a1
        li      $s2, 4
        li      $s3, STEP_NOTHING

.Lnext_quarter:
        li.s    $f8, 4.0
        .irp axis, X, Y, Z
        l.s     $f4, VEL+\axis($s0)
        div.s   $f4, $f4, $f8
        l.s     $f6, POS+\axis($s0)
        add.s   $f6, $f6, $f4
        s.s     $f6, LOCALS+\axis($sp)
        .endr
        move    $a0, $s0
        addiu   $a1, $sp, LOCALS
        move    $a2, $s1
        jal     air_quarter_step
        beq     $v0, STEP_NOTHING, .Lquarter_done
        move    $s3, $v0
        bne     $v0, STEP_HIT_WALL, .Lmoved     # after a wall, and only then, the other quarters still run
.Lquarter_done:
        addiu   $s2, $s2, -1
        bnez    $s2, .Lnext_quarter

.Lmoved:
        l.s     $f4, VEL+Y($s0)
        with 0.0, if_less $f4, $f18, .Lpeak_kept
        lw      $t0, POS+Y($s0)
        sw      $t0, PEAK_HEIGHT($s0)
.Lpeak_kept:
        lw      $t0, FLOOR($s0)                 # all that matters of choosing the floor's sound: a NaN height traps
        beqz    $t0, .Lsound_chosen
        l.s     $f4, FLOOR_HEIGHT($s0)
        c.lt.s  $f4, $f4
.Lsound_chosen:
        move    $a0, $s0
        lw      $t0, ACTION($s0)
        beq     $t0, FLYING, .Lgravity_applied
        jal     apply_gravity
.Lgravity_applied:
        move    $a0, $s0
        jal     apply_vertical_wind

        lw      $t0, OBJECT($s0)
        copy_vector DRAWN_POS, $t0, POS, $s0
        lh      $t1, FACE_YAW($s0)
        sh      $zero, DRAWN_PITCH($t0)
        sh      $t1, DRAWN_YAW($t0)
        sh      $zero, DRAWN_ROLL($t0)
        move    $v0, $s3
        leave   16, $ra, $s0, $s1, $s2, $s3

# The locals of air_quarter_step.
        .equ TARGET,            LOCALS          # where the walls have pushed the intended position
        .equ FOUND_FLOOR,       LOCALS + 12
        .equ FOUND_HEIGHT,      LOCALS + 16
        .equ FOUND_CEILING,     LOCALS + 20
        .equ LEDGE,             LOCALS + 24
        .equ LEDGE_FLOOR,       LOCALS + 36
        .equ QUARTER_LOCALS,    40

# Leaves the last wall kept in $v0, or 0.
        .macro push_target height, radius
        addiu   $a0, $sp, TARGET
        li.s    $a1, \height
        li.s    $a2, \radius
        jal     push_position
        .endm

# Leaves the ceiling's height in $f0. It is looked for from the floor, not from Mario.
        .macro find_floor_and_ceiling
        l.s     $f12, TARGET+X($sp)
        l.s     $f14, TARGET+Y($sp)
        lw      $a2, TARGET+Z($sp)
        addiu   $a3, $sp, FOUND_FLOOR
        jal     find_floor
        s.s     $f0, FOUND_HEIGHT($sp)
        l.s     $f12, TARGET+X($sp)
        with 80.0, add.s $f14, $f0, $f18
        lw      $a2, TARGET+Z($sp)
        addiu   $a3, $sp, FOUND_CEILING
        jal     find_ceil
        .endm

        .macro adopt_found_floor
        lw      $t0, FOUND_FLOOR($sp)
        sw      $t0, FLOOR($s0)
        lw      $t0, FOUND_HEIGHT($sp)
        sw      $t0, FLOOR_HEIGHT($s0)
        .endm

# air_quarter_step(mario $a0, intended position $a1, what he may grab $a2) -> STEP_... $v0
#   $s0 mario       $s1 intended position       $s2 what he may grab       $s3 upper wall       $s4 lower wall
air_quarter_step:
        enter   QUARTER_LOCALS, $ra, $s0, $s1, $s2, $s3, $s4
        move    $s0, $a0
        move    $s1, $a1
        move    $s2, $a2

        copy_vector TARGET, $sp, 0, $s1
        push_target 150.0, 50.0
        move    $s3, $v0
        push_target 30.0, 50.0
        move    $s4, $v0
        find_floor_and_ceiling

        sw      $zero, WALL($s0)
        l.s     $f4, TARGET+Y($sp)
        l.s     $f6, FOUND_HEIGHT($sp)
        lw      $t0, FOUND_FLOOR($sp)
        beqz    $t0, .Lblocked
        if_at_most $f4, $f6, .Lland
        with 160.0, add.s $f8, $f4, $f18
        if_greater $f8, $f0, .Lhit_ceiling

        andi    $t0, $s2, MAY_GRAB_LEDGE
        beqz    $t0, .Lmove
        bnez    $s3, .Lmove
        bnez    $s4, .Ltry_ledge

.Lmove:
        copy_vector POS, $s0, TARGET, $sp
        adopt_found_floor
        move    $a0, $s3
        bnez    $a0, .Ltouch_wall
        move    $a0, $s4
        beqz    $a0, .Lnothing

.Ltouch_wall:
        sw      $a0, WALL($s0)
        lh      $t0, TYPE($a0)
        li      $v0, STEP_LAVA_WALL
        beq     $t0, BURNING, .Lquarter_result
        jal     yaw_of_normal
        lh      $t0, FACE_YAW($s0)
        subu    $t0, $v0, $t0
        wrap_to_short $t0
        blt     $t0, -0x6000, .Lhead_on
        ble     $t0, 0x6000, .Lnothing
.Lhead_on:
        lw      $t0, FLAGS($s0)
        or      $t0, $t0, FLAG_HIT_WALL
        sw      $t0, FLAGS($s0)
        li      $v0, STEP_HIT_WALL
        b       .Lquarter_result

.Lland:
        # The pedro branch: with too little room he lands at the new floor's height, but stays where he was.
        sub.s   $f8, $f0, $f6
        with 160.0, if_at_most $f8, $f18, .Llanded
        copy_vector POS, $s0, TARGET, $sp
        adopt_found_floor
.Llanded:
        s.s     $f6, POS+Y($s0)
        li      $v0, STEP_LANDED
        b       .Lquarter_result

.Lhit_ceiling:
        l.s     $f8, VEL+Y($s0)
        with 0.0, if_less $f8, $f18, .Lblocked
        sw      $zero, VEL+Y($s0)
        andi    $t0, $s2, MAY_HANG
        beqz    $t0, .Lnothing
        lw      $t0, CEIL($s0)                  # the ceiling from the start of the frame, not the one that he hit
        beqz    $t0, .Lnothing
        lh      $t0, TYPE($t0)
        li      $v0, STEP_HANGING
        beq     $t0, HANGABLE, .Lquarter_result
        b       .Lnothing

.Lblocked:
        # No floor there, or falling into a ceiling: he moves only vertically, as far as the floor that he had.
        l.s     $f6, FLOOR_HEIGHT($s0)
        if_at_most $f4, $f6, .Llanded
        s.s     $f4, POS+Y($s0)
        li      $v0, STEP_HIT_WALL
        b       .Lquarter_result

.Ltry_ledge:
        # A wall at his feet and none at his head. He must not be rising, nor have been pushed the way he is going.
        l.s     $f8, VEL+Y($s0)
        mtc1    $zero, $f2
        if_greater $f8, $f2, .Lmiss_ledge
        .macro push_along_velocity to, axis
        l.s     \to, TARGET+\axis($sp)
        l.s     $f10, \axis($s1)
        sub.s   \to, \to, $f10
        l.s     $f10, VEL+\axis($s0)
        mul.s   \to, \to, $f10
        .endm
        push_along_velocity $f6, X
        push_along_velocity $f8, Z
        add.s   $f6, $f6, $f8
        if_greater $f6, $f2, .Lmiss_ledge

        .irp axis, X, Z                         # the ledge is 60 into the wall
        l.s     $f6, NORMAL+\axis($s4)
        with 60.0, mul.s $f6, $f6, $f18
        l.s     $f8, TARGET+\axis($sp)
        sub.s   $f8, $f8, $f6
        s.s     $f8, LEDGE+\axis($sp)
        .endr
        l.s     $f12, LEDGE+X($sp)
        with 160.0, add.s $f14, $f4, $f18
        lw      $a2, LEDGE+Z($sp)
        addiu   $a3, $sp, LEDGE_FLOOR
        jal     find_floor
        s.s     $f0, LEDGE+Y($sp)
        l.s     $f4, TARGET+Y($sp)
        sub.s   $f4, $f0, $f4
        with 100.0, if_at_most $f4, $f18, .Lmiss_ledge

        copy_vector POS, $s0, LEDGE, $sp
        s.s     $f0, FLOOR_HEIGHT($s0)
        lw      $a0, LEDGE_FLOOR($sp)
        sw      $a0, FLOOR($s0)
        jal     yaw_of_normal
        sh      $v0, FLOOR_YAW($s0)
        move    $a0, $s4
        jal     yaw_of_normal
        xori    $v0, $v0, 0x8000
        sh      $v0, FACE_YAW($s0)
        sh      $zero, FACE_PITCH($s0)
        li      $v0, STEP_LEDGE
        b       .Lquarter_result

.Lmiss_ledge:
        # The low wall pushed him, but is never hit.
        copy_vector POS, $s0, TARGET, $sp
        adopt_found_floor
.Lnothing:
        li      $v0, STEP_NOTHING
.Lquarter_result:
        leave   QUARTER_LOCALS, $ra, $s0, $s1, $s2, $s3, $s4
