// How a frame ends, in every game.
#pragma once

#include <string_view>

#include "lockstep/guest/integers.hpp"

namespace lockstep::sm64 {
enum class Action : u32;
}

namespace lockstep::guest {

enum class Exit {
    returned,
    trap,          ///< The console would crash.
    endless_loop,  ///< The console would hang.
    out_of_scope,  ///< The game would go on to something that is not modelled.
};

/// It compares, and is switched on, by its exit.
struct Outcome {
    Exit exit = Exit::returned;
    sm64::Action action{};   ///< Unless the frame finished: the action that Mario was in when it stopped,
    std::string_view cause;  ///< and why it did, as a string literal.

    constexpr operator Exit() const { return exit; }  // NOLINT(google-explicit-constructor)

    static const Outcome ok;
    static const Outcome trap;
    static const Outcome out_of_scope;
    static const Outcome played;    ///< Sonic's word for `ok`.
    static const Outcome fell_out;  ///< Sonic is below the level, and dying is not modelled.
};

inline constexpr Outcome Outcome::ok{};
inline constexpr Outcome Outcome::trap{.exit = Exit::trap};
inline constexpr Outcome Outcome::out_of_scope{.exit = Exit::out_of_scope};
inline constexpr Outcome Outcome::played = ok;
inline constexpr Outcome Outcome::fell_out{.exit = Exit::out_of_scope, .cause = "he fell out of the level"};

}  // namespace lockstep::guest
