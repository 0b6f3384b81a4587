# What changes Mario's velocity in the air.

# apply_gravity(mario $a0). The first rule that fits chooses the pull $f4 and the terminal speed $f6.
#   $f0 vertical speed       $f2 zero       $t0 action       $t1 flags       $t2 whether A is held
apply_gravity:
        l.s     $f0, VEL+Y($a0)
        mtc1    $zero, $f2
        lw      $t0, ACTION($a0)
        lw      $t1, FLAGS($a0)
        lhu     $t2, INPUT($a0)
        andi    $t2, $t2, INPUT_A_HELD
        li.s    $f6, -75.0

        bne     $t0, TWIRLING, .Lnot_twirling_down
        if_less $f0, $f2, .Ltwirl_down
.Lnot_twirling_down:
        li.s    $f4, 1.0
        beq     $t0, SHOT_FROM_CANNON, .Lfall
        li.s    $f4, 2.0
        beq     $t0, LONG_JUMP, .Lfall
        beq     $t0, SLIDE_KICK, .Lfall
        beq     $t0, SPIN_INTO_CAGE, .Lfall
        beq     $t0, LAVA_BOOST, .Lfall_lightly
        beq     $t0, FALL_AFTER_STAR, .Lfall_lightly
        l.s     $f4, BLOWN_GRAVITY($a0)
        beq     $t0, GETTING_BLOWN, .Lfall

        # Letting go of A cuts a rising jump short.
        andi    $t3, $t1, FLAG_JUMP_CAN_END
        beqz    $t3, .Lnot_cut_short
        and     $t3, $t0, IS_INTANGIBLE | IS_INVULNERABLE
        bnez    $t3, .Lnot_cut_short
        bnez    $t2, .Lnot_cut_short
        with 20.0, if_at_most $f0, $f18, .Lnot_cut_short
        and     $t3, $t0, HAS_JUMP_CONTROL
        beqz    $t3, .Lnot_cut_short
        with 4.0, div.s $f0, $f0, $f18
        b       .Lstore_vertical_speed

.Lnot_cut_short:
        andi    $t3, $t0, IS_METAL_IN_WATER
        bnez    $t3, .Lsink
        li.s    $f4, 4.0
        andi    $t3, $t1, FLAG_WING_CAP
        beqz    $t3, .Lfall
        if_at_least $f0, $f2, .Lfall
        beqz    $t2, .Lfall

        # Wings brake a faster fall by 2 a frame, instead of ending it at once.
        lw      $t3, BODY($a0)
        li      $t4, 1
        sb      $t4, WINGS_FLUTTER($t3)
        li.s    $f6, -37.5
        with 2.0, sub.s $f0, $f0, $f18
        if_at_least $f0, $f6, .Lstore_vertical_speed
        add.s   $f0, $f0, $f4
        if_at_most $f0, $f6, .Lstore_vertical_speed
        b       .Lterminal_speed

.Ltwirl_down:
        # The faster he spins, the less he weighs.
        li.s    $f4, 4.0
        lh      $t3, YAW_VEL($a0)
        ble     $t3, 1024, .Lfall
        int_to_float $f8, $t3
        with 1024.0, div.s $f8, $f18, $f8
        mul.s   $f4, $f4, $f8
        mul.s   $f6, $f6, $f8
        b       .Lfall
.Lsink:
        li.s    $f4, 1.6
        li.s    $f6, -16.0
        b       .Lfall
.Lfall_lightly:
        li.s    $f4, 3.2
        li.s    $f6, -65.0
.Lfall:
        sub.s   $f0, $f0, $f4
        if_at_least $f0, $f6, .Lstore_vertical_speed
.Lterminal_speed:
        mov.s   $f0, $f6
.Lstore_vertical_speed:
        s.s     $f0, VEL+Y($a0)
        jr      $ra

# apply_vertical_wind(mario $a0). The updraft is centred on y = -1500, and weakens above that.
apply_vertical_wind:
        lw      $t0, ACTION($a0)
        beq     $t0, GROUND_POUND, .Lwind_done
        l.s     $f4, POS+Y($a0)
        with 1500.0, add.s $f4, $f4, $f18
        lw      $t0, FLOOR($a0)
        lh      $t0, TYPE($t0)
        bne     $t0, VERTICAL_WIND, .Lwind_done
        with -3000.0, if_at_most $f4, $f18, .Lwind_done
        with 2000.0, if_at_least $f4, $f18, .Lwind_done

        li.s    $f6, 50.0                       # the speed that the wind can bring him to
        with 0.0, if_less $f4, $f18, .Llift
        with 200.0, add.s $f4, $f4, $f18
        with 10000.0, div.s $f6, $f18, $f4
.Llift:
        l.s     $f0, VEL+Y($a0)
        if_at_least $f0, $f6, .Lwind_done
        with 8.0, div.s $f4, $f6, $f18
        add.s   $f0, $f0, $f4
        if_at_most $f0, $f6, .Llifted
        mov.s   $f0, $f6
.Llifted:
        s.s     $f0, VEL+Y($a0)
.Lwind_done:
        jr      $ra

# Stores $f4 and $f6 as both the sliding and the real velocity of Mario, $a0.
        .macro store_horizontal_velocity
        s.s     $f4, SLIDE_VEL_X($a0)
        s.s     $f4, VEL+X($a0)
        s.s     $f6, SLIDE_VEL_Z($a0)
        s.s     $f6, VEL+Z($a0)
        .endm

# update_air_without_turn(mario $a0): drag, and steering that leaves the facing alone.
#   $f0 forward speed       $f2 sideways speed       $t1 facing
update_air_without_turn:
        lw      $a1, FLOOR($a0)
        lh      $t0, TYPE($a1)
        beq     $t0, HORIZONTAL_WIND, drift_in_wind

        l.s     $f0, FORWARD_VEL($a0)           # drag takes 0.35 toward zero, and not past it
        mtc1    $zero, $f2
        li.s    $f4, 0.35
        if_less $f0, $f2, .Ldrag_backward
        sub.s   $f0, $f0, $f4
        if_at_least $f0, $f2, .Lsteer
        b       .Lstopped
.Ldrag_backward:
        add.s   $f0, $f0, $f4
        if_at_most $f0, $f2, .Lsteer
.Lstopped:
        mov.s   $f0, $f2

.Lsteer:
        lh      $t1, FACE_YAW($a0)
        lhu     $t0, INPUT($a0)
        andi    $t0, $t0, INPUT_STICK
        beqz    $t0, .Lbrake
        lh      $t0, INTENDED_YAW($a0)
        subu    $t0, $t0, $t1
        sine_and_cosine $f4, $f6, $t0
        l.s     $f8, INTENDED_MAG($a0)
        with 32.0, div.s $f8, $f8, $f18
        mul.s   $f6, $f8, $f6
        with 1.5, mul.s $f6, $f6, $f18
        add.s   $f0, $f0, $f6
        mul.s   $f4, $f8, $f4
        with 10.0, mul.s $f2, $f4, $f18

.Lbrake:
        # The brake takes 1 and the stick gives up to 1.5, so there is no top speed.
        li.s    $f4, 32.0
        lw      $t0, ACTION($a0)
        bne     $t0, LONG_JUMP, .Lbrake_forward
        li.s    $f4, 48.0
.Lbrake_forward:
        if_at_most $f0, $f4, .Lbrake_backward
        with 1.0, sub.s $f0, $f0, $f18
.Lbrake_backward:
        with -16.0, if_at_least $f0, $f18, .Lbraked
        with 2.0, add.s $f0, $f0, $f18
.Lbraked:
        s.s     $f0, FORWARD_VEL($a0)

        sine_and_cosine $f4, $f6, $t1
        mul.s   $f4, $f0, $f4
        mul.s   $f6, $f0, $f6
        addiu   $t1, $t1, 0x4000
        sine_and_cosine $f8, $f10, $t1
        mul.s   $f8, $f2, $f8
        add.s   $f4, $f4, $f8
        mul.s   $f10, $f2, $f10
        add.s   $f6, $f6, $f10
        store_horizontal_velocity
        jr      $ra

# drift_in_wind(mario $a0, floor $a1). The wind replaces drag and steering.
drift_in_wind:
        enter   0, $ra
        lh      $t0, FORCE($a1)
        sll     $t0, $t0, 8
        sine_and_cosine $f8, $f10, $t0
        with 1.2, mul.s $f8, $f8, $f18
        l.s     $f4, SLIDE_VEL_X($a0)
        add.s   $f4, $f4, $f8
        mul.s   $f10, $f10, $f18
        l.s     $f6, SLIDE_VEL_Z($a0)
        add.s   $f6, $f6, $f10

        mul.s   $f8, $f4, $f4
        mul.s   $f10, $f6, $f6
        add.s   $f0, $f8, $f10
        sqrt.s  $f0, $f0

        # The velocity is held to 48, but the forward speed to 32.
        with 48.0, if_at_most $f0, $f18, .Lvelocity_held
        mul.s   $f4, $f4, $f18
        div.s   $f4, $f4, $f0
        mul.s   $f6, $f6, $f18
        div.s   $f6, $f6, $f0
.Lvelocity_held:
        with 32.0, if_at_most $f0, $f18, .Lspeed_held
        mov.s   $f0, $f18
.Lspeed_held:
        store_horizontal_velocity

        mov.s   $f12, $f6
        mov.s   $f14, $f4
        jal     atan2s
        sh      $v0, SLIDE_YAW($a0)
        lh      $t0, FACE_YAW($a0)
        subu    $t0, $t0, $v0
        sine_and_cosine $f4, $f6, $t0
        mul.s   $f0, $f0, $f6
        s.s     $f0, FORWARD_VEL($a0)
        leave   0, $ra
