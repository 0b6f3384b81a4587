lockstep_layer(art PUBLIC lockstep_model)
