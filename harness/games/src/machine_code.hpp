// What the games' bindings and self-tests share.
#pragma once

#include <initializer_list>

#include "model/game.hpp"
#include "stubs/image.hpp"

namespace lockstep::games {

/// Adds a stub ROM's bytes and labels to a binding.
void add_stub(Binding& binding, const stubs::Image& image);

/// One call of a user's build, in zeroed memory, from the defaults and the values that are given.
/// Throws Error, with the cause alone, if the world cannot be laid or the routine does not return.
class TrialCall {
public:
    TrialCall(const Rom& rom, std::string_view game, std::string_view routine, const World& world,
              std::initializer_list<NamedValue> given);

    /// Afterwards. Of an array, its first value.
    Value operator[](std::string_view field) const { return state_[fields_.at(field).slot]; }

private:
    const Fields& fields_;
    Values state_;
};

}  // namespace lockstep::games
