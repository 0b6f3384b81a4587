#include "check/replay.hpp"

#include <algorithm>

#include <fmt/format.h>
#include <strings.h>

#include "check/in_order.hpp"
#include "check/judge.hpp"
#include "check/playback.hpp"
#include "formats/file.hpp"
#include "formats/scenario_file.hpp"
#include "formats/trace_file.hpp"
#include "formats/world_file.hpp"
#include "sides/forking.hpp"
#include "slots.hpp"
#include "trace_check.hpp"

namespace lockstep {
namespace {

namespace fs = std::filesystem;

struct CaseFile {
    fs::path path;
    bool named;  ///< By the user, rather than found in a folder.
};

/// To open a pipe is to wait for it.
bool is_special(const fs::path& path) {
    std::error_code ignored;
    return fs::is_other(path, ignored);
}

std::vector<CaseFile> find_cases(std::span<const fs::path> paths) {
    std::vector<CaseFile> cases;
    for (const fs::path& path : paths) {
        if (!fs::is_directory(path)) {
            cases.push_back({path.extension() == ".csv" ? fs::path(path).replace_extension(".json") : path, true});
            continue;
        }
        std::set<fs::path> found;
        std::set<fs::path> entered{fs::canonical(path)};
        for (fs::recursive_directory_iterator entry(path, fs::directory_options::follow_directory_symlink);
             entry != end(entry); ++entry) {
            if (entry->is_directory()) {
                if (!entered.insert(fs::canonical(*entry)).second) {
                    entry.disable_recursion_pending();
                }
            } else if (strcasecmp(entry->path().extension().c_str(), ".json") == 0 &&
                       !entry->path().filename().string().starts_with('.') && !is_special(*entry)) {
                found.insert(*entry);
            }
        }
        for (const fs::path& file : found) {
            cases.push_back({file, false});
        }
    }
    return cases;
}

/// A port in progress must not cost a recording its columns, or its rows from the frame on which it crashes.
void require_no_loss(const Scenario& scenario, const fs::path& path, const std::string& trace, const Side& side,
                     std::span<const std::size_t> columns) {
    const auto refuse = [&](std::string_view cause) {
        throw Error(fmt::format("{}: not updated: {} {}. Delete the trace to record it anew", path.string(),
                                side.name(), cause));
    };
    if (!trace.starts_with(trace_header(scenario.game->fields, columns))) {
        refuse("reports only " + trace.substr(0, trace.find('\n')));
    }
    if (side.is_reference()) {
        return;
    }
    const auto play_out = [&](const std::unique_ptr<Player>& player) {
        player->enter(scenario.world);
        Playback playback(scenario, *player);
        play_rows(playback, [] {});
        return std::pair(playback.frame(), playback.now().outcome.completed());
    };
    if (const auto end = play_out(side.player()); !end.second && end != play_out(scenario.game->reference_player())) {
        refuse(fmt::format("cannot play frame {}", end.first));
    }
}

void add_field_names(const Game& game, std::set<std::string_view>& names) {
    for (const Routine& routine : game.routines) {
        std::ranges::copy(names_of(routine.fields), std::inserter(names, names.end()));
    }
}

struct Replayed {
    TestRun tally;
    const Game* game = nullptr;
    const Side* side = nullptr;
};

class Replayer {
public:
    Replayer(std::span<const Game> games, CaseReader& reader, SideChoice& choice, const TestOptions& options)
        : games_(games), reader_(reader), choice_(choice), options_(options) {}

    Replayed replay(const CaseFile& file) {
        Replayed done;
        try {
            done.tally = run_case(file, done);
        } catch (const Skipped& skipped) {
            done.tally.skipped.push_back({file.path, skipped.what()});
        } catch (const Error& error) {
            // A port that fails does not know which file it was playing.
            if (std::string_view(error.what()).find(fs::path(file.path).replace_extension().string()) !=
                std::string::npos) {
                throw;
            }
            throw Error(fmt::format("{}\n  case: {}", error.what(), file.path.string()));
        }
        if (done.side != nullptr) {
            const std::vector<std::string> notes = done.side->notes();
            done.tally.notes.insert(notes.begin(), notes.end());
        }
        return done;
    }

private:
    TestRun run_case(const CaseFile& file, Replayed& done) {
        const JsonDocument document(file.path);
        const JsonKind kind = kind_of(document.root());
        if (kind == JsonKind::saved_call) {
            SavedCall call = reader_.saved_call(file.path, document.root());
            return replay_call(call, file.path, document.root(), side_for(*call.game, *call.routine, file, done));
        }
        const bool has_trace = fs::exists(trace_beside(file.path));
        // A scenario of a game without worlds may have no key that tells it from one.
        const bool is_world = kind == JsonKind::world && (!has_trace || game_of(document.root(), games_).has_world());
        if (!file.named && (is_world || (kind == JsonKind::foreign && !has_trace))) {
            return {};
        }
        if (!file.named && !has_trace && !options_.update) {
            throw Skipped("no trace is beside it (--update writes one)");
        }
        const Scenario scenario = reader_.scenario(file.path, document.root());
        const Side& side = side_for(*scenario.game, scenario.game->frame(), file, done);
        if (!has_trace && options_.update) {
            return update_trace(scenario, file.path, side, scenario.game->columns(scenario.world));
        }
        return replay_scenario(scenario, file.path, side);
    }

    const Side& side_for(const Game& game, const Routine& routine, const CaseFile& file, Replayed& done) {
        done.game = &game;
        if (options_.update) {  // A misspelt --ignore must be refused before it costs a recording.
            std::set<std::string_view> names;
            add_field_names(game, names);
            std::ranges::for_each(games_, [&](const Game& other) { add_field_names(other, names); });
            options_.leniency.require_known({names.begin(), names.end()});
        }
        if (const std::string lack = choice_.lack(game, routine); !lack.empty() && !file.named) {
            throw Skipped(fmt::format("{}/{}: {}", game.name, routine.name, lack));
        }
        done.side = &choice_.require(game, routine);
        return *done.side;
    }

    TestRun replay_scenario(const Scenario& scenario, const fs::path& path, const Side& side) {
        std::unique_ptr<Player>& player = players_[&side];
        if (!player) {
            player = side.player();
        }
        player->enter(scenario.world);
        TestRun tally = check_trace(scenario, path, side, *player, options_);
        if (tally.failures.empty() || !options_.update) {
            return tally;
        }
        player.reset();  // A port may have only one game state.
        return update_trace(scenario, path, side, TraceReader(trace_beside(path), scenario.game->fields).columns());
    }

    static TestRun update_trace(const Scenario& scenario, const fs::path& path, const Side& side,
                                std::span<const std::size_t> columns) {
        const std::string trace = record_trace(scenario, side, columns);
        if (exists(trace_beside(path))) {
            require_no_loss(scenario, trace_beside(path), trace, side, columns);
        }
        write_file(trace_beside(path), trace);
        return {.updated = {trace_beside(path)}};
    }

    static void update_call(SavedCall& call, const fs::path& path, const JsonNode& root, const Result& played,
                            const Side& side) {
        const std::vector<std::size_t>* omitted = played.outcome.omitted;
        const auto is_reported = [&](const Field& field) {
            return omitted == nullptr || !std::ranges::binary_search(*omitted, field.slot);
        };
        for (const Field* field : call.expected) {
            if (!is_reported(*field)) {
                throw Error(
                    fmt::format("{}: not updated: {} does not report {}", path.string(), side.name(), field->name));
            }
        }
        call.after = played.state;
        call.exit = played.outcome.exit;
        call.expected = call.routine->fields.where(
            [&](const Field& field) { return played.outcome.completed() && is_reported(field); });
        const auto kept = [&](std::string_view key) {
            const auto node = root.find(key);
            return std::string(node ? node->text() : "");
        };
        write_file(path, saved_call_text(call, kept("world"), path, kept("about")));
    }

    TestRun replay_call(SavedCall& call, const fs::path& path, const JsonNode& root, const Side& side) const {
        const Fields& fields = call.routine->fields;
        const auto caller = side.caller(*call.routine);
        caller->prepare(call.world, 1);
        Result played{.state = call.before};
        played.outcome = caller->call(played.state);
        Result expected{{call.exit}, played.state};
        for (const Field* field : call.expected) {
            std::ranges::copy(field->in(std::span(call.after)), field->in(std::span(expected.state)).begin());
        }
        Judge judge(fields, options_.leniency, path.generic_string(), false);
        if (expected.outcome.completed()) {
            judge.leave_out(slots_outside(fields, call.expected));
        }
        const bool agrees = judge(call.before, expected, played) != Verdict::differ && played.outcome.exit == call.exit;
        TestRun tally{.allowances = judge.take_allowances()};
        if (agrees) {
            tally.passes = {path};
            tally.close = tally.allowances.exact() ? 0 : 1;
        } else if (options_.update && played.outcome.strays.empty()) {
            update_call(call, path, root, played, side);
            tally.updated = {path};
        } else {
            tally.failures = {{path, difference_between(fields, call.before, expected, played)}};
            tally.failures[0].difference.start = list_values(fields, call.before, fields.initial_values());
        }
        return tally;
    }

    std::span<const Game> games_;
    CaseReader& reader_;
    SideChoice& choice_;
    const TestOptions& options_;
    std::map<const Side*, std::unique_ptr<Player>> players_;
};

template <class T>
void append(std::vector<T>& to, std::vector<T>& from) {
    std::ranges::move(from, std::back_inserter(to));
}

}  // namespace

void TestRun::add(TestRun other) {
    stopped += other.stopped;
    close += other.close;
    frames += other.frames;
    outside += other.outside;
    notes.merge(other.notes);
    allowances.add(other.allowances);
    append(passes, other.passes);
    append(failures, other.failures);
    append(skipped, other.skipped);
    append(updated, other.updated);
    for (FaultGroup& group : other.groups) {
        const auto same = std::ranges::find(groups, group.fields, &FaultGroup::fields);
        if (same == groups.end()) {
            groups.push_back(std::move(group));
        } else {
            same->rows += group.rows;
            same->cases += group.cases;
        }
    }
}

TestRun replay_all(std::span<const fs::path> paths, std::span<const Game> games, SideChoice& side,
                   const TestOptions& options) {
    const std::vector<CaseFile> files = find_cases(paths);
    CaseReader reader(games);
    TestRun total{.side = side.name(), .deviations = options.leniency.deviations};
    std::set<std::string_view> fields;
    std::set<const Game*> games_met{nullptr};
    const auto make_worker = [&] {
        return [&, replayer = Replayer(games, reader, side, options)](std::size_t job) mutable {
            return replayer.replay(files[job]);
        };
    };
    run_in_order(files.size(), forks(side.name()) ? 1 : options.threads, make_worker, [&](Replayed one) {
        total.add(std::move(one.tally));
        if (games_met.insert(one.game).second) {
            add_field_names(*one.game, fields);
        }
        return true;
    });
    if (!fields.empty()) {
        options.leniency.require_known({fields.begin(), fields.end()});
    }
    std::ranges::stable_sort(total.groups, std::greater(), &FaultGroup::rows);
    return total;
}

}  // namespace lockstep
