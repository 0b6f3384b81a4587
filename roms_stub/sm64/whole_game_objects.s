# What Mario meets beside surfaces: a coin that heals him, a post that shoves him, and the platform's drift.

        .equ NEXT_OBJECT,       0x060
        .equ OBJECT_SPEED_X,    0x0AC
        .equ INTERACTION,       0x130
        .equ STATUS,            0x134
        .equ WORTH,             0x180
        .equ HITBOX_RADIUS,     0x1F8
        .equ HITBOX_HEIGHT,     0x1FC

        .equ IS_COIN,           0x0010
        .equ IS_SPENT,          0x8000
        .equ LIST_HEAD_SIZE,    0x68
        .equ coin_list,         gObjectListArray + 6 * LIST_HEAD_SIZE

        .macro set_word address, value, load=li
        \load   $t9, \value
        sw      $t9, \address
        .endm

place_objects:
        set_word coin_list+NEXT_OBJECT, coin, la
        set_word coin+NEXT_OBJECT, coin_list, la
        set_word coin+INTERACTION, IS_COIN
        set_word coin+WORTH, 2
        set_word coin+OBJECT_POS+Y, 500.0, li.s
        set_word coin+HITBOX_RADIUS, 500.0, li.s
        set_word coin+HITBOX_HEIGHT, 60.0, li.s
        set_word post+OBJECT_POS+X, 100.0, li.s
        set_word post+OBJECT_POS+Z, -220.0, li.s
        jr      $ra

# From the object in a register to Mario's object: $f4 along x, $f6 along z, and $f0 in all.
        .macro measure_from object
        l.s     $f4, mario_object+OBJECT_POS+X
        l.s     $f0, OBJECT_POS+X(\object)
        sub.s   $f4, $f4, $f0
        l.s     $f6, mario_object+OBJECT_POS+Z
        l.s     $f0, OBJECT_POS+Z(\object)
        sub.s   $f6, $f6, $f0
        mul.s   $f0, $f4, $f4
        mul.s   $f2, $f6, $f6
        add.s   $f0, $f0, $f2
        sqrt.s  $f0, $f0
        .endm

# The platform's turning does not carry him.
apply_mario_platform_displacement:
        lw      $t0, gMarioPlatform
        beqz    $t0, .Lnot_carried
        l.s     $f4, gMarioStates+POS+X
        l.s     $f6, OBJECT_SPEED_X($t0)
        add.s   $f4, $f4, $f6
        s.s     $f4, gMarioStates+POS+X
.Lnot_carried:
        jr      $ra

detect_object_collisions:
        sw      $zero, touched_object
        la      $t0, coin
        measure_from $t0
        l.s     $f2, HITBOX_RADIUS($t0)
        with 37.0, add.s $f2, $f2, $f18
        if_at_least $f0, $f2, .Lcontacts_found
        l.s     $f4, mario_object+OBJECT_POS+Y
        l.s     $f6, OBJECT_POS+Y($t0)
        with 160.0, add.s $f0, $f4, $f18
        if_less $f0, $f6, .Lcontacts_found
        l.s     $f0, HITBOX_HEIGHT($t0)
        add.s   $f0, $f0, $f6
        if_greater $f4, $f0, .Lcontacts_found
        sw      $t0, touched_object
.Lcontacts_found:
        jr      $ra

# take_coin(mario $a0): it gives four frames of healing for each unit of its worth. He is never hurt, so they only run out.
take_coin:
        lbu     $t1, HEAL_COUNTER($a0)
        lw      $t0, touched_object
        beqz    $t0, .Lheal
        lw      $t2, STATUS($t0)
        bnez    $t2, .Lheal
        set_word STATUS($t0), IS_SPENT
        lw      $t2, WORTH($t0)
        sll     $t2, $t2, 2
        addu    $t1, $t1, $t2
.Lheal:
        sne     $t2, $t1, 0
        subu    $t1, $t1, $t2
        sb      $t1, HEAL_COUNTER($a0)
        jr      $ra

copy_mario_state_to_object:
        la      $t0, mario_object
        la      $t1, gMarioStates
        copy_vector OBJECT_POS, $t0, POS, $t1
        jr      $ra

# cur_obj_push_mario_away(radius $f12), from CURRENT_OBJECT.
cur_obj_push_mario_away:
        lw      $t0, CURRENT_OBJECT
        measure_from $t0
        if_at_least $f0, $f12, .Lpushed
        sub.s   $f0, $f12, $f0
        div.s   $f0, $f0, $f12
        mul.s   $f4, $f4, $f0
        mul.s   $f6, $f6, $f0
        l.s     $f0, gMarioStates+POS+X
        add.s   $f0, $f0, $f4
        s.s     $f0, gMarioStates+POS+X
        l.s     $f0, gMarioStates+POS+Z
        add.s   $f0, $f0, $f6
        s.s     $f0, gMarioStates+POS+Z
.Lpushed:
        jr      $ra

# He stands on the owner of a floor that is less than 4 away.
update_mario_platform:
        enter   8, $ra
        sw      $zero, gMarioPlatform
        l.s     $f12, mario_object+OBJECT_POS+X
        l.s     $f14, mario_object+OBJECT_POS+Y
        lw      $a2, mario_object+OBJECT_POS+Z
        addiu   $a3, $sp, LOCALS
        jal     find_floor
        l.s     $f2, mario_object+OBJECT_POS+Y
        sub.s   $f0, $f2, $f0
        abs.s   $f0, $f0
        with 4.0, if_at_least $f0, $f18, .Lfooting_known
        lw      $t0, LOCALS($sp)
        lw      $t0, OWNER($t0)
        sw      $t0, gMarioPlatform
.Lfooting_known:
        leave   8, $ra
