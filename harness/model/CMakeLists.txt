lockstep_layer(model PUBLIC lockstep_cpu fmt::fmt)
lockstep_compile_by_folder(lockstep_model)
