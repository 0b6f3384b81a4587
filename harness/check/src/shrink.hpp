// Makes a failing state as plain as it can be while it still fails.
#pragma once

#include <functional>

#include "model/error.hpp"
#include "model/field.hpp"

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

/// For a difference that stays as it was found, since a port then failed, declined or agreed.
std::string unshrunk_hint(const Error& error);

}  // namespace lockstep
