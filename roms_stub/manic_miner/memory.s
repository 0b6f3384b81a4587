; Where Manic Miner (Bug-Byte) keeps what move_willy uses.

; Attributes, 32 x 16 cells. The lasting copy is two pages above the working one.
        .equ    WORKING_PAGE, 0x5C
; The lasting pixels of the top half start at page 0x70 and those of the bottom half at 0x78, a page for each line.
        .equ    TOP_HALF_LAST_LINE, 0x77
        .equ    BOTTOM_HALF_LAST_LINE, 0x7F

; The attribute of each kind of tile.
        .equ    BACKGROUND, 32800
        .equ    CRUMBLING, 32818
        .equ    WALL, 32827
        .equ    CONVEYOR, 32836
        .equ    NASTY_1, 32845
        .equ    NASTY_2, 32854

        .equ    DOUBLED_Y, 32872
        .equ    ANIM, 32873
        .equ    MOTION, 32874
        .equ    AIRBORNE, 32875
        .equ    CELL, 32876             ; the address of his top-left cell in the working attributes
        .equ    JUMP_COUNTER, 32878
        .equ    CONVEYOR_DIRECTION, 32879
        .equ    HAS_JOYSTICK, 33881

; Bits of MOTION.
        .equ    FACES_LEFT, 0
        .equ    MOVING, 1

; Values of AIRBORNE.
        .equ    JUMPING, 1
        .equ    FALLING, 2
        .equ    JUMP_ENDED, 6
        .equ    FATAL, 12
        .equ    KILLED, 255
