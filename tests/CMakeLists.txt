find_package(GTest REQUIRED)
include(GoogleTest)

# lockstep_tests(FOLDER libraries...): the program FOLDER_tests, from every .cpp file under FOLDER.
function(lockstep_tests folder)
    file(GLOB_RECURSE sources CONFIGURE_DEPENDS ${folder}/*.cpp)
    add_executable(${folder}_tests ${sources})
    target_include_directories(${folder}_tests PRIVATE .)
    target_link_libraries(${folder}_tests PRIVATE ${ARGN} GTest::gmock GTest::gtest_main)
    # The tests of each folder are one unit.
    lockstep_compile_as_one(${folder}_tests)
    set_target_properties(${folder}_tests PROPERTIES UNITY_BUILD_MODE GROUP)
    foreach(source IN LISTS sources)
        string(REGEX REPLACE ".*/tests/(.*)/[^/]*" "\\1" group ${source})
        string(MAKE_C_IDENTIFIER ${group} group)
        set_source_files_properties(${source} PROPERTIES UNITY_GROUP ${group})
    endforeach()
    # Tests are compiled far more often than they are slow.
    target_compile_options(${folder}_tests PRIVATE -Og)
    gtest_discover_tests(${folder}_tests DISCOVERY_MODE PRE_TEST DISCOVERY_TIMEOUT 60
        WORKING_DIRECTORY ${PROJECT_SOURCE_DIR})
endfunction()

lockstep_tests(core lockstep_core)
lockstep_tests(cpu lockstep_cpu)
set_target_properties(cpu_tests PROPERTIES UNITY_BUILD OFF)  # Each CPU has the same names for its constants.
lockstep_tests(harness lockstep_cli lockstep_report lockstep_stubs port_libraries)
# These tests also reach into the layers that they test.
target_include_directories(harness_tests PRIVATE ../harness/check/src ../harness/games/src)
target_compile_definitions(harness_tests PRIVATE LOCKSTEP_PROGRAM="$<TARGET_FILE:lockstep>")
add_dependencies(harness_tests lockstep)

# What needs the program as a process: whole ports in other languages, signals, a terminal.
file(GLOB scripts CONFIGURE_DEPENDS harness/check/*_test.py harness/formats/*_test.py harness/search/*_test.py)
foreach(script IN LISTS scripts)
    string(REGEX REPLACE ".*/([^/]+)/([^/]+)_test.py" "\\1.\\2" name ${script})
    add_test(NAME ${name} COMMAND ${Python_EXECUTABLE} ${script} $<TARGET_FILE:lockstep>)
    set_tests_properties(${name} PROPERTIES ENVIRONMENT PYTHONPATH=${CMAKE_CURRENT_SOURCE_DIR}/support)
endforeach()

add_subdirectory(docs)
add_subdirectory(fuzz)
add_subdirectory(libraries)
add_subdirectory(limits)
add_subdirectory(benchmarks)
add_subdirectory(other_hosts)
add_subdirectory(package)
add_subdirectory(harness/python)
add_subdirectory(harness/report)
