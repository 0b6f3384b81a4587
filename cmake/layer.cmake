# lockstep_compile_as_one(TARGET)
# Most of a file's compile time goes on headers and their templates, so a target's files are compiled as one. Their
# private names must therefore differ. A file that has options of its own is compiled alone.
function(lockstep_compile_as_one target)
    set_target_properties(${target} PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0)
    # One file's local name may be another's private one.
    target_compile_options(${target} PRIVATE -Wno-shadow)
endfunction()

# For code that runs once a command and takes long to optimise. Other layers may link its copies of the standard library's
# inline functions, so it is not -O0.
set(lockstep_cold -Og)

# For the two largest layers, which mostly read files or call core and the CPUs. It takes a fifth off their compile time.
# A build type, or a sanitizer, chooses for itself.
if(NOT CMAKE_BUILD_TYPE AND NOT LOCKSTEP_SANITIZE AND NOT LOCKSTEP_FUZZ)
    set(lockstep_warm -O1 -fstrict-aliasing)
endif()

# lockstep_layer(NAME [PUBLIC libraries...] [PRIVATE libraries...])
# Makes the current folder the library lockstep_NAME. Other layers see its include/ only if they link it,
# so an include against the direction of the layers fails to build.
function(lockstep_layer name)
    file(GLOB_RECURSE sources CONFIGURE_DEPENDS src/*.cpp)
    add_library(lockstep_${name} STATIC ${sources})
    target_include_directories(lockstep_${name} PUBLIC $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/include> PRIVATE src)
    # The Python module is a shared library. Hidden symbols keep its code as fast as the program's.
    set_target_properties(lockstep_${name} PROPERTIES
        POSITION_INDEPENDENT_CODE ON CXX_VISIBILITY_PRESET hidden VISIBILITY_INLINES_HIDDEN ON)
    target_link_libraries(lockstep_${name} ${ARGN})
endfunction()
