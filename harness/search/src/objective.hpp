// What a search makes of a state's fields: how good it is, and which bin it is in.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "formats/condition.hpp"
#include "search/search.hpp"

namespace lockstep::search {

/// One value of a state: `x`, or `attributes[3]`.
struct Probe {
    const Field* field;
    std::size_t index;  ///< Of the field.
    std::size_t element;
    std::string name;

    /// Throws Error.
    static Probe named(const Fields& fields, std::string_view name);
};

/// A state, and room to read any one of its fields.
struct StateReader {
    const Space& space;
    const std::byte* state;
    Value* scratch;

    Value value(const Probe& probe) const {
        space.read(state, probe.index, scratch);
        return scratch[probe.element];
    }

    double number(const Probe& probe) const { return number_of(probe.field->type, value(probe)); }
};

class Expression {
public:
    /// Adds each value that it reads to `probes`. Throws Error, pointing at the place.
    Expression(std::string_view text, const Fields& fields, std::vector<Probe>& probes);

    /// 0 if it holds. Otherwise at least 1, and more the further its comparisons are from holding.
    double distance(const StateReader& reader) const;

private:
    struct Test {
        Probe left;
        Relation relation;
        double number;
        std::optional<Probe> right;
    };

    Test bind(const Comparison& comparison, const Fields& fields, std::vector<Probe>& probes) const;

    Condition condition_;
    std::vector<Test> tests_;
};

class Objective {
public:
    /// Throws Error, naming the option.
    Objective(const Options& options, const Fields& fields);

    Cost cost(const StateReader& reader) const;

    /// Whether a field's value counts before a route's length.
    bool optimises() const { return target_.has_value(); }
    /// Whether the user asked for all the time to be used, or a proof.
    bool uses_all_time() const { return uses_all_time_; }
    /// Each value that it reads, once.
    const std::vector<Probe>& probes() const { return probes_; }

private:
    std::optional<Expression> goal_;
    std::optional<Expression> progress_;
    std::optional<Probe> target_;
    double sign_ = 1;
    bool uses_all_time_ = false;
    std::vector<Probe> probes_;
};

/// `x/16,y/16,in_air`
class Bins {
public:
    /// Throws Error.
    Bins(std::string_view text, const Fields& fields);

    std::uint64_t hash(const StateReader& reader) const;
    bool reads(std::string_view field) const;

private:
    struct Axis {
        Probe probe;
        double bins_a_unit;  ///< 0 gives each value a bin.
    };

    std::vector<Axis> axes_;
};

constexpr std::uint64_t mix(std::uint64_t hash, std::uint64_t word) {
    hash = (hash ^ word) * 0x9E3779B97F4A7C15U;
    return hash ^ (hash >> 29U);
}

/// What `read` returns, with the option's name put before any Error.
auto for_option(const std::string& option, const auto& read) {
    try {
        return read();
    } catch (const Error& error) {
        throw Error(option + ": " + error.what());
    }
}

}  // namespace lockstep::search
