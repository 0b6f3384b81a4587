lockstep_layer(check PUBLIC lockstep_formats lockstep_sides)
lockstep_compile_as_one(lockstep_check)
target_compile_options(lockstep_check PRIVATE ${lockstep_warm})
