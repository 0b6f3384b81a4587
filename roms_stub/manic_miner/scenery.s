; What the whole game has beside Willy's movement. Each routine may change AF, BC, DE and HL.

; Gives each cell of the lasting copy the pixels of the tile that has its attribute.
draw_tiles:
        ld      bc,LASTING_ATTRIBUTES
.Lnext_cell:
        ld      a,(bc)
        ld      hl,BACKGROUND - 9
        ld      de,9
.Lfind_tile:
        add     hl,de
        cp      (hl)
        jr      nz,.Lfind_tile
        ld      e,c
        ld      d,TOP_HALF_LAST_LINE - 7
        bit     0,b
        jr      z,.Lnext_line
        ld      d,BOTTOM_HALF_LAST_LINE - 7
.Lnext_line:
        inc     hl
        ld      a,(hl)
        ld      (de),a
        inc     d
        ld      a,d
        and     7
        jr      nz,.Lnext_line
        inc     bc
        ld      a,b
        cp      (LASTING_ATTRIBUTES >> 8) + 2
        jr      nz,.Lnext_cell
        ret

; It has four pictures to a cell: 0 to 3 going right, and 7 to 4 going left.
move_guardian:
        ld      ix,GUARDIAN
        ld      a,(ix+4)
        cp      3
        jr      z,.Lcross_right
        jr      c,.Lnext_picture
        cp      4
        jr      z,.Lcross_left
        dec     (ix+4)
        ret
.Lnext_picture:
        inc     (ix+4)
        ret
.Lcross_right:
        ld      a,(ix+1)
        cp      (ix+6)
        jr      z,.Lface_left
        inc     (ix+1)
.Lface_right:
        ld      (ix+4),0
        ret
.Lcross_left:
        ld      a,(ix+1)
        cp      (ix+5)
        jr      z,.Lface_right
        dec     (ix+1)
.Lface_left:
        ld      (ix+4),7
        ret

; Gives attribute A to the 2 x 2 cells at HL.
colour_square:
        ld      (hl),a
        inc     hl
        ld      (hl),a
        ld      de,32
        add     hl,de
        ld      (hl),a
        dec     hl
        ld      (hl),a
        ret

; Gives white ink to the background that Willy covers. Returns Z if there is a nasty there, or in the row below.
mark_willy:
        ld      hl,(CELL)
        ld      c,WHITE_INK
        call    mark_row
        ret     z
        call    mark_row
        ret     z
        call    between_rows
        jr      nz,mark_row
        ld      c,0

; Adds the ink in C to two cells at HL, and moves HL down a row unless one of them is a nasty.
mark_row:
        call    mark_cell
        ret     z
        inc     hl
        call    mark_cell
        ld      de,31
        add     hl,de                   ; keeps Z
        ret

mark_cell:
        ld      a,(BACKGROUND)
        cp      (hl)
        jr      nz,.Lmarked
        or      c
        ld      (hl),a
.Lmarked:
        ld      a,(NASTY_1)
        cp      (hl)
        ret     z
        ld      a,(NASTY_2)
        cp      (hl)
        ret

; The conveyor's top line rolls two pixels the way it carries, and its third line the other way.
roll_belt:
        ld      hl,(BELT)
        ld      a,(CONVEYOR_DIRECTION)
        ld      c,a
        call    roll_line
        inc     h
        inc     h
        ld      a,c
        xor     1
        ld      c,a

; Rolls the belt's line at HL, to the left if C is 0. Keeps C and HL.
roll_line:
        ld      a,(BELT + 2)
        ld      b,a
        ld      a,(hl)
        rlca
        rlca
        bit     0,c
        jr      z,.Lrolled
        .rept   4
        rrca
        .endr
.Lrolled:
        ld      d,h
        ld      e,l
.Lalong:
        ld      (de),a
        inc     e
        djnz    .Lalong
        ret

; Collects the items that Willy has marked, and opens the portal if none is left.
collect_items:
        ld      ix,ITEMS - 5
        ld      c,0x80
.Lnext_item:
        ld      de,5
        add     ix,de
        ld      a,(ix+0)
        and     a
        jr      z,.Lnext_item
        cp      END_OF_LIST
        jr      z,.Lno_more_items
        ld      l,(ix+1)
        ld      h,(ix+2)
        ld      b,a
        ld      a,(hl)
        cpl
        and     WHITE_INK
        jr      nz,.Lglitter
        ld      (ix+0),a
        call    score_a_hundred
        jr      .Lnext_item
.Lglitter:                              ; its ink goes 3, 6, 5, 4 and round again
        ld      a,b
        and     3
        add     a,3
        xor     b
        and     WHITE_INK
        xor     b
        ld      (ix+0),a
        ld      (hl),a
        ld      c,0
        jr      .Lnext_item
.Lno_more_items:
        ld      hl,PORTAL
        ld      a,(hl)
        or      c
        ld      (hl),a
        ret

; Keeps C.
score_a_hundred:
        ld      hl,SCORE + 3
        ld      b,4
.Lcarry:
        inc     (hl)
        ld      a,(hl)
        cp      '9' + 1
        ret     nz
        ld      (hl),'0'
        dec     hl
        djnz    .Lcarry
        ret

; Returns Z if so, and the portal's cell in HL.
is_in_open_portal:
        ld      hl,(PORTAL_CELL)
        ld      a,(PORTAL)
        cpl
        and     0x80
        ret     nz
        ld      de,(CELL)
        sbc     hl,de
        add     hl,de                   ; keeps Z
        ret

; Returns Z if the air is gone.
breathe:
        ld      hl,CLOCK
        ld      a,(hl)
        sub     4
        ld      (hl),a
        jr      nc,.Lbreathed
        ld      hl,AIR
        ld      a,(hl)
        cp      NO_AIR
        ret     z
        dec     (hl)
.Lbreathed:
        or      1
        ret
