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
