# A tiny whole game on a cartridge of its own, around the stub's routines. Mario falls, the stick steers him, and a
# moving platform throws him up again, past a coin and a post. What the host looks for has the original's name and layout.

        .equ CARTRIDGE,         0x80245000      # an address, less this, is its place in the cartridge

        .text
        .word   0x80371240, 0x0000000F, CARTRIDGE + 0x1000
        .org    0x20
        .ascii  "LOCKSTEP STUB       "
        .org    0x3B
        .ascii  "NLSE"
        .org    0x1000

        .include "sm64.s"
        .balign 4
        .include "whole_game_loop.s"
        .include "whole_game_mario.s"
        .include "whole_game_objects.s"
        .include "whole_game_level.s"

# The variables, on pages that hold no code.
        .macro variable name, size
        .balign 8
\name:  .space  \size
        .endm

        .balign 0x1000
zeroes_start:
        variable gThread5Stack, 0x2000
        variable gGameLoopThread, 0x1B0         # these four are the system's, and only a savestate fills them
        variable running_thread, 4
        variable pad_replies, 0x40
        variable gDmaIoMesg, 0x18
        variable gGlobalTimer, 4
        variable gControllerPads, 24
        variable gControllerBits, 1
        variable gControllers, 0x54
        variable gMarioStates, 0xC8
        variable gCurrentArea, 4
        variable gCurrLevelNum, 2
        variable gCurrAreaIndex, 2
        variable gEnvironmentRegions, 4
        variable gNumStaticSurfaces, 4
        variable gRandomSeed16, 2
        variable gSaveBuffer, 8                 # how often the platform has thrown him, which he counts as stars
        variable sDelayedWarpOp, 2
        variable level_node_count, 4
        variable script_segment, 4              # pointer
        variable area, 0x3C
        variable camera, 4
        variable body, 0x28
        variable gMarioPlatform, 4
        variable touched_object, 4
        variable gObjectListArray, 13 * LIST_HEAD_SIZE
        variable gObjectPool, 4 * OBJECT_SIZE
zeroes_end:

        .equ mario_object,      gObjectPool
        .equ platform,          gObjectPool + OBJECT_SIZE
        .equ coin,              gObjectPool + 2 * OBJECT_SIZE
        .equ post,              gObjectPool + 3 * OBJECT_SIZE
