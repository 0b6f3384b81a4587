// Mario as the harness sees him: what each file of this folder gives to `describe`.
#pragma once

#include "sm64/port.hpp"

namespace lockstep::games::sm64 {

Game describe();

void add_fields(Description& core);
/// Those that are checked one by one, each tied to its twin in core.
void add_routines(Description& core);

World read_world(const JsonNode& root);
Json write_world(const World& world);
World with_variant(const World& world, const JsonNode& variant);
Scene read_scene(const JsonNode& node, const World& world);
Json write_scene(const Scene& scene, const World& world);
std::vector<Scene> read_scenes(const JsonNode& node, const World& world);
Json write_scenes(std::span<const Scene> scenes, const World& world);
/// Roughly, in bytes.
std::size_t loaded_size(const port::WorldView& view, const port::Scene& scene);
std::size_t loaded_size(const port::Environment& around);
World with_scene(const World& world, const Scene& scene);
/// Throws Skipped if the console would crash on it.
Scene moving_scene(const World& world, StateView start, std::size_t frames);
std::vector<WorldArray> world_arrays(const World& world);
std::vector<WorldArray> scene_arrays(const World& world, const Scene& scene);
std::shared_ptr<const Features> features(const Game& game);
/// `level` may name one of a collision file's arrays.
std::optional<MeshImport> import_mesh(const std::filesystem::path& path, std::string_view text,
                                      const MeshOptions& options);
/// Warns of the triangles that lie outside the game's grid.
std::vector<std::string> out_of_bounds(const World& world);
/// A small yard, crowded with the shapes on which collision turns: ledges, low roofs, stacked and leaning walls,
/// slopes at each steepness limit, every surface type, and triangles that overflow. Most have objects too. It fits
/// the game's pools.
port::Mesh generate_mesh(Random& random);
/// Such a yard with a scene: actors of every kind, platforms, deep water, warps and signals.
World generate_world(Random& random);

std::unique_ptr<search::Space> search_space(const Game& game, const World& world);
std::shared_ptr<const Artist> artist();
std::shared_ptr<const Controller> controller();
/// In these the stick's own axes pitch, turn or climb, wherever he and the camera face.
bool steers_by_axes(port::Action action);

std::shared_ptr<const Binding> stub_binding();
std::optional<Rom> recognise(std::span<const std::uint8_t> bytes);

/// The keys of a scenario's inputs beside its buttons.
Fields pad_axes();

// Starts.

void complete_start(const World& world, const Start& start);
void constrain_start(const World& world, StateView state);

/// Nothing if a few tries find no floor.
std::optional<port::Vec3> point_on_floor(const port::World& world, Random& random);

/// Stands him on some floor.
void place_on_floor(const World& world, Random& random, StateView state);

/// Any modelled action that the scene has the means for, in any phase, near some surface or actor.
void aim_frame(const World& world, Random& random, StateView state);

// These steer generated calls toward the surfaces and limits that decide each routine's branches.

void aim_at_gravity(const World& world, Random& random, StateView state);
void aim_at_updraft(const World& world, Random& random, StateView state);
void aim_at_straining(const World& world, Random& random, StateView state);
void aim_at_floor(const World& world, Random& random, StateView state);
void aim_at_ceiling(const World& world, Random& random, StateView state);
void aim_at_wall(const World& world, Random& random, StateView state);
void aim_at_quarter_step(const World& world, Random& random, StateView state);
void aim_at_air_step(const World& world, Random& random, StateView state);
void aim_at_water_step(const World& world, Random& random, StateView state);
void aim_at_platform(const World& world, Random& random, StateView state);

/// The Constrain of a routine in a world: surfaces are the world's, and Mario rides no shell.
void keep_callable(const World& world, StateView state);
/// Nor does he swim in a current whose speed the game would read from past its table.
void keep_swimmable(const World& world, StateView state);

// An object's collision distance may cut through the object itself.

/// Those with a corner at which they are not solid.
std::vector<const port::Object*> objects_beyond_reach(const port::World& world);

/// Names those whose distance is the default, which may be an oversight.
std::vector<std::string> reach_warnings(const World& world);

Outcome play_frame(port::State& mario, const port::World& world, const Input& input, const Scene& scene, Why* why);

}  // namespace lockstep::games::sm64
