// What is stored: play to repeat, what it gave, and single calls.
#pragma once

#include <memory>
#include <string>
#include <utility>
#include <vector>

#include "model/game.hpp"

namespace lockstep {

inline constexpr std::size_t most_frames = 10'000'000;

/// What the game around the player does to a run of frames.
struct Circumstances {
    Scene scene;                                     ///< From the run's first frame on. Empty to keep the last.
    std::vector<std::pair<std::size_t, Value>> set;  ///< The slots that change before that frame, as in a pause.
    std::string outside;  ///< What the real game did on each of the frames that the model lacks, if anything.
};

struct InputRun {
    std::size_t frames;
    Input input;
    std::shared_ptr<const Circumstances> around;  ///< Null for most.

    const Circumstances& circumstances() const;
};

struct Scenario {
    const Game* game = nullptr;
    std::string about;
    World world;
    Values start;  ///< Whole, with the defaults filled in.
    std::vector<InputRun> inputs;

    std::size_t frames() const;
    /// Lengthens the last run if it can.
    void append(const Input& input, Circumstances around = {});
};

/// One call of a routine, and what it must give.
struct SavedCall {
    const Game* game = nullptr;
    const Routine* routine = nullptr;
    World world;
    Values before;
    Values after;
    std::vector<const Field*> expected;  ///< The fields of `after` that count.
    std::string exit;

    /// Those of the other fields.
    std::vector<std::size_t> unstated_slots() const;
};

}  // namespace lockstep
