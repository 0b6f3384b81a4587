# Never built here; it gives the linter the file's flags.
add_executable(example_jump EXCLUDE_FROM_ALL ${PROJECT_SOURCE_DIR}/docs/examples/cmake-project/jump.cpp)
target_link_libraries(example_jump PRIVATE lockstep::core)

if(NOT LOCKSTEP_SLOW_TESTS)
    return()
endif()

foreach(suite Installed DebianPackage Fetched)
    add_test(NAME package.${suite}
        COMMAND ${Python_EXECUTABLE} ${CMAKE_CURRENT_SOURCE_DIR}/package_test.py ${PROJECT_BINARY_DIR} ${suite})
endforeach()
# Both write the build folder's list of installed files.
set_tests_properties(package.Installed package.DebianPackage PROPERTIES RESOURCE_LOCK install)
