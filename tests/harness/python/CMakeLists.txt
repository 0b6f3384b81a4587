set(environment PYTHONPATH=${PROJECT_BINARY_DIR}/python PYTHONDONTWRITEBYTECODE=1
    LOCKSTEP_PROGRAM=$<TARGET_FILE:lockstep>)

if(LOCKSTEP_SANITIZE)
    # The interpreter links neither the sanitizer's runtime nor the C++ library whose `throw` that wraps.
    foreach(library asan stdc++)
        execute_process(COMMAND ${CMAKE_CXX_COMPILER} -print-file-name=lib${library}.so
            OUTPUT_VARIABLE path OUTPUT_STRIP_TRAILING_WHITESPACE COMMAND_ERROR_IS_FATAL ANY)
        list(APPEND preloaded ${path})
    endforeach()
    list(JOIN preloaded : preloaded)
    # Python does not free everything at exit.
    list(APPEND environment LD_PRELOAD=${preloaded} ASAN_OPTIONS=detect_leaks=0)
endif()

file(GLOB scripts CONFIGURE_DEPENDS *_test.py)
foreach(script IN LISTS scripts)
    cmake_path(GET script STEM name)
    string(REPLACE _test "" name ${name})
    if(LOCKSTEP_SANITIZE AND NOT CMAKE_CXX_COMPILER_ID STREQUAL GNU)
        add_test(NAME python.${name} COMMAND ${CMAKE_COMMAND} -E echo "skipped: only g++'s runtime is preloaded")
        set_tests_properties(python.${name} PROPERTIES SKIP_REGULAR_EXPRESSION skipped)
    else()
        add_test(NAME python.${name} COMMAND ${Python_EXECUTABLE} ${script} -v WORKING_DIRECTORY ${PROJECT_SOURCE_DIR})
        set_tests_properties(python.${name} PROPERTIES ENVIRONMENT "${environment}" TIMEOUT 600)
    endif()
endforeach()
