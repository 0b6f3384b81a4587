find_package(Python 3.11 REQUIRED COMPONENTS Interpreter Development.Module GLOBAL)
find_package(pybind11 2.10 REQUIRED)

# Debian's Python looks there under both /usr and /usr/local.
set(LOCKSTEP_PYTHON_INSTALL_DIR lib/python3.${Python_VERSION_MINOR}/dist-packages
    CACHE STRING "Where the Python package is installed")
set(package ${PROJECT_BINARY_DIR}/python/lockstep)

# pybind11_add_module would add link-time optimisation.
file(GLOB sources CONFIGURE_DEPENDS src/*.cpp)
Python_add_library(lockstep_python MODULE WITH_SOABI ${sources})
lockstep_compile_as_one(lockstep_python)
target_link_libraries(lockstep_python PRIVATE lockstep_report pybind11::headers)
target_link_options(lockstep_python PRIVATE LINKER:--exclude-libs,ALL)
set_target_properties(lockstep_python PROPERTIES OUTPUT_NAME _native LIBRARY_OUTPUT_DIRECTORY ${package}
    CXX_VISIBILITY_PRESET hidden VISIBILITY_INLINES_HIDDEN ON)
target_compile_definitions(lockstep_python PRIVATE LOCKSTEP_VERSION="${PROJECT_VERSION}")

file(GLOB scripts CONFIGURE_DEPENDS lockstep/*.py lockstep/*.pyi lockstep/py.typed)
file(MAKE_DIRECTORY ${package})
foreach(script IN LISTS scripts)
    configure_file(${script} ${package} COPYONLY)
endforeach()

install(TARGETS lockstep_python LIBRARY DESTINATION ${LOCKSTEP_PYTHON_INSTALL_DIR}/lockstep COMPONENT python)
install(FILES ${scripts} DESTINATION ${LOCKSTEP_PYTHON_INSTALL_DIR}/lockstep COMPONENT python)
