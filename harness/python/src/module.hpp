// The parts of lockstep._native that have files of their own.
#pragma once

#include <pybind11/pybind11.h>

namespace lockstep::python {

void define_collision(pybind11::module_& module);
void define_movie(pybind11::module_& module);
void define_verify(pybind11::module_& module);

}  // namespace lockstep::python
