lockstep_layer(sides PUBLIC lockstep_model PRIVATE lockstep_formats)
lockstep_compile_by_folder(lockstep_sides)
target_include_directories(lockstep_sides PRIVATE ${PROJECT_SOURCE_DIR}/core/include)  # For lockstep/port.h alone.
