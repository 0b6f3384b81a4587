// Conditions on a state, for goals and known deviations: `forward_vel < -200 and not (y <= 500 or action == idle)`.
#pragma once

#include <array>
#include <cmath>
#include <cstdint>
#include <limits>
#include <string>
#include <string_view>
#include <vector>

namespace lockstep {

enum class Relation : std::uint8_t { less, at_most, equal, unequal, at_least, greater };

constexpr bool relates(double left, Relation relation, double right) {
    switch (relation) {
        case Relation::less: return left < right;
        case Relation::at_most: return left <= right;
        case Relation::equal: return left == right;
        case Relation::at_least: return left >= right;
        case Relation::greater: return left > right;
        case Relation::unequal: break;
    }
    return left != right;
}

/// `x > 8191`
struct Comparison {
    std::string field;  ///< `x`, or `attributes[3]`.
    Relation relation;
    double number = 0;
    std::string name;  ///< If not empty, it stands in the number's place.
    std::size_t field_at = 0;
    std::size_t name_at = 0;

    /// Against a float it is rounded, as in a start, so that a value copied from a trace equals itself.
    double number_for(bool is_float) const {
        return is_float && std::abs(number) <= std::numeric_limits<float>::max() ? static_cast<float>(number) : number;
    }
    bool holds(double value, bool is_float) const { return relates(value, relation, number_for(is_float)); }
};

/// As a range, it is its comparisons in the order of the text. An empty one always holds.
class Condition {
public:
    enum class Names { refused, allowed };

    Condition() = default;
    /// Throws as `fail` does.
    Condition(std::string_view text, Names names);

    /// Throws Error with the column, the cause, and the text with a mark under that place.
    [[noreturn]] void fail(std::size_t at, std::string_view cause) const;

    /// `comparison_holds` takes a comparison's index.
    bool holds(const auto& comparison_holds) const {
        return empty() || evaluate<bool>(
                              comparison_holds, [](bool a, bool b) { return a && b; },
                              [](bool a, bool b) { return a || b; }, [](bool a) { return !a; });
    }

    /// The same in any other logic. It must not be empty.
    template <class T>
    T evaluate(const auto& comparison, const auto& both, const auto& either, const auto& opposite) const {
        if (postfix_.size() == 1) {
            return comparison(std::size_t{0});
        }
        // A level of brackets leaves at most two values waiting: one for `or` and one for `and`.
        std::array<T, 2 * deepest + 3> stack;
        T* top = stack.data();
        std::size_t next = 0;
        for (const Step step : postfix_) {
            if (step == Step::compare) {
                *top++ = comparison(next++);
            } else if (step == Step::negate) {
                top[-1] = opposite(top[-1]);
            } else {
                --top;
                top[-1] = step == Step::conjoin ? both(top[-1], *top) : either(top[-1], *top);
            }
        }
        return top[-1];
    }

    bool empty() const { return comparisons_.empty(); }
    std::size_t size() const { return comparisons_.size(); }
    const Comparison& operator[](std::size_t index) const { return comparisons_[index]; }
    auto begin() const { return comparisons_.begin(); }
    auto end() const { return comparisons_.end(); }

private:
    class Parser;
    static constexpr std::size_t deepest = 64;
    /// Operators are in order of precedence.
    enum class Step : std::uint8_t { bracket, disjoin, conjoin, negate, compare };

    std::string text_;
    std::vector<Comparison> comparisons_;
    std::vector<Step> postfix_;
};

}  // namespace lockstep
