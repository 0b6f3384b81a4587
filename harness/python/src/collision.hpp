// Questions to a world of Super Mario 64. Each raises Error for another game's.
#pragma once

#include <pybind11/pybind11.h>

namespace lockstep::python {

void define_collision(pybind11::module_& module);

}  // namespace lockstep::python
