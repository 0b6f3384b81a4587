lockstep_assemble(sonic1 TARGET lockstep_stubs CPU m68000 ORIGIN 0x200 SOURCE sonic1.s TABLES tables.py)
lockstep_assemble(sonic1_whole TARGET lockstep_stubs CPU m68000 ORIGIN 0 SOURCE whole.s TABLES tables.py)
