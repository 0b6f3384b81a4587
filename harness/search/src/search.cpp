#include "search/search.hpp"

#include <algorithm>
#include <chrono>

#include "breadth_first.hpp"
#include "checkpoint.hpp"
#include "minimise.hpp"

namespace lockstep::search {
namespace {

using Clock = std::chrono::steady_clock;

constexpr std::chrono::seconds default_time(60);
constexpr std::chrono::minutes between_checkpoints(5);
constexpr std::chrono::milliseconds between_summaries(100);
/// A proof that is in sight may take this many times the game's patience.
constexpr double patience_for_a_proof = 12;

/// Adds the route's inputs to `scenario`, if there is one.
Found replay(const Problem& problem, const Route& route, Scenario* scenario = nullptr) {
    Runner runner(problem);
    for (const MoveId move : route) {
        if (scenario != nullptr) {
            scenario->append(runner.input_for(move));
        }
        runner.play(move);
    }
    Found found{runner.cost().reached(), route.size()};
    for (const Probe& probe : problem.objective.probes()) {
        found.readings.push_back({probe.name, probe.field, runner.sample().value(probe)});
    }
    return found;
}

}  // namespace

/// Whose turn it is depends only on counts of frames, so a search is repeatable unless the clock ends it.
class Search::Turns {
public:
    Turns(const Scenario& scenario, const Space& space, const Options& options, unsigned threads)
        : problem_(scenario, space, options), commons_(problem_, threads) {
        const auto runs = [&](Method method) { return options.method.value_or(method) == method; };
        const auto part_of_memory = [&](std::uint64_t parts) { return options.memory / (options.method ? 1 : parts); };
        if (runs(Method::breadth_first)) {
            auto strategy = std::make_unique<BreadthFirst>(commons_, part_of_memory(2));
            prover_ = strategy.get();
            strategies_.push_back(std::move(strategy));
        }
        if (runs(Method::best_first)) {
            strategies_.push_back(best_first(commons_, part_of_memory(4)));
        }
        if (runs(Method::scattershot)) {
            strategies_.push_back(scattershot(commons_, part_of_memory(4)));
        }
        if (!options.checkpoint.empty()) {
            resumed_ = checkpoint_.emplace(problem_).load(commons_.best, effort_, strategies_);
        }
        if (!resumed_) {
            std::ranges::for_each(strategies_, &Strategy::begin);
        }
    }

    Report run(const std::function<bool(const Progress&)>& go_on) {
        Report report{.scenario = problem_.scenario,
                      .stop = take_turns(go_on),
                      .moves = problem_.moves_text,
                      .steps = effort_.steps,
                      .optimising = problem_.objective.optimises(),
                      .resumed = resumed_};
        const Best& best = commons_.best;
        const bool is_wanted = best.standing.cost.reached() || report.stop == Stop::interrupted;
        report.best = replay(problem_, is_wanted ? minimise(problem_, best.route, best.standing.cost) : best.route,
                             &report.scenario);
        report.found_by = best.method;
        if (prover_ != nullptr) {
            report.proof = prover_->proof();
            if (report.best.reached && !report.optimising && report.best.frames <= report.proof->frames + 1) {
                report.stop = Stop::proof;  // Minimising has brought it down to what was proved.
            }
        }
        return report;
    }

    void save() const {
        if (checkpoint_) {
            checkpoint_->save(commons_.best, effort_, strategies_);
        }
    }

private:
    Stop take_turns(const std::function<bool(const Progress&)>& go_on) {
        if (!resumed_) {
            save();
        }
        const Clock::time_point began = Clock::now();
        Clock::time_point saved = began;
        Clock::time_point summarised;
        const std::uint64_t steps_before = effort_.steps;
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
                progress.best = replay(problem_, commons_.best.route);
            }
            progress.fraction = std::max(share_of_steps(), share_of_time(now - began));
            progress.steps = effort_.steps - steps_before;
            if (!go_on(progress)) {
                return Stop::interrupted;
            }
            if (now > saved + between_checkpoints) {
                save();
                saved = Clock::now();
            }
            advance(*next);
        }
    }

    void advance(Strategy& strategy) {
        const bool had_a_route = commons_.best.standing.cost.reached();
        const std::uint64_t before = strategy.steps();
        strategy.advance();
        effort_.steps += strategy.steps() - before;
        effort_.at_first_route = had_a_route ? effort_.at_first_route : effort_.steps;
    }

    double share_of_steps() const {
        const auto& limit = problem_.options.steps;
        return limit ? static_cast<double>(effort_.steps) / static_cast<double>(*limit) : 0;
    }

    double share_of_time(std::chrono::duration<double> taken) const {
        const Options& options = problem_.options;
        return options.seconds || !options.steps ? taken / options.seconds.value_or(default_time) : 0;
    }

    /// The method that is furthest behind its share. If there is none, `stop` says why.
    Strategy* choose(Stop& stop) const {
        if (commons_.longest() == 0 || (prover_ != nullptr && prover_->finished() == Stop::proof)) {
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
        if (!commons_.best.standing.cost.reached() || problem_.objective.is_insatiable()) {
            return true;
        }
        const std::uint64_t since = effort_.steps - effort_.at_first_route;
        if (&strategy != prover_) {
            return since < std::max(problem_.advice.patience, effort_.at_first_route / 2);
        }
        return static_cast<double>(since) + prover_->steps_to_proof() <
               patience_for_a_proof * static_cast<double>(problem_.advice.patience);
    }

    Problem problem_;
    Commons commons_;
    std::vector<std::unique_ptr<Strategy>> strategies_;
    const BreadthFirst* prover_ = nullptr;
    std::optional<Checkpoint> checkpoint_;
    Effort effort_;
    bool resumed_ = false;
};

Search::Search(const Scenario& scenario, const Space& space, const Options& options, unsigned threads)
    : turns_(std::make_unique<Turns>(scenario, space, options, threads)) {}

Search::~Search() = default;

Report Search::run(const std::function<bool(const Progress&)>& go_on) {
    return turns_->run(go_on);
}

void Search::save() const {
    turns_->save();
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
