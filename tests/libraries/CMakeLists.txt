# Ports as shared libraries, for the tests and benchmarks of lib:FILE. Linking port_libraries builds them all, and
# defines PORT_LIBRARIES as their folder.
enable_language(C)
add_library(port_libraries INTERFACE)
target_compile_definitions(port_libraries INTERFACE PORT_LIBRARIES="${CMAKE_CURRENT_BINARY_DIR}")

function(port_library name source)
    add_library(${name}_port MODULE ${source})
    set_target_properties(${name}_port PROPERTIES OUTPUT_NAME ${name} PREFIX ""
        C_STANDARD 99 C_EXTENSIONS OFF C_VISIBILITY_PRESET hidden CXX_VISIBILITY_PRESET hidden)
    target_link_libraries(${name}_port PRIVATE lockstep::port)
    # Some crash on purpose.
    target_compile_options(${name}_port PRIVATE -fno-sanitize=all -ffp-contract=off)
    add_dependencies(port_libraries ${name}_port)
endfunction()

port_library(mario ${PROJECT_SOURCE_DIR}/docs/examples/c-library/mario.c)
port_library(mario_frames mario_frames.cpp)
target_link_libraries(mario_frames_port PRIVATE lockstep::core)
port_library(fall fall.c)
port_library(tiles tiles.c)
port_library(echo echo.cpp)
port_library(not_a_port not_a_port.c)
port_library(film_core film_core.cpp)
