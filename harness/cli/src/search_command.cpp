#include <atomic>
#include <csignal>

#include <fmt/format.h>

#include "commands.hpp"
#include "formats/scenario_file.hpp"
#include "games/games.hpp"
#include "report/pages.hpp"
#include "report/progress_bar.hpp"
#include "report/search_report.hpp"
#include "route_file.hpp"

namespace lockstep::cli {
namespace {

/// While it lasts, Ctrl-C and a scheduler's SIGTERM only ask the search to stop.
class Interruption {
public:
    Interruption() {
        came = false;
        on_interrupt_ = std::signal(SIGINT, note);
        on_terminate_ = std::signal(SIGTERM, note);
    }
    Interruption(const Interruption&) = delete;
    Interruption& operator=(const Interruption&) = delete;
    ~Interruption() {
        std::signal(SIGINT, on_interrupt_);
        std::signal(SIGTERM, on_terminate_);
    }

    static inline std::atomic<bool> came;

private:
    static void note(int /*signal*/) { came = true; }

    void (*on_interrupt_)(int);
    void (*on_terminate_)(int);
};

/// What may fail once the route is safe, so that the report is still printed.
using Failures = std::vector<std::string>;

search::Report run_with_bar(search::Search& search, const Context& context) {
    report::ProgressBar bar(context.err, "frames");
    return search.run([&](const search::Progress& progress) {
        if (!progress.unsaved.empty()) {
            context.say("warning: the search goes on without a new checkpoint: " + progress.unsaved);
        }
        bar.update(progress.fraction, progress.steps, report::found_text(progress.best));
        return !Interruption::came;
    });
}

/// The route and the checkpoint are each written even if the other cannot be.
Failures search_and_write(const Scenario& scenario, const Side* side, RouteFile& output, report::SearchRun& run,
                          const Context& context) {
    const auto space = scenario.game->search_space(*scenario.game, scenario.world);
    std::optional<search::Search> search(std::in_place, scenario, *space, run.options, context.threads);
    const Interruption interruption;
    run.report = run_with_bar(*search, context);

    Failures failures;
    const auto attempt = [&](std::string_view what, const auto& write) {
        try {
            write();
        } catch (const Error& error) {
            failures.emplace_back(error.what());
        } catch (const std::bad_alloc&) {
            failures.push_back(fmt::format("out of memory while writing the {}; lower --memory", what));
        }
    };
    const auto end_search = [&] {
        if (search) {
            attempt("checkpoint", [&] { search->save(); });
            search.reset();
        }
    };
    if (run.report.stop == search::Stop::out_of_memory) {
        end_search();  // Otherwise the route comes first, since a scheduler's SIGKILL may be near.
        if (run.report.steps == 0 && !run.report.best.reached) {
            throw Error(
                "out of memory before the search could begin, whatever --memory allows; fewer --threads need less");
        }
        context.say(
            fmt::format("warning: memory ran out before the {} MiB that --memory allows. A search goes on within a "
                        "--memory that fits, and fewer --threads need less",
                        run.options.memory / mebibyte));
    }
    attempt("route", [&] { output.place(run, side); });
    end_search();
    return failures;
}

void confirm(const Side& side, RouteFile& output, report::SearchRun& run) {
    try {
        run.confirmation = confirm_scenario(run.report.scenario, side);
    } catch (const Error& error) {
        throw Error(
            fmt::format("{} is written, but cannot be replayed on {}: {}", run.output, side.name(), error.what()));
    }
    if (!run.confirmation->difference && run.earlier && run.earlier->is_kept()) {
        output.place(run, &side);
    }
}

}  // namespace

Status execute(const SearchCommand& command, const Context& context) {
    const Scenario scenario =
        CaseReader(all_games()).beginning(command.scenario, JsonDocument(command.scenario).root());
    const Game& game = *scenario.game;
    const std::size_t from = command.from.value_or(scenario.frames());
    if (from > scenario.frames()) {
        throw Error(fmt::format("--from: expected a frame from 0 to {}, where {} ends; found {}", scenario.frames(),
                                command.scenario, from));
    }
    const auto choice = command.confirm.empty() ? nullptr : context.side(command.confirm);
    const Side* side = choice ? &choice->require(game, game.frame()) : nullptr;
    if (side != nullptr && side->is_reference()) {
        context.say("warning: the search itself plays on the reference, so its agreement shows nothing");
    }

    RouteFile output(command, from, context.outputs);
    if (!command.options.checkpoint.empty()) {
        context.outputs.reserve(command.options.checkpoint, FileKind::checkpoint);
    }
    context.reserve_report();

    search::Options options = command.options;
    options.from = from;
    report::SearchRun run{options};
    Failures failures = search_and_write(scenario, side, output, run, context);
    if (side != nullptr && Interruption::came) {
        context.say("interrupted, so nothing was replayed on " + command.confirm);
    } else if (side != nullptr && run.report.best.reached && !run.output.empty()) {
        confirm(*side, output, run);
    }
    const bool is_refuted = run.confirmation && run.confirmation->difference;
    const bool has_route = run.report.best.reached && !is_refuted;
    if (has_route && run.earlier && run.earlier->is_kept() && !run.earlier->starts_alike) {
        failures.push_back(
            fmt::format("{}: not overwritten: it holds a route from another start. This search's is in {}",
                        command.output, run.output));
    }

    context.out << (context.json ? report::search_json(run) : report::search_text(run)) << std::flush;
    context.write_report([&] { return report::search_page(run, command.scenario, from, side); });
    for (const std::string& failure : failures) {
        context.say(failure);
    }
    if (!failures.empty()) {
        return Status::could_not_run;
    }
    return has_route ? Status::done : Status::differed;
}

}  // namespace lockstep::cli
