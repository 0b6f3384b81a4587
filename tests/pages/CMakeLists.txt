foreach(name page plot text)
    add_test(NAME pages.${name} COMMAND python3 ${CMAKE_CURRENT_SOURCE_DIR}/${name}_test.py $<TARGET_FILE:lockstep>)
endforeach()

if(LOCKSTEP_SLOW_TESTS)
    # Only Debian's own Python has Debian's Selenium.
    add_test(NAME pages.browser
        COMMAND /usr/bin/python3 ${CMAKE_CURRENT_SOURCE_DIR}/browser_test.py $<TARGET_FILE:lockstep>)
endif()
