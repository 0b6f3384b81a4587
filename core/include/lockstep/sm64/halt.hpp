// The ways in which a frame can fail to finish.
#pragma once

#include <exception>

#include "lockstep/guest/outcome.hpp"

namespace lockstep::sm64 {

using guest::Exit;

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
