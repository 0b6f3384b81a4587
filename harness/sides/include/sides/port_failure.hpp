#pragma once

#include "model/error.hpp"

namespace lockstep {

/// A port's process died, hung, or broke the protocol. Its side starts another for the next request.
class PortFailure : public Error {
public:
    PortFailure(std::string_view message, bool timed_out) : Error(message), timed_out_(timed_out) {}

    /// Trying again costs a whole deadline.
    bool timed_out() const { return timed_out_; }

private:
    bool timed_out_;
};

}  // namespace lockstep
