cmake_minimum_required(VERSION 3.25)
project(jump LANGUAGES CXX)

set(LOCKSTEP_URL "" CACHE STRING "lockstep's git repository. Without it, an installed lockstep is used")
if(LOCKSTEP_URL)
    include(FetchContent)
    FetchContent_Declare(lockstep GIT_REPOSITORY ${LOCKSTEP_URL} GIT_TAG main)
    FetchContent_MakeAvailable(lockstep)
else()
    find_package(lockstep 0.1 REQUIRED)
endif()

add_executable(jump jump.cpp)
target_link_libraries(jump PRIVATE lockstep::core)
