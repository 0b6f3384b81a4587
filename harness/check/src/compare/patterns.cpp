#include "compare/patterns.hpp"

#include <algorithm>
#include <cstdlib>

#include <fmt/format.h>

#include "check/hints.hpp"
#include "formats/logged_value.hpp"
#include "formats/number.hpp"

namespace lockstep {
namespace {

/// Fewer rows than this could fit a rule by chance.
constexpr std::uint64_t least_support = 3;
/// For a shift that does not hold to the end.
constexpr std::uint64_t long_support = 10;

std::string frames_text(Value count) {
    return fmt::format("{} frame{}", std::abs(count), std::abs(count) == 1 ? "" : "s");
}

bool is_float(const Field* field) {
    return field != nullptr && field->type == Type::f32;
}

/// Whether `rough` is what `exact` comes to when it is printed with too few digits.
bool is_rounding_of(Value rough, Value exact) {
    const float number = to_float(exact);
    return parse_float(fmt::format("{:g}", number)) == to_float(rough) ||
           parse_float(fmt::format("{:.7g}", number)) == to_float(rough) ||
           parse_float(fmt::format("{:f}", number)) == to_float(rough);
}

std::optional<float> as_float(const Number& number) {
    return number.other.empty() ? to_float(number.value) : parse_float(number.other);
}

bool differ_by_a_turn(Value one, Value other) {
    const Range range = either_sign(Type::u8);
    return range.contains(one) && range.contains(other) && wrap_to(Type::u8, one) == wrap_to(Type::u8, other);
}

/// What the way that two cells were written, or read, may have to do with their difference.
std::string hint_on_reading(const ComparedColumn& column, const Number& original, const Number& port,
                            const Game* game) {
    const Field* field = column.field;
    if (field == nullptr) {
        return {};
    }
    if (!original.other.empty() || !port.other.empty()) {
        if (is_float(field) && as_float(original) && as_float(original) == as_float(port)) {
            return fmt::format("{} is the same once rounded to 32 bits, which --game {} does", column.name, game->name);
        }
        const bool is_fraction = !is_float(field) && port.other.find('.') != std::string::npos;
        return is_fraction ? column.name + " has a fraction in the port, but is an integer in the game" : "";
    }
    if (is_float(field) && to_float(original.value) != to_float(port.value) &&
        (is_rounding_of(port.value, original.value) || is_rounding_of(original.value, port.value))) {
        return column.name + " may only be logged with too few digits: a float needs 9, or its bits";
    }
    if (field->modelled_bits && ((original.value ^ port.value) & *field->modelled_bits) == 0 &&
        either_sign(field->type).contains(original.value) && either_sign(field->type).contains(port.value)) {
        return fmt::format("{} differs only in bits that --game {} leaves out", column.name, game->name);
    }
    return {};
}

}  // namespace

ShiftFinder::ShiftFinder(std::size_t columns) : columns_(columns) {
    for (Value frames = 1; frames <= reach; ++frames) {
        shifts_.insert(shifts_.end(), {{frames}, {-frames}});
    }
}

const ShiftFinder::Seen* ShiftFinder::History::find(Value frame) const {
    const Seen& seen = rows[static_cast<std::size_t>(frame) % rows.size()];
    return frame >= 0 && seen.frame == frame ? &seen : nullptr;
}

void ShiftFinder::remember(History& history, Value frame, const std::vector<Number>& row) const {
    if (row.empty()) {
        return;
    }
    std::size_t hash = 0;
    for (std::size_t i = 0; i < columns_; ++i) {
        hash = (std::rotl(hash, 23) ^ static_cast<std::size_t>(row[i].value)) * 0x9E3779B97F4A7C15U;
        hash ^= row[i].other.empty() ? 0 : std::hash<std::string>()(row[i].other);
    }
    history.rows[static_cast<std::size_t>(frame) % history.rows.size()] = {frame, hash, hash != history.latest};
    history.latest = hash;
}

void ShiftFinder::first_difference_at(Value frame) {
    first_difference_ = frame;
    for (Shift& shift : shifts_) {
        shift.support = shift.throughout ? shift.support : 0;
    }
}

/// On the pair of rows of which the later is at `frame`.
void ShiftFinder::try_shift(Shift& shift, Value frame) {
    const Value earlier = frame - std::abs(shift.frames);
    const bool past_difference = first_difference_ && earlier >= *first_difference_;
    if (shift.refuted || (!shift.throughout && !past_difference)) {
        return;
    }
    const Seen* original = original_.find(shift.frames > 0 ? earlier : frame);
    const Seen* port = port_.find(shift.frames > 0 ? frame : earlier);
    if (original == nullptr || port == nullptr) {
        return;
    }
    if (original->hash == port->hash) {
        shift.support += original->changed ? 1 : 0;
        return;
    }
    if (shift.throughout && past_difference && shift.support > longest_start_.support) {
        longest_start_ = shift;
        broke_at_ = original->frame;
    }
    shift = {shift.frames, false, past_difference};
}

void ShiftFinder::see(const RowPair& rows) {
    remember(original_, rows.frame, rows.original);
    remember(port_, rows.frame, rows.port);
    for (Shift& shift : shifts_) {
        try_shift(shift, rows.frame);
    }
}

std::string ShiftFinder::hint(Value offset) const {
    // With a tie the first stays, and that is the smaller shift.
    const Shift& best = *std::ranges::max_element(shifts_, {}, [](const Shift& shift) {
        return shift.support < least_support ? std::pair(false, std::uint64_t{0})
                                             : std::pair(shift.throughout, shift.support);
    });
    if (best.support < least_support) {
        return longest_start_.support < long_support
                   ? ""
                   : fmt::format(
                         "until frame {}, the traces agree when shifted by {}; --offset {} shows what differs there",
                         broke_at_, frames_text(offset + longest_start_.frames), offset + longest_start_.frames);
    }
    if (!best.throughout) {
        return fmt::format("from frame {} on, the traces agree when shifted by {}: the port is {}; look for lag",
                           first_difference_.value_or(0), frames_text(best.frames), best.frames > 0 ? "late" : "early");
    }
    const Value total = offset + best.frames;
    return total == 0 ? "the traces agree with no offset"
                      : fmt::format("the traces agree when shifted by {}: the port is {}; compare with --offset {}",
                                    frames_text(total), total > 0 ? "late" : "early", total);
}

void ColumnPattern::see(const RowPair& rows, const RowPair* before, std::size_t column) {
    const Number& original = rows.original[column];
    const Number& port = rows.port[column];
    if (before != nullptr) {
        changes_ += original != before->original[column] ? 1 : 0;
        late_ = late_ && port == before->original[column];
        early_ = early_ && original == before->port[column];
    }
    const bool whole = original.other.empty() && port.other.empty();
    const auto gap =
        static_cast<Value>(static_cast<std::uint64_t>(port.value) - static_cast<std::uint64_t>(original.value));
    steady_gap_ = steady_gap_ && whole && (frames_++ == 0 || gap == gap_);
    gap_ = gap;
    if (original == port) {
        agrees_above_zero_ = agrees_above_zero_ || original.value > 0;
    } else {
        ++differences_;
        off_by_one_below_zero_ =
            off_by_one_below_zero_ && whole && (gap == 1 || gap == -1) && std::min(original.value, port.value) < 0;
    }
}

std::string ColumnPattern::hint(const Field* field) const {
    if (changes_ >= least_support && steady_gap_ && !is_float(field)) {
        return fmt::format("differs by {:+} in the port on every frame: look for another origin", gap_);
    }
    if (changes_ >= least_support && (late_ || early_)) {
        return fmt::format("is one frame {} in the port throughout: look at when it is updated or logged",
                           late_ ? "late" : "early");
    }
    if (differences_ >= least_support && off_by_one_below_zero_ && agrees_above_zero_ && !is_float(field)) {
        return "is off by one on negative values only: look for a division in place of a shift";
    }
    return {};
}

std::vector<std::string> hints_at(const TraceDifference& difference, const TraceComparison& comparison) {
    std::vector<FieldDifference> fields;
    std::vector<std::string> more;
    bool sign_may_be_lost = false;
    bool may_be_angle = false;
    for (const std::size_t index : difference.columns) {
        const ComparedColumn& column = comparison.columns[index];
        const Number& original = difference.at.original[index];
        const Number& port = difference.at.port[index];
        if (original.other.empty() && port.other.empty()) {
            // A column of unknown type gets the hints of the widest integer.
            fields.push_back({column.name, column.field != nullptr ? column.field->type : Type::i32, std::nullopt,
                              original.value, port.value});
            may_be_angle = may_be_angle || (comparison.game == nullptr && column.name == "angle" &&
                                            differ_by_a_turn(original.value, port.value));
            sign_may_be_lost =
                sign_may_be_lost || (column.field == nullptr && (original.value < 0) != (port.value < 0));
        }
        if (std::string hint = hint_on_reading(column, original, port, comparison.game); !hint.empty()) {
            more.push_back(std::move(hint));
        }
    }
    if (sign_may_be_lost && (comparison.original.hex || comparison.port.hex)) {
        more.emplace_back("with no type, hex is read as unsigned; --game gives the types");
    } else if (may_be_angle) {
        more.emplace_back("an angle is the same signed or unsigned; --game says which columns are angles");
    }
    std::vector<std::string> hints = hints_from_values(fields);
    hints.insert(hints.end(), more.begin(), more.end());
    return hints;
}

}  // namespace lockstep
