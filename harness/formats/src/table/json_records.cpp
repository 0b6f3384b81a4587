#include "table/json_records.hpp"

#include <algorithm>
#include <cctype>
#include <utility>

#include <fmt/format.h>

#include "formats/cell.hpp"
#include "json_parser.hpp"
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

/// Reads the object or array that the stream is at, and takes none of it. It keeps the leaves alone, since a log has
/// millions of rows and needs no tree for any.
class LeafReader final : public JsonParser {
public:
    explicit LeafReader(TextStream& text) : stream_(text) {}

    /// Returns the length of the value's text.
    std::size_t read() {
        parse(stream_.ahead(), Span::first_value);
        keep_within_limit();
        return position();
    }

    std::vector<JsonLeaf> leaves;
    /// Where the first array of objects that is in no other array has its first.
    std::optional<std::size_t> rows_at;

private:
    static constexpr std::size_t longest_key_path = 256;

    struct Container {
        std::size_t path_size;
        bool is_array;
        std::size_t items = 0;  ///< So far.
    };

    void on_value(JsonType type, std::int64_t number, std::string_view text) override {
        if (!open_.empty() && open_.back().is_array) {
            if (type == JsonType::object && !rows_at && open_.back().items == 0 &&
                std::ranges::count(open_, true, &Container::is_array) == 1) {
                rows_at = position() - 1;
            }
            path_.resize(open_.back().path_size);
            path_ += fmt::format("[{}]", open_.back().items++);
        }
        if (path_.size() > longest_key_path) {
            refuse(fmt::format("longer than the limit of {} bytes a key, with those around it", longest_key_path));
        }
        switch (type) {
            case JsonType::array:
            case JsonType::object: open_.push_back({path_.size(), type == JsonType::array}); break;
            case JsonType::boolean: leaves.push_back({path_, number != 0 ? "true" : "false"}); break;
            case JsonType::integer: leaves.push_back({path_, std::to_string(number)}); break;
            default: leaves.push_back({path_, std::string(text)});
        }
    }

    void on_key(const std::string& key) override {
        path_.resize(open_.back().path_size);
        path_.append(path_.empty() ? "" : ".").append(key);
    }

    void on_close() override { open_.pop_back(); }

    std::string_view longer_text() override {
        keep_within_limit();
        return stream_.further();
    }

    void keep_within_limit() const {
        if (position() > longest_line) {
            refuse("longer than the limit of 1 MiB a row");
        }
    }

    TextStream& stream_;
    std::string path_;
    std::vector<Container> open_;
};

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
    if (peek() != '[') {
        enter_member();
    } else if (!after_first(text.ahead()).starts_with('"')) {
        in_array_ = true;
        take(1);
    }
}

void JsonRecords::take(std::size_t count) {
    line_ += static_cast<std::size_t>(std::ranges::count(text_.ahead().substr(0, count), '\n'));
    text_.take(count);
}

void JsonRecords::put_back(std::string_view text) {
    line_ -= static_cast<std::size_t>(std::ranges::count(text, '\n'));
    text_.put_back(text);
}

/// The next mark that is no white space, comment or Markdown fence, or nothing at the end.
std::optional<char> JsonRecords::peek() {
    bool in_comment = false;
    for (std::string_view block; !(block = text_.ahead()).empty();) {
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

/// Moves to the first row, if the file is one object that has an array of them.
void JsonRecords::enter_member() {
    LeafReader first(text_);
    std::size_t size = 0;
    try {
        size = first.read();
    } catch (const Error&) {
        // It is too long for a row, or damaged. Reading the rows meets any damage in its turn.
    }
    bool is_alone = true;
    if (first.rows_at && size != 0) {
        const std::string whole(text_.ahead().substr(0, size));
        take(size);
        const std::size_t last_line = line_;
        is_alone = !peek();
        put_back(whole + std::string(std::min(line_ - last_line, longest_line), '\n'));
    }
    if (is_alone && first.rows_at) {
        in_array_ = true;
        before_rows_ = text_.ahead().substr(0, *first.rows_at);
        take(before_rows_.size());
    }
}

void JsonRecords::leave_array() {
    in_array_ = false;
    if (before_rows_.empty()) {
        take(1);
    } else {
        put_back(before_rows_);
        LeafReader without_rows(text_);
        take(without_rows.read());
        if (without_rows.rows_at) {
            throw Error("a second array of objects follows the rows; a log has one");
        }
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
    if (in_array_ && mark == ']') {
        leave_array();
        return false;
    }
    if (!mark) {
        return in_array_ ? throw Error("the file ends before the array of rows does") : false;
    }
    if (*mark != '{' && *mark != '[') {
        throw Error("expected a row as a JSON object, found " +
                    in_quotes(text_.ahead().substr(0, text_.ahead().find_first_of("\r\n"))));
    }
    LeafReader row(text_);
    take(row.read());
    leaves = std::move(row.leaves);
    return true;
}

}  // namespace lockstep
