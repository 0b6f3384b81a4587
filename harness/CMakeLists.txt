find_package(PkgConfig REQUIRED)
find_package(fmt REQUIRED)

# Each may use only those before it.
add_subdirectory(model)
add_subdirectory(formats)
add_subdirectory(games)
