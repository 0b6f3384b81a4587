// Values for one field, chosen where faults are likely.
#pragma once

#include <span>
#include <vector>

#include "cpu/disassembly.hpp"
#include "model/field.hpp"
#include "model/random.hpp"

namespace lockstep {

class ValueSource {
public:
    /// The machine code's own constants are drawn often, as are the values on either side of each.
    /// A `tame` source gives only floats that are far from making an FPU trap.
    explicit ValueSource(const cpu::Survey& survey, bool tame = false)
        : integers_(survey.integers), floats_(survey.floats), tame_(tame) {}

    /// Only a `wild` float may be huge, denormal, infinite or NaN: one of those in a case is often enough to trap.
    Value draw(const Field& field, Random& random, bool wild) const;

    /// Redraws one value, nudges it, or makes it meet another field's.
    void mutate(const Fields& fields, std::span<Value> state, Random& random) const;

private:
    Value integer(const Field& field, Random& random) const;
    Value real(Random& random, bool wild) const;
    Value allowed(const Field& field, Value value) const;

    std::vector<std::int64_t> integers_;
    std::vector<float> floats_;
    bool tame_;
};

/// Wraps the value into its type, and then into its field's range.
Value fit(const Field& field, Value value);
void fit(const Fields& fields, std::span<Value> state);

}  // namespace lockstep
