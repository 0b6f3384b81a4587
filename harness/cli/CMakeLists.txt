find_package(CLI11 REQUIRED)

lockstep_layer(cli PRIVATE lockstep_report CLI11::CLI11)
lockstep_compile_as_one(lockstep_cli)
target_compile_options(lockstep_cli PRIVATE ${lockstep_cold})
target_compile_definitions(lockstep_cli PRIVATE LOCKSTEP_VERSION="${PROJECT_VERSION}")

add_executable(lockstep main.cpp)
target_link_libraries(lockstep PRIVATE lockstep_cli)
set_target_properties(lockstep PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
