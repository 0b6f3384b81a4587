#include "verify/random_rows.hpp"

#include <algorithm>

namespace lockstep {

RandomRows::RandomRows(const Plan& plan, const Shard& shard, Player& original, const Player& port, Tally& tally)
    : plan_(plan),
      world_(shard.world),
      original_(original),
      port_(port),
      tally_(tally),
      random_(shard.seed),
      corpus_{random_start(plan.game, world_, random_)} {}

void RandomRows::allow(std::uint64_t frames) {
    left_ = frames;
    abandon();
}

/// An aim puts the player where his action makes sense, so one at what a side lacks is taken again and not mended.
void RandomRows::aim(Values& start) {
    constexpr int most_tries = 200;
    const Values unaimed = start;
    for (int tries = 0; tries < most_tries; ++tries) {
        start = unaimed;
        plan_.routine.aim(world_, random_, StateView(plan_.game.fields, start));
        make_valid(plan_.game, world_, start);
        if (port_.lack({}, start, {}).empty() && original_.lack({}, start, {}).empty()) {
            return;
        }
    }
}

void RandomRows::draw_start(Values& start) {
    const Game& game = plan_.game;
    // What a start is aimed at happens at once, so aimed plays are many and short.
    const bool aimed = plan_.routine.aim && !random_.one_in(8);
    left_in_play_ = std::min(
        left_, aimed ? random_.pick<std::uint64_t>({1, 1, 2, 4, 16}) : random_.pick<std::uint64_t>({4, 16, 64, 256}));
    start = random_.one_in(3) ? random_start(game, world_, random_)
                              : corpus_[std::max(random_.below(corpus_.size()), random_.below(corpus_.size()))];
    if (aimed) {
        aim(start);
    }
    if (random_.one_in(2)) {
        do {
            plan_.values.mutate(game.fields, start, random_);
        } while (!random_.one_in(3));
    }
    plan_.original.make_playable(start, random_);
    plan_.port.make_playable(start, random_);
    make_valid(game, world_, start);
    hands_.emplace(game, random_);
}

/// Most plays are short, so one whose first frame the port lacks would be a case wasted.
void RandomRows::begin_play(Values& start) {
    constexpr int most_tries = 6;
    for (int tries = 0; tries < most_tries; ++tries) {
        draw_start(start);
        Random ahead = random_;
        if (port_.lack({}, start, RandomHands(hands_.value()).next(ahead)).empty()) {
            return;
        }
    }
}

bool RandomRows::play(Row& row) {
    if (left_in_play_ == 0) {
        begin_play(turn_.result.state);
        turn_.input.reset();
        frame_ = 0;
    } else {
        turn_.input = hands_->next(random_);
        ++frame_;
    }
    if (const std::string_view lack = original_.lack({}, turn_.result.state, turn_.input); !lack.empty()) {
        ++tally_.allowances.lacking[std::string(lack)];
        --left_;
        return false;
    }
    const std::size_t known = original_.coverage().size();
    original_.play(turn_);
    const auto discovered = original_.coverage().subspan(known);
    row.discovered.assign(discovered.begin(), discovered.end());
    row.frame = frame_;
    row.input = turn_.input;
    row.result = turn_.result;
    if (frame_ == 0) {
        return true;
    }
    --left_;
    if (!row.result.outcome.goes_on()) {
        abandon();
    } else if (--left_in_play_ == 0) {
        keep(row.result.state);
    }
    return true;
}

bool RandomRows::next(Row& row) {
    while (left_ != 0 && !tally_.is_over()) {
        try {
            if (play(row)) {
                return true;
            }
        } catch (const Skipped& skipped) {
            tally_.skipped[skipped.what()] += left_in_play_;
            left_ -= left_in_play_;
        } catch (const PortFailure& crash) {
            tally_.count(crash);
            --left_;
        }
        abandon();
    }
    return false;
}

}  // namespace lockstep
