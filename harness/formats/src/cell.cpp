#include "formats/cell.hpp"

#include <algorithm>

#include <fmt/format.h>

#include "formats/number.hpp"
#include "model/error.hpp"

namespace lockstep {
namespace {

constexpr std::string_view typeset_minus = "\xE2\x88\x92";
constexpr std::string_view marks = ".,";
constexpr std::int64_t longest_plain_exponent = 20;

bool is_decimal(std::string_view text) {
    return !text.empty() && std::ranges::all_of(text, [](char digit) { return digit >= '0' && digit <= '9'; });
}

bool is_hex(std::string_view text) {
    return !text.empty() && text.find_first_not_of("0123456789abcdefABCDEF") == std::string_view::npos;
}

bool is_float(const Field* field) {
    return field != nullptr && field->type == Type::f32;
}

bool take(std::string_view& text, std::string_view prefix) {
    const bool there = text.starts_with(prefix);
    text.remove_prefix(there ? prefix.size() : 0);
    return there;
}

/// True for a minus.
bool take_sign(std::string_view& text) {
    return !take(text, "+") && (take(text, "-") || take(text, typeset_minus));
}

bool take_hex_mark(std::string_view& text) {
    return take(text, "0x") || take(text, "0X") || take(text, "$");
}

/// `1,536`, `12.000`, `1 536,5`: one to three digits, and a separator before three more.
bool begins_with_group(std::string_view digits) {
    const std::size_t mark = digits.find_first_not_of("0123456789");
    return mark >= 1 && mark <= 3 && digits[0] != '0' && digits.size() >= mark + 4 &&
           std::string_view("., '").find(digits[mark]) != std::string_view::npos &&
           is_decimal(digits.substr(mark + 1, 3)) && !is_decimal(digits.substr(mark + 4, 1));
}

/// For what begins_with_group: the number without its thousands separators. Nothing unless it shows that they are
/// such, as `1 536`, `1,536.5` and `1,536,000` do and `1,536` does not.
std::optional<std::string> ungrouped(std::string_view text) {
    const std::size_t first = text.find_first_not_of("0123456789");
    const char separator = text[first];
    std::string plain(text.substr(0, first));
    text.remove_prefix(first);
    std::size_t groups = 0;
    for (; text.size() >= 4 && text[0] == separator && is_decimal(text.substr(1, 3)); text.remove_prefix(4)) {
        plain += text.substr(1, 3);
        ++groups;
    }
    if (text.empty()) {
        return groups > 1 || marks.find(separator) == std::string_view::npos ? std::optional(plain) : std::nullopt;
    }
    const bool is_fraction = text[0] != separator && marks.find(text[0]) != std::string_view::npos;
    return is_fraction ? std::optional(plain.append(text)) : std::nullopt;
}

std::optional<Number> from_hex(std::string_view digits, bool negative, const Field* field) {
    const auto bits = parse_all<std::uint64_t>(digits, 16);
    if (!bits || (is_float(field) && (negative || (digits.size() != 8 && *bits != 0)))) {
        return std::nullopt;
    }
    const auto value = static_cast<Value>(negative ? -*bits : *bits);
    if (negative || field == nullptr || !(is_signed(field->type) || field->angle)) {
        const bool fits = *bits <= std::numeric_limits<Value>::max();
        return fits ? Number{value} : Number{.other = fmt::format("{}{}", negative ? "-" : "", *bits)};
    }
    if (*bits >> (8 * size_of(field->type)) == 0) {
        return Number{wrap_to(field->type, value)};
    }
    // printf widens a negative short to 32 bits.
    return Number{*bits >> 32U == 0 ? wrap_to(Type::i32, value) : value};
}

/// The one spelling of `digits` times ten to the `exponent`.
std::string spelled(std::string digits, std::int64_t exponent) {
    digits.erase(0, digits.find_first_not_of('0'));
    if (digits.empty()) {
        return "0";
    }
    for (; digits.back() == '0'; ++exponent) {
        digits.pop_back();
    }
    const auto places = static_cast<std::size_t>(std::abs(exponent));
    if (std::abs(exponent) > longest_plain_exponent) {
        return fmt::format("{}e{}", digits, exponent);
    }
    if (exponent >= 0) {
        return digits.append(places, '0');
    }
    digits.insert(0, places + 1 - std::min(digits.size(), places + 1), '0');
    return digits.insert(digits.size() - places, ".");
}

/// `text` has no sign.
std::optional<std::string> exact_decimal(std::string_view text) {
    std::int64_t exponent = 0;
    if (const std::size_t letter = text.find_first_of("eE"); letter != std::string_view::npos) {
        std::string_view power = text.substr(letter + 1);
        const bool negative = take_sign(power);
        const auto size = parse_all<std::uint16_t>(power);
        if (!size) {
            return std::nullopt;
        }
        exponent = negative ? -*size : *size;
        text = text.substr(0, letter);
    }
    std::string digits(text);
    if (const std::size_t mark = digits.find_first_of(marks); mark != std::string::npos) {
        digits.erase(mark, 1);
        exponent -= static_cast<std::int64_t>(digits.size() - mark);
    }
    return is_decimal(digits) ? std::optional(spelled(digits, exponent)) : std::nullopt;
}

/// `text` is as `spelled` gives it, or `inf`.
Number from_decimal(const std::string& text, bool negative, const Field* field) {
    const std::string whole = negative ? '-' + text : text;
    if (is_float(field)) {
        const auto number = parse_float(whole);
        return number ? Number{from_float(*number)} : Number{.other = whole};
    }
    const auto number = parse_all<Value>(whole);
    return number ? Number{*number} : Number{.other = whole};
}

std::optional<Number> from_word(std::string_view text, bool negative, const Field* field) {
    const std::string word = column_name(text);
    if (word == "inf" || word == "infinity") {
        return from_decimal("inf", negative, field);
    }
    if (word == not_a_number) {
        return Number{.other = word};
    }
    if (negative || is_float(field)) {
        return std::nullopt;
    }
    if (word == "true" || word == "false") {
        return Number{word == "true" ? 1 : 0};
    }
    if (field != nullptr) {
        for (const NamedValue& named : field->names) {
            if (column_name(named.name) == word) {
                return Number{named.value};
            }
        }
    }
    return std::nullopt;
}

}  // namespace

bool looks_like_number(std::string_view cell) {
    take_sign(cell);
    const std::size_t first = cell.find_first_not_of("+-.");
    return first != std::string_view::npos && (cell[first] == '$' || is_decimal(cell.substr(first, 1))) &&
           cell.find_first_not_of("0123456789abcdefABCDEFxX$+-.,") == std::string_view::npos;
}

bool is_number(std::string_view cell) {
    const bool negative = take_sign(cell);
    const bool has_digit = cell.find_first_of("0123456789") != std::string_view::npos;
    return ((take_hex_mark(cell) || has_digit) && is_hex(cell)) || exact_decimal(cell) ||
           (begins_with_group(cell) && ungrouped(cell)) || from_word(cell, negative, nullptr);
}

bool has_fraction(std::string_view cell) {
    take_sign(cell);
    const auto exact = begins_with_group(cell) ? std::nullopt : exact_decimal(cell);
    return exact && exact->find('.') != std::string::npos;
}

std::optional<Number> marked_hex(std::string_view text, const Field* field) {
    const bool negative = take_sign(text);
    return take_hex_mark(text) ? from_hex(text, negative, field) : std::nullopt;
}

bool looks_like_bare_hex(std::string_view cell) {
    take_sign(cell);
    return is_hex(cell) && ((cell.size() > 1 && cell[0] == '0') || !exact_decimal(cell));
}

std::string_view expected_of(const Field* field) {
    if (field == nullptr) {
        return "a number";
    }
    return is_float(field) ? "a number that a 32-bit float can hold, or its bits as in 0x3F800000" : "a whole number";
}

void CellReader::learn_marks(std::size_t place) {
    for (const std::vector<std::string>& row : table_.sample()) {
        std::string_view cell = row[place];
        take_sign(cell);
        const std::size_t mark = cell.find_first_of(marks);
        if (mark != std::string_view::npos && marks_seen_.find(cell[mark]) == std::string::npos &&
            !begins_with_group(cell) && exact_decimal(cell)) {
            marks_seen_ += cell[mark];
        }
    }
}

bool CellReader::is_decimal_mark(char mark, const Field* field) const {
    if (!marks_seen_.empty()) {
        return marks_seen_.find(mark) != std::string::npos;
    }
    const char delimiter = table_.delimiter();
    const bool from_any_locale = delimiter == ';' || delimiter == '\t';
    return mark == (delimiter == ';' ? ',' : '.') && (!from_any_locale || is_float(field));
}

/// Whether the mark in a cell without its sign could separate thousands as well as decimals.
bool CellReader::is_ambiguous(std::string_view digits, const Field* field) const {
    return begins_with_group(digits) && !ungrouped(digits) && exact_decimal(digits) &&
           !is_decimal_mark(digits[digits.find_first_of(marks)], field);
}

std::optional<Number> CellReader::try_read(std::string_view cell, const Field* field, Radix radix) const {
    const bool negative = take_sign(cell);
    // Most cells are this.
    if (radix != Radix::hex && !is_float(field) && is_decimal(cell) && (cell[0] != '0' || cell.size() == 1)) {
        if (const auto plain = parse_all<Value>(cell)) {
            return Number{negative ? -*plain : *plain};
        }
    }
    if (take_hex_mark(cell) || (radix == Radix::hex && is_hex(cell))) {
        return from_hex(cell, negative, field);
    }
    if ((radix == Radix::unstated && looks_like_bare_hex(cell)) || is_ambiguous(cell, field)) {
        return std::nullopt;
    }
    const auto plain = begins_with_group(cell) ? ungrouped(cell) : std::nullopt;
    const auto exact = exact_decimal(plain ? *plain : cell);
    return exact ? from_decimal(*exact, negative, field) : from_word(cell, negative, field);
}

Number CellReader::read(std::string_view cell, std::string_view column, const Field* field, Radix radix) const {
    if (std::optional<Number> number = try_read(cell, field, radix)) {
        return std::move(*number);
    }
    std::string_view digits = cell;
    take_sign(digits);
    if (radix == Radix::unstated && looks_like_bare_hex(digits)) {
        table_.fail(fmt::format(
            "{}: {} {}; {}", column, in_quotes(cell),
            is_decimal(digits) ? "is ambiguous: zero-padded, it could be hex or decimal" : "looks like bare hex",
            hex_advice_));
    }
    if (is_ambiguous(digits, field)) {
        table_.fail(
            fmt::format("{}: {} is ambiguous: its mark could separate thousands or decimals; save numbers with no "
                        "thousands separator",
                        column, in_quotes(cell)));
    }
    table_.fail(fmt::format("{}: expected {}, found {}", column, expected_of(field),
                            cell.empty() ? "an empty cell" : in_quotes(cell)));
}

}  // namespace lockstep
