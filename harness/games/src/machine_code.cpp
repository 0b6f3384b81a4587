#include "machine_code.hpp"

#include <fmt/format.h>

#include "games/games.hpp"
#include "sides/sides.hpp"
#include "sides/watcher.hpp"

namespace lockstep::games {

void add_stub(Binding& binding, const stubs::Image& image) {
    binding.contents.push_back({image.origin, {image.bytes.begin(), image.bytes.end()}});
    for (const stubs::Symbol& label : image.labels) {
        binding.labels.emplace(label.address, label.name);
    }
}

TrialCall::TrialCall(const Rom& rom, std::string_view game, std::string_view routine, const World& world,
                     std::initializer_list<NamedValue> given)
    : fields_(find_game(game).routine(routine).fields), state_(fields_.initial_values()) {
    for (const auto& [field, value] : given) {
        state_[fields_.at(field).slot] = value;
    }
    const auto side = machine_side(find_game(game), {.binding = rom.binding});
    const auto caller = side->caller(find_game(game).routine(routine));
    caller->prepare(world, all_zeros);
    if (const Outcome outcome = caller->call(state_); !outcome.completed()) {
        throw Error(fmt::format("{} did not return ({}: {})", routine, outcome.exit, outcome.cause));
    }
}

}  // namespace lockstep::games
