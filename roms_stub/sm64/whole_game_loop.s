# Starting up, the game loop, the pad, and the level script.

# Free memory.
        .equ SCRIPT_COPY,       0x80100000
        .equ TERRAIN_COPY,      0x80101000
        .equ SURFACES,          0x80110000
        .equ NODES,             0x80130000

# A pad as the system gives it, and a controller as the game keeps it.
        .equ PAD_BUTTONS,       0
        .equ PAD_X,             2
        .equ PAD_Y,             3
        .equ STICK_X,           0x00
        .equ STICK_Y,           0x02
        .equ HELD,              0x10

        .equ BUTTON_A,          0x8000
        .equ BUTTONS_B_AND_Z,   0x6000

        .equ TITLE_FRAMES,      4

script:
        .word   show_title, load_level, play_level
        .equ SCRIPT_SIZE, . - script

# The system's routines, which the host stands in for.
        .irp routine, osPiStartDma, osRecvMesg, osContInit, osContStartReadData, osContGetReadData
\routine:
        break
        jr      $ra
        .endr
        .irp routine, osEepromLongRead, osEepromLongWrite
\routine:
        break
        jr      $ra
        .endr

# The host runs these steps itself, unless it takes the loop up from a savestate.
thread5_game_loop:
        enter   0, $ra, $s0
        jal     setup_game_memory
        jal     init_controllers
        jal     save_file_load_all
        li      $a0, 0x10000000
        jal     segmented_to_virtual
        move    $s0, $v0
        jal     render_init
.Lnext_frame:
        jal     osContStartReadData
        jal     select_gfx_pool
        jal     read_controller_inputs
        move    $a0, $s0
        jal     level_script_execute
        move    $s0, $v0
        jal     display_and_vsync
        b       .Lnext_frame

alloc_pool:
        li      $t0, SURFACES
        sw      $t0, SURFACE_POOL
        li      $t0, NODES
        sw      $t0, NODE_POOL
        jr      $ra

# All the code is in memory from the start, and nothing is drawn.
load_engine_code_segment:
        jr      $ra
select_gfx_pool:
        jr      $ra

# read_cartridge(to $a0, the address that it was assembled for $a1, size $a2)
read_cartridge:
        enter   16, $ra
        sw      $a0, LOCALS($sp)
        sw      $a2, LOCALS+4($sp)
        subu    $a3, $a1, CARTRIDGE
        jal     osPiStartDma
        jal     osRecvMesg
        leave   16, $ra

setup_game_memory:
        li      $a0, SCRIPT_COPY
        sw      $a0, script_segment
        la      $a1, script
        li      $a2, SCRIPT_SIZE
        j       read_cartridge

# segmented_to_virtual(address $a0) -> $v0. The script's is the only segment.
segmented_to_virtual:
        and     $a0, $a0, 0x00FFFFFF
        lw      $v0, script_segment
        addu    $v0, $v0, $a0
        jr      $ra

init_controllers:
        enter   0, $ra
        la      $a1, gControllerBits
        jal     osContInit
        leave   0, $ra

        .macro transfer_saved_game routine
        enter   0, $ra
        li      $a1, 0
        la      $a2, gSaveBuffer
        li      $a3, 8
        jal     \routine
        leave   0, $ra
        .endm

save_file_load_all:
        transfer_saved_game osEepromLongRead
save_game:
        transfer_saved_game osEepromLongWrite

# The timer is 1 on the first frame.
render_init:
        j       count_frame

display_and_vsync:
        enter   0, $ra
        jal     osRecvMesg
        jal     count_frame
        leave   0, $ra

count_frame:
        lw      $t0, gGlobalTimer
        addiu   $t0, $t0, 1
        sw      $t0, gGlobalTimer
        jr      $ra

# This Mario cannot dive or pound, so B and Z are not wired.
read_controller_inputs:
        enter   0, $ra
        jal     osRecvMesg
        la      $a0, gControllerPads
        jal     osContGetReadData
        la      $t0, gControllerPads
        la      $t1, gControllers
        lb      $t2, PAD_X($t0)
        sh      $t2, STICK_X($t1)
        lb      $t2, PAD_Y($t0)
        sh      $t2, STICK_Y($t1)
        lhu     $t2, PAD_BUTTONS($t0)
        andi    $t2, $t2, 0xFFFF - BUTTONS_B_AND_Z
        sh      $t2, HELD($t1)
        leave   0, $ra

# level_script_execute(command $a0) -> the next frame's $v0. A command is a routine, which says whether it is done.
level_script_execute:
        enter   0, $ra, $s0
        move    $s0, $a0
        lw      $t0, 0($s0)
        jalr    $t0
        sll     $v0, $v0, 2
        addu    $v0, $v0, $s0
        leave   0, $ra, $s0

show_title:
        lw      $t0, gGlobalTimer
        sge     $v0, $t0, TITLE_FRAMES
        jr      $ra
