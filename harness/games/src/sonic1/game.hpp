// Sonic as the harness sees him: what each file of this folder gives to `describe`.
#pragma once

#include "sonic1/port.hpp"

namespace lockstep::games::sonic1 {

Game describe();

void add_fields(Description& core);
/// Those that are checked one by one, each tied to its twin in core.
void add_routines(Description& core);

World read_world(const JsonNode& root);
Json write_world(const World& world);
std::vector<Scene> read_scenes(const JsonNode& list, const World& world);
Json write_scenes(std::span<const Scene> scenes, const World& world);
Scene read_scene(const JsonNode& node, const World& world);
Json write_scene(const Scene& scene, const World& world);
World with_scene(const World& world, const Scene& scene);
std::vector<WorldArray> world_arrays(const World& world);
std::vector<WorldArray> scene_arrays(const World& world, const Scene& scene);
/// A patchwork of curves that he can run round, boxes that he can be trapped in, and noise that means nothing.
/// It fills the whole layout, and fits in the console.
World generate_world(Random& random);

std::unique_ptr<search::Space> search_space(const Game& game, const World& world);
std::shared_ptr<const Artist> artist();

std::shared_ptr<const Binding> stub_binding();
std::shared_ptr<const WholeProgram> whole_stub();
/// Any Mega Drive ROM is either taken or refused by name.
std::optional<Rom> recognise(std::span<const std::uint8_t> bytes);

// These steer generated states to where his code has something to decide.

/// Standing on a floor within the bounds, if one can be found.
void place_on_floor(const World& world, Random& random, StateView state);

/// On or near a surface that faces any way, or near a bound or the water, at a speed of play or of a threshold.
void aim_frame(const World& world, Random& random, StateView state);

/// With a jump button pressed, and about as much headroom as a jump needs.
void aim_jump(const World& world, Random& random, StateView state);

/// Near top speed, and in the part of a rise that has drag.
void aim_steering(const World& world, Random& random, StateView state);

/// Near a surface.
void aim_sensor(const World& world, Random& random, StateView state);

/// Short, or near a diagonal.
void aim_vector(const World& world, Random& random, StateView state);

}  // namespace lockstep::games::sonic1
