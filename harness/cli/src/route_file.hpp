// Where a search's result goes when its output is there already. Neither of the two is lost unless the other beats it.
#pragma once

#include "commands.hpp"
#include "report/search_report.hpp"

namespace lockstep::cli {

class RouteFile {
public:
    /// The search begins after `from` frames. Throws Error unless a route can be written there.
    RouteFile(const SearchCommand& command, std::size_t from, Outputs& outputs);

    /// Writes the run's route, if that is worth writing, and notes in `run` what became of both files. A route that
    /// has yet to be confirmed on `side` replaces none that reaches the goal, so call this again once it has been.
    void place(report::SearchRun& run, const Side* side);

private:
    std::filesystem::path numbered(int number) const;
    std::string write_beside(const Scenario& route);
    std::string copy_aside(const std::string& contents, const std::vector<std::filesystem::path>& companions) const;

    const SearchCommand& command_;
    std::filesystem::path path_;
    std::size_t from_;
    Outputs& outputs_;
    std::filesystem::path spare_;  ///< The file that `write_beside` made.
};

}  // namespace lockstep::cli
