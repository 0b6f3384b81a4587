find_package(CLI11 REQUIRED)

lockstep_layer(cli PRIVATE lockstep_report CLI11::CLI11)
lockstep_compile_as_one(lockstep_cli)
set_source_files_properties(src/command_line.cpp PROPERTIES
    COMPILE_DEFINITIONS LOCKSTEP_VERSION="${PROJECT_VERSION}"
    COMPILE_OPTIONS -O1)  # CLI11 takes long to optimise. At -O0 all files would link this one's slow std::string.

add_executable(lockstep main.cpp)
target_link_libraries(lockstep PRIVATE lockstep_cli)
set_target_properties(lockstep PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
