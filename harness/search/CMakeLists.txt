find_package(Threads REQUIRED)

lockstep_layer(search PUBLIC lockstep_model lockstep_formats PRIVATE Threads::Threads)
# Costs decide between states, so they must round alike on every host.
target_compile_options(lockstep_search PRIVATE -ffp-contract=off)
