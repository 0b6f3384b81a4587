#include "search/search.hpp"

#include <algorithm>
#include <chrono>

#include <fmt/ranges.h>

#include "check/playback.hpp"
#include "formats/file.hpp"
#include "headroom.hpp"
#include "model/words.hpp"
#include "sides/sides.hpp"
#include "strategy.hpp"

namespace lockstep::search {
namespace {

using Clock = std::chrono::steady_clock;

constexpr std::chrono::seconds default_time(60);
constexpr std::chrono::milliseconds between_summaries(100);
/// A proof that is in sight may take this many times the game's patience.
constexpr double patience_for_a_proof = 12;
/// The methods may take this many times that patience to catch up with a route that was given.
constexpr std::uint64_t patience_for_a_given_route = 4;

/// Adds the route's inputs to `scenario`, if there is one.
Found replay(const Problem& problem, const Route& route, Scenario* scenario = nullptr) {
    Runner runner(problem);
    for (const MoveId move : route) {
        if (scenario != nullptr) {
            scenario->append(runner.input_for(move));
        }
        runner.play(move);
    }
    Found found{.reached = runner.cost().reached(), .frames = route.size(), .cost = runner.cost()};
    for (const Probe& probe : problem.objective.probes()) {
        found.readings.push_back({probe.name, probe.field, runner.reader().value(probe)});
    }
    return found;
}

/// The route as far as its best state.
Best best_on(const Problem& problem, Route route) {
    Runner runner(problem);
    Rank best{runner.cost()};
    Played played = Played::goes_on;
    for (std::size_t depth = 1; depth <= route.size() && played == Played::goes_on; ++depth) {
        played = runner.play(route[depth - 1]);
        if (played == Played::goes_on || played == Played::ended) {
            const Rank now{runner.cost(), depth};
            best = now.beats(best) && may_end(played, now.cost) ? now : best;
        }
    }
    route.resize(best.depth);
    return {best, std::move(route)};
}

/// At most what it takes to minimise a route, and to write it and its page.
std::size_t memory_to_finish(const Scenario& scenario) {
    return (std::size_t{8} << 20U) + 512 * scenario.inputs.size();
}

/// Whose turn it is depends only on counts of frames, so a search is repeatable unless the clock ends it.
class Scheduler final : public Search {
public:
    Scheduler(const Scenario& scenario, const Space& space, const Options& options, unsigned threads)
        : problem_(scenario, space, options),
          to_finish_(memory_to_finish(scenario)),
          headroom_(to_finish_),
          shared_(problem_, threads) {
        const auto runs = [&](Method method) { return options.method.value_or(method) == method; };
        const auto part_of_memory = [&](std::uint64_t parts) { return options.memory / (options.method ? 1 : parts); };
        if (runs(Method::breadth_first)) {
            prover_ = strategies_.emplace_back(breadth_first(shared_, part_of_memory(2))).get();
        }
        if (runs(Method::best_first)) {
            strategies_.push_back(best_first(shared_, part_of_memory(4)));
        }
        if (runs(Method::scattershot)) {
            strategies_.push_back(scattershot(shared_, part_of_memory(4)));
        }
        begin(scenario);
    }

    Report run(const std::function<bool(const Progress&)>& go_on) override {
        Stop stop = Stop::out_of_memory;
        try {
            stop = out_of_memory_ ? stop : take_turns(go_on);
        } catch (const std::bad_alloc&) {
            // The best route is whole, and every method can still be saved.
        }
        headroom_.release();
        Report report{.scenario = problem_.scenario,
                      .given = given_,
                      .found_by = shared_.best.method,
                      .stop = stop,
                      .moves = problem_.moves_text,
                      .steps = shared_.steps,
                      .optimising = problem_.objective.optimises(),
                      .resumed = resumed_};
        if (shared_.best.rank.cost.reached() || is_cut_short(stop)) {
            minimise_best();
        }
        report.best = replay(problem_, shared_.best.route, &report.scenario);
        if (prover_ != nullptr) {
            report.proof = prover_->proof();
        }
        if (report.proof && report.best.reached && !report.optimising &&
            report.best.frames <= report.proof->frames + 1) {
            report.stop = Stop::proof;  // Minimising has brought it down to what was proved.
        }
        return report;
    }

    void save() override {
        if (advanced_) {
            write_checkpoint();
        }
    }

private:
    void write_checkpoint() {
        if (checkpoint_) {
            checkpoint_->write_record([&](RecordWriter& record) {
                shared_.save(record);
                for (const auto& strategy : strategies_) {
                    strategy->save(record);
                }
            });
        }
    }

    bool resume(Checkpoint& checkpoint) {
        const auto largest = std::max<std::uintmax_t>(largest_file, problem_.options.memory);
        return checkpoint.read_record(largest, [&](RecordReader& record, int format) {
            shared_.load(record, format);
            for (const auto& strategy : strategies_) {
                strategy->load(record);
            }
        });
    }

    void begin(const Scenario& whole) {
        try {
            resumed_ = !problem_.options.checkpoint.empty() && resume(checkpoint_.emplace(checkpoint_of(problem_)));
        } catch (const std::bad_alloc&) {
            // Its best route comes first, and so is likely to have been read.
            resumed_ = out_of_memory_ = true;
            prover_ = nullptr;
            strategies_.clear();
        }
        if (!resumed_) {
            std::ranges::for_each(strategies_, &Strategy::begin);
        }
        if (Route route = problem_.route_of(whole); !route.empty()) {
            take_given(std::move(route));
        }
        if (!resumed_) {
            write_checkpoint();
        }
    }

    void take_given(Route route) {
        given_ = replay(problem_, best_on(problem_, route).route);
        route.resize(std::min(route.size(), problem_.longest_route));
        if (Best best = best_on(problem_, route); best.rank.beats(shared_.best.rank)) {
            shared_.best = std::move(best);
        }
        route.resize(std::min(route.size(), shared_.longest()));
        for (const auto& strategy : strategies_) {
            strategy->follow(route);
        }
    }

    /// The user's own inputs are changed only for a gain.
    void minimise_best() {
        Best& best = shared_.best;
        Best plainer = best_on(problem_, minimise(problem_, best.route, best.rank.cost));
        if (best.method || plainer.rank.beats(best.rank)) {
            best = {plainer.rank, std::move(plainer.route), best.method};
        }
    }

    Stop take_turns(const std::function<bool(const Progress&)>& go_on) {
        const Clock::time_point began = Clock::now();
        Clock::time_point summarised;
        const std::uint64_t steps_before = shared_.steps;
        Progress progress{};
        for (;;) {
            Stop stop = Stop::settled;
            Strategy* const next = choose(stop);
            const Clock::time_point now = Clock::now();
            if (next == nullptr) {
                return stop;
            }
            if (share_of_steps() >= 1 || share_of_time(now - began) >= 1) {
                return share_of_steps() >= 1 ? Stop::steps : Stop::seconds;
            }
            if (now > summarised + between_summaries) {
                summarised = now;
                progress.best = replay(problem_, shared_.best.route);
            }
            progress.fraction = std::max(share_of_steps(), share_of_time(now - began));
            progress.steps = shared_.steps - steps_before;
            if (!go_on(progress)) {
                return Stop::interrupted;
            }
            progress.unsaved.clear();
            if (checkpoint_ && checkpoint_->is_due()) {
                try {
                    headroom_.release();
                    write_checkpoint();
                } catch (const Error& error) {
                    progress.unsaved = error.what();  // A full disk is no reason to lose the route too.
                }
            }
            advance(*next);
        }
    }

    void advance(Strategy& strategy) {
        std::size_t to_save = 0;
        for (const auto& each : strategies_) {
            to_save += checkpoint_ ? each->memory_to_save() : 0;
        }
        headroom_.keep(to_finish_ + to_save);
        advanced_ = true;
        const bool had_a_route = has_found_a_route();
        const std::uint64_t before = strategy.steps();
        strategy.advance();
        shared_.steps += strategy.steps() - before;
        shared_.steps_to_first_route = had_a_route ? shared_.steps_to_first_route : shared_.steps;
    }

    bool has_found_a_route() const { return shared_.best.rank.cost.reached() && shared_.best.method; }

    double share_of_steps() const {
        const auto& limit = problem_.options.steps;
        return limit ? static_cast<double>(shared_.steps) / static_cast<double>(*limit) : 0;
    }

    double share_of_time(std::chrono::duration<double> taken) const {
        const Options& options = problem_.options;
        return options.seconds || !options.steps ? taken / options.seconds.value_or(default_time) : 0;
    }

    /// The method that is furthest behind its share. If there is none, `stop` says why.
    Strategy* choose(Stop& stop) const {
        if (shared_.longest() == 0 || (prover_ != nullptr && prover_->finished() == Stop::proof)) {
            stop = Stop::proof;
            return nullptr;
        }
        Strategy* next = nullptr;
        for (const auto& strategy : strategies_) {
            if (const std::optional<Stop> finished = strategy->finished()) {
                stop = strategies_.size() == 1 ? *finished : stop;
            } else if (is_worth_a_turn(*strategy) &&
                       (next == nullptr || strategy->steps() * share_of(*next) < next->steps() * share_of(*strategy))) {
                next = strategy.get();
            }
        }
        return next;
    }

    unsigned share_of(const Strategy& strategy) const {
        const Advice& advice = problem_.advice;
        return std::array{advice.breadth_first_share, advice.best_first_share, advice.scattershot_share}.at(
            static_cast<std::size_t>(strategy.method()));
    }

    bool is_worth_a_turn(const Strategy& strategy) const {
        if (!shared_.best.rank.cost.reached() || problem_.objective.uses_all_time()) {
            return true;
        }
        const std::uint64_t patience = problem_.advice.patience;
        const std::uint64_t since = shared_.steps - (has_found_a_route() ? shared_.steps_to_first_route : 0);
        if (&strategy != prover_) {
            return since < (has_found_a_route() ? std::max(patience, shared_.steps_to_first_route / 2)
                                                : patience_for_a_given_route * patience);
        }
        return static_cast<double>(since) + prover_->steps_to_proof() <
               patience_for_a_proof * static_cast<double>(patience);
    }

    Problem problem_;
    std::size_t to_finish_;
    Headroom headroom_;  ///< It comes before the threads, whose stacks may take all that is left.
    Shared shared_;
    std::vector<std::unique_ptr<Strategy>> strategies_;
    const Strategy* prover_ = nullptr;
    std::optional<Checkpoint> checkpoint_;
    std::optional<Found> given_;
    bool resumed_ = false;
    bool advanced_ = false;
    bool out_of_memory_ = false;
};

}  // namespace

std::unique_ptr<Search> open_search(const Scenario& scenario, const Space& space, const Options& options,
                                    unsigned threads) {
    return std::make_unique<Scheduler>(scenario, space, options, threads);
}

std::string Found::text() const {
    std::vector<std::string> values;
    for (const auto& [name, field, value] : readings) {
        const auto named = std::ranges::find(field->names, value, &NamedValue::value);
        values.push_back(name + ' ' + (named != field->names.end() ? named->name : to_text(field->type, value)));
    }
    return fmt::format("{} {}: {}", reached ? "route of" : "nearest after", counted(frames, "frame"),
                       fmt::join(values, ", "));
}

Found judge(const Scenario& scenario, std::size_t from, const Options& options) {
    const auto space = space_after(scenario, from);
    Options asked = options;
    asked.from = from;
    asked.frames = scenario.frames() - from;
    Problem problem(scenario, *space, asked);
    const Route route = problem.route_of(scenario);
    return replay(problem, best_on(problem, route).route);
}

std::unique_ptr<Space> space_after(const Scenario& scenario, std::size_t frames) {
    return scenario.game->search_space(*scenario.game, world_on_frame(scenario, frames));
}

Scenario cut_to(Scenario scenario, std::size_t frames) {
    for (InputRun& run : scenario.inputs) {
        run.frames = std::min(run.frames, frames);
        frames -= run.frames;
    }
    std::erase_if(scenario.inputs, [](const InputRun& run) { return run.frames == 0; });
    return scenario;
}

}  // namespace lockstep::search
