# $f18, $t8 and $t9 belong to these macros.

# Branches on floats: `if_less $f0, $f2, label`.
        .macro if_less a, b, label
        c.lt.s  \a, \b
        bc1t    \label
        .endm

        .macro if_at_most a, b, label
        c.le.s  \a, \b
        bc1t    \label
        .endm

        .macro if_greater a, b, label
        if_less \b, \a, \label
        .endm

        .macro if_at_least a, b, label
        if_at_most \b, \a, \label
        .endm

# An instruction or a branch whose second operand is a constant: `with 4.0, div.s $f0, $f0, $f18`.
        .macro with constant, instruction:vararg
        li.s    $f18, \constant
        \instruction
        .endm

        .macro int_to_float to, from
        mtc1    \from, \to
        cvt.s.w \to, \to
        .endm

        .macro load_short_as_float to, address
        lh      $t9, \address
        int_to_float \to, $t9
        .endm

# Toward zero. Beyond 32 bits the FPU traps, as it does in the original.
        .macro float_to_int to, from
        trunc.w.s $f18, \from
        mfc1    \to, $f18
        .endm

        .macro wrap_to_short register
        sll     \register, \register, 16
        sra     \register, \register, 16
        .endm

# The wrap is why the map repeats every 65536 units.
        .macro float_to_short to, from
        float_to_int \to, \from
        wrap_to_short \to
        .endm

        .macro copy_vector to, to_base, from, from_base
        .irp axis, X, Y, Z
        lw      $t9, \from+\axis(\from_base)
        sw      $t9, \to+\axis(\to_base)
        .endr
        .endm

# The cosine is the same table, a quarter turn on.
        .macro sine_and_cosine sine, cosine, angle
        andi    $t8, \angle, 0xFFF0
        srl     $t8, $t8, 2
        la      $t9, sine_table
        addu    $t9, $t9, $t8
        l.s     \sine, 0($t9)
        l.s     \cosine, 4*1024($t9)
        .endm

# A stack frame: the callees' 16 bytes, `locals` bytes from LOCALS($sp), then up to eight saved registers.
        .equ LOCALS, 16

        .macro each_saved operation, locals, registers:vararg
        .set .Lslot, LOCALS + \locals
        .irp register, \registers
        \operation \register, .Lslot($sp)
        .set .Lslot, .Lslot + 4
        .endr
        .endm

        .macro enter locals, registers:vararg
        addiu   $sp, $sp, -(LOCALS + \locals + 32)
        each_saved sw, \locals, \registers
        .endm

        .macro leave locals, registers:vararg
        each_saved lw, \locals, \registers
        addiu   $sp, $sp, LOCALS + \locals + 32
        jr      $ra
        .endm
