#pragma once

#include "formats/json_output.hpp"

namespace lockstep {

/// A message of the protocol around a state that StateWriter has written, since a tree for each state would be slow.
class Envelope {
public:
    /// The message has a `state` that is null.
    explicit Envelope(const Json& message) : text_(json_line(message)), place_(text_.find(key) + key.size()) {}

    std::string around(std::string_view state) const { return std::string(text_).replace(place_, null.size(), state); }

private:
    static constexpr std::string_view key = R"("state": )";
    static constexpr std::string_view null = "null";

    std::string text_;
    std::size_t place_;
};

}  // namespace lockstep
