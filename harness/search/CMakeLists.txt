find_package(Threads REQUIRED)
find_package(ZLIB REQUIRED)

lockstep_layer(search PUBLIC lockstep_model lockstep_formats PRIVATE Threads::Threads ZLIB::ZLIB)
# Costs decide between states, so they must round alike on every host.
target_compile_options(lockstep_search PRIVATE -ffp-contract=off)
