; A tiny whole game for the 48K Spectrum, around move_willy: a title that waits for a key, and two caverns.
; It keeps its variables and caverns where Manic Miner does. It draws no sprites: colours alone show where things are.
; Like Manic Miner, it runs with interrupts off and takes several of the screen's frames for a pass of its main loop.
        .text
        .equ    ORIGIN, 0x8A00

        .equ    SCREEN_PIXELS, 16384
        .equ    SCREEN_ATTRIBUTES, 22528
        .equ    WORKING_ATTRIBUTES, 23552
        .equ    LASTING_ATTRIBUTES, 24064
        .equ    LASTING_PIXELS, 28672

; The second half of a cavern is copied here, and used in place.
        .equ    VARIABLES, 32768
        .equ    BELT, 32880             ; the address of its first pixels, and then its length
        .equ    ITEMS, 32885
        .equ    PORTAL, 32911           ; its attribute, in which bit 7 opens it
        .equ    PORTAL_CELL, 32944
        .equ    AIR, 32956
        .equ    CLOCK, 32957
        .equ    GUARDIAN, 32958

        .equ    CAVERN_NUMBER, 33799
        .equ    SCORE, 33833            ; six digits
        .equ    LIVES, 33879
        .equ    DEMO, 33882
        .equ    STACK_TOP, 40190
        .equ    CAVERNS, 45056

        .equ    WHITE_INK, 7
        .equ    NO_AIR, 36
        .equ    END_OF_LIST, 255

start:
        di
        ld      sp,STACK_TOP

; Jump starts a game. Left shows the first cavern without Willy.
title:
        call    read_controls
        ld      a,e
        and     GO_UP | GO_LEFT
        jr      z,title
        and     GO_LEFT
        ld      (DEMO),a
        xor     a
        ld      (CAVERN_NUMBER),a
        ld      a,2
        ld      (LIVES),a
        ld      hl,SCORE
        ld      b,6
.Lclear_digit:
        ld      (hl),'0'
        inc     hl
        djnz    .Lclear_digit

enter_cavern:
        ld      a,(CAVERN_NUMBER)
        add     a,a
        add     a,a
        add     a,CAVERNS >> 8
        ld      h,a
        ld      l,0
        ld      de,LASTING_ATTRIBUTES
        call    copy_two_pages
        ld      de,VARIABLES
        call    copy_two_pages
        call    draw_tiles

main_loop:
        call    show
        ld      hl,LASTING_ATTRIBUTES
        ld      de,WORKING_ATTRIBUTES
        call    copy_two_pages
        call    move_guardian
        ld      a,(DEMO)
        and     a
        jr      nz,.Lscenery
        call    move_willy
        call    mark_willy
        jr      nz,.Lscenery
        ld      a,KILLED
        ld      (AIRBORNE),a
        jr      death
.Lscenery:
        ld      a,(GUARDIAN)
        ld      hl,(GUARDIAN + 1)
        call    colour_square
        call    roll_belt
        call    collect_items
        call    is_in_open_portal
        jr      z,next_cavern
        ld      a,(PORTAL)
        call    colour_square

; Every pass but one that ends in the portal comes here, alive or not.
death:
        call    breathe
        jr      z,lose_life
        ld      a,(AIRBORNE)
        cp      KILLED
        jr      z,lose_life
end_of_play:
        jr      main_loop

next_cavern:
        ld      hl,CAVERN_NUMBER
        ld      a,(hl)
        xor     1
        ld      (hl),a
        jr      enter_cavern

lose_life:
        ld      hl,LIVES
        ld      a,(hl)
        and     a
        jp      z,title
        dec     (hl)
        jr      enter_cavern

; Copies from HL to DE, and leaves both after what was copied.
copy_two_pages:
        ld      bc,512
        ldir
        ret

; Copies what the last pass left to the screen, and waits, so that the game is slow enough to play.
show:
        ld      hl,LASTING_PIXELS
        ld      de,SCREEN_PIXELS
        ld      bc,4096
        ldir
        ld      hl,WORKING_ATTRIBUTES
        ld      de,SCREEN_ATTRIBUTES
        call    copy_two_pages
        ld      c,48
.Lwait:
        djnz    .Lwait
        dec     c
        jr      nz,.Lwait
        ret

        .include "scenery.s"
        .include "move_willy.s"
end_of_code:

; Recorded play. Each pair is a number of the screen's frames and the buttons: 1 left, 2 right and 4 jump.
demo_two_caverns:
        .byte   5, 0
        .byte   1, 4
        .byte   5, 0
        .byte   250, 2
        .byte   250, 2
        .byte   0

        .include "caverns.s"
