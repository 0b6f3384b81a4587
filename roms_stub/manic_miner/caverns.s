; The whole game's two caverns, in Manic Miner's format. A tile's attribute is the character that stands for it.
; Each guardian walks a gallery that Willy cannot reach. All sprites are blank.

; Goes on at the place from which this variable is copied.
        .macro  variable address
        .org    cavern - start + 512 + \address - VARIABLES
        .endm

; The address of a cell's working attribute, and the page of its working pixels.
        .macro  place column, row
        .word   WORKING_ATTRIBUTES + 32 * \row + \column
        .byte   0x60 + (\row & 8)
        .endm

        .macro  item column, row
        .byte   3
        place   \column, \row
        .byte   0
        .endm

        .macro  tiles
        variable BACKGROUND
        .byte   '.', 0, 0, 0, 0, 0, 0, 0, 0
        .byte   '=', 255, 255, 129, 0, 0, 0, 0, 0
        .byte   '~', 255, 221, 187, 153, 136, 144, 160, 128
        .byte   '#', 255, 129, 129, 255, 255, 144, 144, 255
        .byte   'C', 204, 255, 204, 0, 0, 0, 0, 0
        .byte   '^', 24, 24, 60, 60, 102, 102, 255, 255
        .byte   '*', 255, 102, 102, 60, 60, 24, 24, 0
        .byte   '+', 255, 0, 255, 0, 0, 0, 0, 0
        .endm

        .macro  willy column, row
        variable DOUBLED_Y
        .byte   16 * \row, 0, 0, 0
        .word   WORKING_ATTRIBUTES + 32 * \row + \column
        .endm

        .macro  belt direction, column, row, length
        variable CONVEYOR_DIRECTION
        .byte   \direction
        .word   LASTING_PIXELS + 256 * (\row & 8) + 32 * (\row & 7) + \column
        .byte   \length
        .endm

        .macro  portal column, row
        variable PORTAL
        .byte   14
        variable PORTAL_CELL
        .word   WORKING_ATTRIBUTES + 32 * \row + \column
        .word   0x6000 + 256 * (\row & 8) + 32 * (\row & 7) + \column
        .endm

        .macro  air_and_guardian first, last
        variable AIR
        .byte   63, 252
        .byte   22
        place   \first, 1
        .byte   0, 32 + \first, 32 + \last
        .byte   END_OF_LIST
        .endm

        .org    CAVERNS - ORIGIN
        .set    cavern, start + CAVERNS - ORIGIN
        .ascii  "################################"
        .ascii  "#..............................#"
        .ascii  "#..............................#"
        .ascii  "################################"
        .ascii  "#..............................#"
        .ascii  "#..............................#"
        .ascii  "#..............................#"
        .ascii  "#..............................#"
        .ascii  "#..............................#"
        .ascii  "#..............................#"
        .ascii  "#..............................#"
        .ascii  "#..............................#"
        .ascii  "#======~~~=CCCC==..............#"
        .ascii  "#..............................#"
        .ascii  "#^.............................#"
        .ascii  "################################"
        .ascii  "           The Ledge            "
        tiles
        willy   3, 10
        belt    1, 11, 12, 4
        variable ITEMS
        item    9, 10
        item    20, 14
        .byte   END_OF_LIST
        portal  23, 13
        air_and_guardian 4, 12

        .org    CAVERNS - ORIGIN + 1024
        .set    cavern, start + CAVERNS - ORIGIN + 1024
        .ascii  "################################"
        .ascii  "#..............................#"
        .ascii  "#..............................#"
        .ascii  "################################"
        .ascii  "#..............................#"
        .ascii  "#..............................#"
        .ascii  "#..............................#"
        .ascii  "#..............................#"
        .ascii  "#..............................#"
        .ascii  "#..............................#"
        .ascii  "#..............................#"
        .ascii  "#..............................#"
        .ascii  "#..............................#"
        .ascii  "#................CCCCC.~~~.....#"
        .ascii  "#........^.....................#"
        .ascii  "################################"
        .ascii  "           The Spike            "
        tiles
        willy   2, 13
        belt    0, 17, 13, 5
        variable ITEMS
        item    9, 11
        item    24, 11
        .byte   END_OF_LIST
        portal  29, 13
        air_and_guardian 18, 22

        .org    CAVERNS - ORIGIN + 2048
