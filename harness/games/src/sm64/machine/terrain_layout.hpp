// Puts a world on the machine, through the machine code's own terrain loader.
#pragma once

#include <vector>

#include "program.hpp"

namespace lockstep::games::sm64 {

/// Whether a triangle of this type has a fourth word in the game's terrain data.
bool carries_force(port::SurfaceType type);

/// Calls a routine outside any check. Other registers stay as they are.
cpu::Result call_with(Console& console, cpu::Address entry, std::initializer_list<std::uint32_t> arguments,
                      std::uint64_t budget);

class TerrainLayout {
public:
    /// What a pointer that is neither null nor a triangle of the world reads as.
    static constexpr Value unknown_surface = -2;

    /// Throws Error for a world past the game's pools, or a loader that does not make the original's surfaces.
    TerrainLayout(Console& console, const Symbols& symbols);

    cpu::Address pointer_to(Value triangle) const;
    Value triangle_at(cpu::Address pointer) const;

private:
    std::vector<cpu::Address> pointers_;  ///< By triangle; null for one that the loader dropped.
    std::vector<Value> triangles_;        ///< By place in the pool.
};

}  // namespace lockstep::games::sm64
