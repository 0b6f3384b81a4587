#include "problem.hpp"

#include <algorithm>

#include <fmt/format.h>

#include "check/playback.hpp"

namespace lockstep::search {
namespace {

constexpr std::size_t usual_frames = 10'000;

Values state_at_end(const Scenario& scenario) {
    const auto player = entered(scenario.game->reference_player(), scenario.world);
    Playback playback(scenario, *player);
    play_rows(playback, [] {});
    if (const Outcome& outcome = playback.now().outcome; !outcome.goes_on()) {
        throw Error(
            fmt::format("the scenario ends in frame {}, by the exit {}, so nothing can follow it; "
                        "--from {} or less goes on from before that",
                        playback.frame(), outcome.exit, playback.frame() - 1));
    }
    return playback.now().state;
}

Packer packer_for(const Space& space, const Values& start) {
    std::vector<std::byte> state(space.size());
    space.load(start, state.data());
    return {state, space.meaningful_bytes()};
}

/// Whether the goal or the user's bins read a field that Space::forget changes.
bool reads_forgotten(const Problem& problem) {
    return std::ranges::any_of(problem.advice.forgotten, [&](std::string_view field) {
        const auto is_it = [&](const Probe& probe) { return probe.field->name == field; };
        return std::ranges::any_of(problem.objective.probes(), is_it) ||
               (problem.options.bins && problem.bins.reads(field));
    });
}

}  // namespace

Problem::Problem(const Scenario& whole, const Space& game_space, Options asked)
    : scenario(cut_to(whole, asked.from.value_or(whole.frames()))),
      space(game_space),
      options(std::move(asked)),
      longest_route(options.frames.value_or(std::max(usual_frames, whole.frames() - scenario.frames()))),
      advice(space.advice()),
      objective(options, scenario.game->fields),
      moves_text(options.moves.value_or(std::string(advice.moves))),
      moves(for_option("--moves", [&] { return Moves(moves_text, *scenario.game, advice.headings); })),
      bins(for_option("--bins",
                      [&] { return Bins(options.bins.value_or(std::string(advice.bins)), scenario.game->fields); })),
      kinds(advice.kinds, scenario.game->fields),
      may_forget(!reads_forgotten(*this)),
      start(state_at_end(scenario)),
      packer(packer_for(space, start)),
      root(packer.most_words()),
      seed(Random::derive(options.seed, options.part.index)) {
    if (scenario.frames() + longest_route > most_frames) {
        throw Error(
            fmt::format("--frames: the route could take the scenario past the limit of {} frames", most_frames));
    }
}

Route Problem::route_of(const Scenario& whole) {
    Route route;
    std::size_t kept = scenario.frames();
    for (const InputRun& run : whole.inputs) {
        if (run.frames > kept) {
            route.insert(route.end(), run.frames - kept, moves.id_of(run.input));
        }
        kept -= std::min(kept, run.frames);
    }
    return route;
}

Runner::Runner(const Problem& problem)
    : problem_(problem),
      state_(problem.packer.bytes()),
      scratch_(std::ranges::max_element(problem.scenario.game->fields, {}, &Field::count)->count),
      room_(problem.packer.most_words()) {
    restore(problem.root.data());
}

Key Runner::bin(const Cost& cost) {
    std::uint64_t hash = problem_.bins.hash(reader());
    if (!problem_.options.bins) {
        // The game's bins may not show what the goal is about. This tells apart four distances to each doubling.
        const auto magnitude = std::bit_cast<std::uint64_t>(cost.reached() ? cost.rest : cost.distance) >> 50U;
        hash = mix(hash, problem_.space.bin_detail(state_.data()) << 14U | magnitude);
    }
    return {mix(hash, problem_.seed)};
}

}  // namespace lockstep::search
