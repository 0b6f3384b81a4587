cmake_minimum_required(VERSION 3.25)
project(lockstep VERSION 0.1.0 LANGUAGES CXX
    DESCRIPTION "Checks ports of retro games' physics against the original machine code")

option(LOCKSTEP_PROGRAM "Build the program. Without it there is only core, which needs no library"
    ${PROJECT_IS_TOP_LEVEL})
option(LOCKSTEP_PYTHON "Build the Python module, for Python_EXECUTABLE. LOCKSTEP_TESTS implies it" OFF)
option(LOCKSTEP_TESTS "Build the tests and benchmarks" OFF)
option(LOCKSTEP_SLOW_TESTS "Also test core on other hosts, the pages in a browser, and the packages" OFF)
option(LOCKSTEP_SANITIZE "Build with the address and undefined-behaviour sanitizers" OFF)
option(LOCKSTEP_FUZZ "Build for libFuzzer, with those sanitizers. It takes clang" OFF)

if(LOCKSTEP_TESTS)
    set(LOCKSTEP_PYTHON ON)
endif()

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)

# Another project's build has its own warnings and installs its own files.
if(PROJECT_IS_TOP_LEVEL)
    set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
    add_compile_options(-Wall -Wextra -Wpedantic -Wconversion -Wshadow -Wno-missing-field-initializers)
    # Otherwise GCC keeps stopping to free memory that a large unit soon needs again.
    add_compile_options($<$<CXX_COMPILER_ID:GNU>:--param=ggc-min-heapsize=1000000>)
    include(GNUInstallDirs)
endif()
if(LOCKSTEP_SANITIZE)
    set(sanitizers -fsanitize=address,undefined,float-cast-overflow -fno-sanitize-recover=all)
    add_compile_options(-Og -g1 -D_GLIBCXX_ASSERTIONS ${sanitizers})
    add_link_options(${sanitizers})
elseif(LOCKSTEP_FUZZ)
    set(sanitizers -fsanitize=fuzzer-no-link,address,undefined -fno-sanitize-recover=all)
    # clang 19 warns of what GCC 12's own std::stable_sort calls.
    add_compile_options(-gline-tables-only -D_GLIBCXX_ASSERTIONS -Wno-deprecated-declarations ${sanitizers})
    add_link_options(${sanitizers})
elseif(PROJECT_IS_TOP_LEVEL AND NOT CMAKE_BUILD_TYPE)
    add_compile_options(-O2)
endif()

include(cmake/layer.cmake)
add_subdirectory(core)
if(LOCKSTEP_PROGRAM)
    add_subdirectory(cpu)
    add_subdirectory(roms_stub)
    add_subdirectory(harness)
endif()

if(LOCKSTEP_TESTS)
    enable_testing()
    add_subdirectory(tests)
endif()

if(PROJECT_IS_TOP_LEVEL)
    include(cmake/install.cmake)
    include(cmake/package.cmake)
endif()
