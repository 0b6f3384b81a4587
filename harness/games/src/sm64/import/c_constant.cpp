// C's constant expressions, by precedence climbing. Boost.Wave's grammar for #if has no casts or names, and it gives a
// wrong type to hexadecimal, to ~, and to the results of | and of comparisons.
#include <algorithm>
#include <array>
#include <cmath>

#include <fmt/format.h>

#include "c_source.hpp"
#include "formats/number.hpp"
#include "model/error.hpp"

namespace lockstep::games::sm64 {
namespace {

struct BinaryOperator {
    std::string_view sign;
    int precedence;
    std::int64_t (*apply)(std::int64_t, std::int64_t);
};

template <class Function>
std::int64_t applied(std::int64_t left, std::int64_t right) {
    return static_cast<std::int64_t>(Function()(left, right));
}

constexpr auto binary_operators = std::to_array<BinaryOperator>({
    {"*", 10, applied<std::multiplies<>>},
    {"/", 10, applied<std::divides<>>},
    {"%", 10, applied<std::modulus<>>},
    {"+", 9, applied<std::plus<>>},
    {"-", 9, applied<std::minus<>>},
    {"<<", 8, [](std::int64_t value, std::int64_t count) { return value << count; }},
    {">>", 8, [](std::int64_t value, std::int64_t count) { return value >> count; }},
    {"<", 7, applied<std::less<>>},
    {">", 7, applied<std::greater<>>},
    {"<=", 7, applied<std::less_equal<>>},
    {">=", 7, applied<std::greater_equal<>>},
    {"==", 6, applied<std::equal_to<>>},
    {"!=", 6, applied<std::not_equal_to<>>},
    {"&", 5, applied<std::bit_and<>>},
    {"^", 4, applied<std::bit_xor<>>},
    {"|", 3, applied<std::bit_or<>>},
    {"&&", 2, applied<std::logical_and<>>},
    {"||", 1, applied<std::logical_or<>>},
});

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

std::optional<std::uint32_t> integer_literal(std::string_view text) {
    text = text.substr(0, text.find_last_not_of("uUlL") + 1);
    if (text.starts_with("0x") || text.starts_with("0X")) {
        return parse_all<std::uint32_t>(text.substr(2), 16);
    }
    return parse_all<std::uint32_t>(text, text.starts_with('0') ? 8 : 10);
}

// NOLINTBEGIN(misc-no-recursion): the limit on tokens bounds the depth.
class Evaluator {
public:
    Evaluator(CTokens expression, const CNames& names) : expression_(expression), rest_(expression), names_(names) {}

    std::int64_t evaluate() {
        const Operand result = conditional();
        if (!rest_.empty()) {
            refuse();
        }
        return result.value;
    }

private:
    static constexpr double largest = 0xFFFF'FFFF;

    struct Operand {
        std::int64_t value;  ///< Without any fraction, which C drops too.
        bool is_float = false;
        bool has_fraction = false;
    };

    std::string quoted() const { return in_quotes(spelling_of(expression_)); }
    [[noreturn]] void refuse() const { throw Error("expected a whole number, found " + quoted()); }

    void require_whole(bool is_whole) const {
        if (!is_whole) {
            throw Error(quoted() + " computes with a fraction, and only whole numbers are computed");
        }
    }

    void require_defined(bool is_defined) const {
        if (!is_defined) {
            throw Error(quoted() + " overflows or divides by zero");
        }
    }

    std::string_view peek(std::size_t ahead = 0) const { return ahead < rest_.size() ? rest_[ahead].text : ""; }

    bool take(std::string_view sign) {
        const bool found = peek() == sign;
        rest_ = rest_.subspan(found ? 1 : 0);
        return found;
    }

    /// An expression, and the sign that must follow it.
    Operand up_to(std::string_view sign) {
        const Operand inside = conditional();
        if (!take(sign)) {
            refuse();
        }
        return inside;
    }

    Operand conditional() {
        const Operand condition = binary(1);
        if (!take("?")) {
            return condition;
        }
        const Operand if_true = up_to(":");
        const Operand if_false = conditional();
        Operand chosen = condition.value != 0 || condition.has_fraction ? if_true : if_false;
        chosen.is_float = if_true.is_float || if_false.is_float;
        return chosen;
    }

    Operand binary(int weakest) {
        for (Operand left = unary();;) {
            const auto* found = std::ranges::find(binary_operators, peek(), &BinaryOperator::sign);
            if (found == binary_operators.end() || found->precedence < weakest) {
                return left;
            }
            take(found->sign);
            left = apply(*found, left, binary(found->precedence + 1));
        }
    }

    Operand apply(const BinaryOperator& operation, Operand left, Operand right) const {
        const std::string_view sign = operation.sign;
        const bool is_float = left.is_float || right.is_float;
        require_whole(!left.has_fraction && !right.has_fraction);
        if ((sign == "<<" || sign == ">>") && (right.value < 0 || right.value > 31)) {
            throw Error(fmt::format("{} shifts by {}, and not by 0 to 31", quoted(), right.value));
        }
        require_defined((sign != "/" && sign != "%") || right.value != 0);
        require_defined(sign != "*" ||
                        std::abs(static_cast<double>(left.value) * static_cast<double>(right.value)) <= largest);
        require_whole(sign != "/" || !is_float || left.value % right.value == 0);
        const std::int64_t value = operation.apply(left.value, right.value);
        require_defined(std::abs(static_cast<double>(value)) <= largest);
        return {value, is_float};
    }

    Operand unary() {
        if (const std::string_view type = peek(1); peek() == "(" && peek(2) == ")" && cast(type, 0)) {
            rest_ = rest_.subspan(3);
            return {cast(type, unary().value).value_or(0)};
        }
        if (take("(")) {
            return up_to(")");
        }
        if (take("+")) {
            return unary();
        }
        if (take("-")) {
            const Operand operand = unary();
            return {-operand.value, operand.is_float, operand.has_fraction};
        }
        if (const bool inverts = take("~"); inverts || take("!")) {
            const Operand operand = unary();
            require_whole(!operand.has_fraction);
            return {inverts ? ~operand.value : static_cast<std::int64_t>(operand.value == 0)};
        }
        return name_or_literal();
    }

    Operand name_or_literal() {
        if (rest_.empty()) {
            refuse();
        }
        const std::string_view word = peek();
        take(word);
        if (is_c_name(word)) {
            if (const auto value = names_(word)) {
                return {*value};
            }
            throw Error(fmt::format("unknown name {}; an #include is not followed, so give it a #define in this file",
                                    in_quotes(word)));
        }
        if (const auto value = integer_literal(word)) {
            return {*value};
        }
        const auto real = parse_all<double>(word.substr(0, word.find_last_not_of("fF") + 1));
        if (!real || word.find('.') == std::string_view::npos || *real >= 0x1p31) {
            refuse();
        }
        return {static_cast<std::int64_t>(*real), true, *real != std::trunc(*real)};
    }

    CTokens expression_;
    CTokens rest_;
    const CNames& names_;
};
// NOLINTEND(misc-no-recursion)

}  // namespace

std::int64_t c_constant(CTokens expression, const CNames& names) {
    constexpr std::size_t most_tokens = 256;
    if (expression.size() > most_tokens) {
        throw Error(fmt::format("an expression past the limit of {} tokens", most_tokens));
    }
    return Evaluator(expression, names).evaluate();
}

}  // namespace lockstep::games::sm64
