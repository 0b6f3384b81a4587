# Debian's CMake package of xsimd asks for xtl, which it does not need.
pkg_check_modules(xsimd REQUIRED IMPORTED_TARGET xsimd)

lockstep_layer(batch PUBLIC lockstep_core PRIVATE PkgConfig::xsimd)

# Its vectors must round as core does.
target_compile_options(lockstep_batch PRIVATE -fno-fast-math -ffp-contract=off)

if(CMAKE_SYSTEM_PROCESSOR STREQUAL x86_64)
    set_source_files_properties(src/avx2.cpp PROPERTIES COMPILE_OPTIONS -mavx2)
endif()
