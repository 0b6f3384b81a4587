# yaw_of_normal(surface $a0) -> $v0
yaw_of_normal:
        l.s     $f12, NORMAL+Z($a0)
        l.s     $f14, NORMAL+X($a0)
        # Falls through.

# atan2s(z $f12, x $f14) -> $v0: the yaw of a direction. The table covers an eighth of a turn, and the rest is mirrored.
# Keeps $a0 and $f0.
atan2s:
        abs.s   $f4, $f14                       # the smaller part
        abs.s   $f6, $f12                       # the larger part
        li      $t0, 0                          # yaw = $t0 + $t1 * entry
        li      $t1, 1
        if_at_least $f6, $f4, .Lordered
        abs.s   $f4, $f12
        abs.s   $f6, $f14
        li      $t0, 0x4000
        li      $t1, -1
.Lordered:
        li      $v0, 0
        mtc1    $zero, $f8
        if_at_most $f6, $f8, .Lyaw_found
        div.s   $f4, $f4, $f6
        with 1024.0, mul.s $f4, $f4, $f18
        with 0.5, add.s $f4, $f4, $f18
        float_to_int $t2, $f4
        sll     $t2, $t2, 1
        lhu     $v0, arctangent_table($t2)
        mult    $v0, $t1
        mflo    $v0
        addu    $v0, $v0, $t0

        if_at_least $f12, $f8, .Lz_mirrored
        li      $t0, 0x8000
        subu    $v0, $t0, $v0
.Lz_mirrored:
        if_at_least $f14, $f8, .Lyaw_found
        negu    $v0, $v0
.Lyaw_found:
        wrap_to_short $v0
        jr      $ra

# A rotation has a row for each of x, y and z: the weights of a vector's own three coordinates.
        .equ ROW_SIZE,          12
        .equ ROTATION_SIZE,     3 * ROW_SIZE

# An object's angles, as the arguments of make_rotation.
        .macro load_angles object
        lw      $a1, OBJECT_PITCH(\object)
        lw      $a2, OBJECT_YAW(\object)
        lw      $a3, OBJECT_ROLL(\object)
        .endm

        .macro store_product row, column, a, b
        mul.s   $f4, \a, \b
        s.s     $f4, \row/4*ROW_SIZE+\column($a0)
        .endm

# The product of $f8 and `a`, with that of `b` and `c` added or taken away.
        .macro store_mixed row, column, a, operation, b, c
        mul.s   $f4, $f8, \a
        mul.s   $f6, \b, \c
        \operation $f4, $f4, $f6
        s.s     $f4, \row/4*ROW_SIZE+\column($a0)
        .endm

# make_rotation(where it goes $a0, pitch $a1, yaw $a2, roll $a3): by the roll first and by the yaw last. Keeps $a0.
#   $f0, $f2 sine and cosine of the pitch       $f10, $f12 of the yaw       $f14, $f16 of the roll
make_rotation:
        sine_and_cosine $f0, $f2, $a1
        sine_and_cosine $f10, $f12, $a2
        sine_and_cosine $f14, $f16, $a3

        mul.s   $f8, $f0, $f10
        store_mixed X, X, $f14, add.s, $f12, $f16
        store_mixed X, Y, $f16, sub.s, $f12, $f14
        store_product X, Z, $f2, $f10

        store_product Y, X, $f2, $f14
        store_product Y, Y, $f2, $f16
        neg.s   $f4, $f0
        s.s     $f4, ROW_SIZE+Z($a0)

        mul.s   $f8, $f0, $f12
        store_mixed Z, X, $f14, sub.s, $f10, $f16
        store_mixed Z, Y, $f16, add.s, $f10, $f14
        store_product Z, Z, $f2, $f12
        jr      $ra
