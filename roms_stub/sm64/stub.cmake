lockstep_assemble(sm64 TARGET lockstep_stubs CPU vr4300 ORIGIN 0x80246000 SOURCE sm64.s TABLES tables.py)
lockstep_assemble(sm64_stand_ins TARGET lockstep_stubs CPU vr4300 ORIGIN 0x80840000 SOURCE stand_ins/stand_ins.s)
lockstep_assemble(sm64_whole_game TARGET lockstep_stubs CPU vr4300 ORIGIN 0x80245000 SOURCE whole_game.s
    TABLES tables.py)
