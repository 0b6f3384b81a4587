// The ways in which a frame can fail to finish.
#pragma once

#include <exception>

namespace lockstep::sm64 {

enum class Exit {
    returned,
    trap,          ///< The console would crash.
    endless_loop,  ///< The console would hang.
    out_of_scope,  ///< The game would go on to something that is not modelled.
};

/// Thrown by arithmetic, collision queries and routines. `step` catches it and returns an Outcome.
class Halt : public std::exception {
public:
    Halt(Exit exit, const char* cause) : exit_(exit), cause_(cause) {}

    Exit exit() const { return exit_; }
    const char* what() const noexcept override { return cause_; }

private:
    Exit exit_;
    const char* cause_;
};

/// `cause` must be a string literal.
[[noreturn, gnu::cold]] void halt(Exit exit, const char* cause);

}  // namespace lockstep::sm64
