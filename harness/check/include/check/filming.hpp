// Makes a film by running a failure once more, when the verdict is in.
// Each of these throws Error if a side fails, or does not do what it did the first time.
#pragma once

#include <map>

#include "check/film.hpp"
#include "check/replay.hpp"
#include "check/verify.hpp"
#include "formats/scenario_file.hpp"

namespace lockstep {

/// The check has a failure. Play, which shrinking has made short, goes on with its last input held.
Film film_failure(const Check& check, const Leniency& leniency);

/// The reference against the side that did not confirm a route.
Film film_refutation(const Scenario& scenario, const Side& side, const Difference& difference);

/// The last frames of a scenario, on the reference alone.
Film film_route(const Scenario& scenario);

/// Films the failures of `lockstep test`. It must outlive the films.
class CaseFilmer {
public:
    CaseFilmer(std::span<const Game> games, SideChoice& side, const TestOptions& options)
        : reader_(games), side_(side), options_(options) {}

    struct Filmed {
        Film film;
        std::string about;  ///< The scenario's.
    };

    Filmed film(const FailedCase& failed);

private:
    CaseReader reader_;
    SideChoice& side_;
    const TestOptions& options_;
    std::map<const Game*, std::unique_ptr<Player>> players_;
};

}  // namespace lockstep
