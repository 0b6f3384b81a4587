#include "strategy.hpp"

#include <algorithm>

namespace lockstep::search {

std::optional<Cost> JobOutput::play(Runner& runner, NodeId node, std::span<const MoveId> moves_since,
                                    std::size_t depth) {
    ++steps;
    const Played played = runner.play(moves_since.back());
    if (played == Played::crashed || played == Played::unmodelled) {
        unmodelled += played == Played::unmodelled ? 1 : 0;
        return std::nullopt;
    }
    const Rank now{runner.cost(), depth};
    if (now.beats(rank) && may_end(played, now.cost)) {
        rank = now;
        from = node;
        tail.assign(moves_since.begin(), moves_since.end());
    }
    return played == Played::goes_on ? std::optional(now.cost) : std::nullopt;
}

void JobOutput::add(Candidate candidate, Packed state) {
    candidate.at = static_cast<std::uint32_t>(words.size());
    candidate.size = static_cast<std::uint32_t>(state.size());
    words.insert(words.end(), state.begin(), state.end());
    candidates[candidate.key.shard()].push_back(candidate);
}

Shared::Shared(Problem& given, unsigned threads)
    : problem(given), pool(std::min<std::size_t>(threads, shard_count)), best{{Runner(given).cost()}} {}

std::size_t Shared::longest() const {
    if (problem.objective.optimises() || !best.rank.cost.reached()) {
        return problem.longest_route;
    }
    return std::max<std::size_t>(best.rank.depth, 1) - 1;
}

std::uint64_t Strategy::explore(std::size_t jobs, const std::function<void(std::size_t job, JobOutput&)>& work) {
    Best& best = shared_.best;
    jobs_ = jobs;
    shared_.pool.run(jobs, [&](std::size_t job) {
        JobOutput& output = shared_.outputs[job];
        for (std::vector<Candidate>& candidates : output.candidates) {
            candidates.clear();
        }
        output.words.clear();
        output.tail.clear();
        output.steps = output.unmodelled = 0;
        output.rank = best.rank;
        work(job, output);
    });
    std::uint64_t unmodelled = 0;
    const JobOutput* winner = nullptr;
    for (const JobOutput& output : std::span(shared_.outputs).first(jobs)) {
        steps_ += output.steps;
        unmodelled += output.unmodelled;
        if (output.rank.beats(winner != nullptr ? winner->rank : best.rank)) {
            winner = &output;
        }
    }
    if (winner != nullptr) {
        Route route = tree_->route_to(winner->from);
        route.insert(route.end(), winner->tail.begin(), winner->tail.end());
        best = {winner->rank, std::move(route), method_};
    }
    return unmodelled;
}

void Strategy::add_route(const Route& route, const std::function<void(NodeId, std::size_t, Runner&)>& visit) {
    Runner runner(problem_);
    NodeId node = Tree::root;
    for (std::size_t depth = 0; depth < route.size() && runner.play(route[depth]) == Played::goes_on; ++depth) {
        node = tree_->add(depth % shard_count, node, route[depth]);
        visit(node, depth + 1, runner);
    }
}

Strategy::Expansion Strategy::expand(std::span<const OpenState> states, std::size_t depth, Keyed keyed) {
    // A small layer is still cut into many jobs, so that the threads finish together.
    constexpr std::size_t fewest_frames = 128;
    const std::size_t moves = problem_.moves.choices();
    const std::size_t count = std::min(states.size(), shard_count * std::max<std::size_t>(frames_a_job / moves, 1));
    const std::size_t jobs = std::clamp<std::size_t>(count * moves / fewest_frames, 1, shard_count);
    return {count, explore(jobs, [&](std::size_t job, JobOutput& output) {
                const std::size_t first = count * job / jobs;
                expand_some(states.subspan(first, count * (job + 1) / jobs - first), depth + 1, keyed, output);
            })};
}

void Strategy::expand_some(std::span<const OpenState> states, std::size_t depth, Keyed keyed, JobOutput& output) const {
    Runner parent(problem_);
    Runner child(problem_);
    for (const OpenState& open : states) {
        parent.restore(open.state);
        const std::size_t moves = parent.ignores_input() ? 1 : problem_.moves.choices();
        for (MoveId move = 0; move < moves; ++move) {
            child.copy(parent);
            if (const auto cost = output.play(child, open.node, {&move, 1}, depth)) {
                const Key bin = keyed == Keyed::by_bin ? child.bin(*cost) : Key{};
                const Packed state = child.pack();
                output.add({.key = keyed == Keyed::by_bin ? bin : key_of(state),
                            .cost = *cost,
                            .parent = open.node,
                            .move = move},
                           state);
            }
        }
    }
}

void Strategy::for_each_shard(const std::function<void(std::size_t)>& work) {
    if (jobs_ > 1) {
        shared_.pool.run(shard_count, work);
        return;
    }
    for (std::size_t shard = 0; shard < shard_count; ++shard) {
        work(shard);
    }
}

}  // namespace lockstep::search
