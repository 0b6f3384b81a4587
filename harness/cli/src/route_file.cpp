#include "route_file.hpp"

#include <fcntl.h>
#include <fmt/ranges.h>
#include <sys/file.h>
#include <unistd.h>

#include "formats/case_files.hpp"
#include "formats/json_output.hpp"
#include "formats/scenario_file.hpp"
#include "formats/world_file.hpp"
#include "games/games.hpp"

namespace lockstep::cli {
namespace {

namespace fs = std::filesystem;
using Fate = report::EarlierOutput::Fate;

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

std::string about_route(const search::Options& options, const search::Found& found) {
    std::vector<std::string> asked;
    for (const auto& [words, text] : {std::pair("for ", &options.goal), std::pair("to maximize ", &options.maximize),
                                      std::pair("to minimize ", &options.minimize)}) {
        if (*text) {
            asked.push_back(words + **text);
        }
    }
    return fmt::format("A search {}{}{}", fmt::join(asked, " and "), found.reached ? "; " : not_reached,
                       report::found_text(found));
}

/// However they are divided into runs.
std::vector<Input> first_inputs(const Scenario& scenario, std::size_t frames) {
    std::vector<Input> inputs;
    for (const InputRun& run : search::cut_to(scenario, frames).inputs) {
        inputs.insert(inputs.end(), run.frames, run.input);
    }
    return inputs;
}

/// The file that is in the output's place, beside a new route.
struct Rival {
    std::string contents;
    std::optional<Scenario> scenario;    ///< Nothing if it cannot be played.
    std::optional<search::Found> found;  ///< Nothing unless it is in the same world.
    bool starts_alike = false;
    bool begins_alike = false;  ///< Otherwise `found` counts frames from its own start.
    bool is_same = false;

    bool reaches() const { return found && found->reached; }
    bool is_a_miss() const { return scenario && !reaches() && scenario->about.find(not_reached) != std::string::npos; }
};

Rival read_rival(const fs::path& path, const Scenario& route, std::size_t from, const search::Options& options) {
    Rival rival{peek_file(path)};
    try {
        const Scenario& old =
            rival.scenario.emplace(CaseReader(all_games()).scenario(path, JsonDocument(rival.contents, path).root()));
        const Game& game = *route.game;
        if (old.game == &game && (!game.has_world() || game.write_world(old.world) == game.write_world(route.world))) {
            rival.starts_alike = old.start == route.start;
            const auto agree_for = [&](std::size_t frames) {
                return rival.starts_alike && first_inputs(old, frames) == first_inputs(route, frames);
            };
            rival.begins_alike = agree_for(from);
            rival.is_same = old.frames() == route.frames() && agree_for(old.frames());
            rival.found = search::judge(old, rival.begins_alike ? from : 0, options);
        }
    } catch (const Error&) {
        // It is damaged, or its world is gone. It is still somebody's file.
    }
    return rival;
}

bool is_refuted(const Scenario& scenario, const Side& side) try {
    return confirm_scenario(scenario, side).difference.has_value();
} catch (const Error&) {
    return true;
}

Fate fate_of(const Rival& rival, const report::SearchRun& run, std::size_t from, const Side* side, bool force) {
    search::Found found = run.report.best;
    found.frames += rival.begins_alike ? 0 : from;
    const bool is_better = rival.found && rival.found->beats(found);
    if (!found.reached) {
        return rival.is_a_miss() && rival.begins_alike && !is_better ? Fate::replaced : Fate::kept_for_a_miss;
    }
    if (force || rival.is_same || rival.is_a_miss()) {
        return Fate::replaced;
    }
    const bool is_confirmed = run.confirmation && !run.confirmation->difference;
    if (is_better) {
        return is_confirmed && is_refuted(*rival.scenario, *side) ? Fate::moved_as_refuted : Fate::kept_as_better;
    }
    if (side != nullptr && !is_confirmed && rival.reaches()) {
        return Fate::kept_for_want_of_confirmation;
    }
    return rival.begins_alike ? Fate::replaced : Fate::moved_as_other;
}

/// The files that describe a scenario's play, and would be false of another's.
std::vector<fs::path> companions_of(const fs::path& scenario) {
    std::vector<fs::path> files{origin_beside(scenario), trace_beside(scenario)};
    std::erase_if(files, [&](const fs::path& file) { return file == scenario || !fs::is_regular_file(file); });
    return files;
}

}  // namespace

RouteFile::RouteFile(const SearchCommand& command, std::size_t from, Outputs& outputs)
    : command_(command), path_(command.output), from_(from), outputs_(outputs) {
    outputs.reserve(path_, FileKind::scenario);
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

void RouteFile::place(report::SearchRun& run, const Side* side) {
    const bool is_worth_writing = run.report.best.reached || search::is_cut_short(run.report.stop);
    Scenario route = run.report.scenario;
    route.about = about_route(command_.options, run.report.best);

    const fs::path folder = resolved(path_).parent_path();
    if (std::error_code shown_later; is_worth_writing) {
        fs::create_directories(folder, shown_later);
    }
    const FolderLock lock(folder);
    run.earlier.reset();
    std::vector<fs::path> companions;
    if (fs::is_regular_file(path_) && !fs::is_empty(path_)) {
        const Rival rival = read_rival(path_, route, from_, command_.options);
        report::EarlierOutput& earlier = run.earlier.emplace();
        earlier = {.file = command_.output,
                   .fate = is_worth_writing ? fate_of(rival, run, from_, side, outputs_.force) : Fate::kept_for_a_miss,
                   .found = rival.found,
                   .starts_alike = rival.starts_alike,
                   .begins_alike = rival.begins_alike};
        if (earlier.is_kept()) {
            run.output = is_worth_writing ? write_beside(route) : "";
            return;
        }
        companions = rival.is_same ? companions : companions_of(path_);
        if (earlier.fate == Fate::replaced && !companions.empty()) {
            earlier.fate = Fate::moved_with_its_trace;
        }
        if (earlier.fate != Fate::replaced) {
            earlier.moved_to = copy_aside(rival.contents, companions);
        }
    }
    if (is_worth_writing) {
        outputs_.write(case_files(route, path_));
        run.output = command_.output;
        companions.push_back(std::exchange(spare_, {}));
        for (std::error_code absent; const fs::path& file : companions) {
            fs::remove(file, absent);
        }
    }
}

}  // namespace lockstep::cli
