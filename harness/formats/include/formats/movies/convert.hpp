// A movie to a scenario, and a scenario to a movie. docs/movies.md explains the options.
#pragma once

#include "formats/import.hpp"
#include "formats/movies/movie.hpp"
#include "model/scenario.hpp"

namespace lockstep::movies {

/// What a savestate gives to a movie's first frame.
struct SavedStart {
    std::string path;
    const Game* game;
    std::int16_t camera_yaw = 0;
    std::optional<std::size_t> frame;  ///< Of the movie, if it is known to be the state at one.
    /// These two throw Error, naming the file.
    std::function<MeshImport()> level;
    /// Its surfaces are those of the world, which need not be the savestate's.
    std::function<Values(const World&, Conversion& notes)> state;
};

/// A scenario with the movie's inputs. The notes say what had to be assumed or left out. With `saved`, the options'
/// `start` only changes some fields, and they need no `world`.
Conversion import_movie(const Movie& movie, const ImportOptions& options, std::span<const Game> games,
                        const std::optional<SavedStart>& saved = std::nullopt);

struct ExportOptions {
    std::string scenario;
    std::string output;
    std::string into;  ///< The movie to splice into a copy of, if any.
    std::size_t at = 0;
    std::string camera_yaw;
    std::optional<std::size_t> row;
};

/// The whole game, which has played the movie up to the splice.
class RealGame {
public:
    virtual ~RealGame() = default;

    /// The one that the next frame uses, for a game that has a camera.
    virtual std::int16_t camera_yaw() = 0;
    /// Plays the next frame with this pad only if `is_wanted` takes the input that the player then gets. That is null
    /// if he is not updated.
    virtual bool play_if(const Pad& pad, const std::function<bool(const Input* input)>& is_wanted) = 0;
};

/// For each of a scenario's frames, whether it ignores the camera. Its stick is then written as it is.
using FramesWithoutCamera = std::vector<bool> (*)(const Scenario&);

/// The table has the frames on which no stick is exact. With the `real` game, sticks are picked under its camera, and
/// the frames on which it does not read them stay as they are.
Conversion export_movie(const ExportOptions& options, std::span<const Game> games, FramesWithoutCamera without_camera,
                        RealGame* real = nullptr);

}  // namespace lockstep::movies
