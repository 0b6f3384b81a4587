// A game: its fields, its controls, its kind of world, and its routines.
#pragma once

#include <filesystem>
#include <functional>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include <nlohmann/json_fwd.hpp>

#include "model/error.hpp"
#include "model/field.hpp"
#include "model/random.hpp"
#include "model/rom.hpp"
#include "model/side.hpp"

namespace lockstep {

// Layers above define these.
class Artist;
class Controller;
class Features;
class JsonNode;
class TraceImporter;
namespace search {
class Space;
struct Scans;
}  // namespace search

/// What is written. formats/json_output.hpp completes it.
using Json = nlohmann::ordered_json;

struct Game;

inline constexpr std::string_view frame_routine = "frame";

/// Steers a generated state toward what is worth testing. It need not keep values in range.
using Aim = std::function<void(const World&, Random&, StateView)>;
/// Makes any state of in-range values one that may be run: an index must be in the world. Twice is the same as once.
using Constrain = std::function<void(const World&, StateView)>;

struct Routine {
    std::string name;
    std::string original;  ///< Its name or address in the game.
    std::string about;
    std::vector<std::string> exits;  ///< Beside the usual ones. Those of `frame` end a run.
    std::uint64_t cases = 20'000;    ///< In a default run; for `frame`, frames.
    Aim aim;                         ///< Optional; applied to about half of the cases, which are valid.
    Constrain constrain;             ///< Optional; applied to all. With one, the routine is never walked exhaustively.
    Fields fields;
    bool needs_world = false;
    std::function<std::unique_ptr<Caller>(const Game&, const Routine&)> reference;  ///< Empty for `frame`.

    bool is_frame() const { return name == frame_routine; }
    std::vector<std::string_view> all_exits() const;
};

/// A scenario's start while it is being read.
struct Start {
    StateView state;
    std::function<bool(std::string_view field)> gives;
    /// Throws an Error that names the file and the field.
    std::function<void(std::string_view field, const std::string& cause)> refuse;
};

/// Part of a world, as a C port gets it.
struct WorldArray {
    std::string name;
    std::vector<std::size_t> shape;  ///< The length of each dimension; the last varies fastest.
    std::vector<std::int32_t> values;
};

struct MeshOptions {
    std::string level;            ///< Chooses, if the file holds several.
    std::optional<double> scale;  ///< Multiplies the coordinates first.
};

struct MeshImport {
    World world;
    std::vector<std::string> warnings;  ///< What the file has and the world does not.
};

/// Any function here may be empty, unless it says otherwise.
struct Game {
    std::string name;
    std::string title;
    std::string follows;  ///< What the reference is held to: recordings of which release, or which text.
    std::vector<std::string> buttons;
    Fields axes;  ///< Further keys of a scenario's inputs.
    Fields fields;
    std::vector<Routine> routines;  ///< `frame` is the last.

    /// A game with a world has all three. The header of the file (`format`, `game`, `about`, `level`) is not their job:
    /// what is written is an object of the other members.
    std::function<World(const JsonNode& root)> read_world;
    std::function<Json(const World&)> write_world;
    std::function<World(Random&)> generate_world;
    /// The same world in the release of the game that a scenario asks for.
    std::function<World(const World&, const JsonNode& variant)> with_variant;

    /// A game with scenes has these five. A scenario's scenes are stored together, so that they can share their parts.
    std::function<std::vector<Scene>(const JsonNode& scenes, const World&)> read_scenes;
    std::function<Json(std::span<const Scene>, const World&)> write_scenes;
    /// One that stands alone, as a port gets it.
    std::function<Scene(const JsonNode& scene, const World&)> read_scene;
    std::function<Json(const Scene&, const World&)> write_scene;
    /// The same level, where play begins in that scene.
    std::function<World(const World&, const Scene&)> with_scene;
    /// In a world that moves by itself, the scene of the frame that follows so many from a start. Otherwise empty.
    std::function<Scene(const World&, StateView start, std::size_t frames)> moving_scene;

    /// Fills in defaults that depend on the world or on other fields, and refuses values that do not fit them.
    std::function<void(const World&, const Start&)> complete_start;
    /// Whether a trace in this world shows a field that is a column or derived.
    std::function<bool(const World&, const Field&)> has_column;
    /// Whether a recorded row is one that the reference could only reach by leaving its scope.
    std::function<bool(StateView)> outside_model;

    /// Moves a default start to somewhere that play could begin, on any world.
    Aim place;
    /// Its result is a start that complete_start accepts.
    Constrain constrain;

    std::function<std::unique_ptr<Player>()> reference_player;  ///< Never empty.
    std::function<std::shared_ptr<const Binding>()> stub;
    std::function<std::shared_ptr<const WholeProgram>()> whole_stub;

    /// Nothing if the bytes are not this game. Throws Error, with the cause alone, if they are but cannot be used.
    std::function<std::optional<Rom>(std::span<const std::uint8_t> bytes)> recognise;
    /// Makes a world from a file that is no ROM; nothing if it is not of a kind that the game reads.
    std::function<std::optional<MeshImport>(const std::filesystem::path&, std::string_view text, const MeshOptions&)>
        import_world;
    /// What a world holds that the game would never find.
    std::function<std::vector<std::string>(const World&)> world_warnings;

    std::function<std::vector<WorldArray>(const World&)> world_arrays;
    /// Those of them that a scene changes.
    std::function<std::vector<WorldArray>(const World&, const Scene&)> scene_arrays;
    /// The parts of it that a port may lack.
    std::shared_ptr<const Features> features;
    std::unique_ptr<search::Space> (*search_space)(const Game&, const World&) = nullptr;
    const search::Scans* scans = nullptr;
    /// How its worlds and its player are drawn.
    std::shared_ptr<const Artist> artist;
    /// How its inputs stand in an emulator's movie.
    std::shared_ptr<const Controller> controller;
    /// Reads another project's traces of the whole game.
    std::shared_ptr<const TraceImporter> trace_importer;

    /// Set for a game that a binding file describes. That has no reference and no `frame`, and its code is its `stub`.
    std::filesystem::path binding_file;

    bool has_world() const { return static_cast<bool>(read_world); }
    std::vector<std::string> warnings_on(const World& world) const {
        return world_warnings ? world_warnings(world) : std::vector<std::string>();
    }
    const Routine& frame() const { return routines.back(); }
    /// Throws Error, with the nearest name.
    const Routine& routine(std::string_view wanted) const;

    /// The slots that a trace shows.
    std::vector<std::size_t> columns(const World& world) const;
    Values default_start(const World& world) const;
};

/// Throws Error, with the nearest name.
const Game& find_game(std::span<const Game> games, std::string_view wanted);

}  // namespace lockstep
