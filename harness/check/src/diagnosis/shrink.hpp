// Makes a failing state as plain as it can be while it still fails.
#pragma once

#include <functional>

#include "check/difference.hpp"

namespace lockstep {

/// It may first mend the state that it is given.
using StillFails = std::function<bool(Values&)>;

/// Moves each value to that in `plain`, or failing that toward it, in a bounded number of tries.
void shrink_state(const Fields& fields, Values& state, const Values& plain, const StillFails& still_fails,
                  std::size_t tries);

/// A case that differed agrees when it is run again.
class Unrepeatable : public Error {
public:
    using Error::Error;
};

/// Whatever a port does during `shrink_and_explain` must not cost the difference, which then only gains a hint.
void investigate(Difference& difference, const std::function<void()>& shrink_and_explain);

}  // namespace lockstep
