// Finds the rows of a JSON log, so that only one is in memory at a time.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "table/text_stream.hpp"

namespace lockstep {

/// A value that is no object or array.
struct JsonLeaf {
    std::string path;  ///< `state.vel.x`, `attributes[3]`.
    std::string text;  ///< A number as it was written. Empty for null.
};

/// The rows are values one after another, or the items of an array, which may be a member of an object.
class JsonRecords {
public:
    explicit JsonRecords(TextStream& text);

    /// False at the end. Throws Error, with the cause alone.
    bool next(std::vector<JsonLeaf>& leaves);
    /// On which the latest row begins.
    std::size_t line() const { return row_line_; }

private:
    void take(std::size_t count);
    void put_back(std::string_view text);
    std::optional<char> peek();
    void enter_member();
    void leave_array();

    TextStream& text_;
    bool in_array_ = false;
    std::string before_rows_;  ///< If they are a member: the object's text up to the first of them.
    std::size_t line_ = 1;
    std::size_t row_line_ = 1;
    bool begun_ = false;
};

}  // namespace lockstep
