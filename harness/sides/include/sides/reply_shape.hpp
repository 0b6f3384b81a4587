// Which fields a port reports. Its first reply for a routine fixes that, on every thread.
#pragma once

#include <atomic>
#include <mutex>
#include <span>
#include <vector>

#include "sides/repertoire.hpp"

namespace lockstep {

class ReplyShape {
public:
    ReplyShape(const Routine& routine, const Repertoire& repertoire)
        : routine_(routine), known_(routine.fields.where([&](const Field& one) { return repertoire.knows(one); })) {}

    const Routine& routine() const { return routine_; }
    /// The fields that the port is given. What it says of any other does not count.
    std::span<const Field* const> known() const { return known_; }

    /// Throws Error if the port says that it loaded a start as anything but what it was given.
    void require_loaded_as_given(std::span<const Value> given, std::span<const Value> loaded) const;

    /// Returns Outcome::omitted. Throws Error, with the cause alone, for a set of fields other than the first, or one
    /// with nothing that the routine writes.
    const std::vector<std::size_t>* accept(std::vector<const Field*> reported);

private:
    void fix(const std::vector<const Field*>& reported);

    const Routine& routine_;
    std::vector<const Field*> known_;
    std::mutex mutex_;
    std::atomic<bool> is_fixed_ = false;  ///< After which the two below no longer change.
    std::vector<const Field*> fixed_;
    std::vector<std::size_t> omitted_;
};

/// The routine's own text for an exit that a port names. Throws Error for one that it does not have.
std::string_view known_exit(const Routine& routine, std::string_view name);

}  // namespace lockstep
