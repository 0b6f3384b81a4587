// Derives witnesses again from another side's answers.
#pragma once

#include <exception>
#include <map>
#include <memory>
#include <span>
#include <string_view>

#include "games/sm64/scan/scan.hpp"

namespace lockstep::scan {

/// For one thread.
class Confirmer {
public:
    Confirmer(const Game& game, const Side& side, Subject subject);

    struct Verdict {
        bool refutes = false;
        std::exception_ptr failure;  ///< The side crashed, or declined the world. The confirmer is then of no more use.
    };

    /// Sets `refuted` in those that the side does not bear out, or did not get to.
    Verdict check(const World& world, std::span<Finding> findings);

    struct Callable {
        const Routine* routine;
        std::unique_ptr<Caller> caller;
    };
    using Callables = std::map<std::string_view, Callable>;

private:
    Callables callables_;
};

}  // namespace lockstep::scan
