#include "table/json_records.hpp"

#include <algorithm>
#include <utility>

#include "model/error.hpp"
#include "table/table_rows.hpp"

namespace lockstep {
namespace {

constexpr std::string_view white_space = " \t\r\n";

/// What follows the first mark of the text, from the next mark on.
std::string_view after_first(std::string_view text) {
    return text.substr(std::min(text.find_first_not_of(white_space, 1), text.size()));
}

}  // namespace

bool begins_as_json(std::string_view text) {
    text.remove_prefix(std::min(text.find_first_not_of(white_space), text.size()));
    const std::string_view second = after_first(text).substr(0, 1);
    return (text.starts_with('{') && second.find_first_of("\"'}") == 0) ||
           (text.starts_with('[') && second.find_first_of("{[]\"") == 0);
}

JsonRecords::JsonRecords(TextStream& text) : text_(text) {
    find_form();
}

std::string_view JsonRecords::ahead() {
    return given_back_at_ < given_back_.size() ? std::string_view(given_back_).substr(given_back_at_) : text_.ahead();
}

void JsonRecords::take(std::size_t count) {
    line_ += static_cast<std::size_t>(std::ranges::count(ahead().substr(0, count), '\n'));
    if (given_back_at_ < given_back_.size()) {
        given_back_at_ += count;
    } else {
        text_.take(count);
    }
}

/// The next mark that is no white space, or nothing at the end.
std::optional<char> JsonRecords::peek() {
    for (std::string_view block; !(block = ahead()).empty();) {
        const std::size_t mark = block.find_first_not_of(white_space);
        take(std::min(mark, block.size()));
        if (mark != std::string_view::npos) {
            return block[mark];
        }
    }
    return std::nullopt;
}

/// Reads until the brackets balance, the file ends, or the text is past the limit.
void JsonRecords::scan(Scan& value) {
    bool in_string = false;
    bool escaped = false;
    std::size_t arrays = 0;
    std::size_t array_at = 0;  // Just inside an outermost array in which nothing has come yet.
    for (std::string_view block; value.text.size() <= longest_line && !(block = ahead()).empty();) {
        std::size_t size = 0;
        bool whole = false;
        while (size < block.size() && !whole) {
            const char mark = block[size++];
            if (in_string) {
                in_string = std::exchange(escaped, !escaped && mark == '\\') || mark != '"';
                continue;
            }
            if (mark == '{' && array_at != 0 && value.list_at == 0) {
                value.list_at = array_at;
                value.list_depth = value.depth;
            }
            array_at = mark > ' ' ? 0 : array_at;
            in_string = mark == '"';
            if (mark == '{' || mark == '[') {
                ++value.depth;
                array_at = mark == '[' && arrays++ == 0 ? value.text.size() + size : 0;
            } else if (mark == '}' || mark == ']') {
                arrays -= mark == ']' && arrays != 0 ? 1 : 0;
                whole = --value.depth == 0;
            }
        }
        value.text += block.substr(0, size);
        take(size);
        if (whole) {
            return;
        }
    }
}

void JsonRecords::find_form() {
    if (peek() == '[') {
        if (!after_first(ahead()).starts_with('"')) {
            form_ = Form::array;
            take(1);
        }
        return;
    }
    const std::size_t first_line = line_;
    Scan first;
    scan(first);
    const std::size_t last_line = line_;
    const bool alone = first.depth != 0 || !peek();
    given_back_ = first.text + std::string(std::min(line_ - last_line, longest_line), '\n');
    line_ = first_line;
    if (alone && first.list_at != 0) {
        form_ = Form::member;
        wrapper_ = {.text = first.text.substr(0, first.list_at) + ']', .depth = first.list_depth - 1};
        take(first.list_at);
    }
}

void JsonRecords::end_array() {
    take(1);
    if (std::exchange(form_, Form::sequence) == Form::member) {
        scan(wrapper_);
        if (wrapper_.list_at != 0) {
            throw Error("a second array of objects follows the rows; a log has one");
        }
        json_leaves(wrapper_.text);
    }
    if (peek()) {
        row_line_ = line_;
        throw Error("more follows the end of the array of rows");
    }
}

bool JsonRecords::next(std::vector<JsonLeaf>& leaves) {
    if (std::exchange(begun_, true) && peek() == ',') {
        take(1);
    }
    const std::optional<char> mark = peek();
    row_line_ = line_;
    if (form_ != Form::sequence && mark == ']') {
        end_array();
        return false;
    }
    if (!mark) {
        return form_ == Form::sequence ? false : throw Error("the file ends before the array of rows does");
    }
    if (mark != '{' && mark != '[') {
        throw Error("expected a row as a JSON object, found " +
                    in_quotes(ahead().substr(0, ahead().find_first_of("\r\n"))));
    }
    Scan row;
    scan(row);
    if (row.text.size() > longest_line) {
        throw Error("longer than the limit of 1 MiB a row");
    }
    leaves = json_leaves(row.text);
    return true;
}

}  // namespace lockstep
