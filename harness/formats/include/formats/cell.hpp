// The numbers in a table's cells, read exactly. What could mean two things is refused.
#pragma once

#include <string>
#include <string_view>

#include "formats/csv.hpp"
#include "model/field.hpp"

namespace lockstep {

/// Equal numbers compare equal, however they were written.
struct Number {
    Value value = 0;
    /// In place of `value`, what that cannot hold: a fraction where no float belongs, `1e30`, `inf`, `nan`.
    /// A cell that is compared as text is here as a JSON string.
    std::string other;

    bool is_text() const { return other.starts_with('"'); }
    bool operator==(const Number&) const = default;
};

inline constexpr std::string_view not_a_number = "nan";

/// What digits with no `0x` or `$` are. If that is unstated they are decimal, and must not look like hex.
enum class Radix { unstated, decimal, hex };

/// It begins as a number does, and has no letter that none has.
bool looks_like_number(std::string_view cell);
/// Stricter: a date is none. `true` and `false` are.
bool is_number(std::string_view cell);
/// A decimal that is no whole number.
bool has_fraction(std::string_view cell);

/// Nothing unless the text is hex after `0x` or `$`.
std::optional<Number> marked_hex(std::string_view text, const Field* field);

/// Whether only hex explains the cell, or a leading zero suggests it: `FF`, `0050`.
bool looks_like_bare_hex(std::string_view cell);

/// `a whole number`. The field is null for a column of no known type, here and below.
std::string_view expected_of(const Field* field);

class CellReader {
public:
    /// `hex_advice` ends the message about a number that may be bare hex.
    explicit CellReader(const CsvReader& table,
                        std::string hex_advice = "write hex with 0x or $, and decimals without leading zeros")
        : table_(table), hex_advice_(std::move(hex_advice)) {}

    /// For each column that will be read, before any is. No other column has a say in what the decimal mark is.
    void learn_marks(std::size_t place);

    /// Hex is the field's bits: `0xFFFE` is -2 in an i16. A decimal is taken as it is, or rounded once for a float.
    /// Throws Error, naming the table's latest line.
    Number read(std::string_view cell, std::string_view column, const Field* field, Radix radix) const;
    /// Nothing for a cell that `read` refuses.
    std::optional<Number> try_read(std::string_view cell, const Field* field, Radix radix) const;

private:
    bool is_decimal_mark(char mark, const Field* field) const;
    bool is_ambiguous(std::string_view digits, const Field* field) const;

    const CsvReader& table_;
    std::string hex_advice_;
    std::string marks_seen_;  ///< Those that the sample shows where they cannot separate thousands.
};

}  // namespace lockstep
