#include "table/json_records.hpp"

#include <algorithm>
#include <cctype>
#include <utility>

#include "formats/cell.hpp"
#include "model/error.hpp"
#include "table/table_rows.hpp"

namespace lockstep {
namespace {

constexpr std::string_view white_space = " \t\r\n";

/// What follows the first mark of the text, from the next mark on.
std::string_view after_first(std::string_view text) {
    return text.substr(std::min(text.find_first_not_of(white_space, 1), text.size()));
}

bool begins_as_json(std::string_view text) {
    const std::string_view second = after_first(text).substr(0, 1);
    return (text.starts_with('{') && second.find_first_of("\"'}") == 0) ||
           (text.starts_with('[') && second.find_first_of("{[]\"") == 0);
}

}  // namespace

std::optional<std::size_t> find_json(std::string_view text) {
    std::size_t at = text.find_first_not_of(white_space);
    for (std::size_t lines = 0; lines <= most_title_lines && at < text.size(); ++lines) {
        const std::string_view line = text.substr(at, text.find_first_of("\r\n", at) - at);
        const std::size_t next = text.find_first_not_of(white_space, at + line.size());
        if (begins_as_json(text.substr(at))) {
            // One object may be the title of a table.
            const bool names_follow =
                line.ends_with('}') && next < text.size() && std::isalpha(static_cast<unsigned char>(text[next])) != 0;
            return names_follow ? std::nullopt : std::optional(at);
        }
        if (line.find('{') != std::string_view::npos || is_number(line.substr(0, line.find_first_of(",; \t")))) {
            break;
        }
        at = next;
    }
    return std::nullopt;
}

JsonRecords::JsonRecords(TextStream& text) : text_(text) {
    take(find_json(text.ahead()).value_or(0));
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

/// The next mark that is no white space, comment or Markdown fence, or nothing at the end.
std::optional<char> JsonRecords::peek() {
    bool in_comment = false;
    for (std::string_view block; !(block = ahead()).empty();) {
        const std::size_t mark = in_comment ? block.find_first_of("\r\n") : block.find_first_not_of(white_space);
        take(std::min(mark, block.size()));
        if (mark == std::string_view::npos) {
            continue;
        }
        const bool begins_comment = std::string_view("#/`").find(block[mark]) != std::string_view::npos;
        if (!std::exchange(in_comment, begins_comment) && !begins_comment) {
            return block[mark];
        }
    }
    return std::nullopt;
}

bool JsonRecords::Scan::add(char mark) {
    text += mark;
    if (in_string) {
        in_string = std::exchange(escaped, !escaped && mark == '\\') || mark != '"';
        return false;
    }
    if (mark == '{' && array_at != 0 && list_at == 0) {
        list_at = array_at;
        list_depth = depth;
    }
    array_at = mark > ' ' ? 0 : array_at;
    in_string = mark == '"';
    if (mark == '{' || mark == '[') {
        ++depth;
        array_at = mark == '[' && arrays++ == 0 ? text.size() : 0;
    } else if (mark == '}' || mark == ']') {
        arrays -= mark == ']' && arrays != 0 ? 1 : 0;
        return --depth == 0;
    }
    return false;
}

/// Reads until the brackets balance, the file ends, or the text is past the limit.
void JsonRecords::scan(Scan& value) {
    bool whole = false;
    for (std::string_view block; !whole && value.text.size() <= longest_line && !(block = ahead()).empty();) {
        std::size_t size = 0;
        while (size < block.size() && !whole) {
            whole = value.add(block[size++]);
        }
        take(size);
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
    if (*mark != '{' && *mark != '[') {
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
