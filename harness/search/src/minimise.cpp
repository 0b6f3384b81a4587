// Makes a route that works shorter and plainer.
#include <algorithm>
#include <bit>

#include "problem.hpp"

namespace lockstep::search {
namespace {

constexpr std::uint64_t most_steps = 3'000'000;

class Minimiser {
public:
    Minimiser(const Problem& problem, Route route, const Cost& cost)
        : problem_(problem), route_(std::move(route)), cost_(cost), before_(problem), trial_(problem) {}

    Route run() {
        for (bool changed = true; changed && steps_ < most_steps;) {
            const Route before = route_;
            for (std::size_t size = std::bit_floor(route_.size()); size != 0; size /= 2) {
                drop_stretches(size);
            }
            simplify_runs();
            changed = route_ != before;
        }
        return std::move(route_);
    }

private:
    void rewind() {
        before_.restore(problem_.root.data());
        at_ = 0;
    }

    void pass(std::size_t frames) {
        for (const std::size_t end = std::min(at_ + frames, route_.size()); at_ < end; ++at_, ++steps_) {
            before_.play(route_[at_]);
        }
    }

    /// Replaces the next `size` frames by `count` of one move, if the route still works. It may then end sooner.
    bool try_replacing(std::size_t size, std::size_t count, MoveId move) {
        if (steps_ >= most_steps) {
            return false;
        }
        const auto from = route_.begin() + static_cast<std::ptrdiff_t>(at_);
        Route rest(count, move);
        rest.insert(rest.end(), from + static_cast<std::ptrdiff_t>(size), route_.end());
        trial_.copy(before_);
        for (auto next = rest.begin(); next != rest.end();) {
            ++steps_;
            const Played played = trial_.play(*next++);
            if (played != Played::goes_on && played != Played::ended) {
                break;
            }
            if (const Cost cost = trial_.cost(); may_end(played, cost) && !(cost_ < cost)) {
                route_.erase(from, route_.end());
                route_.insert(route_.end(), rest.begin(), next);
                return true;
            }
            if (played == Played::ended) {
                break;
            }
        }
        return false;
    }

    void drop_stretches(std::size_t size) {
        for (rewind(); at_ + size < route_.size() && steps_ < most_steps;) {
            if (!try_replacing(size, 0, 0)) {
                pass(size);
            }
        }
    }

    /// Lengthens the run before, or the run after, or else holds less.
    void simplify_runs() {
        for (rewind(); at_ < route_.size() && steps_ < most_steps;) {
            const MoveId move = route_[at_];
            std::size_t size = 1;
            while (at_ + size < route_.size() && route_[at_ + size] == move) {
                ++size;
            }
            const auto try_move = [&](MoveId other) { return other != move && try_replacing(size, size, other); };
            bool changed =
                (at_ != 0 && try_move(route_[at_ - 1])) || (at_ + size < route_.size() && try_move(route_[at_ + size]));
            for (MoveId other = 0; !changed && other < problem_.moves.choices(); ++other) {
                changed = problem_.moves[other].words < problem_.moves[move].words && try_move(other);
            }
            pass(size);
        }
    }

    const Problem& problem_;
    Route route_;
    Cost cost_;
    Runner before_;  ///< After the first `at_` frames.
    Runner trial_;
    std::size_t at_ = 0;
    std::uint64_t steps_ = 0;
};

}  // namespace

Route minimise(const Problem& problem, Route route, const Cost& cost) {
    return Minimiser(problem, std::move(route), cost).run();
}

}  // namespace lockstep::search
