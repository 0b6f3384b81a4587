#include "search/run.hpp"

#include <fcntl.h>
#include <fmt/ranges.h>
#include <sys/file.h>
#include <unistd.h>

#include "formats/case_files.hpp"
#include "formats/scenario_file.hpp"
#include "formats/signals.hpp"
#include "formats/world_file.hpp"
#include "problem.hpp"

namespace lockstep::search {
namespace {

namespace fs = std::filesystem;
using Fate = EarlierOutput::Fate;

constexpr std::string_view not_reached = "; not reached, ";

/// Searches that share an output take turns to judge and replace it. To lock the folder leaves no file behind.
class FolderLock {
public:
    explicit FolderLock(const fs::path& folder) : descriptor_(open(folder.c_str(), O_RDONLY | O_CLOEXEC)) {
        flock(descriptor_, LOCK_EX);  // Where there are no locks, the route must still be written.
    }
    FolderLock(const FolderLock&) = delete;
    FolderLock& operator=(const FolderLock&) = delete;
    ~FolderLock() { close(descriptor_); }

private:
    int descriptor_;
};

std::string about_route(const Options& options, const Found& found) {
    std::vector<std::string> asked;
    for (const auto& [words, text] : {std::pair("for ", &options.goal), std::pair("to maximize ", &options.maximize),
                                      std::pair("to minimize ", &options.minimize)}) {
        if (*text) {
            asked.push_back(words + **text);
        }
    }
    return fmt::format("A search {}{}{}", fmt::join(asked, " and "), found.reached ? "; " : not_reached, found.text());
}

/// The world, less what only describes it.
std::string terrain_text(const Scenario& scenario) {
    return world_text(*scenario.game, {{scenario.world.data}});
}

/// However they are divided into runs.
std::vector<Input> first_inputs(const Scenario& scenario, std::size_t frames) {
    std::vector<Input> inputs;
    for (const InputRun& run : cut_to(scenario, frames).inputs) {
        inputs.insert(inputs.end(), run.frames, run.input);
    }
    return inputs;
}

/// The file that is in the output's place, beside a new route.
struct ExistingFile : EarlierOutput {
    std::string contents;
    std::optional<Scenario> scenario;  ///< Nothing if it cannot be played.
    bool is_same = false;

    bool reaches() const { return found && found->reached; }
    bool is_a_miss() const { return scenario && !reaches() && scenario->about.find(not_reached) != std::string::npos; }
};

ExistingFile read_existing(const Request& request, const Scenario& route) {
    const fs::path path = request.output;
    ExistingFile existing{{.file = request.output}, peek_file(path)};
    try {
        const Scenario& old = existing.scenario.emplace(
            CaseReader(request.games).scenario(path, JsonDocument(existing.contents, path).root()));
        const Game& game = *route.game;
        if (old.game == &game && (!game.has_world() || terrain_text(old) == terrain_text(route))) {
            existing.starts_alike = old.start == route.start;
            const auto agree_for = [&](std::size_t frames) {
                return existing.starts_alike && first_inputs(old, frames) == first_inputs(route, frames);
            };
            existing.begins_alike = agree_for(request.from());
            existing.is_same = old.frames() == route.frames() && agree_for(old.frames());
            existing.found = judge(old, existing.begins_alike ? request.from() : 0, request.options);
        }
    } catch (const Error&) {
        // It is damaged, or its world is gone. It is still somebody's file.
    }
    return existing;
}

bool is_refuted(const Scenario& scenario, const Side& side) try {
    return confirm_scenario(scenario, side).difference.has_value();
} catch (const Error&) {
    return true;
}

Fate fate_of(const ExistingFile& existing, const Run& run) {
    const Side* side = run.request.confirm;
    Found found = run.report.best;
    found.frames += existing.begins_alike ? 0 : run.request.from();
    const bool is_better = existing.found && existing.found->beats(found);
    if (!found.reached) {
        return existing.is_a_miss() && existing.begins_alike && !is_better ? Fate::replaced : Fate::kept_for_a_miss;
    }
    if (run.request.outputs.force || existing.is_same || existing.is_a_miss()) {
        return Fate::replaced;
    }
    const bool is_confirmed = run.confirmation && !run.confirmation->difference;
    if (is_better) {
        return is_confirmed && is_refuted(*existing.scenario, *side) ? Fate::moved_as_refuted : Fate::kept_as_better;
    }
    if (side != nullptr && !is_confirmed && existing.reaches()) {
        return Fate::kept_for_want_of_confirmation;
    }
    return existing.begins_alike ? Fate::replaced : Fate::moved_as_other;
}

/// The files that describe a scenario's play, and would be false of another's.
std::vector<fs::path> companions_of(const fs::path& scenario) {
    std::vector<fs::path> files{origin_beside(scenario), trace_beside(scenario)};
    std::erase_if(files, [&](const fs::path& file) { return file == scenario || !fs::is_regular_file(file); });
    return files;
}

fs::path numbered(const fs::path& path, int number) {
    return fs::path(path).replace_extension(fmt::format(".{}{}", number, path.extension().string()));
}

/// If it has to make a file, that is `spare`.
std::string write_beside(const fs::path& path, const Scenario& route, fs::path& spare) {
    const std::string contents = case_files(route, path).back().contents;
    for (int number = 1; fs::is_regular_file(numbered(path, number)); ++number) {
        if (fs::file_size(numbered(path, number)) == contents.size() && peek_file(numbered(path, number)) == contents) {
            return numbered(path, number);
        }
    }
    spare = Outputs::write_numbered([&](int number) {
        return std::vector<Output>{{numbered(path, number), FileKind::scenario, Claim::implied, contents}};
    });
    return spare;
}

std::string copy_aside(const fs::path& path, const std::string& contents, const std::vector<fs::path>& companions) {
    return Outputs::write_numbered([&](int number) {
        std::vector<Output> files;
        for (const fs::path& file : companions) {
            const std::string ending = file.filename().string().substr(path.stem().string().size());
            files.push_back({fs::path(path).replace_extension(fmt::format(".{}{}", number, ending)), FileKind::other,
                             Claim::implied, peek_file(file)});
        }
        files.push_back({numbered(path, number), FileKind::scenario, Claim::implied, contents});
        return files;
    });
}

/// Writes the run's route, if that is worth writing, and notes in `run` what became of it and of a file in its place.
/// Neither is lost unless the other beats it. A route that has yet to be confirmed replaces none that reaches the goal,
/// so call this again, with the same `spare`, once it has been.
void place_route(Run& run, fs::path& spare) {
    const Request& request = run.request;
    const fs::path path = request.output;
    const bool is_worth_writing = run.report.best.reached || is_cut_short(run.report.stop);
    Scenario route = run.report.scenario;
    route.about = about_route(request.options, run.report.best);

    const fs::path folder = resolved(path).parent_path();
    if (std::error_code shown_later; is_worth_writing) {
        fs::create_directories(folder, shown_later);
    }
    const FolderLock lock(folder);
    run.earlier.reset();
    std::vector<fs::path> companions;
    if (fs::is_regular_file(path) && !fs::is_empty(path)) {
        const ExistingFile existing = read_existing(request, route);
        EarlierOutput& earlier = run.earlier.emplace(existing);
        earlier.fate = is_worth_writing ? fate_of(existing, run) : Fate::kept_for_a_miss;
        if (earlier.is_kept()) {
            run.output = is_worth_writing ? write_beside(path, route, spare) : "";
            return;
        }
        companions = existing.is_same ? companions : companions_of(path);
        if (earlier.fate == Fate::replaced && !companions.empty()) {
            earlier.fate = Fate::moved_with_its_trace;
        }
        if (earlier.fate != Fate::replaced) {
            earlier.moved_to = copy_aside(path, existing.contents, companions);
        }
    }
    if (is_worth_writing) {
        request.outputs.write(case_files(route, path));
        run.output = request.output;
        companions.push_back(std::exchange(spare, {}));
        for (std::error_code absent; const fs::path& file : companions) {
            fs::remove(file, absent);
        }
    }
}

/// The route and the checkpoint are each written even if the other cannot be.
void search_and_write(Run& run, fs::path& spare) {
    const Request& request = run.request;
    const Scenario& scenario = request.scenario;
    const auto space = space_after(scenario, request.options.from.value_or(scenario.frames()));
    std::unique_ptr<Search> search = open_search(scenario, *space, request.options, request.threads);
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
    attempt("route", [&] { place_route(run, spare); });
    end_search();
}

void confirm_route(Run& run, fs::path& spare, const Side& side) {
    try {
        run.confirmation = confirm_scenario(run.report.scenario, side);
    } catch (const Error& error) {
        throw Error(
            fmt::format("{} is written, but cannot be replayed on {}: {}", run.output, side.name(), error.what()));
    }
    if (run.has_route() && run.earlier && run.earlier->is_kept()) {
        place_route(run, spare);
    }
}

}  // namespace

Run run_search(const Request& request) {
    if (request.from() > request.scenario.frames()) {
        throw Error(fmt::format("--from: expected a frame from 0 to {}, where {} ends; found {}",
                                request.scenario.frames(), request.scenario_file, request.from()));
    }
    request.outputs.reserve(request.output, FileKind::scenario);
    companions_of(request.output);  // It refuses a scenario with two traces.
    if (!request.options.checkpoint.empty()) {
        request.outputs.reserve(request.options.checkpoint, FileKind::checkpoint);
    }
    Run run{request};
    fs::path spare;
    search_and_write(run, spare);
    if (request.confirm != nullptr && StopRequest::came()) {
        request.say("interrupted, so nothing was replayed on " + request.confirm->name());
    } else if (request.confirm != nullptr && run.report.best.reached && !run.output.empty()) {
        confirm_route(run, spare, *request.confirm);
    }
    if (run.has_route() && run.earlier && run.earlier->is_kept() && !run.earlier->starts_alike) {
        run.failures.push_back(
            fmt::format("{}: not overwritten: it holds a route from another start. This search's is in {}",
                        request.output, run.output));
    }
    return run;
}

}  // namespace lockstep::search
