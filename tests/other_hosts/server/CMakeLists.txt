# A project of its own, which uses core as anyone's engine would.
cmake_minimum_required(VERSION 3.25)
project(core_server LANGUAGES CXX)

add_subdirectory(../../.. lockstep)
add_executable(core_server ../core_server.cpp)
target_link_libraries(core_server PRIVATE lockstep::core)
