; What is under Willy's feet.

; Returns the cell under his left foot in HL. Changes F and BC.
under_left_foot:
        ld      hl,(CELL)
        ld      bc,64
        add     hl,bc
        ret

; Crumbles what he stands on, and returns NZ if it holds him. Changes AF, BC, DE and HL.
tread_on_floor:
        call    between_rows
        jr      nz,.Lno_floor
        call    under_left_foot
        call    tread_on_cell
        ret     z                       ; a nasty on the left spares the right cell its crumbling
        ld      e,(hl)
        inc     hl
        call    tread_on_cell
        ret     z
        ld      a,(BACKGROUND)
        cp      e
        ret     nz
        cp      (hl)
        ret
.Lno_floor:
        xor     a
        ret

; Crumbles the cell at HL if it is of that kind, and returns Z if it is a nasty. Keeps E and HL.
tread_on_cell:
        ld      d,(hl)
        ld      a,(CRUMBLING)
        cp      d
        call    z,crumble
        ld      a,(NASTY_1)
        cp      d
        ret     z
        ld      a,(NASTY_2)
        cp      d
        ret

; Sinks the pixels of the cell at HL by a line, and removes the cell once its bottom line is blank. Keeps DE and HL.
; Every row below the top half counts as the bottom half, rows that are off the screen too.
crumble:
        push    de
        ld      c,h
        ld      a,h
        cp      WORKING_PAGE
        ld      h,TOP_HALF_LAST_LINE - 7
        jr      z,.Lsink
        ld      h,BOTTOM_HALF_LAST_LINE - 7
.Lsink:
        ld      b,8
        xor     a
.Lsink_line:                            ; from the top down, each line takes the one that was above it
        ld      e,a
        ld      a,(hl)
        ld      (hl),e
        inc     h
        djnz    .Lsink_line
        inc     e
        dec     e
        pop     de
        ld      h,c
        ret     nz
        inc     h
        inc     h
        ld      a,(BACKGROUND)
        ld      (hl),a
        ld      h,c
        ret

; Adds a conveyor's push to the controls in E. Changes AF, BC and HL.
add_conveyor:
        call    under_left_foot
        ld      a,(CONVEYOR)
        cp      (hl)
        jr      z,.Lpushed
        inc     hl
        cp      (hl)
        ret     nz
.Lpushed:
        ld      hl,CONVEYOR_DIRECTION   ; in 2 - direction, odd bits push left and even bits right
        ld      a,2
        sub     (hl)
        ld      c,a
        and     0b101010
        neg
        sbc     a,a
        and     GO_LEFT
        ld      b,a
        ld      a,c
        and     0b010101
        neg
        sbc     a,a
        and     GO_RIGHT
        or      b
        or      e
        ld      e,a
        ret
