// `lockstep search`: inputs that lead from a scenario's end to a goal.
#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "model/scenario.hpp"
#include "search/options.hpp"
#include "search/space.hpp"

namespace lockstep::search {

/// Why a search ended.
enum class Stop {
    proof,
    settled,  ///< It has a route, and has spent its patience on a shorter one.
    bins,     ///< Best-first ran alone, and has followed every bin.
    seconds,
    steps,
    memory,
    interrupted,
};

/// A field that the goal or the objective names.
struct Reading {
    std::string name;
    const Field* field;
    Value value;
};

struct Found {
    bool reached = false;  ///< Otherwise this is the nearest state.
    std::size_t frames = 0;
    std::vector<Reading> readings;  ///< At the route's end.
};

struct Progress {
    double fraction;  ///< Of the time or the steps that it may use.
    std::uint64_t steps;
    Found best;
};

/// What breadth-first has established, of the routes that are made of the moves and fall to this part.
struct Proof {
    std::size_t frames = 0;  ///< Every route up to this length has been tried.
    bool closed = false;     ///< Longer ones lead to no new state.
    std::uint64_t states = 0;
    std::uint64_t unmodelled = 0;  ///< Frames that left the model, and so were not followed.
};

struct Report {
    Found best;
    Scenario scenario;  ///< With the route added.
    std::optional<Method> found_by;
    Stop stop = Stop::proof;
    std::optional<Proof> proof;  ///< Nothing if breadth-first did not run.
    std::string moves;
    std::uint64_t steps = 0;
    bool optimising = false;
    bool resumed = false;
};

class Search {
public:
    /// Resumes the options' checkpoint if it exists. Throws Error for options that will not do.
    Search(const Scenario& scenario, const Space& space, const Options& options, unsigned threads);
    Search(const Search&) = delete;
    Search& operator=(const Search&) = delete;
    ~Search();

    /// `go_on` is called on this thread every few milliseconds. The route is minimised.
    Report run(const std::function<bool(const Progress&)>& go_on);
    /// Writes the checkpoint, if the options name one. `run` does so at its start and every few minutes.
    void save() const;

private:
    class Turns;
    std::unique_ptr<Turns> turns_;
};

/// The scenario's first frames.
Scenario cut_to(Scenario scenario, std::size_t frames);

bool is_checkpoint(std::string_view contents);

}  // namespace lockstep::search
