find_package(PkgConfig REQUIRED)
find_package(fmt REQUIRED)
pkg_check_modules(emulation REQUIRED IMPORTED_TARGET unicorn capstone)
find_library(z80ex_library z80ex REQUIRED)
find_library(z80ex_dasm_library z80ex_dasm REQUIRED)

lockstep_layer(cpu PRIVATE PkgConfig::emulation ${z80ex_library} ${z80ex_dasm_library} fmt::fmt)
lockstep_compile_as_one(lockstep_cpu)
# These run for each guest instruction.
if(NOT LOCKSTEP_SANITIZE)
    set_source_files_properties(src/unicorn/hooks.cpp src/unicorn/unicorn_machine.cpp src/z80/machine.cpp
        PROPERTIES COMPILE_OPTIONS "-O3;-fno-plt")
endif()
