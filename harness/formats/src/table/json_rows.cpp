// Tables that are logged as JSON. A row's keys are its columns.

#include <algorithm>
#include <array>
#include <cctype>
#include <deque>
#include <map>
#include <set>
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

/// A value that is no object or array.
struct JsonLeaf {
    std::string path;  ///< `state.vel.x`, `attributes[3]`.
    std::string text;  ///< A number as it was written. Empty for null.
};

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

/// Finds the rows, so that only one is in memory at a time. They are values one after another, or the items of an
/// array, which may be a member of an object.
class JsonRecords {
public:
    explicit JsonRecords(TextStream& text) : text_(text) {
        take(find_json(text.ahead()).value_or(0));
        if (peek() != '[') {
            enter_member();
        } else if (!after_first(text.ahead()).starts_with('"')) {
            in_array_ = true;
            take(1);
        }
    }

    /// False at the end. Throws Error, with the cause alone.
    bool next(std::vector<JsonLeaf>& leaves) {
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

    /// On which the latest row begins.
    std::size_t line() const { return row_line_; }

private:
    void take(std::size_t count) {
        line_ += static_cast<std::size_t>(std::ranges::count(text_.ahead().substr(0, count), '\n'));
        text_.take(count);
    }

    void put_back(std::string_view text) {
        line_ -= static_cast<std::size_t>(std::ranges::count(text, '\n'));
        text_.put_back(text);
    }

    /// The next mark that is no white space, comment or Markdown fence, or nothing at the end.
    std::optional<char> peek() {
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
    void enter_member() {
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

    void leave_array() {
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

    TextStream& text_;
    bool in_array_ = false;
    std::string before_rows_;  ///< If they are a member: the object's text up to the first of them.
    std::size_t line_ = 1;
    std::size_t row_line_ = 1;
    bool begun_ = false;
};

/// Objects that only gather fields, and so add nothing to their names.
constexpr auto gatherers =
    std::to_array<std::string_view>({"state.", "player.", "mario.", "sonic.", "willy.", "pos.", "position."});

/// `state.vel.x` gives `vel_x`, and so does `vel[0]`.
std::string name_of_path(std::string_view path) {
    std::string name = column_name(path);
    const std::string_view array = std::string_view(name).substr(0, name.find('['));
    const std::string_view last_key = array.substr(array.rfind('.') + 1);
    if (const std::string_view index = std::string_view(name).substr(array.size());
        (last_key == "pos" || last_key == "position" || last_key == "vel") &&
        (index == "[0]" || index == "[1]" || index == "[2]")) {
        name = fmt::format("{}.{}", array, "xyz"[index[1] - '0']);
    }
    for (const std::string_view gatherer : gatherers) {
        name.erase(0, name.starts_with(gatherer) ? gatherer.size() : 0);
    }
    std::ranges::replace(name, '.', '_');
    return name;
}

class JsonRows final : public TableRows {
public:
    explicit JsonRows(TextStream& text) : TableRows(text), records_(text) {
        read_ahead();
        if (ahead_.empty() || !ahead_.front().damage.empty()) {
            advance();
            fail("it has no rows");
        }
        latest_.line = ahead_.front().line;
        if (is_array(ahead_.front())) {
            take_header_row();
        } else {
            turn_columns_to_rows();
            pass_title();
            gather_keys();
        }
        for (const Record& record : ahead_) {
            if (Cells cells; record.damage.empty() && fill(record, cells).empty()) {
                sample.push_back(std::move(cells));
            }
        }
    }

    bool next(Cells& cells) override {
        if (!advance()) {
            return false;
        }
        if (const std::string damage = fill(latest_, cells); !damage.empty()) {
            fail(damage);
        }
        return true;
    }

    std::string place() const override {
        const bool shares_line = rows_given_ > 1 && latest_.line == line_before_;
        return fmt::format("line {}{}", latest_.line, shares_line ? fmt::format(", row {}", rows_given_) : "");
    }

private:
    struct Record {
        std::size_t line = 1;
        std::vector<JsonLeaf> leaves;
        std::string damage;  ///< Kept until the row is asked for, which it may never be.
    };

    static bool is_array(const Record& record) {
        return !record.leaves.empty() && record.leaves.front().path.starts_with('[');
    }

    bool read(Record& record) {
        try {
            ended_ = ended_ || !records_.next(record.leaves);
        } catch (const Error& error) {
            record = {records_.line(), {}, error.what()};
            ended_ = true;
            return true;
        }
        record.line = records_.line();
        return !ended_;
    }

    void read_ahead() {
        std::size_t size = 0;
        for (Record record; ahead_.size() < lines_sampled && size < largest_sample && read(record);) {
            for (const JsonLeaf& leaf : record.leaves) {
                size += leaf.path.size() + leaf.text.size();
            }
            ahead_.push_back(record);
        }
    }

    bool advance() {
        Record record;
        if (!ahead_.empty()) {
            record = std::move(ahead_.front());
            ahead_.pop_front();
        } else if (!read(record)) {
            return false;
        }
        line_before_ = latest_.line;
        latest_ = std::move(record);
        ++rows_given_;
        if (!latest_.damage.empty()) {
            fail(latest_.damage);
        }
        return true;
    }

    /// `["frame", "x"]`, and then `[0, 300]`.
    void take_header_row() {
        for (const JsonLeaf& leaf : ahead_.front().leaves) {
            add_column(leaf.path, column_name(leaf.text));
        }
        by_position_ = true;
        ahead_.pop_front();
    }

    /// `{"frame": [0, 1], "x": [300, 301]}`. A lone row that has an array is told from that by its other members.
    void turn_columns_to_rows() {
        if (ahead_.size() != 1 || !ended_) {
            return;
        }
        const Record& whole = ahead_.front();
        const bool has_frames = std::ranges::count(whole.leaves, "frame[0]", &JsonLeaf::path) != 0;
        std::deque<Record> rows;
        std::map<std::string, std::size_t> lengths;
        for (const JsonLeaf& leaf : whole.leaves) {
            const std::size_t bracket = leaf.path.find('[');
            if (bracket == std::string::npos && has_frames) {
                continue;  // It describes the log.
            }
            if (bracket == std::string::npos || leaf.path.find(']') != leaf.path.size() - 1) {
                return;
            }
            const std::string column = leaf.path.substr(0, bracket);
            const std::size_t index = lengths[column]++;
            rows.resize(std::max(rows.size(), index + 1), {whole.line});
            rows[index].leaves.push_back({column, leaf.text});
        }
        if (!rows.empty()) {
            ahead_ = std::move(rows);
        }
    }

    /// `{"game": "sonic1", "seed": 5}`: a first object that names something, if it shares no number's key with the
    /// rows.
    void pass_title() {
        std::set<std::string_view> keys;
        bool has_words = false;
        const bool rows_have_frames =
            ahead_.size() > 1 && std::ranges::count(ahead_[1].leaves, frame_column, &JsonLeaf::path) != 0;
        for (const JsonLeaf& leaf : ahead_.front().leaves) {
            if (is_number(leaf.text) || !rows_have_frames) {
                keys.insert(leaf.path);
            }
            has_words = has_words || !is_number(leaf.text);
        }
        const auto shares_key = [&](const Record& record) {
            return std::ranges::any_of(record.leaves, [&](const JsonLeaf& leaf) { return keys.contains(leaf.path); });
        };
        if (has_words && std::ranges::count(ahead_.front().leaves, frame_column, &JsonLeaf::path) == 0 &&
            ahead_.size() > 1 && ahead_[1].damage.empty() &&
            std::none_of(ahead_.begin() + 1, ahead_.end(), shares_key)) {
            ahead_.pop_front();
        }
    }

    void gather_keys() {
        for (const Record& record : ahead_) {
            for (const JsonLeaf& leaf : record.leaves) {
                if (!places_.contains(leaf.path)) {
                    add_column(leaf.path, name_of_path(leaf.path));
                }
            }
        }
    }

    void add_column(const std::string& path, std::string name) {
        if (header.size() == most_columns) {
            fail(fmt::format("more than the limit of {} columns", most_columns));
        }
        places_.emplace(path, header.size());
        header.push_back(std::move(name));
    }

    /// A key that the row lacks is an empty cell. Returns what is wrong with the row, if anything is.
    std::string fill(const Record& record, Cells& cells) {
        if (by_position_ && (!is_array(record) || record.leaves.size() != header.size())) {
            return fmt::format("expected an array of {} cells, as the header is", header.size());
        }
        cells.assign(header.size(), {});
        std::vector<bool> given(header.size());
        for (const JsonLeaf& leaf : record.leaves) {
            const auto place = places_.find(leaf.path);
            if (place != places_.end()) {
                if (given[place->second]) {
                    return fmt::format("the key {} is given twice", in_quotes(leaf.path));
                }
                given[place->second] = true;
                cells[place->second] = leaf.text;
            } else if (late_paths_.insert(leaf.path).second) {
                if (header.size() + late_paths_.size() > most_columns) {
                    return fmt::format("more than the limit of {} columns", most_columns);
                }
                late_columns.push_back(name_of_path(leaf.path));
            }
        }
        return {};
    }

    JsonRecords records_;
    bool ended_ = false;
    bool by_position_ = false;
    std::deque<Record> ahead_;
    Record latest_;
    std::size_t line_before_ = 0;
    std::size_t rows_given_ = 0;
    std::map<std::string, std::size_t> places_;  ///< In the header, by path.
    std::set<std::string> late_paths_;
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

std::unique_ptr<TableRows> json_rows(TextStream& text) {
    return std::make_unique<JsonRows>(text);
}

}  // namespace lockstep
