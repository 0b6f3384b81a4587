find_package(ZLIB REQUIRED)

lockstep_layer(games PUBLIC lockstep_model PRIVATE lockstep_core lockstep_formats lockstep_stubs ZLIB::ZLIB)
