#pragma once

#include "model/error.hpp"

namespace lockstep {

/// The cause of a PortFailure, when no answer came by the deadline.
class TimedOut : public Error {
public:
    using Error::Error;
};

/// A port's process died, hung, or broke the protocol. Its side starts another for the next request.
class PortFailure : public Error {
public:
    PortFailure(std::string_view message, const Error& cause)
        : Error(message), timed_out_(dynamic_cast<const TimedOut*>(&cause) != nullptr) {}

    /// Trying again costs a whole deadline.
    bool timed_out() const { return timed_out_; }

private:
    bool timed_out_;
};

}  // namespace lockstep
