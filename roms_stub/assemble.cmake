find_package(Python3 REQUIRED COMPONENTS Interpreter GLOBAL)

# lockstep_assemble(NAME TARGET target CPU cpu ORIGIN address SOURCE file.s [TABLES script.py])
# Assembles SOURCE, and adds `const Image& lockstep::stubs::NAME()` to the target. SOURCE may `.include` the .s files
# beside it, and "tables.s", which is what the script prints. Paths are relative to the calling file.
function(lockstep_assemble name)
    cmake_parse_arguments(PARSE_ARGV 1 arg "" "TARGET;CPU;ORIGIN;SOURCE;TABLES" "")
    set(m68000 m68k-linux-gnu -m68000 --register-prefix-optional)
    set(vr4300 mips-linux-gnu -march=vr4300 -mabi=32 -EB -G0 -non_shared)
    set(z80 z80-unknown-coff -march=z80+full)
    set(flags ${${arg_CPU}})
    list(POP_FRONT flags tools)

    cmake_path(ABSOLUTE_PATH arg_SOURCE BASE_DIRECTORY ${CMAKE_CURRENT_LIST_DIR})
    cmake_path(GET arg_SOURCE PARENT_PATH folder)
    file(GLOB inputs CONFIGURE_DEPENDS ${folder}/*.s)
    set(work ${CMAKE_CURRENT_BINARY_DIR}/${name})
    file(MAKE_DIRECTORY ${work})

    if(arg_TABLES)
        cmake_path(ABSOLUTE_PATH arg_TABLES BASE_DIRECTORY ${CMAKE_CURRENT_LIST_DIR})
        add_custom_command(OUTPUT ${work}/tables.s DEPENDS ${arg_TABLES}
            COMMAND Python3::Interpreter ${arg_TABLES} > ${work}/tables.s)
        list(APPEND inputs ${work}/tables.s)
    endif()

    set(embed ${CMAKE_CURRENT_FUNCTION_LIST_DIR}/embed.py)
    add_custom_command(OUTPUT ${work}/image.cpp DEPENDS ${inputs} ${embed} WORKING_DIRECTORY ${work} VERBATIM
        COMMENT "Assembling ${name}"
        COMMAND ${tools}-as ${flags} --fatal-warnings -I ${folder} -o image.o ${arg_SOURCE}
        COMMAND ${tools}-ld -Ttext=${arg_ORIGIN} -e 0 -o image.out image.o
        COMMAND ${tools}-objcopy -O binary -j .text image.out image.bin
        COMMAND Python3::Interpreter ${embed} ${name} ${arg_ORIGIN} ${tools}-nm)
    target_sources(${arg_TARGET} PRIVATE ${work}/image.cpp)
endfunction()
