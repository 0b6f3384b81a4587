#include "check/replay.hpp"

#include <algorithm>

#include <fmt/format.h>

#include "check/playback.hpp"
#include "formats/scenario_file.hpp"
#include "formats/state_json.hpp"
#include "formats/trace_file.hpp"
#include "in_order.hpp"

namespace lockstep {
namespace {

namespace fs = std::filesystem;

struct CaseFile {
    fs::path path;
    bool named;  ///< By the user, rather than found in a folder.
};

fs::path trace_beside(fs::path scenario) {
    return scenario.replace_extension(".csv");
}

std::vector<CaseFile> find_cases(std::span<const fs::path> paths) {
    std::vector<CaseFile> cases;
    for (const fs::path& path : paths) {
        if (!fs::is_directory(path)) {
            cases.push_back({path.extension() == ".csv" ? fs::path(path).replace_extension(".json") : path, true});
            continue;
        }
        std::set<fs::path> found;
        for (const fs::directory_entry& entry : fs::recursive_directory_iterator(path)) {
            if (entry.path().extension() == ".json" && !entry.path().filename().string().starts_with('.')) {
                found.insert(entry.path());
            }
        }
        for (const fs::path& file : found) {
            cases.push_back({file, false});
        }
    }
    return cases;
}

/// Holds one scenario to its trace.
class TraceCheck {
public:
    TraceCheck(const Scenario& scenario, const fs::path& path, Player& player)
        : scenario_(scenario),
          path_(path),
          trace_(trace_beside(path), scenario.game->fields),
          play_(scenario, player) {}

    void run(TestRun& tally) {
        note_missing_columns(tally);
        std::optional<Difference> difference = first_difference(tally);
        if (difference) {
            // A damaged trace is no verdict on the side, wherever the damage is.
            while (trace_.next(recorded_.state)) {
            }
            tally.failures.push_back({path_, std::move(*difference)});
        } else {
            ++(play_.now().outcome.completed() ? tally.passed : tally.stopped);
        }
    }

private:
    void note_missing_columns(TestRun& tally) const {
        for (const std::size_t slot : scenario_.game->columns(scenario_.world)) {
            if (std::ranges::count(trace_.columns(), slot) == 0) {
                tally.not_compared.insert(scenario_.game->fields.slot_name(slot));
            }
        }
    }

    /// The side's own values stand in for columns that the trace lacks.
    bool next_row() {
        recorded_.state = play_.now().state;
        return trace_.next(recorded_.state);
    }

    std::optional<Difference> first_difference(TestRun& tally) {
        while (true) {
            const bool has_row = next_row();
            if (!play_.now().outcome.completed()) {
                return !has_row || leaves_model_here() ? std::nullopt : std::optional(differ(play_.now()));
            }
            if (!has_row) {
                recorded_ = {{ended, "the trace has no more rows"}, play_.now().state};
                return differ(play_.now());
            }
            if (recorded_.state != play_.now().state) {
                recorded_.outcome = play_.now().outcome;  // A trace does not say how a frame ended.
                return differ(play_.now());
            }
            tally.frames += play_.frame() == 0 ? 0 : 1;
            before_ = recorded_.state;
            if (play_.over()) {
                return next_row() ? std::optional(ended_early()) : std::nullopt;
            }
            play_.step();
        }
    }

    bool leaves_model_here() {
        const Game& game = *scenario_.game;
        return play_.now().outcome.exit == exits::out_of_scope && game.outside_model &&
               game.outside_model(StateView(game.fields, recorded_.state)) && !next_row();
    }

    Difference ended_early() {
        const std::string_view exit = play_.now().outcome.exit;
        const std::string cause = exit == exits::returned ? "the scenario has no more inputs"
                                                          : fmt::format("the frame before took the exit {}", exit);
        Difference difference = differ({{ended, cause}, recorded_.state});
        difference.frame = play_.frame() + 1;
        difference.input.clear();
        return difference;
    }

    Difference differ(const Result& played) const {
        Difference difference = difference_between(scenario_.game->fields, before_, recorded_, played);
        difference.frame = play_.frame();
        difference.input = input_members(*scenario_.game, play_.last_input());
        return difference;
    }

    const Scenario& scenario_;
    const fs::path& path_;
    TraceReader trace_;
    Playback play_;
    Result recorded_;
    Values before_;
};

void replay_call(const SavedCall& call, const fs::path& path, const Side& side, TestRun& tally) {
    const auto caller = side.caller(*call.routine);
    caller->prepare(call.world, 1);
    Result played{.state = call.before};
    played.outcome = caller->call(played.state);
    Result expected{{call.exit}, played.state};
    for (const Field* field : call.expected) {
        std::ranges::copy(field->in(std::span(call.after)), field->in(std::span(expected.state)).begin());
    }
    if (played.outcome.exit == call.exit && judge(expected, played, false) != Verdict::differ) {
        ++tally.passed;
    } else {
        tally.failures.push_back({path, difference_between(call.routine->fields, call.before, expected, played)});
    }
}

class Replayer {
public:
    Replayer(CaseReader& reader, SideChoice& choice) : reader_(reader), choice_(choice) {}

    TestRun replay(const CaseFile& file) {
        TestRun tally;
        const JsonDocument document(file.path);
        const JsonKind kind = kind_of(document.root());
        if (kind == JsonKind::saved_call) {
            const SavedCall call = reader_.saved_call(file.path, document.root());
            if (const Side* side = side_for(*call.game, *call.routine, file, tally)) {
                replay_call(call, file.path, *side, tally);
            }
        } else if (file.named || (kind != JsonKind::world && fs::exists(trace_beside(file.path)))) {
            const Scenario scenario = reader_.scenario(file.path, document.root());
            if (const Side* side = side_for(*scenario.game, scenario.game->frame(), file, tally)) {
                Player& player = player_of(*side);
                player.enter(scenario.world);
                TraceCheck(scenario, file.path, player).run(tally);
            }
        } else if (kind == JsonKind::scenario) {
            tally.skipped.push_back({file.path, "no trace is beside it"});
        }
        return tally;
    }

private:
    const Side* side_for(const Game& game, const Routine& routine, const CaseFile& file, TestRun& tally) {
        if (const std::string lack = choice_.lack(game, routine); !lack.empty() && !file.named) {
            tally.skipped.push_back({file.path, fmt::format("{}/{}: {}", game.name, routine.name, lack)});
            return nullptr;
        }
        const Side& side = choice_.require(game, routine);
        const std::vector<std::string> notes = side.notes();
        tally.notes.insert(notes.begin(), notes.end());
        return &side;
    }

    Player& player_of(const Side& side) {
        std::unique_ptr<Player>& player = players_[&side];
        if (!player) {
            player = side.player();
        }
        return *player;
    }

    CaseReader& reader_;
    SideChoice& choice_;
    std::map<const Side*, std::unique_ptr<Player>> players_;
};

}  // namespace

TestRun replay_all(std::span<const fs::path> paths, std::span<const Game> games, SideChoice& side, unsigned threads) {
    const std::vector<CaseFile> files = find_cases(paths);
    CaseReader reader(games);
    TestRun total{.side = side.name()};
    const auto make_worker = [&] {
        return [&, replayer = Replayer(reader, side)](std::size_t job) mutable { return replayer.replay(files[job]); };
    };
    run_in_order(files.size(), threads, make_worker, [&](TestRun one) {
        total.passed += one.passed;
        total.stopped += one.stopped;
        total.frames += one.frames;
        total.notes.merge(one.notes);
        total.not_compared.merge(one.not_compared);
        std::ranges::move(one.failures, std::back_inserter(total.failures));
        std::ranges::move(one.skipped, std::back_inserter(total.skipped));
        return true;
    });
    return total;
}

}  // namespace lockstep
