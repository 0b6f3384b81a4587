// What the user has chosen to let pass: --ignore, --tolerance, --deviations and --allow-skips.
#pragma once

#include <map>
#include <set>
#include <string>
#include <vector>

#include "formats/deviations_file.hpp"
#include "model/game.hpp"

namespace lockstep {

/// A field is named as a whole: `attributes`, not `attributes[3]`.
struct Leniency {
    std::set<std::string, std::less<>> ignored;
    std::map<std::string, double, std::less<>> tolerances;
    std::vector<Deviation> deviations;
    bool allow_skips = false;

    /// Whether so many cases were skipped or set apart that agreement on the others is no pass.
    bool is_too_little(std::uint64_t compared, std::uint64_t others) const { return others > compared && !allow_skips; }

    /// Each field that an option names, after words for where it does.
    std::vector<std::pair<std::string, std::string_view>> named_fields() const;
    /// Throws Error, with the nearest name, for one of those that no routine of these games has.
    void require_known(const std::set<const Game*>& games) const;
};

inline constexpr std::string_view too_little_compared = "that is too little for a pass, unless you give --allow-skips";

struct DeviationUse {
    std::uint64_t applied = 0;  ///< Calls or frames of its case on which its condition held,
    std::uint64_t needed = 0;   ///< and those of them on which it let a difference pass.

    /// Such a deviation fails the run.
    bool no_longer_needed() const { return applied != 0 && needed == 0; }
};

/// What was let pass, or never looked at. Every report lists it.
struct Allowances {
    std::set<std::string> not_compared;    ///< Fields, and `exit`.
    std::set<std::string> close;           ///< Fields that differed within their tolerance.
    std::vector<DeviationUse> deviations;  ///< As in Leniency; it may be shorter.
    /// Frames and calls that a side was not given, by the first feature that it lacks for each.
    std::map<std::string, std::uint64_t> lacking;

    std::uint64_t all_lacking() const;
    void add(const Allowances& other);
    /// No tolerance or deviation was needed.
    bool exact() const;
    bool has_needless_deviation() const;
};

}  // namespace lockstep
