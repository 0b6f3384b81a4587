# What takes the place of the real game's routines that need hardware. The host points each at one of these.

        .text

# For sound, the camera and effects.
do_nothing:
        li      $v0, 0
        li      $v1, 0
        jr      $ra

        .equ SPARE_OBJECT,      0x80817800

# For what spawns an object. The caller may write to the result, which nothing reads.
give_spare_object:
        li      $v0, SPARE_OBJECT
        jr      $ra

# Goes on at $k0 with $k1 as the return address, after the host has stopped the game to run one instruction.
resume:
        move    $ra, $k1
        jr      $k0

        .equ LIST_TABLE,        0
        .equ LIST_LOADED,       4
        .equ LIST_BUFFER,       8
        .equ TABLE_COUNT,       0
        .equ TABLE_ENTRIES,     8               # offset from the table, and size
        .equ HEADER_VALUES,     0x0C            # these two are offsets from the header
        .equ HEADER_INDEX,      0x10

# load_animation(list $a0, id $a1) -> whether it was loaded just now $v0
# The game copies a whole animation from the cartridge. Ours are in memory already, so only the header moves.
load_animation:
        li      $v0, 0
        lw      $t0, LIST_TABLE($a0)
        lw      $t1, TABLE_COUNT($t0)
        bgeu    $a1, $t1, .Lloaded
        sll     $t1, $a1, 3
        addu    $t1, $t1, $t0
        lw      $t1, TABLE_ENTRIES($t1)
        addu    $t0, $t0, $t1
        lw      $t1, LIST_LOADED($a0)
        beq     $t0, $t1, .Lloaded

        sw      $t0, LIST_LOADED($a0)
        lw      $t1, LIST_BUFFER($a0)
        .irp offset, 0, 4, 8
        lw      $t2, \offset($t0)
        sw      $t2, \offset($t1)
        .endr
        subu    $t3, $t0, $t1
        .irp offset, HEADER_VALUES, HEADER_INDEX
        lw      $t2, \offset($t0)
        addu    $t2, $t2, $t3
        sw      $t2, \offset($t1)
        .endr
        li      $v0, 1
.Lloaded:
        jr      $ra
