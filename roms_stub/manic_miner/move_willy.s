; Willy's movement, equivalent to the routine at 35515 in Manic Miner but for its sound.
; All state is in memory, and AF, BC, DE and HL are not kept. A fatal landing drops the return address and goes on at
; `death`, as the original goes on in its main loop.
        .text
        .include "memory.s"

move_willy:
        ld      a,(AIRBORNE)
        dec     a
        jr      z,continue_jump
        call    tread_on_floor
        jr      nz,stand

; He hangs for a frame, and then drops 4 pixels a frame.
fall:
        ld      hl,AIRBORNE
        ld      a,(hl)
        and     a
        jr      z,start_falling
        inc     (hl)
        ld      a,(DOUBLED_Y)
        add     a,2 * 4
        call    move_to_line
        jr      stop

; A wall by his head puts him in the row below it.
bump_head:
        ld      a,(DOUBLED_Y)
        or      15
        inc     a
        call    move_to_line
start_falling:
        ld      a,FALLING
        ld      (AIRBORNE),a
stop:
        ld      hl,MOTION
        res     MOVING,(hl)
        ret

continue_jump:
        ld      a,(JUMP_COUNTER)
        and     0xFE
        ld      b,a
        ld      a,(DOUBLED_Y)
        add     a,b
        sub     2 * 4
        call    move_to_line
        call    is_wall
        jr      z,bump_head
        inc     hl
        call    is_wall
        jr      z,bump_head

        ld      hl,JUMP_COUNTER
        inc     (hl)
        ld      a,(hl)
        cp      13
        jr      z,.Lmay_land
        cp      16
        jr      z,.Lmay_land
        cp      18
        jr      nz,step_sideways
        ld      a,JUMP_ENDED
        ld      (AIRBORNE),a
        ret
.Lmay_land:
        call    tread_on_floor
        jr      z,step_sideways

stand:
        ld      hl,AIRBORNE
        ld      a,(hl)
        cp      FATAL
        jr      c,.Lunhurt
        ld      (hl),KILLED
        pop     hl
        jp      death
.Lunhurt:
        ld      (hl),0
        call    read_controls
        call    add_conveyor
        call    steer
        ld      a,e
        and     GO_UP
        jr      z,step_sideways
        ld      hl,AIRBORNE
        ld      (hl),JUMPING
        ld      hl,JUMP_COUNTER
        ld      (hl),0

; Three steps in four only change his picture.
step_sideways:
        ld      hl,MOTION
        bit     MOVING,(hl)
        ret     z
        ld      de,ANIM
        ld      a,(de)
        bit     FACES_LEFT,(hl)
        ld      hl,(CELL)
        jr      nz,.Lleftward
        inc     a
        cp      4
        jr      nz,.Lshow
        inc     hl
        push    hl
        inc     hl
        call    is_blocked
        ld      a,0
        jr      .Lcross
.Lleftward:
        sub     1
        jr      nc,.Lshow
        dec     hl
        push    hl
        call    is_blocked
        ld      a,3
.Lcross:
        pop     hl
        ret     z
        ld      (CELL),hl
.Lshow:
        ld      (de),a
        ret

; Returns Z if there is wall in the column that starts at HL, as far down as Willy reaches. Keeps DE.
; The top cell is read last, and only if it must be: beside the first cell of the screen it is not the game's memory.
is_blocked:
        push    hl
        ld      bc,32
        add     hl,bc
        call    is_wall
        jr      z,.Lblocked
        call    between_rows
        jr      z,.Lby_head
        add     hl,bc
        call    is_wall
        jr      z,.Lblocked
.Lby_head:
        pop     hl
        jr      is_wall
.Lblocked:
        pop     hl
        ret

; Returns Z if the cell at HL is wall.
is_wall:
        ld      a,(WALL)
        cp      (hl)
        ret

; Returns NZ unless y is on a cell boundary.
between_rows:
        ld      a,(DOUBLED_Y)
        and     15
        ret

; Applies the directions in E. Turning round costs a frame, and both together change nothing. Keeps E.
steer:
        ld      a,e
        and     GO_LEFT | GO_RIGHT
        jp      z,stop
        cp      GO_LEFT | GO_RIGHT
        ret     z
        srl     a                       ; now FACES_LEFT, for the way he wants to go
        ld      hl,MOTION
        ld      b,(hl)
        ld      (hl),a
        xor     b
        rrca
        ret     c
        set     MOVING,(hl)
        ret

; Sets doubled y to A, and moves his cell to that row. Returns the cell in HL. Changes AF and BC.
move_to_line:
        ld      (DOUBLED_Y),a
        and     0xF0
        ld      l,a
        ld      h,WORKING_PAGE / 2
        add     hl,hl
        ld      a,(CELL)
        and     31
        ld      c,a
        ld      b,0
        add     hl,bc
        ld      (CELL),hl
        ret

        .include "floor.s"
        .include "controls.s"

        .ifndef death                   ; a whole program has its own
death:
        halt
        .endif
