find_package(Boost CONFIG REQUIRED COMPONENTS thread wave)
pkg_check_modules(spectrum REQUIRED IMPORTED_TARGET libspectrum)
pkg_check_modules(geos REQUIRED IMPORTED_TARGET geos>=3.10)
# Debian's CMake package of xsimd asks for xtl, which it does not need.
pkg_check_modules(xsimd REQUIRED IMPORTED_TARGET xsimd)

lockstep_layer(games PUBLIC lockstep_check lockstep_search lockstep_core
    PRIVATE lockstep_stubs PkgConfig::spectrum PkgConfig::geos PkgConfig::xsimd Boost::thread Boost::wave)
lockstep_compile_as_one(lockstep_games)
target_compile_options(lockstep_games PRIVATE ${lockstep_warm})

# Mario's vectors must round as core does.
target_compile_options(lockstep_games PRIVATE -fno-fast-math -ffp-contract=off)
if(CMAKE_SYSTEM_PROCESSOR STREQUAL x86_64)
    set_source_files_properties(src/sm64/batch/avx2.cpp PROPERTIES COMPILE_OPTIONS "-mavx2;-O2")
endif()

# Boost.Wave takes long to optimise. GCC 12 loses track of the empty string that it shares, and thinks that it is freed.
set_source_files_properties(src/sm64/import/c_preprocessor.cpp PROPERTIES COMPILE_OPTIONS "-O1;-Wno-free-nonheap-object")
if(LOCKSTEP_SANITIZE)  # There it also doubts Boost.Spirit's empty matches.
    set_property(SOURCE src/sm64/import/c_preprocessor.cpp APPEND PROPERTY COMPILE_OPTIONS -Og -Wno-maybe-uninitialized)
endif()

# Where `lockstep test GAME` looks, from the program's folder.
include(GNUInstallDirs)
file(RELATIVE_PATH installed_recordings ${CMAKE_INSTALL_FULL_BINDIR} ${CMAKE_INSTALL_FULL_DATADIR}/lockstep/recordings)
target_compile_definitions(lockstep_games PRIVATE INSTALLED_RECORDINGS="${installed_recordings}")
file(CREATE_LINK ${PROJECT_SOURCE_DIR}/tests/recordings ${PROJECT_BINARY_DIR}/included-recordings SYMBOLIC)
