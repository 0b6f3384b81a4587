lockstep_assemble(sm64 TARGET lockstep_stubs CPU vr4300 ORIGIN 0x80246000 SOURCE sm64.s TABLES tables.py)
