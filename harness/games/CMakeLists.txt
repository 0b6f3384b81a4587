find_package(ZLIB REQUIRED)
find_package(tinyobjloader REQUIRED)

lockstep_layer(games PUBLIC lockstep_model PRIVATE lockstep_core lockstep_formats lockstep_sides lockstep_stubs ZLIB::ZLIB)

find_package(PkgConfig REQUIRED)
pkg_check_modules(spectrum REQUIRED IMPORTED_TARGET libspectrum)
target_link_libraries(lockstep_games PRIVATE PkgConfig::spectrum)
target_link_libraries(lockstep_games PRIVATE tinyobjloader::tinyobjloader)
target_link_libraries(lockstep_games PUBLIC lockstep_search lockstep_movies)
