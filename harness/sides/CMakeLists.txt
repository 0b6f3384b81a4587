lockstep_layer(sides PUBLIC lockstep_model PRIVATE lockstep_formats)
target_include_directories(lockstep_sides PRIVATE ${PROJECT_SOURCE_DIR}/core/include)  # For lockstep/port.h alone.
