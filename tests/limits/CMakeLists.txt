# Every stated limit, under caps on memory and CPU time. `ctest -V -R limits` shows what each run took.
function(limits_test name)
    add_test(NAME limits.${name} COMMAND python3 ${CMAKE_CURRENT_SOURCE_DIR}/${name}_test.py $<TARGET_FILE:lockstep>)
    set_tests_properties(limits.${name} PROPERTIES
        ENVIRONMENT LOCKSTEP_SANITIZE=$<BOOL:${LOCKSTEP_SANITIZE}> SKIP_RETURN_CODE 77 TIMEOUT 1800)
endfunction()

limits_test(past)
if(LOCKSTEP_SLOW_TESTS)
    limits_test(at)
endif()
