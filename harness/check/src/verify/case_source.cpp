#include "verify/case_source.hpp"

#include <algorithm>

#include "random_play.hpp"

namespace lockstep {
namespace {

// A longer array is part of the terrain, and random values would make every case the same rubble.
constexpr std::size_t longest_drawn_array = 16;

std::uint64_t count_of(const Field& field) {
    return static_cast<std::uint64_t>(field.limits().high - field.limits().low) + 1;
}

}  // namespace

std::optional<std::uint64_t> domain_size(const Routine& routine) {
    if (routine.needs_world || routine.constrain || routine.is_frame()) {
        return std::nullopt;
    }
    std::uint64_t size = 1;
    for (const Field& field : routine.fields) {
        for (std::size_t i = 0; field.read && i < field.count; ++i) {
            if (__builtin_mul_overflow(size, count_of(field), &size)) {
                return std::nullopt;
            }
        }
    }
    return size;
}

std::uint64_t exhaustive_shard_size(std::uint64_t inputs) {
    return std::clamp<std::uint64_t>(inputs / fewest_shards, 1, 1U << 16U);
}

void make_valid(const Routine& routine, const World& world, std::span<Value> state) {
    fit(routine.fields, state);
    if (routine.constrain) {
        routine.constrain(world, StateView(routine.fields, state));
    }
}

void take_game_fields(const Game& game, std::span<const Value> whole, const Routine& routine, std::span<Value> state) {
    for (const Field& field : routine.fields) {
        if (field.role != Role::argument) {
            std::ranges::copy(game.fields.at(field.name).in(whole), field.in(state).begin());
        }
    }
}

CaseSource::CaseSource(const Plan& plan, const Shard& shard)
    : plan_(plan), world_(shard.world), random_(shard.seed), index_(shard.first_case) {
    const Routine& routine = plan.routine;
    for (const Field& field : routine.fields) {
        for (std::size_t i = 0; plan.exhaustive && field.read && i < field.count; ++i) {
            digits_.push_back({field.slot + i, field.limits().low, count_of(field)});
        }
    }
    if (std::ranges::all_of(routine.fields, [](const Field& field) { return field.role == Role::argument; })) {
        played_.push_back(routine.fields.initial_values());
        return;
    }
    for (const Values& whole : states_in_play(plan.game, world_, random_)) {
        take_game_fields(plan.game, whole, routine, played_.emplace_back(routine.fields.initial_values()));
    }
}

void CaseSource::draw_fresh(Values& state, bool from_play) {
    state = random_.pick(played_);
    const bool wild = random_.one_in(8);
    for (const Field& field : plan_.routine.fields) {
        if (field.role == Role::argument || (!from_play && field.count <= longest_drawn_array)) {
            for (Value& value : field.in(std::span(state))) {
                value = plan_.values.draw(field, random_, wild);
            }
        }
    }
}

void CaseSource::mutate(Values& state) {
    do {
        plan_.values.mutate(plan_.routine.fields, state, random_);
    } while (random_.one_in(2));
}

/// Counts through what the routine reads. What it only writes still starts at random.
void CaseSource::walk(Values& state) {
    constexpr std::uint64_t cases_a_draw = 16;
    if (walked_.empty() || index_ % cases_a_draw == 0) {
        draw_fresh(walked_, false);
    }
    state = walked_;
    std::uint64_t rest = index_++;
    for (const Digit& digit : digits_) {
        state[digit.slot] = digit.low + static_cast<Value>(rest % digit.count);
        rest /= digit.count;
    }
}

/// On every other case of the run, steps each 16-bit field to a value that it has not had, in an order of its own.
/// Returns whether it made a case.
bool CaseSource::sweep(Values& state) {
    constexpr std::uint64_t period = cases_to_sweep / 2;
    const auto is_word = [](const Field& field) {
        return field.read && count_of(field) > 256 && count_of(field) <= period;
    };
    const std::uint64_t step = index_ / 2;
    if (index_++ % 2 == 0 || std::ranges::none_of(plan_.routine.fields, is_word)) {
        return false;
    }
    draw_fresh(state, false);
    for (const Field& field : plan_.routine.fields) {
        for (std::size_t slot = field.slot; is_word(field) && slot < field.slot + field.count; ++slot) {
            const std::uint64_t order = Random::derive(step / period, slot);
            const std::uint64_t place = (step * (order | 1U) + (order >> 32U)) % period;
            state[slot] = field.limits().low + static_cast<Value>(place % count_of(field));
        }
    }
    make_valid(plan_.routine, world_, state);
    return true;
}

void CaseSource::next(Values& state) {
    const Routine& routine = plan_.routine;
    if (plan_.exhaustive) {
        walk(state);
        return;
    }
    if (plan_.sweeps && sweep(state)) {
        return;
    }
    if (!corpus_.empty() && random_.one_in(3)) {
        // The later a case was kept, the rarer is what it found.
        state = corpus_[std::max(random_.below(corpus_.size()), random_.below(corpus_.size()))];
        mutate(state);
    } else {
        const bool from_play = random_.one_in(3);
        const bool aimed = routine.aim && !random_.one_in(3);
        draw_fresh(state, from_play);
        if (aimed) {
            make_valid(routine, world_, state);
            routine.aim(world_, random_, StateView(routine.fields, state));
        }
        if ((aimed || from_play) && random_.one_in(2)) {
            mutate(state);
        }
    }
    make_valid(routine, world_, state);
}

}  // namespace lockstep
