find_package(PkgConfig REQUIRED)
find_package(fmt REQUIRED)

# Each may use only those before it.
add_subdirectory(batch)
add_subdirectory(model)
add_subdirectory(formats)
add_subdirectory(sides)
add_subdirectory(search)
add_subdirectory(games)
add_subdirectory(check)
add_subdirectory(scan)
add_subdirectory(report)
add_subdirectory(cli)
