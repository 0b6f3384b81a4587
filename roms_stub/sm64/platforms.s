# What a platform does to Mario as he stands on it.

# The locals of ride_platform.
        .equ OFFSET,            LOCALS          # from the platform's origin
        .equ TURN,              LOCALS + 12
        .equ RIDE_LOCALS,       12 + ROTATION_SIZE

# ride_platform(not used $a0, platform $a1). The original can carry other riders too, and $a0 says that it is Mario.
#   $s0 mario       $s1 platform
ride_platform:
        enter   RIDE_LOCALS, $ra, $s0, $s1
        lw      $s0, MARIO_POINTER
        move    $s1, $a1
        .irp axis, X, Z                         # its rise and fall are left to his own step
        l.s     $f4, POS+\axis($s0)
        l.s     $f6, OBJECT_VEL+\axis($s1)
        add.s   $f4, $f4, $f6
        s.s     $f4, POS+\axis($s0)
        .endr

        lh      $t0, OBJECT_SPIN+X+2($s1)       # only the low half of each word counts
        lh      $t1, OBJECT_SPIN+Y+2($s1)
        lh      $t2, OBJECT_SPIN+Z+2($s1)
        or      $t3, $t0, $t1
        or      $t3, $t3, $t2
        beqz    $t3, .Lridden
        lh      $t3, FACE_YAW($s0)
        addu    $t3, $t3, $t1
        sh      $t3, FACE_YAW($s0)

        .irp axis, X, Y, Z
        l.s     $f4, POS+\axis($s0)
        l.s     $f6, OBJECT_POS+\axis($s1)
        sub.s   $f4, $f4, $f6
        s.s     $f4, OFFSET+\axis($sp)
        .endr

        # Undo the rotation that it had a frame ago, by reading the matrix down its columns. Then apply today's.
        load_angles $s1
        subu    $a1, $a1, $t0
        subu    $a2, $a2, $t1
        subu    $a3, $a3, $t2
        addiu   $a0, $sp, TURN
        jal     make_rotation
        li      $a1, 4
        li      $a2, ROW_SIZE
        addiu   $a3, $sp, OFFSET
        jal     turn_vector

        load_angles $s1
        addiu   $a0, $sp, TURN
        jal     make_rotation
        li      $a1, ROW_SIZE
        li      $a2, 4
        addiu   $a3, $sp, OFFSET
        jal     turn_vector

        .irp axis, X, Y, Z
        l.s     $f4, OBJECT_POS+\axis($s1)
        l.s     $f6, OFFSET+\axis($sp)
        add.s   $f4, $f4, $f6
        s.s     $f4, POS+\axis($s0)
        .endr
.Lridden:
        leave   RIDE_LOCALS, $ra, $s0, $s1

# turn_vector(rotation $a0, bytes from one row to the next $a1, from one weight to the next $a2, vector $a3), in place
turn_vector:
        l.s     $f0, X($a3)
        l.s     $f2, Y($a3)
        l.s     $f4, Z($a3)
        .irp axis, X, Y, Z
        l.s     $f6, 0($a0)
        mul.s   $f6, $f6, $f0
        move    $t0, $a0
        .irp coordinate, $f2, $f4
        addu    $t0, $t0, $a2
        l.s     $f8, 0($t0)
        mul.s   $f8, $f8, \coordinate
        add.s   $f6, $f6, $f8
        .endr
        s.s     $f6, \axis($a3)
        addu    $a0, $a0, $a1
        .endr
        jr      $ra
