lockstep_layer(report PUBLIC lockstep_check)
