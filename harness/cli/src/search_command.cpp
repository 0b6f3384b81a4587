#include <atomic>
#include <csignal>

#include <fmt/format.h>

#include "commands.hpp"
#include "formats/case_files.hpp"
#include "formats/scenario_file.hpp"
#include "formats/world_file.hpp"
#include "games/games.hpp"
#include "report/pages.hpp"
#include "report/progress_bar.hpp"
#include "report/search_report.hpp"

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

Scenario read_beginning(const SearchCommand& command) {
    const JsonDocument document(command.scenario);
    Scenario scenario;
    // A scenario of a game without worlds may have no key that tells it from one.
    if (kind_of(document.root()) == JsonKind::world && game_of(document.root(), all_games()).has_world()) {
        scenario.game = &game_of(document.root(), all_games());
        scenario.world = read_world(*scenario.game, document.root());
        scenario.world.path = command.scenario;
        scenario.start = scenario.game->default_start(scenario.world);
    } else {
        scenario = CaseReader(all_games()).scenario(command.scenario, document.root());
    }
    const std::size_t frames = command.from.value_or(scenario.frames());
    if (frames > scenario.frames()) {
        throw Error(fmt::format("--from: expected a frame from 0 to {}, where {} ends; found {}", scenario.frames(),
                                command.scenario, frames));
    }
    return search::cut_to(std::move(scenario), frames);
}

std::string about_route(const search::Options& options, const search::Found& found) {
    std::vector<std::string> asked;
    for (const auto& [words, text] : {std::pair("for ", &options.goal), std::pair("to maximize ", &options.maximize),
                                      std::pair("to minimize ", &options.minimize)}) {
        if (*text) {
            asked.push_back(words + **text);
        }
    }
    return fmt::format("A search {}; {}{}", fmt::join(asked, " and "), found.reached ? "" : "not reached, ",
                       report::found_text(found));
}

void write_route(const SearchCommand& command, Scenario scenario, const search::Found& found, Outputs& outputs) {
    scenario.about = about_route(command.options, found);
    outputs.write(case_files(scenario, command.output));
}

search::Report run_with_bar(search::Search& search, std::ostream& err) {
    report::ProgressBar bar(err, "frames");
    return search.run([&](const search::Progress& progress) {
        bar.update(progress.fraction, progress.steps, report::found_text(progress.best));
        return !Interruption::came;
    });
}

}  // namespace

Status execute(const SearchCommand& command, const Context& context) {
    const Scenario scenario = read_beginning(command);
    const Game& game = *scenario.game;
    const auto choice = command.confirm.empty() ? nullptr : context.side(command.confirm);
    const Side* side = choice ? &choice->require(game, game.frame()) : nullptr;
    if (side != nullptr && side->is_reference()) {
        context.say("warning: the search itself plays on the reference, so its agreement shows nothing");
    }

    context.outputs.reserve(command.output, FileKind::scenario);
    if (!command.options.checkpoint.empty()) {
        context.outputs.reserve(command.options.checkpoint, FileKind::checkpoint);
    }
    context.reserve_report();

    const auto space = game.search_space(game, scenario.world);
    report::SearchRun run{command.options};
    {
        search::Search search(scenario, *space, command.options, context.threads);
        const Interruption interruption;
        run.report = run_with_bar(search, context.err);
        if (run.report.best.reached || run.report.stop == search::Stop::interrupted) {
            write_route(command, run.report.scenario, run.report.best, context.outputs);
            run.output = command.output;
        }
        search.save();
    }

    if (side != nullptr && Interruption::came) {
        context.say("interrupted, so nothing was replayed on " + command.confirm);
    } else if (side != nullptr && run.report.best.reached) {
        try {
            run.confirmation = confirm_scenario(run.report.scenario, *side);
        } catch (const Error& error) {
            throw Error(fmt::format("{} is written, but cannot be replayed on {}: {}", command.output, command.confirm,
                                    error.what()));
        }
    }
    context.out << (context.json ? report::search_json(run) : report::search_text(run));
    context.write_report([&] { return report::search_page(run, command.scenario, scenario.frames(), side); });
    const bool refuted = run.confirmation && run.confirmation->difference;
    return run.report.best.reached && !refuted ? Status::done : Status::differed;
}

}  // namespace lockstep::cli
