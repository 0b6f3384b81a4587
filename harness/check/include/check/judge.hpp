// The one judge. It compares two results, less what a port does not report and what the user lets pass.
#pragma once

#include <functional>

#include "check/difference.hpp"
#include "check/leniency.hpp"

namespace lockstep {

enum class Verdict {
    agree,
    differ,
    apart,     ///< Nothing could be compared: both sides stopped in the same way, or left the model.
    declined,  ///< The side would not play it, so it did not come before the judge.
    lacking,   ///< It needs a feature that the side does not have, so the side was not asked.
};

/// A log may hold numbers that no field can. Given a value that stands for one of those, this gives the number.
using Decimals = std::function<std::optional<long double>(Value)>;

/// For one case or one routine, on one thread. The leniency's deviations must outlive it.
class Judge {
public:
    Judge(const Fields& fields, const Leniency& leniency, std::string case_name, Decimals decimals = {});

    /// First makes the two results equal wherever a difference does not count. `before` is empty if it is not known.
    /// `modelled` is the reference's exit, if only one side stopped. Throws Error if nothing is left to compare.
    Verdict operator()(std::span<const Value> before, Result& original, Result& port, std::string_view modelled = "");
    /// The same for row 0, to which no deviation applies.
    Verdict start(Result& original, Result& port);

    /// Slots that the original lacks, as a partial trace does.
    void leave_out(std::span<const std::size_t> slots);
    /// Slots that the original has only from the reference. They are compared while that is `in_step` with it.
    void borrow(std::span<const std::size_t> slots);
    void set_in_step(bool in_step) { in_step_ = in_step; }
    /// Zeroes every slot that is not compared.
    void blank_unseen(std::span<Value> state) const;

    void count_lacking(std::string_view feature) { ++allowances_.lacking[std::string(feature)]; }

    bool may_excuse() const { return !rules_.empty(); }
    /// Whether a deviation let the last difference pass, so that the port must be put back in step.
    bool excused() const { return excused_; }
    Allowances take_allowances();

private:
    struct Rule {
        std::size_t index;
        const Deviation* deviation;
        std::vector<std::size_t> slots;  ///< Of its comparisons.
    };

    void note_unseen(std::span<const std::size_t> slots);
    void note_not_compared(std::span<const std::size_t> slots);
    void fill_in(Result& partial, const Result& other, std::string_view modelled);
    std::optional<long double> decimal(Value value) const;
    long double number(const Field& field, Value value) const;
    bool is_within(const Field& field, Value one, Value other, double tolerance) const;
    void level(Result& original, Result& port, std::string_view modelled);
    void apply(const Rule& rule, std::span<const Value> before, const Result& original, Result& port);

    const Fields& fields_;
    std::string case_name_;
    Decimals decimals_;
    std::vector<bool> unseen_;  ///< By slot.
    std::vector<std::size_t> left_out_;
    std::vector<std::size_t> borrowed_;
    bool in_step_ = true;
    std::vector<std::pair<const Field*, double>> tolerances_;
    std::vector<Rule> rules_;
    std::set<const std::vector<std::size_t>*> noted_;  ///< The lists of slots that `not_compared_` has.
    std::set<std::string> not_compared_;
    Allowances allowances_;
    bool exit_unstated_ = false;
    bool excused_ = false;
};

}  // namespace lockstep
