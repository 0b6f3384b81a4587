add_library(fuzz_targets OBJECT seeds.cpp targets.cpp workspace.cpp)
set_target_properties(fuzz_targets PROPERTIES UNITY_BUILD ON)
target_include_directories(fuzz_targets PUBLIC .. PRIVATE ../../harness/games/src)
target_compile_definitions(fuzz_targets PRIVATE LOCKSTEP_ROOT="${PROJECT_SOURCE_DIR}")
target_compile_options(fuzz_targets PRIVATE -Og)
target_link_libraries(fuzz_targets PUBLIC lockstep_cli lockstep_games lockstep_stubs GTest::gmock)

add_executable(fuzz_tests seeds_test.cpp)
target_link_libraries(fuzz_tests PRIVATE fuzz_targets GTest::gtest_main)
gtest_discover_tests(fuzz_tests DISCOVERY_MODE PRE_TEST DISCOVERY_TIMEOUT 60)

# Any build compiles it, so that it is linted. Only the fuzzing build has the coverage that libFuzzer steers by.
add_library(fuzz_entry OBJECT fuzzer.cpp)
target_link_libraries(fuzz_entry PRIVATE fuzz_targets)
if(NOT LOCKSTEP_FUZZ)
    return()
endif()

add_executable(fuzzer)
target_link_libraries(fuzzer PRIVATE fuzz_entry fuzz_targets)
target_link_options(fuzzer PRIVATE -fsanitize=fuzzer)

set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS targets.cpp)
set(row_start "^        (in_image\\()?{\"([a-z0-9_]+)\", \"[a-z]")
file(STRINGS targets.cpp rows REGEX "${row_start}")
foreach(row IN LISTS rows)
    string(REGEX MATCH "${row_start}" row "${row}")
    add_test(NAME fuzz.${CMAKE_MATCH_2}
        COMMAND fuzzer --target=${CMAKE_MATCH_2} -seed=1 -max_total_time=3 -timeout=60 -detect_leaks=0)
    set_tests_properties(fuzz.${CMAKE_MATCH_2} PROPERTIES SKIP_RETURN_CODE 77)
endforeach()
