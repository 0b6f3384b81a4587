// Writes the members of the game's objects.
#pragma once

#include <algorithm>

#include "memory_map.hpp"
#include "sm64/port.hpp"

namespace lockstep::games::sm64 {

inline void write_float(cpu::Memory& memory, cpu::Address at, port::Float number) {
    memory.write(at, wrap<u32>(from_float(number.value())));
}

inline void write_vector(cpu::Memory& memory, cpu::Address at, const port::Vec3& vector) {
    write_float(memory, at, vector.x);
    write_float(memory, at + 4, vector.y);
    write_float(memory, at + 8, vector.z);
}

inline void write_angles(cpu::Memory& memory, cpu::Address at, port::Angle pitch, port::Angle yaw, port::Angle roll) {
    memory.write(at, i32{pitch.units});
    memory.write(at + 4, i32{yaw.units});
    memory.write(at + 8, i32{roll.units});
}

inline void clear_object(cpu::Memory& memory, cpu::Address at) {
    std::ranges::fill(memory.bytes(at, object::size), 0);
}

/// Null for `no_object`.
constexpr cpu::Address object_with_id(Value id) {
    return id < 0 ? 0 : workspace::object_pool + wrap<u32>(id) * object::size;
}

/// -2 for a pointer to anything else.
constexpr Value id_of_object(cpu::Address at) {
    const Value id = (at - workspace::object_pool) / object::size;
    return at == 0 ? port::no_object : id < most_object_ids && at == object_with_id(id) ? id : -2;
}

static_assert(workspace::surroundings.contains(object_with_id(most_object_ids) - 1));

}  // namespace lockstep::games::sm64
