lockstep_layer(model PUBLIC lockstep_cpu fmt::fmt)
