// All that is fixed during a search, and a state to play on.
#pragma once

#include "key_index.hpp"
#include "model/scenario.hpp"
#include "moves.hpp"
#include "objective.hpp"
#include "packing.hpp"

namespace lockstep::search {

struct Problem {
    /// Throws Error.
    Problem(const Scenario& whole, const Space& game_space, Options asked);

    /// The inputs of `whole` after those of `scenario`. It adds to the moves what they lack.
    Route route_of(const Scenario& whole);

    Scenario scenario;  ///< Up to where the search begins.
    const Space& space;
    Options options;
    std::size_t longest_route;
    Advice advice;
    Objective objective;
    std::string moves_text;
    Moves moves;
    Bins bins;
    Bins kinds;
    bool may_forget;
    Values start;  ///< At the scenario's end.
    Packer packer;
    std::vector<Word> root;  ///< The start, packed.
    std::uint64_t seed;      ///< Each part has its own.
};

/// For one thread.
class Runner {
public:
    /// At the start.
    explicit Runner(const Problem& problem);

    void restore(const Word* packed) { problem_.packer.unpack(packed, state_.data()); }
    void copy(const Runner& other) { state_ = other.state_; }

    Input input_for(MoveId id) const {
        const Move& move = problem_.moves[id];
        Input input = move.input;
        if (move.heading) {
            problem_.space.steer(state_.data(), *move.heading, input);
        }
        return input;
    }

    Played play(MoveId move) { return problem_.space.step(state_.data(), input_for(move)); }
    bool ignores_input() const { return problem_.space.ignores_input(state_.data()); }

    StateReader reader() { return {problem_.space, state_.data(), scratch_.data()}; }
    Cost cost() { return problem_.objective.cost(reader()); }
    Key bin(const Cost& cost);
    std::uint32_t kind() { return Key{problem_.kinds.hash(reader())}.tag(); }

    /// The result lasts until the next call.
    Packed pack() {
        if (problem_.may_forget) {
            problem_.space.forget(state_.data());
        }
        return problem_.packer.pack(state_.data(), room_.data());
    }

private:
    const Problem& problem_;
    std::vector<std::byte> state_;
    Values scratch_;
    std::vector<Word> room_;
};

/// Whether a route may end with such a frame. A death is near to nothing.
inline bool may_end(Played played, const Cost& cost) {
    return played == Played::goes_on || (played == Played::ended && cost.reached());
}

/// Shorter and plainer, and ending in a state that costs no more. It plays a bounded number of frames, so it repeats.
Route minimise(const Problem& problem, Route route, const Cost& cost);

/// The best state that a scenario comes to from frame `from` on, by the options' goal and objective. Throws Error.
Found judge(const Scenario& scenario, std::size_t from, const Options& options);

inline Key key_of(Packed state) {
    std::uint64_t hash = 0;
    for (const Word word : state) {
        hash = mix(hash, word);
    }
    return {mix(hash, 0)};
}

}  // namespace lockstep::search
