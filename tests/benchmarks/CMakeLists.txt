find_package(benchmark REQUIRED)
find_package(PkgConfig REQUIRED)
pkg_check_modules(unicorn REQUIRED IMPORTED_TARGET unicorn)

file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_executable(benchmarks EXCLUDE_FROM_ALL ${sources})
target_include_directories(benchmarks PRIVATE ${PROJECT_SOURCE_DIR}/harness/games/src ${PROJECT_SOURCE_DIR}/tests)
target_compile_definitions(benchmarks PRIVATE LOCKSTEP_PROGRAM="$<TARGET_FILE:lockstep>")
add_dependencies(benchmarks lockstep)
target_link_libraries(benchmarks PRIVATE
    lockstep_cli lockstep_games lockstep_stubs port_libraries benchmark::benchmark PkgConfig::unicorn)
