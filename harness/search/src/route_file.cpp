#include "route_file.hpp"

#include <fcntl.h>
#include <fmt/ranges.h>
#include <sys/file.h>
#include <unistd.h>

#include "formats/case_files.hpp"
#include "formats/scenario_file.hpp"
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
struct ExistingFile {
    std::string contents;
    std::optional<Scenario> scenario;  ///< Nothing if it cannot be played.
    std::optional<Found> found;        ///< Nothing unless it is in the same world.
    bool starts_alike = false;
    bool begins_alike = false;  ///< Otherwise `found` counts frames from its own start.
    bool is_same = false;

    bool reaches() const { return found && found->reached; }
    bool is_a_miss() const { return scenario && !reaches() && scenario->about.find(not_reached) != std::string::npos; }
};

ExistingFile read_existing(const Request& request, const Scenario& route) {
    const fs::path path = request.output;
    ExistingFile existing{peek_file(path)};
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

}  // namespace

RouteFile::RouteFile(const Request& request) : path_(request.output) {
    request.outputs.reserve(path_, FileKind::scenario);
    companions_of(path_);  // It refuses a scenario with two traces.
}

fs::path RouteFile::numbered(int number) const {
    return fs::path(path_).replace_extension(fmt::format(".{}{}", number, path_.extension().string()));
}

std::string RouteFile::write_beside(const Scenario& route) {
    const std::string contents = case_files(route, path_).back().contents;
    for (int number = 1; fs::is_regular_file(numbered(number)); ++number) {
        if (fs::file_size(numbered(number)) == contents.size() && peek_file(numbered(number)) == contents) {
            return numbered(number);
        }
    }
    spare_ = Outputs::write_numbered([&](int number) {
        return std::vector<Output>{{numbered(number), FileKind::scenario, Claim::implied, contents}};
    });
    return spare_;
}

std::string RouteFile::copy_aside(const std::string& contents, const std::vector<fs::path>& companions) const {
    return Outputs::write_numbered([&](int number) {
        std::vector<Output> files;
        for (const fs::path& file : companions) {
            const std::string ending = file.filename().string().substr(path_.stem().string().size());
            files.push_back({fs::path(path_).replace_extension(fmt::format(".{}{}", number, ending)), FileKind::other,
                             Claim::implied, peek_file(file)});
        }
        files.push_back({numbered(number), FileKind::scenario, Claim::implied, contents});
        return files;
    });
}

void RouteFile::place(Run& run) {
    const Request& request = run.request;
    const bool is_worth_writing = run.report.best.reached || is_cut_short(run.report.stop);
    Scenario route = run.report.scenario;
    route.about = about_route(request.options, run.report.best);

    const fs::path folder = resolved(path_).parent_path();
    if (std::error_code shown_later; is_worth_writing) {
        fs::create_directories(folder, shown_later);
    }
    const FolderLock lock(folder);
    run.earlier.reset();
    std::vector<fs::path> companions;
    if (fs::is_regular_file(path_) && !fs::is_empty(path_)) {
        const ExistingFile existing = read_existing(request, route);
        EarlierOutput& earlier = run.earlier.emplace();
        earlier = {.file = request.output,
                   .fate = is_worth_writing ? fate_of(existing, run) : Fate::kept_for_a_miss,
                   .found = existing.found,
                   .starts_alike = existing.starts_alike,
                   .begins_alike = existing.begins_alike};
        if (earlier.is_kept()) {
            run.output = is_worth_writing ? write_beside(route) : "";
            return;
        }
        companions = existing.is_same ? companions : companions_of(path_);
        if (earlier.fate == Fate::replaced && !companions.empty()) {
            earlier.fate = Fate::moved_with_its_trace;
        }
        if (earlier.fate != Fate::replaced) {
            earlier.moved_to = copy_aside(existing.contents, companions);
        }
    }
    if (is_worth_writing) {
        request.outputs.write(case_files(route, path_));
        run.output = request.output;
        companions.push_back(std::exchange(spare_, {}));
        for (std::error_code absent; const fs::path& file : companions) {
            fs::remove(file, absent);
        }
    }
}

}  // namespace lockstep::search
