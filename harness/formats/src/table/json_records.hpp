// Cuts a JSON log into its rows, so that the library, which parses only whole values, needs one in memory at a time.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "table/json_leaves.hpp"
#include "table/text_stream.hpp"

namespace lockstep {

/// The rows are values one after another, or the items of an array, which may be a member of an object.
class JsonRecords {
public:
    explicit JsonRecords(TextStream& text);

    /// False at the end. Throws Error, with the cause alone.
    bool next(std::vector<JsonLeaf>& leaves);
    /// On which the latest row begins.
    std::size_t line() const { return row_line_; }

private:
    enum class Form { sequence, array, member };

    struct Scan {
        std::string text;
        std::size_t depth = 0;
        std::size_t list_at = 0;     ///< Just inside the first array of objects that is in no other array.
        std::size_t list_depth = 0;  ///< There.
        std::size_t arrays = 0;      ///< That are open.
        std::size_t array_at = 0;    ///< Just inside an outermost array in which nothing has come yet.
        bool in_string = false;
        bool escaped = false;

        /// True once the brackets balance.
        bool add(char mark);
    };

    std::string_view ahead();
    void take(std::size_t count);
    std::optional<char> peek();
    void scan(Scan& value);
    void find_form();
    void end_array();

    TextStream& text_;
    std::string given_back_;  ///< Text that was read to find the form, and is to be read again.
    std::size_t given_back_at_ = 0;
    Form form_ = Form::sequence;
    Scan wrapper_;  ///< What comes before the rows of a member.
    std::size_t line_ = 1;
    std::size_t row_line_ = 1;
    bool begun_ = false;
};

}  // namespace lockstep
