lockstep_layer(search PUBLIC lockstep_check)
lockstep_compile_as_one(lockstep_search)
# Costs decide between states, so they must round alike on every host.
target_compile_options(lockstep_search PRIVATE -ffp-contract=off)
