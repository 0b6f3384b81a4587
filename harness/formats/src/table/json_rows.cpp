// Tables that are logged as JSON. A row's keys are its columns.
#include <algorithm>
#include <array>
#include <deque>
#include <map>
#include <set>

#include <fmt/format.h>

#include "formats/cell.hpp"
#include "model/error.hpp"
#include "table/json_records.hpp"
#include "table/table_rows.hpp"

namespace lockstep {
namespace {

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

std::unique_ptr<TableRows> json_rows(TextStream& text) {
    return std::make_unique<JsonRows>(text);
}

}  // namespace lockstep
