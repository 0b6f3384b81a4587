#include "port_side.hpp"

#include <algorithm>

namespace lockstep {

Outcome BatchCaller::call(std::span<Value> state) {
    Result one{.state = {state.begin(), state.end()}};
    call_all({&one, 1});
    std::ranges::copy(one.state, state.begin());
    return one.outcome;
}

void PortSide::take_routines(const Game& game, std::span<const std::string> listed) {
    constexpr std::size_t most_notes = 20;
    for_ports_ = game.world_for_ports;
    for (const std::string& offered : listed) {
        if (const auto routine = std::ranges::find(game.routines, offered, &Routine::name);
            routine != game.routines.end()) {
            shapes_.try_emplace(&*routine, *routine);
        } else if (notes_.size() < most_notes) {
            notes_.push_back("it lists an " + unknown_name("routine", offered, names_of(game.routines)));
        }
    }
    if (shapes_.empty()) {
        throw Skipped(name() + ": " + (notes_.empty() ? "it lists no routine of the game" : notes_[0]));
    }
}

}  // namespace lockstep
