#include "check/replay.hpp"

#include <algorithm>

#include <fmt/ranges.h>

#include "check/judge.hpp"
#include "formats/scenario_file.hpp"
#include "formats/world_file.hpp"
#include "model/in_order.hpp"
#include "model/words.hpp"
#include "test/find_cases.hpp"
#include "test/trace_check.hpp"

namespace lockstep {
namespace {

namespace fs = std::filesystem;

/// A port that hangs on every case would take a deadline for each.
constexpr std::size_t most_timeouts_in_a_row = 3;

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
            done.tally.errors.push_back(broken_case(file.path, error));
        }
        if (!done.tally.errors.empty()) {
            players_.clear();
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
            const SavedCall call = reader_.saved_call(file.path, document.root());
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
            return {.updated = {update_trace(scenario, file.path, side, {}).value()}};
        }
        return replay_scenario(scenario, file.path, side);
    }

    const Side& side_for(const Game& game, const Routine& routine, const CaseFile& file, Replayed& done) {
        done.game = &game;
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
        if (tally.failures.empty() || !tally.errors.empty() || !options_.update) {
            return tally;
        }
        player.reset();  // A port may have only one game state.
        std::optional<Update> update = update_trace(scenario, path, side, options_.is_recording);
        return update ? TestRun{.updated = {std::move(*update)}} : tally;
    }

    TestRun replay_call(const SavedCall& call, const fs::path& path, const JsonNode& root, const Side& side) const {
        const Fields& fields = call.routine->fields;
        const auto caller = side.caller(*call.routine);
        caller->prepare(call.world, 1);
        if (const std::string_view lack = caller->lack(call.before); !lack.empty()) {
            return {.passes = {path},
                    .stopped = 1,
                    .not_ported = {path},
                    .allowances = {.lacking = {{std::string(lack), 1}}}};
        }
        Result played{.state = call.before};
        played.outcome = caller->call(played.state);
        Result expected{{call.exit}, played.state};
        for (const Field* field : call.expected) {
            std::ranges::copy(field->in(std::span(call.after)), field->in(std::span(expected.state)).begin());
        }
        if (!expected.outcome.completed() && played.outcome.exit == exits::unstated) {
            throw Skipped(fmt::format("it expects only the exit {}, and the port names no exits", call.exit));
        }
        Judge judge(fields, options_.leniency, path.generic_string());
        const std::vector<std::size_t> unstated =
            expected.outcome.completed() ? call.unstated_slots() : std::vector<std::size_t>();
        judge.leave_out(unstated);
        const bool agrees = judge(call.before, expected, played) != Verdict::differ;
        TestRun tally{.allowances = judge.take_allowances()};
        for (const std::size_t slot : unstated) {
            tally.allowances.not_compared.insert(fields.owner_of(slot).name);
        }
        if (agrees) {
            tally.passes = {path};
            tally.close = tally.allowances.exact() ? 0 : 1;
        } else if (options_.update && played.outcome.strays.empty()) {
            tally.updated = {update_call(call, path, root, played, side)};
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

std::string shortfall_of(const TestRun& run, const Leniency& leniency) {
    const auto weigh = [&](std::string_view noun, std::size_t compared, std::size_t others) {
        return leniency.is_too_little(compared, others)
                   ? fmt::format("{} compared, and {} skipped or outside the model; {}", counted(compared, noun),
                                 grouped(others), too_little_compared)
                   : "";
    };
    // What a port does not claim to have counts against it only if nothing else is left.
    const std::size_t compared = run.cases() - run.stopped_at_once - run.not_ported.size();
    const std::string of_cases = weigh(
        "case", compared, run.skipped_cases() + run.stopped_at_once + (compared == 0 ? run.not_ported.size() : 0));
    return of_cases.empty() ? weigh("frame", run.frames, run.outside - run.marked + run.rows_skipped) : of_cases;
}

}  // namespace

std::size_t TestRun::skipped_cases() const {
    return static_cast<std::size_t>(std::ranges::count(skipped, false, &SkippedCase::partly));
}

std::vector<std::string> TestRun::obstacles() const {
    std::vector<std::string> messages;
    std::ranges::transform(errors, std::back_inserter(messages), &BrokenCase::message);
    if (!shortfall.empty()) {
        messages.push_back(shortfall);
    }
    return messages;
}

void TestRun::add(TestRun other) {
    stopped_at_once += other.stopped_at_once;
    rows_skipped += other.rows_skipped;
    stopped += other.stopped;
    close += other.close;
    frames += other.frames;
    outside += other.outside;
    marked += other.marked;
    notes.merge(other.notes);
    allowances.add(other.allowances);
    append(passes, other.passes);
    append(not_ported, other.not_ported);
    append(failures, other.failures);
    append(skipped, other.skipped);
    append(errors, other.errors);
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
    std::set<const Game*> games_met;
    const auto make_worker = [&] {
        return [&, replayer = Replayer(games, reader, side, options)](std::size_t job) mutable {
            return replayer.replay(files[job]);
        };
    };
    std::size_t replayed = 0;
    std::size_t timeouts = 0;
    run_in_order(files.size(), options.threads, make_worker, [&](Replayed one) {
        if (one.side != nullptr || !one.tally.errors.empty()) {
            timeouts = std::ranges::any_of(one.tally.errors, &BrokenCase::timed_out) ? timeouts + 1 : 0;
        }
        ++replayed;
        total.add(std::move(one.tally));
        games_met.insert(one.game);
        return timeouts < most_timeouts_in_a_row;
    });
    if (replayed < files.size()) {
        total.errors.back().message += fmt::format(
            "\n  After {} cases in a row that hung, {} more files were not tried", timeouts, files.size() - replayed);
    }
    games_met.erase(nullptr);
    options.leniency.require_known(games_met);
    total.shortfall = total.failures.empty() ? shortfall_of(total, options.leniency) : "";
    if (total.cases() == 0 && total.errors.empty()) {
        const std::vector<std::string> names(paths.begin(), paths.end());
        throw Error(total.skipped.empty() ? fmt::format("{}: nothing was compared: no scenario or saved call is there",
                                                        fmt::join(names, ", "))
                                          : fmt::format("nothing was compared: every case was skipped, as was {}: {}",
                                                        total.skipped[0].path.string(), total.skipped[0].reason));
    }
    std::ranges::stable_sort(total.groups, std::greater(), &FaultGroup::rows);
    return total;
}

std::vector<std::string> apply_updates(TestRun& run, Outputs& outputs) {
    std::vector<std::string> obstacles = run.obstacles();
    for (const FailedCase& failed : run.failures) {
        obstacles.push_back(failed.path.string() + ": no update would make it pass; `test` without --update shows why");
    }
    try {
        if (obstacles.empty()) {
            write_updates(run.updated, outputs);
        }
    } catch (const Error& error) {
        obstacles.emplace_back(error.what());
    }
    return obstacles;
}

}  // namespace lockstep
