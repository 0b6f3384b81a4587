#include "formats/condition.hpp"

#include <algorithm>
#include <cctype>
#include <cmath>

#include <fmt/format.h>

#include "formats/number.hpp"
#include "model/error.hpp"

namespace lockstep {
namespace {

constexpr std::size_t longest_condition = 4096;

/// A sign that begins another comes after it.
constexpr std::array<std::pair<std::string_view, Relation>, 6> relations{{
    {"<=", Relation::at_most},
    {">=", Relation::at_least},
    {"==", Relation::equal},
    {"!=", Relation::unequal},
    {"<", Relation::less},
    {">", Relation::greater},
}};

bool is_space(char letter) {
    return std::isspace(static_cast<unsigned char>(letter)) != 0;
}

bool is_digit(char letter) {
    return letter >= '0' && letter <= '9';
}

bool is_in_word(char letter) {
    return std::isalnum(static_cast<unsigned char>(letter)) != 0 || letter == '_';
}

}  // namespace

/// The shunting-yard algorithm.
class Condition::Parser {
public:
    Parser(Condition& result, Names names) : result_(result), rest_(result.text_), names_(names) {}

    void parse() {
        do {
            read_openers();
            result_.comparisons_.push_back(read_comparison());
            result_.postfix_.push_back(Step::compare);
            read_closers();
        } while (read_connective());
        if (!rest_.empty() || brackets_ != 0) {
            expected(brackets_ == 0 ? R"("and", "or" or the end)" : R"x("and", "or" or ")")x");
        }
        emit_down_to(Step::disjoin);
    }

private:
    std::size_t place() {
        rest_.remove_prefix(static_cast<std::size_t>(std::ranges::find_if_not(rest_, is_space) - rest_.begin()));
        return result_.text_.size() - rest_.size();
    }

    [[noreturn]] void expected(std::string_view what) {
        const std::size_t at = place();
        const std::string_view found = rest_.substr(0, rest_.find(' '));
        result_.fail(at, fmt::format("expected {}, found {}", what, found.empty() ? "the end" : in_quotes(found)));
    }

    bool take(std::string_view sign) {
        place();
        const bool found = rest_.starts_with(sign);
        rest_.remove_prefix(found ? sign.size() : 0);
        return found;
    }

    std::string_view next_word() {
        place();
        return {rest_.begin(), std::ranges::find_if_not(rest_, is_in_word)};
    }

    bool take_word(std::string_view word) { return next_word() == word && take(word); }

    void emit_down_to(Step weakest) {
        for (; !waiting_.empty() && waiting_.back() >= weakest; waiting_.pop_back()) {
            result_.postfix_.push_back(waiting_.back());
        }
    }

    void read_openers() {
        for (;;) {
            const std::size_t at = place();
            if (take_word("not") || take("!")) {
                waiting_.push_back(Step::negate);
            } else if (take("(")) {
                waiting_.push_back(Step::bracket);
                ++brackets_;
            } else {
                return;
            }
            if (brackets_ > deepest) {
                result_.fail(at, fmt::format("this goes past the limit of {} levels of nesting", deepest));
            }
        }
    }

    void read_closers() {
        while (brackets_ != 0 && take(")")) {
            emit_down_to(Step::disjoin);
            waiting_.pop_back();
            --brackets_;
        }
    }

    bool read_connective() {
        const bool is_and = take_word("and") || take("&&");
        if (!is_and && !take_word("or") && !take("||")) {
            return false;
        }
        const Step step = is_and ? Step::conjoin : Step::disjoin;
        emit_down_to(step);
        waiting_.push_back(step);
        return true;
    }

    /// Empty if there is none.
    std::string read_name() {
        std::string name(next_word());
        if (std::ranges::all_of(name, is_digit) || name == "and" || name == "or" || name == "not") {
            return {};
        }
        take(name);
        if (take("[")) {
            const std::string_view index = next_word();
            if (index.empty() || !std::ranges::all_of(index, is_digit)) {
                expected("an index");
            }
            take(index);
            if (!take("]")) {
                expected(R"("]")");
            }
            name += fmt::format("[{}]", index);
        }
        return name;
    }

    bool read_number(double& number) {
        place();
        const bool negative = rest_.starts_with('-');
        const std::string_view digits = rest_.substr(negative || rest_.starts_with('+') ? 1 : 0);
        if (digits.empty() || !(is_digit(digits.front()) || digits.front() == '.')) {
            return false;
        }
        std::uint32_t bits = 0;
        const bool is_hex = digits.starts_with("0x") || digits.starts_with("0X");
        const auto [stop, error] = is_hex ? parse_front(digits.substr(2), bits, 16) : parse_front(digits, number);
        if (error != std::errc()) {
            expected(error == std::errc::result_out_of_range ? "a number that a field can hold" : "a number");
        }
        number = std::copysign(is_hex ? bits : number, negative ? -1 : 1);
        rest_.remove_prefix(static_cast<std::size_t>(stop - rest_.data()));
        return true;
    }

    Comparison read_comparison() {
        Comparison comparison{.field_at = place()};
        comparison.field = read_name();
        if (comparison.field.empty()) {
            expected(R"(a field, as in "x > 8191 and in_air == 1")");
        }
        const auto* relation = std::ranges::find_if(relations, [&](const auto& known) { return take(known.first); });
        if (relation == relations.end()) {
            expected("<, <=, ==, !=, >= or >");
        }
        comparison.relation = relation->second;
        comparison.name_at = place();
        if (!read_number(comparison.number)) {
            comparison.name = names_ == Names::allowed ? read_name() : "";
            if (comparison.name.empty()) {
                expected("a number");
            }
        }
        return comparison;
    }

    Condition& result_;
    std::string_view rest_;
    Names names_;
    std::vector<Step> waiting_;
    std::size_t brackets_ = 0;  ///< That are open.
};

Condition::Condition(std::string_view text, Names names) : text_(text) {
    if (text.size() > longest_condition) {
        throw Error(fmt::format("longer than the limit of {} characters", longest_condition));
    }
    std::ranges::replace_if(text_, is_space, ' ');
    Parser(*this, names).parse();
}

void Condition::fail(std::size_t at, std::string_view cause) const {
    throw Error(fmt::format("column {}: {}\n  {}\n  {:>{}}", at + 1, cause, text_, '^', at + 1));
}

}  // namespace lockstep
