// One [routines.NAME] table of a binding file.
#pragma once

#include "binding/fields.hpp"
#include "formats/binding_file.hpp"

namespace lockstep::binding_file {

/// Reads one [routines.NAME] table, and adds to `binding` how the routine is called.
Routine read_routine(const TomlNode& table, const Program& program, std::span<const DeclaredField> fields,
                     BindingUse use, Binding& binding);

}  // namespace lockstep::binding_file
