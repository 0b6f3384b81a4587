// The whole game, running from power-on or a savestate under a movie. It cannot start from any state, so it is no
// Player. Row n is the state once n of the movie's inputs have been played.
#pragma once

#include <optional>
#include <span>
#include <string>
#include <vector>

#include "formats/movies/movie.hpp"
#include "model/game.hpp"

namespace lockstep {

/// What a whole game is to play.
struct MovieSource {
    std::string path;      ///< As the user gave it.
    std::string contents;  ///< Of that file.
    /// It is for the game's console. Nothing for a demo.
    std::optional<movies::Movie> movie;
    std::string demo;  ///< One of WholeProgram::demos, in place of a movie.
    std::string lag;   ///< What --lag and --core name.
    std::string core;
};

/// A frame on which the game updated the player, as a side would be asked to play it.
struct PlayerUpdate {
    std::string level;
    World world;  ///< It has the same `data` for as long as the level stays loaded.
    Scene scene;  ///< Empty for the world's own. It has the same `data` for as long as nothing in it changes.
    Values before;
    Input input;
    Result after;
    /// What the game was seen to do on this frame that the model lacks, as a literal: `object_moved_him`. It is never
    /// inferred from a difference, and it excuses one only if the reference has one too.
    std::string_view unmodelled;
    bool comparable = true;  ///< Otherwise the frame is outside the model, whatever a side would make of it.
};

/// A variable in the game's memory.
struct Variable {
    cpu::Address address;
    std::optional<Type> type;
};

/// It belongs to one thread.
class WholeGame {
public:
    virtual ~WholeGame() = default;

    /// How many inputs the movie has.
    virtual std::size_t length() const = 0;
    /// Earlier rows mean nothing, if the game is started in the middle of the movie.
    virtual std::size_t first_row() const { return 0; }
    /// What the user should know before trusting it.
    virtual std::vector<std::string> warnings() const { return {}; }

    /// Plays the movie's input `frame`, which follows the last one played or restored. With `pad`, it plays that in its
    /// place, and `frame` may be past the movie's end. With `update`, it watches the frame, and fills that in if the
    /// player was updated. Watching changes nothing, and needs no earlier frame to have been watched.
    ///
    /// After an exit other than `return` the game is dead. With that exit, a cause says that a console would have
    /// crashed where the movie's emulator went on. Throws Error if the movie is seen to be out of step.
    virtual Outcome step(std::size_t frame, const movies::Pad* pad, std::optional<PlayerUpdate>* update) = 0;

    /// The slots of the game's fields that its traces show.
    virtual std::vector<std::size_t> columns() const = 0;
    /// What its traces show beside those, such as the level.
    virtual const Fields& extras() const = 0;
    /// On any row, even in a menu.
    virtual void read(std::span<Value> state, std::span<Value> extras) const = 0;
    virtual const cpu::Memory& memory() const = 0;
    virtual std::optional<Variable> variable(std::string_view symbol) const = 0;

    /// All of the machine, between two frames. `restore` takes what this build saved of the same program.
    virtual std::string save() const = 0;
    virtual void restore(std::string_view snapshot) = 0;
    /// All that row 0 depends on beside the program, and then all that each frame is given. They name a snapshot.
    virtual std::string origin() const = 0;
    virtual std::string input_bytes(std::size_t frame) const = 0;
    /// So many frames that they take under a second to play.
    virtual std::size_t snapshot_interval() const = 0;
};

/// A game's whole program: the user's copy, or our own tiny one.
class WholeProgram {
public:
    virtual ~WholeProgram() = default;

    /// At row 0. The result may outlive this and `source`. Throws Error, naming the file, for a movie of another
    /// release, one that cannot be played in step, or an option that does not apply.
    virtual std::unique_ptr<WholeGame> open(const MovieSource& source) const = 0;
    /// The recorded play that the program itself holds.
    virtual std::vector<std::string> demos() const { return {}; }
    /// All its bytes.
    virtual std::span<const std::uint8_t> image() const = 0;
};

}  // namespace lockstep
