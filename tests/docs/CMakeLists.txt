# The sanitizers have nothing to add on whether the manual is right.
if(LOCKSTEP_SANITIZE)
    return()
endif()

foreach(suite Pages Help Text)
    add_test(NAME docs.${suite}
        COMMAND ${Python_EXECUTABLE} ${CMAKE_CURRENT_SOURCE_DIR}/manual_test.py $<TARGET_FILE:lockstep> -v ${suite})
endforeach()
