find_package(Threads REQUIRED)

lockstep_layer(check PUBLIC lockstep_model lockstep_formats lockstep_sides Threads::Threads)
