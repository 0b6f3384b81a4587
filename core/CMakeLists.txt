lockstep_layer(core)
add_library(lockstep::core ALIAS lockstep_core)
target_compile_features(lockstep_core PUBLIC cxx_std_20)

# The guests round after every operation. These come after the user's own flags, and so override them.
target_compile_options(lockstep_core PRIVATE -fno-fast-math -ffp-contract=off)

# A user may link a changed copy of one file ahead of the library, so each stays a unit of its own.
if(PROJECT_IS_TOP_LEVEL)
    target_precompile_headers(lockstep_core PRIVATE <algorithm> <array> <cmath> <memory> <optional> <span> <string> <vector>)
endif()

# lockstep/port.h alone, for a port in C.
add_library(lockstep_port INTERFACE)
add_library(lockstep::port ALIAS lockstep_port)
target_include_directories(lockstep_port INTERFACE $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/include>)
