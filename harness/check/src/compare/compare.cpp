#include "check/compare.hpp"

#include <algorithm>
#include <deque>
#include <utility>

#include <fmt/format.h>

#include "compare/columns.hpp"
#include "compare/excerpt.hpp"
#include "compare/logged_states.hpp"
#include "compare/patterns.hpp"

namespace lockstep {
namespace {

constexpr std::size_t frames_leading = 4;
constexpr std::size_t frames_following = 3;

/// Gives the rows of two files in pairs, in the order of their frames.
class Pairing {
public:
    Pairing(LoggedTrace& original, LoggedTrace& port, const CompareOptions& options, TraceComparison& result)
        : original_{original, result.original}, port_{port, result.port}, options_(options), result_(result) {
        advance(original_);
        advance(port_);
        first_place_ = std::min(place(original_), place(port_));
    }

    bool next(RowPair& rows) {
        while (true) {
            for (Cursor* cursor : {&original_, &port_}) {
                if (cursor->taken) {
                    advance(*cursor);
                }
            }
            if (ended()) {
                return false;
            }
            take(rows);
            if (rows.frame > options_.frames.high) {
                return false;
            }
            if (pushed_out_by_offset()) {
                ++(original_.taken ? result_.original : result_.port).left_by_offset;
            } else if (rows.frame >= options_.frames.low) {
                done_ = rows.frame == options_.frames.high;
                return true;
            }
        }
    }

    /// The last frame that was asked for has been given. What follows is not read, and may be cut short.
    bool done() const { return done_; }
    bool ended() const { return !original_.more && !port_.more; }

private:
    struct Cursor {
        LoggedTrace& file;
        ComparedFile& seen;
        bool more = false;
        bool taken = false;
    };

    static void advance(Cursor& cursor) {
        cursor.taken = false;
        cursor.more = cursor.file.advance();
        if (cursor.more) {
            ++cursor.seen.rows;
            cursor.seen.frames = {cursor.seen.frames ? cursor.seen.frames->low : cursor.file.frame(),
                                  cursor.file.frame()};
        }
    }

    Value place(const Cursor& cursor) const {
        return result_.paired_by_frame ? cursor.file.frame() : static_cast<Value>(cursor.seen.rows) - 1;
    }

    void take(RowPair& rows) {
        const Value port_place = place(port_) - options_.offset;
        original_.taken = original_.more && (!port_.more || place(original_) <= port_place);
        port_.taken = port_.more && (!original_.more || port_place <= place(original_));
        // Rows that pair in order are still reported by the original's frame numbers.
        rows.frame = original_.file.frame() + (original_.taken ? 0 : port_place - place(original_));
        rows.original.clear();
        rows.port.clear();
        if (original_.taken) {
            rows.original = original_.file.row();
        }
        if (port_.taken) {
            rows.port = port_.file.row();
        }
    }

    /// Whether the row's partner would come before either file begins.
    bool pushed_out_by_offset() const {
        return original_.taken != port_.taken &&
               (original_.taken ? place(original_) + options_.offset : place(port_) - options_.offset) < first_place_;
    }

    Cursor original_;
    Cursor port_;
    const CompareOptions& options_;
    TraceComparison& result_;
    Value first_place_ = 0;
    bool done_ = false;
};

class Comparer {
public:
    Comparer(LoggedTrace& original, const CompareOptions& options, TraceComparison& result)
        : options_(options),
          result_(result),
          states_(options.leniency, original, result),
          shifts_(result.columns.size()),
          patterns_(result.columns.size()) {}

    void see(const RowPair& rows) {
        std::vector<std::size_t> differing;
        if (rows.whole()) {
            differing = compare(rows);
        } else {
            ++(rows.port.empty() ? result_.original : result_.port).unpaired;
        }
        if (result_.difference) {
            if (result_.difference->following.size() < frames_following) {
                result_.difference->following.push_back(rows);
            }
        } else if (!rows.whole() || !differing.empty()) {
            result_.difference = {rows, std::move(differing), {recent_.begin(), recent_.end()}};
            shifts_.first_difference_at(rows.frame);
        }
        shifts_.see(rows);
        recent_.push_back(rows);
        if (recent_.size() > frames_leading) {
            recent_.pop_front();
        }
    }

    void finish(bool both_ended) {
        if (!paired_) {
            throw Error(fmt::format("nothing was compared: no frame {}is in both traces. {}",
                                    recent_.empty() ? "that was asked for " : "", extents()));
        }
        result_.allowances.add(states_.take_allowances());
        if (both_ended && only_the_offset_overhangs()) {
            for (ComparedFile* file : {&result_.original, &result_.port}) {
                file->left_by_offset += std::exchange(file->unpaired, 0);
            }
            result_.difference.reset();
        }
        if (result_.difference) {
            add_hints(*result_.difference);
        }
    }

private:
    std::vector<std::size_t> compare(const RowPair& rows) {
        static const std::vector<Number> no_row;
        const RowPair* before = recent_.empty() ? nullptr : &recent_.back();
        std::vector<std::size_t> differing = states_.differing(rows, before != nullptr ? before->original : no_row);
        ++result_.frames;
        result_.differing += differing.empty() ? 0 : 1;
        for (const std::size_t index : differing) {
            if (ComparedColumn& column = result_.columns[index]; column.differing++ == 0) {
                column.first_differing = rows.frame;
            }
        }
        const bool follows = before != nullptr && before->whole() && before->frame + 1 == rows.frame;
        for (std::size_t index = 0; index < patterns_.size(); ++index) {
            patterns_[index].see(rows, follows ? before : nullptr, index);
        }
        gap_inside_ = gap_inside_ || (paired_ && !before->whole());
        paired_ = {paired_ ? paired_->low : rows.frame, rows.frame};
        return differing;
    }

    /// Two logs of the same frames cannot both reach the end once one is shifted. Neither is the shorter.
    bool only_the_offset_overhangs() const {
        const ComparedFile& original = result_.original;
        const ComparedFile& port = result_.port;
        return options_.offset != 0 && result_.difference && result_.difference->at.frame > paired_->high &&
               original.rows == port.rows && (!result_.paired_by_frame || original.frames->high == port.frames->high) &&
               original.unpaired + port.unpaired <= static_cast<std::uint64_t>(std::abs(options_.offset));
    }

    /// The offset that would pair the first rows.
    Value starts_apart() const {
        return result_.paired_by_frame ? result_.port.frames->low - result_.original.frames->low : 0;
    }

    std::string extents() const {
        const auto extent = [&](const ComparedFile& file) {
            // Reading stops after the last frame that was asked for.
            const bool read_whole = options_.frames.high == CompareOptions().frames.high;
            return read_whole ? fmt::format("{} has frames {} to {}", file.name, file.frames->low, file.frames->high)
                              : fmt::format("{} starts at frame {} and was read to frame {}", file.name,
                                            file.frames->low, file.frames->high);
        };
        return fmt::format("{}, and {}{}", extent(result_.original), extent(result_.port),
                           starts_apart() == options_.offset
                               ? ""
                               : fmt::format("; --offset {} pairs their first rows", starts_apart()));
    }

    void add_hints(TraceDifference& difference) const {
        std::vector<std::string>& hints = difference.hints;
        if (result_.differing == 0) {
            hints.emplace_back("every frame that both traces have matches");
            if (!gap_inside_) {
                hints.back() += fmt::format("; --frames {}..{} compares only those", paired_->low, paired_->high);
            }
            return;
        }
        if (const std::string shift = shifts_.hint(options_.offset); !shift.empty()) {
            hints.push_back(shift);
            return;
        }
        if (starts_apart() != 0 && options_.offset == 0) {
            hints.push_back(extents());
        }
        std::ranges::move(hints_at(difference, result_), std::back_inserter(hints));
        for (const std::size_t index : difference.columns) {
            if (const std::string hint = patterns_[index].hint(result_.columns[index].field); !hint.empty()) {
                hints.push_back(fmt::format("{} {}", result_.columns[index].name, hint));
            }
        }
    }

    const CompareOptions& options_;
    TraceComparison& result_;
    LoggedStates states_;
    ShiftFinder shifts_;
    std::vector<ColumnPattern> patterns_;
    std::deque<RowPair> recent_;
    std::optional<Range> paired_;
    bool gap_inside_ = false;
};

}  // namespace

TraceComparison compare_traces(const std::filesystem::path& original, const std::filesystem::path& port,
                               std::span<const Game> games, const CompareOptions& options) {
    TraceComparison result{.original = {original.string()}, .port = {port.string()}};
    LoggedTrace original_file(original, "original");
    LoggedTrace port_file(port, "port");
    choose_columns(original_file, port_file, games, options, result);
    Comparer comparer(original_file, options, result);
    Pairing pairing(original_file, port_file, options, result);
    std::optional<Excerpt> excerpt;
    if (options.film) {
        excerpt.emplace(result);
    }
    for (RowPair rows; !pairing.done() && pairing.next(rows);) {
        comparer.see(rows);
        if (excerpt) {
            excerpt->see(rows);
        }
    }
    if (excerpt) {
        result.film = excerpt->take();
    }
    for (const LoggedTrace* file : {&original_file, &port_file}) {
        for (const std::string& name : file->left_out()) {
            result.allowances.not_compared.insert(name);
        }
        for (std::size_t index = 0; index < result.columns.size(); ++index) {
            result.columns[index].other_sign = result.columns[index].other_sign || file->had_other_sign(index);
        }
    }
    comparer.finish(pairing.ended());
    return result;
}

}  // namespace lockstep
