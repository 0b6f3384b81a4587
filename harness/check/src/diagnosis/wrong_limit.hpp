// Recognises a comparison with the wrong constant: the sides differ between the two limits, and only there.
#pragma once

#include "check/hints.hpp"

namespace lockstep {

/// A failing start, with one integer field free to vary.
struct Variation {
    const Field& field;
    Value here;
    std::function<std::optional<Experiment>(Value)> run;  ///< Nothing if that value cannot be tried.
    std::vector<Value> far_values;
};

/// Empty unless the experiments show such a pair of limits.
std::string wrong_limit_hint(const Fields& fields, const Experiment& failing, const Variation& variation);

}  // namespace lockstep
