#pragma once

#include "model/side.hpp"

namespace lockstep {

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
