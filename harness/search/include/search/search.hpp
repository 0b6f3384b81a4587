// `lockstep search`: inputs that lead from a scenario's end to a goal.
#pragma once

#include <chrono>
#include <compare>
#include <functional>
#include <limits>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "formats/part.hpp"
#include "model/scenario.hpp"
#include "search/space.hpp"

namespace lockstep::search {

enum class Method { breadth_first, best_first, scattershot };

std::string_view name_of(Method method);
/// These two throw Error.
Method parse_method(std::string_view name);
/// In bytes, from `512M` or `2G`. A bare number is in MiB.
std::uint64_t parse_memory(std::string_view text);

/// Texts are as the user gives them.
struct Options {
    std::optional<std::string> goal;
    std::optional<std::string> maximize;
    std::optional<std::string> minimize;

    std::optional<std::string> moves;  ///< These three are the game's own if not given.
    std::optional<std::string> bins;
    std::optional<std::string> progress;
    std::optional<Method> method;  ///< All three take turns if not given.

    std::optional<std::size_t> from;    ///< The scenario's frames to keep, if not all. The rest are a route to beat.
    std::optional<std::size_t> frames;  ///< That a route may add. If not given, 10,000 or the length of that route.
    std::optional<std::chrono::seconds> seconds;  ///< A minute, if neither this nor `steps` is given.
    std::optional<std::uint64_t> steps;           ///< Frames played in all, before a checkpoint too.
    std::uint64_t memory = std::uint64_t{2} << 30U;
    std::string checkpoint;

    std::uint64_t seed = 1;
    Part part;
};

/// Less is better.
struct Cost {
    double distance = 0;  ///< From the goal.
    double rest = 0;      ///< Short of the goal, the game's measure. At it, the value to minimise.

    bool reached() const { return distance == 0; }
    friend auto operator<=>(const Cost&, const Cost&) = default;  // NOLINT(modernize-use-nullptr): a false alarm.
};

/// How routes are ranked.
struct Rank {
    Cost cost{std::numeric_limits<double>::infinity()};
    std::size_t depth = 0;

    bool beats(const Rank& other) const { return cost < other.cost || (cost == other.cost && depth < other.depth); }
};

/// Why a search ended.
enum class Stop {
    proof,
    settled,  ///< It has a route, and has spent its patience on a shorter one.
    bins,     ///< Best-first ran alone, and has followed every bin.
    seconds,
    steps,
    memory,         ///< It has used what the options allow.
    out_of_memory,  ///< The machine had less than that.
    interrupted,
};

/// By something other than its options. Its nearest miss is then worth keeping.
constexpr bool is_cut_short(Stop stop) {
    return stop == Stop::interrupted || stop == Stop::out_of_memory;
}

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
    Cost cost;

    bool beats(const Found& other) const { return Rank{cost, frames}.beats({other.cost, other.frames}); }
    /// `route of 43 frames: forward_vel -209.5`
    std::string text() const;
};

struct Progress {
    double fraction;  ///< Of the time or the steps that it may use.
    std::uint64_t steps;
    Found best;
    std::string unsaved;  ///< Why the checkpoint has just failed to be written, if it has.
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
    Scenario scenario;           ///< With the route added.
    std::optional<Found> given;  ///< The best on the scenario's own later inputs, if it has any.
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
    virtual ~Search() = default;

    /// `go_on` is called on this thread every few milliseconds. The route is minimised. Call it once.
    virtual Report run(const std::function<bool(const Progress&)>& go_on) = 0;
    /// Writes the checkpoint, if the options name one. It is also written at the start, and every few minutes.
    virtual void save() = 0;
};

/// Resumes the options' checkpoint if it exists. Throws Error for options that will not do.
std::unique_ptr<Search> open_search(const Scenario& scenario, const Space& space, const Options& options,
                                    unsigned threads);

/// The scenario's first frames.
Scenario cut_to(Scenario scenario, std::size_t frames);

/// For routes that follow so many of the scenario's frames. They stay in the scene that the last of those has.
std::unique_ptr<Space> space_after(const Scenario& scenario, std::size_t frames);

}  // namespace lockstep::search
