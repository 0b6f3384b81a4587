// Compares two results, less what a port does not report and what the user lets pass.
#pragma once

#include <functional>

#include "check/difference.hpp"
#include "check/leniency.hpp"

namespace lockstep {

/// The exit that the reference takes from the same state. It is asked only when one side stops and the other does not.
using ReferenceExit =
    std::function<std::string_view(std::span<const Value> before, const Result& original, const Result& port)>;

/// For one case or one routine, on one thread.
class Judge {
public:
    Judge(const Fields& fields, const Leniency& leniency, std::string case_name, ReferenceExit reference_exit = {});

    /// First makes the two results equal wherever a difference does not count. `before` is empty for a start.
    /// Throws Error if no field that the routine writes is left to compare.
    Verdict operator()(std::span<const Value> before, Result& original, Result& port);

    /// Slots that the original lacks, as a partial trace does.
    void leave_out(std::span<const std::size_t> slots);
    /// Slots that the original has only from the reference. They are compared while that is `in_step` with it.
    void borrow(std::span<const std::size_t> slots);
    void set_in_step(bool in_step) { in_step_ = in_step; }
    void note_omissions(const Outcome& outcome);
    /// Zeroes every slot that is not compared.
    void blank_unseen(std::span<Value> state) const;

    /// Whether a deviation let the last difference pass, so that the port must be put back in step.
    bool excused() const { return excused_; }
    Allowances take_allowances();

private:
    struct Rule {
        std::size_t index;
        const Deviation* deviation;
        std::vector<std::size_t> slots;  ///< Of its comparisons.
    };

    void fill_in(Result& partial, const Result& other, std::string_view modelled);
    void note_unseen(std::span<const std::size_t> slots);
    void apply_tolerances(const Result& original, Result& port);
    void apply(const Rule& rule, std::span<const Value> before, const Result& original, Result& port);

    const Fields& fields_;
    std::string case_name_;
    ReferenceExit reference_exit_;
    std::vector<bool> unseen_;  ///< By slot.
    std::vector<std::size_t> left_out_;
    std::vector<std::size_t> borrowed_;
    bool in_step_ = true;
    bool borrowed_in_vain_ = false;
    std::vector<std::pair<const Field*, double>> tolerances_;
    std::vector<Rule> rules_;
    std::set<const void*> omissions_seen_;
    std::set<std::string> not_compared_;
    Allowances allowances_;
    bool exit_unstated_ = false;
    bool excused_ = false;
};

}  // namespace lockstep
