// Puts a world on the machine, through the machine code's own loaders of terrain and of objects.
#pragma once

#include <vector>

#include "calls.hpp"

namespace lockstep::games::sm64 {

/// Whether a triangle of this type has a fourth word in the game's terrain data.
bool carries_force(port::SurfaceType type);

class TerrainLayout {
public:
    /// What a pointer that is neither null nor a triangle of the world reads as.
    static constexpr Value unknown_surface = -2;

    /// Loads every object, or in a world that is `around` Mario, those that the machine code finds near him.
    /// Throws Error for a world past the game's pools, or a loader that does not make the original's surfaces;
    /// and Skipped for a world with objects if the build has no loader for them.
    TerrainLayout(Console& console, const Symbols& symbols);

    /// Loads these objects in place of the last. Throws as above.
    void set_scene(Console& console, const Symbols& symbols, const port::Scene& scene);

    /// What a frame does before it updates Mario: the game's loader decides which objects are solid for him where
    /// his object is. Each keeps its place in the pool. Gives the first call that does not return.
    cpu::Result update_objects(Console& console, const Symbols& symbols) const;

    /// A triangle that the scene no longer has gets a pointer that keeps its number, and traps when it is followed.
    cpu::Address pointer_to(Value triangle) const;
    Value triangle_at(cpu::Address pointer) const;

    const port::Scene& scene() const { return scene_; }
    const Calls& calls() const { return calls_; }

    /// Whether play was given this scene. Otherwise the world's objects follow their paths.
    bool scene_was_chosen = false;

private:
    /// Returns how many surfaces there are by then.
    std::size_t run_loader(Console& console, const Symbols& symbols, std::string_view routine, std::string_view what,
                           std::size_t triangles) const;
    void clear_objects(Console& console, const Symbols& symbols) const;
    /// Loads the object that was last written, from that place in the pool on. Returns the place after its last.
    std::size_t load_object(Console& console, const Symbols& symbols, const port::Object& solid,
                            std::size_t place) const;
    void add_level(Console& console, const Symbols& symbols, const port::Mesh& mesh);
    void add_objects(Console& console, const Symbols& symbols);
    void add_object(Console& console, const Symbols& symbols, const port::Object& solid);
    void restore_types(cpu::Memory& memory, const port::Object& solid, std::size_t first_triangle) const;
    void take_next_place(std::size_t triangle);

    Calls calls_;
    port::Scene scene_;
    std::vector<cpu::Address> pointers_;  ///< By triangle; null for one of the level's that the loader dropped.
    std::vector<Value> triangles_;        ///< By place in the pool.
    std::size_t level_places_ = 0;        ///< After these, each triangle of an object has a place, loaded or not.
    cpu::Address free_words_ = 0;         ///< Past the level's words, where the game goes on reading the water boxes.
};

}  // namespace lockstep::games::sm64
