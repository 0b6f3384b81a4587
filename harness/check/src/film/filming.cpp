#include "check/filming.hpp"

#include <algorithm>

#include <fmt/format.h>

#include "check/judge.hpp"
#include "check/playback.hpp"
#include "film/reel.hpp"
#include "recording.hpp"
#include "slots.hpp"
#include "trace_check.hpp"

namespace lockstep {
namespace {

constexpr std::size_t frames_held = 60;
constexpr Value frames_of_a_route = 5000;

/// Whether a deviation lets the frame pass, after which a check puts the port back in step.
bool is_excused(Judge& judge, const Leniency& leniency, std::span<const Value> before, Result original, Result port) {
    if (leniency.deviations.empty()) {
        return false;
    }
    judge(before, original, port);
    return judge.excused();
}

Result call_once(const Side& side, const SavedCall& call, std::unique_ptr<Caller>& caller) {
    caller = side.caller(*call.routine);
    caller->prepare(call.world, 1);
    Result result{.state = call.before};
    result.outcome = caller->call(result.state);
    return result;
}

Film film_call(const SavedCall& call, const Result& original, const Side& port, const Difference& difference) {
    const Fields& fields = call.routine->fields;
    Reel reel({.game = call.game, .world = call.world, .is_call = true}, fields, all_slots(fields), &difference,
              {0, 1});
    return reel.run([&] {
        const Result before{.state = call.before};
        reel.add(0, nullptr, &before, &before);
        std::unique_ptr<Caller> caller;
        const Result played = call_once(port, call, caller);
        reel.add(1, nullptr, &original, &played);
        return false;
    });
}

Film film_saved_call(const SavedCall& call, const Side& side, const Difference& difference) {
    const Fields& fields = call.routine->fields;
    const std::vector<std::size_t> unstated = slots_outside(fields, call.expected);
    Result expected{{.exit = call.exit, .omitted = &unstated}, call.after};
    expected.state.resize(fields.slots());
    return film_call(call, expected, side, difference);
}

Film film_play(const Scenario& scenario, Player& original, Player& port, const Difference& difference,
               const Leniency& leniency) {
    const Game& game = *scenario.game;
    Reel reel({.game = &game, .world = scenario.world}, game.fields, all_slots(game.fields), &difference,
              frames_around(difference));
    return reel.run([&] {
        original.enter(scenario.world);
        port.enter(scenario.world);
        Playback leader(scenario, original);
        Playback follower(scenario, port);
        Judge judge(game.fields, leniency, game.name + '/' + game.frame().name);
        reel.add(0, nullptr, &leader.now(), &follower.now());
        std::size_t frame = 1;
        for (; reel.wants(frame) && (!leader.over() || !follower.over()); ++frame) {
            const Values before = leader.now().state;
            const auto step = [](Playback& playback) -> const Result* {
                if (playback.over()) {
                    return nullptr;
                }
                playback.step();
                return &playback.now();
            };
            const Result* led = step(leader);
            const Result* followed = step(follower);
            reel.add(frame, &(led != nullptr ? leader : follower).last_input(), led, followed);
            if (led != nullptr && followed != nullptr && is_excused(judge, leniency, before, *led, *followed) &&
                !leader.over()) {
                follower.restart(led->state);
            }
        }
        return !leader.over() || !follower.over();
    });
}

/// A hidden field may differ although the trace lacks it.
std::vector<std::size_t> slots_to_show(const Fields& fields, std::span<const std::size_t> columns,
                                       const Difference& difference) {
    std::vector<std::size_t> slots(columns.begin(), columns.end());
    for (const std::size_t slot : all_slots(fields)) {
        if (std::ranges::count(columns, slot) == 0 &&
            std::ranges::count(difference.fields, fields.slot_name(slot), &FieldDifference::name) != 0) {
            slots.push_back(slot);
        }
    }
    return slots;
}

/// A side against a trace, restarted where `lockstep test` restarts it.
class TraceFilming {
public:
    TraceFilming(const Scenario& scenario, const FailedCase& failed, Player& player, const TestOptions& options)
        : options_(options),
          recording_(scenario, trace_beside(failed.path)),
          judge_(scenario.game->fields, options.leniency, failed.path.generic_string()),
          play_(scenario, player),
          reel_({.game = scenario.game, .world = scenario.world}, scenario.game->fields,
                slots_to_show(scenario.game->fields, recording_.columns(), failed.difference), &failed.difference,
                frames_around(failed.difference)) {
        std::vector<std::size_t> absent = all_slots(scenario.game->fields);
        std::erase_if(absent, [&](std::size_t slot) { return std::ranges::count(recording_.columns(), slot) != 0; });
        judge_.leave_out(absent);
    }

    Film run() {
        return reel_.run([&] {
            recording_.next_row();
            recording_.complete(recorded_.state, restart_);
            reel_.add(0, nullptr, &recorded_, &play_.now());
            std::size_t frame = 1;
            while (reel_.wants(frame) && add_row(frame)) {
                ++frame;
            }
            return !reel_.wants(frame) && (recording_.next_row() || (playing_ && !play_.over()));
        });
    }

private:
    /// False once both have ended.
    bool add_row(std::size_t frame) {
        const bool has_input = !play_.out_of_inputs();
        playing_ = has_input && (restarts_ ? restart() : playing_ && !play_.over());
        if (playing_) {
            play_.step();
        } else if (has_input) {
            play_.pass();
        }
        const bool has_row = recording_.next_row();
        if (!has_row && !playing_) {
            return false;
        }
        const Values before = recorded_.state;
        if (has_row) {
            if (has_input) {
                recording_.play(play_.last_input());
            }
            recording_.complete(recorded_.state, restart_);
        }
        reel_.add(frame, has_input ? &play_.last_input() : nullptr, has_row ? &recorded_ : nullptr,
                  playing_ ? &play_.now() : nullptr);
        restarts_ = has_row && (options_.each_frame || (playing_ && excuses(before)));
        return true;
    }

    bool excuses(const Values& before) {
        const Outcome& played = play_.now().outcome;
        const Result recorded{{played.completed() ? played.exit : exits::returned}, recorded_.state};
        return is_excused(judge_, options_.leniency, before, recorded, play_.now());
    }

    bool restart() try {
        play_.restart(restart_);
        return true;
    } catch (const Skipped&) {
        return false;
    }

    const TestOptions& options_;
    Recording recording_;
    Judge judge_;
    Playback play_;
    Reel reel_;
    Result recorded_;
    Values restart_;
    bool playing_ = true;
    bool restarts_ = options_.each_frame;
};

}  // namespace

Film film_failure(const Check& check, const Leniency& leniency) {
    const Failure& failure = check.failure.value();
    if (const auto* call = std::get_if<SavedCall>(&failure.shrunk)) {
        std::unique_ptr<Caller> caller;
        return film_call(*call, call_once(*check.original, *call, caller), *check.port, failure.difference);
    }
    Scenario scenario = std::get<FailingPlay>(failure.shrunk).scenario;
    const std::size_t frames = scenario.frames();
    if (frames != 0) {
        scenario.inputs.back().frames += frames_held;
    }
    const auto original = check.original->player();
    // As in the check, the port starts from the original's row 0, which has the derived fields.
    original->enter(scenario.world);
    scenario.start = Playback(scenario, *original).now().state;
    Film film = film_play(scenario, *original, *check.port->player(), failure.difference, leniency);
    if (film.rows.back().frame > static_cast<Value>(frames)) {
        film.notes.push_back(
            fmt::format("The case ends on frame {}. From there its last input is held, to show what follows.", frames));
    }
    return film;
}

Film film_refutation(const Scenario& scenario, const Side& side, const Difference& difference) {
    return film_play(scenario, *scenario.game->reference_player(), *side.player(), difference, {});
}

Film film_route(const Scenario& scenario) {
    const Game& game = *scenario.game;
    const auto last = static_cast<Value>(scenario.frames());
    Reel reel({.game = &game, .world = scenario.world}, game.fields, game.columns(scenario.world), nullptr,
              {last - frames_of_a_route, last});
    return reel.run([&] {
        const auto player = game.reference_player();
        player->enter(scenario.world);
        Playback play(scenario, *player);
        play_rows(play, [&] {
            reel.add(play.frame(), play.frame() == 0 ? nullptr : &play.last_input(), &play.now(), nullptr);
        });
        return false;
    });
}

CaseFilmer::Filmed CaseFilmer::film(const FailedCase& failed) {
    const JsonDocument document(failed.path);
    if (kind_of(document.root()) == JsonKind::saved_call) {
        const SavedCall call = reader_.saved_call(failed.path, document.root());
        return {film_saved_call(call, side_.require(*call.game, *call.routine), failed.difference)};
    }
    const Scenario scenario = reader_.scenario(failed.path, document.root());
    // A player is kept only while it has not failed.
    std::unique_ptr<Player> player = std::move(players_[scenario.game]);
    if (!player) {
        player = side_.require(*scenario.game, scenario.game->frame()).player();
    }
    player->enter(scenario.world);
    Film film = TraceFilming(scenario, failed, *player, options_).run();
    if (!film.cut_short) {
        players_[scenario.game] = std::move(player);
    }
    if (options_.each_frame) {
        film.notes.emplace_back("With --each-frame, the side plays each frame from the recorded row before it.");
    }
    return {std::move(film), scenario.about};
}

}  // namespace lockstep
