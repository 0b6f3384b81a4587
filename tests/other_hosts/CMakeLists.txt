# The recordings, with every frame played by a core that another compiler built. Both hosts have a fused multiply-add
# and are told to use it, which core must override.
add_executable(replay_elsewhere EXCLUDE_FROM_ALL remote_core.cpp)
target_link_libraries(replay_elsewhere PRIVATE lockstep_cli lockstep_core)
target_link_options(replay_elsewhere PRIVATE LINKER:--allow-multiple-definition)

# Never built here; it gives the linter the file's flags.
add_executable(core_server EXCLUDE_FROM_ALL core_server.cpp)
target_link_libraries(core_server PRIVATE lockstep_core)

if(NOT LOCKSTEP_SLOW_TESTS)
    return()
endif()
include(ExternalProject)

# other_host(NAME COMPILER FLAGS [emulator])
function(other_host name compiler flags)
    set(folder ${CMAKE_CURRENT_BINARY_DIR}/${name})
    ExternalProject_Add(core_${name}
        SOURCE_DIR ${CMAKE_CURRENT_SOURCE_DIR}/server BINARY_DIR ${folder} INSTALL_COMMAND "" BUILD_ALWAYS ON
        CMAKE_ARGS -DCMAKE_CXX_COMPILER=${compiler} "-DCMAKE_CXX_FLAGS=${flags} -ffp-contract=fast"
            -DCMAKE_CXX_COMPILER_LAUNCHER=${CMAKE_CXX_COMPILER_LAUNCHER} -DCMAKE_EXE_LINKER_FLAGS=-static
        DEPENDS replay_elsewhere)
    foreach(game sonic1 sm64 manic-miner)
        foreach(source tests ../shared)
            cmake_path(GET source FILENAME label)
            add_test(NAME OtherHosts.${name}/${label}/${game} WORKING_DIRECTORY ${PROJECT_SOURCE_DIR}
                COMMAND replay_elsewhere ${source}/recordings/${game} ${ARGN} ${folder}/core_server)
            set_tests_properties(OtherHosts.${name}/${label}/${game} PROPERTIES SKIP_RETURN_CODE 77)
        endforeach()
    endforeach()
endfunction()

other_host(arm64 aarch64-linux-gnu-g++ -O2 qemu-aarch64)
other_host(clang clang++ "-O3 -march=native")
