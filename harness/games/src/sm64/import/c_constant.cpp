// Constant expressions, by Boost.Wave's grammar for #if. That has no casts or names, and it gives a wrong type to
// hexadecimal, to ~, and to the results of | and of comparisons. So it gets one level of brackets at a time, with each
// operand as a signed decimal, and one comparison at most.
#include <array>
#include <cmath>

#include <boost/wave/cpp_exceptions.hpp>
#include <boost/wave/cpplexer/cpp_lex_token.hpp>
#include <boost/wave/grammars/cpp_expression_grammar.hpp>
#include <boost/wave/grammars/cpp_intlit_grammar.hpp>
#include <fmt/format.h>

#include "c_source.hpp"
#include "formats/number.hpp"
#include "model/error.hpp"

namespace lockstep::games::sm64 {
namespace {

namespace wave = boost::wave;
using Token = wave::cpplexer::lex_token<>;

constexpr std::int64_t largest = 0xFFFF'FFFF;
constexpr std::size_t longest = 256;  // In tokens, since each may be a level of recursion.

constexpr std::array arithmetic{wave::T_PLUS,      wave::T_MINUS,      wave::T_STAR,  wave::T_DIVIDE,
                                wave::T_PERCENT,   wave::T_AND,        wave::T_OR,    wave::T_XOR,
                                wave::T_SHIFTLEFT, wave::T_SHIFTRIGHT, wave::T_COLON, wave::T_QUESTION_MARK};
constexpr std::array comparisons{wave::T_ANDAND,    wave::T_OROR,         wave::T_LESS,  wave::T_GREATER,
                                 wave::T_LESSEQUAL, wave::T_GREATEREQUAL, wave::T_EQUAL, wave::T_NOTEQUAL};

std::optional<wave::token_id> operator_among(std::span<const wave::token_id> kinds, std::string_view word) {
    const auto found = std::ranges::find(kinds, word, wave::get_token_value);
    return found == kinds.end() ? std::nullopt : std::optional(*found);
}

[[noreturn]] void refuse(CTokens expression) {
    throw Error(fmt::format("expected a whole number, found {}", in_quotes(spelling_of(expression))));
}

std::optional<std::int64_t> cast(std::string_view type, std::int64_t value) {
    if (type == "s16" || type == "short" || type == "Collision" || type == "TerrainData") {
        return static_cast<std::int16_t>(value);
    }
    if (type == "s32" || type == "int" || type == "long") {
        return static_cast<std::int32_t>(value);
    }
    if (type == "u16" || type == "u8") {
        return value & (type == "u8" ? 0xFF : 0xFFFF);
    }
    return type == "s8" ? std::optional<std::int64_t>(static_cast<std::int8_t>(value)) : std::nullopt;
}

bool starts_with_cast(CTokens tokens) {
    return tokens.size() > 3 && tokens[0].text == "(" && tokens[2].text == ")" && cast(tokens[1].text, 0);
}

bool is_sign(std::string_view word) {
    return word == "+" || word == "-" || word == "~" || word == "!";
}

/// The length of the first operand, with its signs and casts.
std::size_t operand_length(CTokens tokens) {
    std::size_t at = 0;
    while (at + 1 < tokens.size() && (starts_with_cast(tokens.subspan(at)) || is_sign(tokens[at].text))) {
        at += tokens[at].text == "(" ? 3U : 1U;
    }
    const std::size_t inside = tokens[at].text == "(" ? find_outside_brackets(tokens.subspan(at + 1), {")"}) + 1 : 0;
    return std::min(at + inside + 1, tokens.size());
}

std::optional<std::int64_t> integer_literal(std::string_view text) {
    text = text.substr(0, text.find_last_not_of("uUlL") + 1);
    if (text.starts_with("0x") || text.starts_with("0X")) {
        return parse_all<std::uint32_t>(text.substr(2), 16);
    }
    return parse_all<std::uint32_t>(text, text.starts_with('0') ? 8 : 10);
}

/// C drops the fraction.
std::optional<std::int64_t> floating_literal(std::string_view text) {
    if (text.find('.') == std::string_view::npos) {
        return std::nullopt;
    }
    const double value = parse_all<double>(text.substr(0, text.find_last_not_of("fF") + 1)).value_or(NAN);
    return std::abs(value) < 0x1p31 ? std::optional(static_cast<std::int64_t>(value)) : std::nullopt;
}

/// Nearly every argument is one of these, and needs no grammar.
std::optional<std::int64_t> lone_number(CTokens tokens) {
    const bool negative = tokens.size() == 2 && tokens[0].text == "-";
    if (tokens.size() != 1 && !negative) {
        return std::nullopt;
    }
    auto value = integer_literal(tokens.back().text);
    value = value ? value : floating_literal(tokens.back().text);
    return value && negative ? -*value : value;
}

// NOLINTNEXTLINE(misc-no-recursion): `longest` bounds the depth.
std::int64_t value_of(CTokens operand, CTokens expression, const CNames& names) {
    const std::string_view word = operand.front().text;
    if (starts_with_cast(operand)) {
        return cast(operand[1].text, c_constant(operand.subspan(3), names)).value_or(0);
    }
    if (word == "(" && operand.back().text == ")") {
        return c_constant(operand.subspan(1, operand.size() - 2), names);
    }
    if (word != "(" && operand.size() > 1) {
        const std::int64_t value = value_of(operand.subspan(1), expression, names);
        if (word == "!") {
            return value == 0 ? 1 : 0;
        }
        return word == "-" ? -value : word == "~" ? ~value : value;
    }
    if (const auto value = is_c_name(word) ? std::optional<std::int64_t>(names(word)) : integer_literal(word)) {
        return *value;
    }
    if (is_c_name(word)) {
        throw Error(fmt::format("unknown name {}; an #include is not followed, so give it a #define in this file",
                                in_quotes(word)));
    }
    if (floating_literal(word)) {
        throw Error(fmt::format("{} computes with a fraction, and only whole numbers are computed",
                                in_quotes(spelling_of(expression))));
    }
    refuse(expression);
}

/// Boost.Wave shifts by whatever it is given. `next` is the operator after the count, if any.
void require_shift_count(std::int64_t count, std::string_view next, CTokens expression) {
    constexpr std::int64_t most = 31;
    if (next == "+" || next == "-" || next == "*" || next == "/" || next == "%") {
        throw Error(fmt::format("put the count of the shift in {} in brackets", in_quotes(spelling_of(expression))));
    }
    if (count < 0 || count > most) {
        throw Error(
            fmt::format("{} shifts by {}, and not by 0 to {}", in_quotes(spelling_of(expression)), count, most));
    }
}

/// `rest` follows the operand.
void check_operand(std::int64_t value, std::span<const Token> before, CTokens rest, CTokens expression) {
    if (!before.empty() &&
        (wave::token_id(before.back()) == wave::T_SHIFTLEFT || wave::token_id(before.back()) == wave::T_SHIFTRIGHT)) {
        require_shift_count(value, rest.empty() ? std::string_view() : std::string_view(rest.front().text), expression);
    }
}

}  // namespace

// NOLINTNEXTLINE(misc-no-recursion): `longest` bounds the depth.
std::int64_t c_constant(CTokens expression, const CNames& names) {
    if (const auto number = lone_number(expression)) {
        return *number;
    }
    if (expression.size() > longest) {
        throw Error(fmt::format("an expression past the limit of {} tokens", longest));
    }
    static const Token::position_type nowhere;
    std::vector<Token> tokens;
    const auto add = [&](wave::token_id kind, const std::string& text = {}) {
        tokens.emplace_back(kind, text.c_str(), nowhere);
    };
    const auto add_number = [&](std::int64_t value) {
        if (value < 0) {
            add(wave::T_MINUS);
        }
        add(wave::T_INTLIT, std::to_string(std::abs(value)));
    };
    bool may_compare = true;
    for (CTokens rest = expression; !rest.empty();) {
        const std::size_t length = operand_length(rest);
        const std::int64_t value = value_of(rest.first(length), expression, names);
        check_operand(value, tokens, rest.subspan(length), expression);
        add_number(value);
        if (length == rest.size()) {
            break;
        }
        const auto comparison = operator_among(comparisons, rest[length].text);
        const auto kind = comparison ? comparison : operator_among(arithmetic, rest[length].text);
        if (!kind) {
            refuse(expression);
        }
        if (comparison && !may_compare) {
            throw Error(fmt::format("put each comparison of {} in brackets", in_quotes(spelling_of(expression))));
        }
        may_compare = may_compare && !comparison && kind != wave::T_QUESTION_MARK;
        add(*kind);
        rest = rest.subspan(length + 1);
    }

    thread_local const wave::grammars::expression_grammar grammar;
    wave::grammars::closures::closure_value result;
    try {
        if (!boost::spirit::classic::parse(tokens.cbegin(), tokens.cend(),
                                           grammar[boost::spirit::classic::assign_a(result)])
                 .full) {
            refuse(expression);
        }
    } catch (const wave::cpp_exception&) {
        refuse(expression);
    }
    if (result.is_valid() != wave::grammars::error_noerror || as_long(result) < -largest || as_long(result) > largest) {
        throw Error(in_quotes(spelling_of(expression)) + " overflows or divides by zero");
    }
    return as_long(result);
}

}  // namespace lockstep::games::sm64
