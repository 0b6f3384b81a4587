#include "strategy.hpp"

#include <algorithm>

namespace lockstep::search {

std::optional<Cost> Outbox::play(Runner& runner, NodeId node, std::span<const MoveId> moves_since, std::size_t depth) {
    ++steps;
    const Played played = runner.play(moves_since.back());
    if (played == Played::crashed || played == Played::unmodelled) {
        unmodelled += played == Played::unmodelled ? 1 : 0;
        return std::nullopt;
    }
    const Standing now{runner.cost(), depth};
    if (now.beats(standing) && may_end(played, now.cost)) {
        standing = now;
        from = node;
        tail.assign(moves_since.begin(), moves_since.end());
    }
    return played == Played::goes_on ? std::optional(now.cost) : std::nullopt;
}

void Outbox::post(Offer offer, Packed state) {
    offer.at = static_cast<std::uint32_t>(words.size());
    offer.size = static_cast<std::uint32_t>(state.size());
    words.insert(words.end(), state.begin(), state.end());
    offers[offer.key.shard()].push_back(offer);
}

Commons::Commons(const Problem& given, unsigned threads)
    : problem(given), pool(std::min<std::size_t>(threads, shard_count)), best{{Runner(given).cost()}} {}

std::size_t Commons::longest() const {
    if (problem.objective.optimises() || !best.standing.cost.reached()) {
        return problem.longest_route;
    }
    return std::max<std::size_t>(best.standing.depth, 1) - 1;
}

std::uint64_t Strategy::explore(std::size_t jobs, const std::function<void(std::size_t job, Outbox&)>& work) {
    Best& best = commons_.best;
    jobs_ = jobs;
    commons_.pool.run(jobs, [&](std::size_t job) {
        Outbox& outbox = commons_.outboxes[job];
        for (std::vector<Offer>& offers : outbox.offers) {
            offers.clear();
        }
        outbox.words.clear();
        outbox.tail.clear();
        outbox.steps = outbox.unmodelled = 0;
        outbox.standing = best.standing;
        work(job, outbox);
    });
    std::uint64_t unmodelled = 0;
    const Outbox* winner = nullptr;
    for (const Outbox& outbox : std::span(commons_.outboxes).first(jobs)) {
        steps_ += outbox.steps;
        unmodelled += outbox.unmodelled;
        if (outbox.standing.beats(winner != nullptr ? winner->standing : best.standing)) {
            winner = &outbox;
        }
    }
    if (winner != nullptr) {
        Route route = tree_->route_to(winner->from);
        route.insert(route.end(), winner->tail.begin(), winner->tail.end());
        best = {winner->standing, std::move(route), method_};
    }
    return unmodelled;
}

void Strategy::plant(const Route& route, const std::function<void(NodeId, std::size_t, Runner&)>& visit) {
    Runner runner(problem_);
    NodeId node = Tree::root;
    for (std::size_t depth = 0; depth < route.size() && runner.play(route[depth]) == Played::goes_on; ++depth) {
        node = tree_->add(depth % shard_count, node, route[depth]);
        visit(node, depth + 1, runner);
    }
}

Strategy::Expansion Strategy::expand(std::span<const Member> members, std::size_t depth, Keyed keyed) {
    // A small layer is still cut into many jobs, so that the threads finish together.
    constexpr std::size_t fewest_frames = 128;
    const std::size_t moves = problem_.moves.choices();
    const std::size_t count = std::min(members.size(), shard_count * std::max<std::size_t>(frames_a_job / moves, 1));
    const std::size_t jobs = std::clamp<std::size_t>(count * moves / fewest_frames, 1, shard_count);
    return {count, explore(jobs, [&](std::size_t job, Outbox& outbox) {
                const std::size_t first = count * job / jobs;
                expand_some(members.subspan(first, count * (job + 1) / jobs - first), depth + 1, keyed, outbox);
            })};
}

void Strategy::expand_some(std::span<const Member> members, std::size_t depth, Keyed keyed, Outbox& outbox) const {
    Runner parent(problem_);
    Runner child(problem_);
    for (const Member& member : members) {
        parent.restore(member.state);
        const std::size_t moves = parent.ignores_input() ? 1 : problem_.moves.choices();
        for (MoveId move = 0; move < moves; ++move) {
            child.copy(parent);
            if (const auto cost = outbox.play(child, member.node, {&move, 1}, depth)) {
                const Key bin = keyed == Keyed::by_bin ? child.bin(*cost) : Key{};
                const Packed state = child.pack();
                outbox.post({.key = keyed == Keyed::by_bin ? bin : key_of(state),
                             .cost = *cost,
                             .parent = member.node,
                             .move = move},
                            state);
            }
        }
    }
}

void Strategy::for_each_shard(const std::function<void(std::size_t)>& work) {
    if (jobs_ > 1) {
        commons_.pool.run(shard_count, work);
        return;
    }
    for (std::size_t shard = 0; shard < shard_count; ++shard) {
        work(shard);
    }
}

}  // namespace lockstep::search
