// Where a search's result goes when its output is there already. Neither of the two is lost unless the other beats it.
#pragma once

#include "search/run.hpp"

namespace lockstep::search {

class RouteFile {
public:
    /// Throws Error unless a route can be written there.
    explicit RouteFile(const Request& request);

    /// Writes the run's route, if that is worth writing, and notes in `run` what became of both files. A route that
    /// has yet to be confirmed replaces none that reaches the goal, so call this again once it has been.
    void place(Run& run);

private:
    std::filesystem::path numbered(int number) const;
    std::string write_beside(const Scenario& route);
    std::string copy_aside(const std::string& contents, const std::vector<std::filesystem::path>& companions) const;

    std::filesystem::path path_;
    std::filesystem::path spare_;  ///< The file that `write_beside` made.
};

}  // namespace lockstep::search
