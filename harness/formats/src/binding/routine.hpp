// One [routines.NAME] table of a binding file.
#pragma once

#include "binding/fields.hpp"
#include "formats/binding_file.hpp"

namespace lockstep::binding_file {

struct BoundRoutine {
    Routine routine;
    RoutineBinding binding;
};

BoundRoutine read_routine(const TomlNode& table, const Program& program, std::span<const DeclaredField> fields,
                          BindingUse use);

}  // namespace lockstep::binding_file
