lockstep_layer(stubs)
include(assemble.cmake)

# A folder a game. Each names its CPU and origin in its own stub.cmake.
file(GLOB stubs CONFIGURE_DEPENDS */stub.cmake)
foreach(stub IN LISTS stubs)
    include(${stub})
endforeach()
