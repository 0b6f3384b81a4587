find_package(CLI11 REQUIRED)

lockstep_layer(cli PRIVATE lockstep_games lockstep_report CLI11::CLI11)
set_source_files_properties(src/command_line.cpp PROPERTIES
    COMPILE_DEFINITIONS LOCKSTEP_VERSION="${PROJECT_VERSION}"
    COMPILE_OPTIONS -O0)  # CLI11 takes long to optimise, and runs once.

add_executable(lockstep main.cpp)
target_link_libraries(lockstep PRIVATE lockstep_cli)
set_target_properties(lockstep PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
