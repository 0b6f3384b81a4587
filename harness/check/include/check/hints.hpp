// Likely causes of a difference. A hint says only what the numbers support.
#pragma once

#include <functional>

#include "check/difference.hpp"

namespace lockstep {

std::vector<std::string> hints_from_values(std::span<const FieldDifference> fields);

/// How many rows shift_hint can use.
inline constexpr std::size_t rows_for_shift = 48;

/// Takes each trace's rows from the first that differs. Empty unless one is the other, some frames late.
std::string shift_hint(std::span<const Values> original, std::span<const Values> port);

/// Two results, as a Judge has left them.
struct Experiment {
    Result original;
    Result port;
};

/// Runs both sides from a state, which it may first mend. Nothing if they cannot be compared there.
using Probe = std::function<std::optional<Experiment>(Values& start)>;

/// Tries the failing start with other values, to see what the difference depends on.
std::vector<std::string> hints_from_probing(const Fields& fields, const Values& start, const Probe& probe);

}  // namespace lockstep
