#include "check/filming.hpp"

#include <algorithm>

#include <fmt/format.h>

#include "check/lockstep.hpp"
#include "check/playback.hpp"
#include "film/film_builder.hpp"
#include "formats/case_files.hpp"
#include "trace_rows.hpp"

namespace lockstep {
namespace {

constexpr std::size_t frames_held = 60;
constexpr Value frames_of_a_route = 5000;

std::vector<std::size_t> all_slots(const Fields& fields) {
    return fields.slots_where([](std::size_t /*slot*/) { return true; });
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
    FilmBuilder film({.game = call.game, .world = call.world, .is_call = true}, fields, all_slots(fields), &difference,
                     0);
    return film.run([&] {
        const Result before{.state = call.before};
        film.add(0, std::nullopt, &before, &before);
        std::unique_ptr<Caller> caller;
        const Result played = call_once(port, call, caller);
        film.add(1, std::nullopt, &original, &played);
        return false;
    });
}

Film film_saved_call(const SavedCall& call, const Side& side, const Difference& difference) {
    const std::vector<std::size_t> unstated = call.unstated_slots();
    Result expected{{.exit = call.exit, .omitted = &unstated}, call.after};
    expected.state.resize(call.before.size());
    return film_call(call, expected, side, difference);
}

/// A film has one scene, under the name of the scenario's world.
World world_to_draw(const Scenario& scenario, std::size_t frame) {
    World world = scenario.world;
    world.data = world_on_frame(scenario, frame).data;
    return world;
}

/// Both sides play on past the difference, and the port is restarted where the check restarted it.
Film film_loop(Lockstep& loop, const Scenario& scenario, std::span<const std::size_t> slots,
               const Difference& difference) {
    const auto frame = static_cast<Value>(difference.frame.value_or(0));
    FilmBuilder film({.game = scenario.game, .world = world_to_draw(scenario, difference.frame.value_or(0))},
                     scenario.game->fields, slots, &difference, frame - Value{Film::frames_before});
    return film.run([&] {
        while (loop.next()) {
            const Row& row = loop.row();
            if (row.frame > difference.frame.value_or(0) + Film::frames_after) {
                return true;
            }
            film.add(row.frame, row.input, row.ended ? nullptr : &row.result, loop.played());
        }
        return false;
    });
}

Film film_play(const Scenario& scenario, std::unique_ptr<Player> original, const Side& port,
               const Difference& difference, const Leniency& leniency) {
    const Game& game = *scenario.game;
    original->enter(scenario.world);
    const auto follower = entered(port.player(), scenario.world);
    Judge judge(game.fields, leniency, game.name + '/' + game.frame().name);
    Lockstep loop(scenario, {*original, *follower, judge});
    return film_loop(loop, scenario, all_slots(game.fields), difference);
}

Film film_trace(const Scenario& scenario, const FailedCase& failed, const Side& side, Player& player,
                const TestOptions& options) {
    const Fields& fields = scenario.game->fields;
    Judge judge(fields, options.leniency, failed.path.generic_string());
    TraceRows rows(scenario, trace_beside(failed.path), side, judge, options.each_frame);
    // A hidden field may differ although the trace lacks it.
    std::vector<std::size_t> slots(rows.columns().begin(), rows.columns().end());
    std::ranges::copy_if(rows.hidden(), std::back_inserter(slots), [&](std::size_t slot) {
        return std::ranges::count(failed.difference.fields, fields.slot_name(slot), &FieldDifference::name) != 0;
    });
    Lockstep loop(rows, player, judge);
    return film_loop(loop, scenario, slots, failed.difference);
}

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
    Film film = film_play(scenario, check.original->player(), *check.port, failure.difference, leniency);
    if (film.rows.back().frame > static_cast<Value>(frames)) {
        film.notes.push_back(
            fmt::format("The case ends on frame {}. From there its last input is held, to show what follows.", frames));
    }
    return film;
}

Film film_refutation(const Scenario& scenario, const Side& side, const Difference& difference) {
    return film_play(scenario, scenario.game->reference_player(), side, difference, {});
}

Film film_route(const Scenario& scenario) {
    const Game& game = *scenario.game;
    const auto last = static_cast<Value>(scenario.frames());
    FilmBuilder film({.game = &game, .world = world_to_draw(scenario, scenario.frames())}, game.fields,
                     game.columns(scenario.world), nullptr, last - frames_of_a_route);
    return film.run([&] {
        const auto player = entered(game.reference_player(), scenario.world);
        PlayedRows rows(scenario, *player);
        for (Row row; rows.next(row) && !row.ended && row.result.outcome.completed();) {
            film.add(row.frame, row.input, &row.result, nullptr);
        }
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
    const Side& side = side_.require(*scenario.game, scenario.game->frame());
    if (!player) {
        player = side.player();
    }
    player->enter(scenario.world);
    Film film = film_trace(scenario, failed, side, *player, options_);
    if (!film.cut_short) {
        players_[scenario.game] = std::move(player);
    }
    if (options_.each_frame) {
        film.notes.emplace_back("With --each-frame, the side plays each frame from the recorded row before it.");
    }
    return {std::move(film), scenario.about};
}

}  // namespace lockstep
