#include "core_reference.hpp"

#include <fmt/format.h>

namespace lockstep::games {

Outcome outcome_of(const guest::Outcome& ended, std::string_view finished) {
    switch (ended.exit) {
        case guest::Exit::trap: return {exits::trap, std::string(ended.cause)};
        case guest::Exit::endless_loop: return {exits::budget, std::string(ended.cause)};
        case guest::Exit::out_of_scope: return {exits::out_of_scope, std::string(ended.cause)};
        case guest::Exit::returned: break;
    }
    return {finished};
}

Values noisy_state(const Game& game, const World& world, std::uint64_t seed) {
    Random random(seed);
    Values state(game.fields.slots());
    for (const Field& field : game.fields) {
        for (Value& value : field.in(std::span(state))) {
            value = field.type == Type::f32 ? from_float(random.real(-1000, 1000))
                                            : random.between<Value>(field.limits().low, field.limits().high);
        }
    }
    if (game.constrain) {
        game.constrain(world, StateView(game.fields, state));
    }
    return state;
}

void note_unlisted_writes(const Fields& fields, bool listed, std::span<const Value> before,
                          std::span<const Value> after, Outcome& outcome) {
    if (std::ranges::equal(before, after)) {
        return;
    }
    for (const Field& field : fields) {
        if (!(listed && field.written) && !std::ranges::equal(field.in(before), field.in(after))) {
            outcome.strays.push_back(fmt::format("changed {}, which it does not list as written", field.name));
        }
    }
}

}  // namespace lockstep::games
