// How two sides disagree. Checks return this, and other code prints it.
#pragma once

#include <optional>
#include <span>
#include <string>
#include <vector>

#include "formats/json_output.hpp"

namespace lockstep {

/// The exit of a trace or a run that has no more rows.
inline constexpr std::string_view ended = "end";

struct FieldDifference {
    std::string name;
    Type type;
    std::optional<Value> before;
    Value original;
    Value port;
};

struct FieldValue {
    std::string name;
    Type type;
    Value value;
};

/// An Outcome that outlives its side.
struct Ending {
    std::string exit{exits::returned};
    std::string cause;
    std::vector<std::string> strays;
};

/// A frame on which the sides still agreed.
struct LeadingFrame {
    std::size_t frame;
    Json input;
    std::vector<FieldValue> values;  ///< Of the fields that go on to differ.
};

struct Difference {
    std::optional<std::size_t> frame;  ///< Nothing for a single call.
    std::vector<FieldValue> start;
    Json input = Json::object();  ///< Of that frame, as a scenario writes it.
    std::vector<FieldDifference> fields;
    Ending original;
    Ending port;
    std::vector<std::string> hints;
    std::vector<PathStep> path;  ///< Marked only with what differs.
    std::string path_side;
    std::vector<LeadingFrame> leading;
    std::vector<std::string> kinds;  ///< Of the things around the player that bore on the frame.

    /// Of the fields that differ, after `exit` if that does.
    std::vector<std::string> names() const;
    /// Keeps only the marks of what differs.
    void set_path(std::string side, std::vector<PathStep> steps);
};

/// None unless both completed.
std::vector<std::size_t> differing_slots(const Result& original, const Result& port);

/// `before` is empty if there is nothing before.
Difference difference_between(const Fields& fields, std::span<const Value> before, const Result& original,
                              const Result& port);

/// Every scalar, and the elements of arrays that are not as in `usual`.
std::vector<FieldValue> list_values(const Fields& fields, std::span<const Value> state, std::span<const Value> usual);

}  // namespace lockstep
