lockstep_assemble(manic_miner TARGET lockstep_stubs CPU z80 ORIGIN 0x8A00 SOURCE move_willy.s)
lockstep_assemble(manic_miner_whole TARGET lockstep_stubs CPU z80 ORIGIN 0x8A00 SOURCE whole_game.s)
