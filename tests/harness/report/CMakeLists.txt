foreach(name page plot text)
    add_test(NAME report.${name} COMMAND python3 ${CMAKE_CURRENT_SOURCE_DIR}/${name}_test.py $<TARGET_FILE:lockstep>)
endforeach()

if(LOCKSTEP_SLOW_TESTS)
    # Only Debian's own Python has Debian's Selenium.
    add_test(NAME report.browser
        COMMAND /usr/bin/python3 ${CMAKE_CURRENT_SOURCE_DIR}/browser_test.py $<TARGET_FILE:lockstep>)
endif()
