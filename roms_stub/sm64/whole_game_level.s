# The level: a plain with a ramp, a camera that circles, and a platform that goes to and fro.

        .equ AREA_TERRAIN_WORDS, 0x08
        .equ AREA_CAMERA,       0x24
        .equ OBJECT_SIZE,       0x260
        .equ OWNER,             0x2C            # of a surface
        .equ BELONGS_TO_OBJECT, 0x01

        .equ LEVEL_NUMBER,      9
        .equ CAMERA_SPEED,      0x0050
        .equ PLATFORM_SPEED,    0x0100

level_words:
        .half   VERTEX_LIST, 7
        .half   -6000, 0, -6000,    -6000, 0, 6000,     6000, 0, 6000,    6000, 0, -6000
        .half   -900, 0, 600,       0, 300, 2400,       900, 0, 600
        .half   0, 3
        .half   0, 1, 2,    0, 2, 3,    4, 5, 6
        .half   END_OF_TRIANGLES
        .equ LEVEL_SIZE, . - level_words

platform_words:
        .half   VERTEX_LIST, 4
        .half   -400, 0, -400,      -400, 0, 400,       400, 0, 400,      400, 0, -400
        .half   0, 2
        .half   0, 1, 2,    0, 2, 3
        .half   END_OF_TRIANGLES
        .balign 4

load_level:
        enter   0, $ra
        li      $a0, TERRAIN_COPY
        la      $a1, level_words
        li      $a2, LEVEL_SIZE
        jal     read_cartridge
        li      $a1, TERRAIN_COPY
        sw      $a1, area+AREA_TERRAIN_WORDS
        jal     load_terrain
        lw      $t0, SURFACE_COUNT
        sw      $t0, gNumStaticSurfaces
        lw      $t0, NODE_COUNT
        sw      $t0, level_node_count

        la      $t0, area
        sw      $t0, gCurrentArea
        la      $t1, camera
        sw      $t1, AREA_CAMERA($t0)
        li      $t0, LEVEL_NUMBER
        sh      $t0, gCurrLevelNum
        li      $t0, 1
        sh      $t0, gCurrAreaIndex

        la      $t0, platform
        la      $t1, platform_words
        sw      $t1, OBJECT_WORDS($t0)
        li.s    $t1, 1.0
        .irp axis, X, Y, Z
        sw      $t1, OBJECT_SCALE+\axis($t0)
        .endr
        sw      $t1, OBJECT_REACH($t0)          # its distance stays 0, so it is always solid
        li.s    $t1, 200.0
        sw      $t1, OBJECT_POS+Y($t0)

        jal     place_objects
        jal     init_mario
        li      $v0, 1
        leave   0, $ra

# In the original's order: solid objects, contacts, Mario, other objects, the camera.
play_level:
        enter   0, $ra
        jal     move_platform
        jal     apply_mario_platform_displacement
        jal     detect_object_collisions
        jal     execute_mario_action
        jal     copy_mario_state_to_object
        la      $t0, post
        sw      $t0, CURRENT_OBJECT
        li.s    $f12, 150.0
        jal     cur_obj_push_mario_away
        lw      $t0, gMarioStates+ACTION
        beq     $t0, FREEFALL, .Lin_the_air
        jal     throw_mario
.Lin_the_air:
        jal     update_mario_platform
        lh      $t0, camera+CAMERA_YAW
        addiu   $t0, $t0, CAMERA_SPEED
        sh      $t0, camera+CAMERA_YAW
        li      $v0, 0
        leave   0, $ra

# move_platform(): it turns, and swings along x. Its triangles follow the level's in the pool.
move_platform:
        enter   0, $ra
        la      $t0, platform
        sw      $t0, CURRENT_OBJECT
        lw      $t0, platform+OBJECT_YAW
        addiu   $t0, $t0, PLATFORM_SPEED
        sw      $t0, platform+OBJECT_YAW
        sine_and_cosine $f4, $f6, $t0
        with 300.0, mul.s $f4, $f4, $f18
        l.s     $f6, platform+OBJECT_POS+X
        sub.s   $f6, $f4, $f6
        s.s     $f6, platform+OBJECT_SPEED_X
        s.s     $f4, platform+OBJECT_POS+X

        lw      $t0, gNumStaticSurfaces
        sw      $t0, SURFACE_COUNT
        lw      $t0, level_node_count
        sw      $t0, NODE_COUNT
        li      $t0, OBJECT_GRID
        addiu   $t1, $t0, GRID_SIZE
.Lempty_object_list:
        sw      $zero, NEXT($t0)
        addiu   $t0, $t0, NODE_SIZE
        bne     $t0, $t1, .Lempty_object_list
        jal     load_object

        lw      $t0, gNumStaticSurfaces
        mul     $t0, $t0, SURFACE_SIZE
        la      $t1, platform
        li      $t2, BELONGS_TO_OBJECT
        .irp triangle, 0, 1
        sw      $t1, SURFACES+\triangle*SURFACE_SIZE+OWNER($t0)
        sb      $t2, SURFACES+\triangle*SURFACE_SIZE+SURFACE_FLAGS($t0)
        .endr
        leave   0, $ra

# throw_mario(): he has landed. If he missed the platform, it first fetches him. The coin comes back.
throw_mario:
        la      $a0, gMarioStates
        l.s     $f4, POS+Y($a0)
        l.s     $f6, platform+OBJECT_POS+Y
        c.eq.s  $f4, $f6
        bc1t    .Lon_platform
        la      $t0, platform
        copy_vector POS, $a0, OBJECT_POS, $t0
.Lon_platform:
        lhu     $t0, gRandomSeed16
        mul     $t0, $t0, 25173
        addiu   $t0, $t0, 13849
        sh      $t0, gRandomSeed16
        srl     $t0, $t0, 12
        andi    $t0, $t0, 15
        addiu   $t0, $t0, 56
        int_to_float $f4, $t0
        s.s     $f4, VEL+Y($a0)
        sw      $zero, FORWARD_VEL($a0)
        li      $t0, FREEFALL
        sw      $t0, ACTION($a0)
        sw      $zero, coin+STATUS

        lw      $t0, gSaveBuffer
        addiu   $t0, $t0, 1
        sw      $t0, gSaveBuffer
        sh      $t0, STARS($a0)
        j       save_game
