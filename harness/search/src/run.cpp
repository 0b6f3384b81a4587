#include "search/run.hpp"

#include <fmt/format.h>

#include "formats/signals.hpp"
#include "route_file.hpp"

namespace lockstep::search {
namespace {

/// The route and the checkpoint are each written even if the other cannot be.
void search_and_write(Run& run, RouteFile& output) {
    const Request& request = run.request;
    const Scenario& scenario = request.scenario;
    const auto space = scenario.game->search_space(*scenario.game, scenario.world);
    std::optional<Search> search(std::in_place, scenario, *space, request.options, request.threads);
    const StopRequest stop_request;
    run.report = search->run([&](const Progress& progress) {
        if (!progress.unsaved.empty()) {
            request.say("warning: the search goes on without a new checkpoint: " + progress.unsaved);
        }
        request.on_progress(progress);
        return !StopRequest::came();
    });

    const auto attempt = [&](std::string_view what, const auto& write) {
        try {
            write();
        } catch (const Error& error) {
            run.failures.emplace_back(error.what());
        } catch (const std::bad_alloc&) {
            run.failures.push_back(fmt::format("out of memory while writing the {}; lower --memory", what));
        }
    };
    const auto end_search = [&] {
        if (search) {
            attempt("checkpoint", [&] { search->save(); });
            search.reset();
        }
    };
    if (run.report.stop == Stop::out_of_memory) {
        end_search();  // Otherwise the route comes first, since a scheduler's SIGKILL may be near.
        if (run.report.steps == 0 && !run.report.best.reached) {
            throw Error(
                "out of memory before the search could begin, whatever --memory allows; fewer --threads need less");
        }
        request.say(
            fmt::format("warning: memory ran out before the {} MiB that --memory allows. A search goes on within a "
                        "--memory that fits, and fewer --threads need less",
                        request.options.memory / mebibyte));
    }
    attempt("route", [&] { output.place(run); });
    end_search();
}

void confirm_route(Run& run, RouteFile& output, const Side& side) {
    try {
        run.confirmation = confirm_scenario(run.report.scenario, side);
    } catch (const Error& error) {
        throw Error(
            fmt::format("{} is written, but cannot be replayed on {}: {}", run.output, side.name(), error.what()));
    }
    if (run.has_route() && run.earlier && run.earlier->is_kept()) {
        output.place(run);
    }
}

}  // namespace

Run run_search(const Request& request) {
    if (request.from() > request.scenario.frames()) {
        throw Error(fmt::format("--from: expected a frame from 0 to {}, where {} ends; found {}",
                                request.scenario.frames(), request.scenario_file, request.from()));
    }
    RouteFile output(request);
    if (!request.options.checkpoint.empty()) {
        request.outputs.reserve(request.options.checkpoint, FileKind::checkpoint);
    }
    Run run{request};
    search_and_write(run, output);
    if (request.confirm != nullptr && StopRequest::came()) {
        request.say("interrupted, so nothing was replayed on " + request.confirm->name());
    } else if (request.confirm != nullptr && run.report.best.reached && !run.output.empty()) {
        confirm_route(run, output, *request.confirm);
    }
    if (run.has_route() && run.earlier && run.earlier->is_kept() && !run.earlier->starts_alike) {
        run.failures.push_back(
            fmt::format("{}: not overwritten: it holds a route from another start. This search's is in {}",
                        request.output, run.output));
    }
    return run;
}

}  // namespace lockstep::search
