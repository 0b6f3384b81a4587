; A bouncing ball for the Z80. Heights and speeds are 8.8 fixed point, and y grows downward.
y       = 0                     ; Offsets in a ball, to which ix points.
speed   = 2
bounces = 4

gravity = 0xC000                ; A byte that the level sets.
floor   = 0xB0                  ; In whole pixels.
fastest = 0x0640

; One frame. Returns with carry set if the ball bounced.
move_ball:
        ld      l,(ix+speed)
        ld      h,(ix+speed+1)
        ld      a,(gravity)
        ld      e,a
        ld      d,0
        add     hl,de
        bit     7,h
        jr      nz,fall         ; A rising ball has no limit.
        ld      de,fastest
        or      a
        sbc     hl,de
        add     hl,de
        jr      c,fall
        ex      de,hl
fall:
        ex      de,hl
        ld      l,(ix+y)
        ld      h,(ix+y+1)
        add     hl,de
        ld      a,h
        cp      floor
        ccf
        call    c,bounce
        ld      (ix+y),l
        ld      (ix+y+1),h
        ld      (ix+speed),e
        ld      (ix+speed+1),d
        ret

; Turns the speed in de round at half its size, and puts hl on the floor.
bounce:
        inc     (ix+bounces)
        sra     d
        rr      e
        ld      hl,0
        or      a
        sbc     hl,de
        ex      de,hl
        ld      hl,floor*256
        scf
        ret
