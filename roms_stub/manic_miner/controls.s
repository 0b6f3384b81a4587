; The keyboard and the Kempston joystick.

; Bits of the controls, as the joystick has them.
        .equ    GO_RIGHT, 0x01
        .equ    GO_LEFT, 0x02
        .equ    GO_UP, 0x10

; Returns the controls that are held in E. Changes AF, BC, D and HL.
read_controls:
        ld      a,(HAS_JOYSTICK)
        add     a,255
        sbc     a,a
        ld      e,a
        ld      bc,31
        in      a,(c)
        and     e
        and     GO_RIGHT | GO_LEFT | GO_UP
        ld      e,a

        ld      hl,key_groups
        ld      c,254
        ld      d,(key_groups_end - key_groups) / 3
.Lnext_group:
        ld      b,(hl)
        inc     hl
        in      a,(c)
        cpl
        and     (hl)
        inc     hl
        add     a,255                   ; carries if any key of the group is down
        sbc     a,a
        and     (hl)
        inc     hl
        or      e
        ld      e,a
        dec     d
        jr      nz,.Lnext_group
controls_read:
        ret

; The half-rows to select, the keys in them, and what those keys mean.
key_groups:
        .byte   0xDF, 0x0A, GO_LEFT     ; O U
        .byte   0xFB, 0x15, GO_LEFT     ; Q E T
        .byte   0xF7, 0x10, GO_LEFT     ; 5
        .byte   0xDF, 0x15, GO_RIGHT    ; P I Y
        .byte   0xFB, 0x0A, GO_RIGHT    ; W R
        .byte   0xEF, 0x04, GO_RIGHT    ; 8
        .byte   0x7E, 0x1F, GO_UP       ; the whole bottom row
        .byte   0xEF, 0x09, GO_UP       ; 0 7
key_groups_end:
