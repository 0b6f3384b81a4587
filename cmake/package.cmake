# The Debian package that `cpack` makes of all that is installed.
set(CPACK_GENERATOR DEB)
set(CPACK_STRIP_FILES ON)
set(CPACK_INSTALL_DEFAULT_DIRECTORY_PERMISSIONS
    OWNER_READ OWNER_WRITE OWNER_EXECUTE GROUP_READ GROUP_EXECUTE WORLD_READ WORLD_EXECUTE)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_MAINTAINER "The lockstep maintainers")
set(CPACK_DEBIAN_PACKAGE_SECTION devel)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
set(CPACK_DEBIAN_PACKAGE_DESCRIPTION
    "Bit-exact ports of the physics of Sonic the Hedgehog, Super Mario 64 and Manic
Miner, and a program that compares them, your own port or your ROM on emulated
CPUs. The ports are also a C++ library. No game is included.")

if(TARGET lockstep_python)
    # The module loads in one minor version of Python alone.
    find_package(Python REQUIRED COMPONENTS Interpreter)
    math(EXPR next_minor "${Python_VERSION_MINOR} + 1")
    set(CPACK_DEBIAN_PACKAGE_DEPENDS "python3 (>= 3.${Python_VERSION_MINOR}~), python3 (<< 3.${next_minor})")
    set(CPACK_DEBIAN_PACKAGE_RECOMMENDS python3-numpy)
endif()
include(CPack)
