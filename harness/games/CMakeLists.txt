find_package(Boost CONFIG REQUIRED COMPONENTS thread wave)

lockstep_layer(games PUBLIC lockstep_model PRIVATE lockstep_core lockstep_formats lockstep_sides lockstep_stubs)
lockstep_compile_by_folder(lockstep_games)

find_package(PkgConfig REQUIRED)
pkg_check_modules(spectrum REQUIRED IMPORTED_TARGET libspectrum)
pkg_check_modules(geos REQUIRED IMPORTED_TARGET geos>=3.10)
target_link_libraries(lockstep_games PRIVATE PkgConfig::spectrum PkgConfig::geos Boost::thread Boost::wave)
target_link_libraries(lockstep_games PUBLIC lockstep_search lockstep_movies lockstep_art)

# GCC 12 loses track of the empty string that Boost.Wave shares, and thinks that it is freed.
set_source_files_properties(src/sm64/import/c_constant.cpp src/sm64/import/c_preprocessor.cpp
    PROPERTIES COMPILE_OPTIONS -Wno-free-nonheap-object)
