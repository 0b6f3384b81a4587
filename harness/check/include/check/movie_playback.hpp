// Plays a movie in the whole game, and comes back to any row of it quickly.
#pragma once

#include <functional>

#include "sides/sides.hpp"
#include "sides/snapshot_cache.hpp"
#include "sides/whole_game.hpp"

namespace lockstep {

/// The game has crashed or hung, so the movie has no more rows.
class GameStopped : public Error {
public:
    GameStopped(std::string_view message, std::string_view its_exit) : Error(message), exit(its_exit) {}

    std::string_view exit;
};

/// What a command line says of a movie, beside its name.
struct MovieOptions {
    std::string lag;
    std::string core;
    /// Told after each frame how far the work is.
    std::function<void(std::size_t row, std::size_t last_row)> progress;
    SnapshotCache cache;
};

inline constexpr std::string_view demo_prefix = "demo:";

/// Whether it names a demo, or a file that holds a movie. Throws Error for a damaged one.
bool names_a_movie(const std::string& name);

class MoviePlayback {
public:
    /// All of a game in play, to come back to.
    struct Snapshot {
        std::size_t row;
        bool follows_movie;
        std::string bytes;
    };

    /// `name` is a file or `demo:NAME`, and `original` is `rom:FILE` or `stub`. Afterwards it is at row 0. Throws
    /// Error.
    MoviePlayback(const std::string& name, const SideChoice& original, MovieOptions options = {});
    /// For a movie that is in no file yet. A savestate is still looked for beside `name`.
    MoviePlayback(const std::string& name, std::string contents, const SideChoice& original, MovieOptions options);

    const std::string& name() const { return name_; }
    /// Of the program that plays it, for reports.
    const std::string& title() const { return title_; }
    const Game& game() const { return *game_; }
    const WholeGame& whole() const { return *whole_; }
    std::size_t length() const { return whole_->length(); }
    std::size_t row() const { return row_; }
    /// Those of the movie, and then the first few frames up to this row on which a console would have crashed.
    std::vector<std::string> warnings() const;

    /// The frames of `asked` that the movie has. Throws Error if it has none of them.
    Range frames_within(Range asked) const;
    /// The progress is toward this row, and otherwise toward the movie's end.
    void expect_to_reach(std::size_t row) { last_row_ = row; }

    /// These throw GameStopped, and Error for a row past the movie's end.
    void seek(std::size_t row);
    /// With a `pad` in place of the movie's input, the game leaves the movie until the next seek.
    void step(const movies::Pad* pad = nullptr) { play(pad, nullptr); }
    /// The same, and gives what became of the player if the frame updated him.
    std::optional<PlayerUpdate> watch_step(const movies::Pad* pad = nullptr);

    Snapshot save() const;
    void restore(const Snapshot& snapshot);

private:
    void play(const movies::Pad* pad, std::optional<PlayerUpdate>* update);
    const std::string& snapshot_name(std::size_t index);

    std::string name_;
    std::string title_;
    MovieOptions options_;
    const Game* game_ = nullptr;
    std::shared_ptr<const WholeProgram> program_;
    std::unique_ptr<WholeGame> whole_;
    std::vector<std::string> warnings_;
    Snapshot first_row_;
    std::vector<std::string> snapshot_names_;  ///< For row 0, and for each interval after it that was asked for.

    std::size_t row_ = 0;
    std::size_t last_row_ = 0;
    bool follows_movie_ = true;
    std::vector<std::string> crashes_;
    std::optional<GameStopped> stop_;  ///< Why the game plays no further.
};

}  // namespace lockstep
