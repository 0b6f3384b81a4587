# Mario, who can only fall and land. Both are as in the original.

        .equ PREVIOUS_ACTION,   0x10
        .equ CEIL_HEIGHT,       0x6C
        .equ WATER_LEVEL,       0x76
        .equ ANIMATION_LIST,    0xA0
        .equ STARS,             0xAA
        .equ HEALTH,            0xAE
        .equ HEAL_COUNTER,      0xB3
        .equ IS_DRAWN,          0x02            # these two are of his object
        .equ ANIMATION_ID,      0x38
        .equ CAMERA_YAW,        0x02

        .equ FREEFALL,          0x0100088C
        .equ FREEFALL_LAND,     0x04000471
        .equ FLAGS_CAP_ON,      0x00000011

        .equ ANIMATION_COUNT,   209
        .equ FALLING,           86              # it has one frame, so it never advances

# The list names a table and what was last loaded. The table gives each animation's place and size.
animation_list:
        .word   animation_table, 1 + FALLING
animation_table:
        .word   ANIMATION_COUNT, 0
        .set    .Lplace, 1
        .rept   ANIMATION_COUNT
        .word   .Lplace, 1
        .set    .Lplace, .Lplace + 1
        .endr

init_mario:
        la      $a0, gMarioStates
        sw      $a0, MARIO_POINTER
        la      $t0, mario_object
        sw      $t0, OBJECT($a0)
        sw      $t0, MARIO_OBJECT
        li      $t1, FALLING
        sh      $t1, ANIMATION_ID($t0)
        li      $t1, 1
        sh      $t1, IS_DRAWN($t0)
        la      $t0, animation_list
        sw      $t0, ANIMATION_LIST($a0)
        la      $t0, body
        sw      $t0, BODY($a0)
        li      $t0, FREEFALL
        sw      $t0, ACTION($a0)
        li      $t0, FLAGS_CAP_ON
        sw      $t0, FLAGS($a0)
        li      $t0, 0x880
        sh      $t0, HEALTH($a0)
        li      $t0, -11000
        sh      $t0, WATER_LEVEL($a0)
        lw      $t0, gSaveBuffer
        sh      $t0, STARS($a0)
        li.s    $t0, 700.0
        sw      $t0, POS+Y($a0)
        sw      $t0, PEAK_HEIGHT($a0)
        j       copy_mario_state_to_object

# One axis of the stick as a float, less the dead zone.
        .macro read_axis to, axis
        lh      $t0, gControllers+\axis
        addiu   $t1, $t0, 6
        ble     $t0, -8, 1f
        addiu   $t1, $t0, -6
        bge     $t0, 8, 1f
        li      $t1, 0
1:      int_to_float \to, $t1
        .endm

# sense_pad(mario $a0). Keeps $a0.
#   $f14, $f12 the stick's x and y       $f0 its reach
sense_pad:
        enter   0, $ra
        lhu     $t0, gControllers+HELD
        andi    $t0, $t0, BUTTON_A
        srl     $t0, $t0, 8                     # to INPUT_A_HELD
        sh      $t0, INPUT($a0)

        read_axis $f14, STICK_X
        read_axis $f12, STICK_Y
        mul.s   $f0, $f14, $f14
        mul.s   $f2, $f12, $f12
        add.s   $f0, $f0, $f2
        sqrt.s  $f0, $f0
        with 64.0, if_at_most $f0, $f18, .Lwithin_reach
        div.s   $f2, $f18, $f0
        mul.s   $f14, $f14, $f2
        mul.s   $f12, $f12, $f2
        mov.s   $f0, $f18
.Lwithin_reach:
        div.s   $f0, $f0, $f18
        mul.s   $f0, $f0, $f0
        with 32.0, mul.s $f0, $f0, $f18
        s.s     $f0, INTENDED_MAG($a0)

        lh      $v0, FACE_YAW($a0)
        with 0.0, if_at_most $f0, $f18, .Lintent_known
        lhu     $t0, INPUT($a0)
        ori     $t0, $t0, INPUT_STICK
        sh      $t0, INPUT($a0)
        neg.s   $f12, $f12
        jal     atan2s
        lh      $t0, camera+CAMERA_YAW
        addu    $v0, $v0, $t0
.Lintent_known:
        sh      $v0, INTENDED_YAW($a0)
        leave   0, $ra

# execute_mario_action(): one frame of falling. The level has no walls, and he never gets as far as its edge.
#   $s0 mario
execute_mario_action:
        enter   0, $ra, $s0
        la      $s0, gMarioStates
        move    $a0, $s0
        jal     sense_pad
        jal     take_coin

        l.s     $f12, POS+X($s0)
        l.s     $f14, POS+Y($s0)
        lw      $a2, POS+Z($s0)
        addiu   $a3, $s0, FLOOR
        jal     find_floor
        s.s     $f0, FLOOR_HEIGHT($s0)
        l.s     $f12, POS+X($s0)
        with 80.0, add.s $f14, $f0, $f18
        lw      $a2, POS+Z($s0)
        addiu   $a3, $s0, CEIL
        jal     find_ceil
        s.s     $f0, CEIL_HEIGHT($s0)
        lw      $a0, FLOOR($s0)
        jal     yaw_of_normal
        sh      $v0, FLOOR_YAW($s0)

        move    $a0, $s0
        jal     update_air_without_turn
        move    $a0, $s0
        li      $a1, MAY_GRAB_LEDGE
        jal     air_step
        bne     $v0, STEP_LANDED, .Lstill_falling
        li      $t0, FREEFALL
        sw      $t0, PREVIOUS_ACTION($s0)
        li      $t0, FREEFALL_LAND
        sw      $t0, ACTION($s0)
.Lstill_falling:
        leave   0, $ra, $s0
