find_package(Threads REQUIRED)

lockstep_layer(check PUBLIC lockstep_model lockstep_formats lockstep_sides Threads::Threads)
lockstep_compile_by_folder(lockstep_check)
