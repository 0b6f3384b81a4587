// Collects a film's rows from the results of sides.
#pragma once

#include "check/difference.hpp"
#include "check/film.hpp"

namespace lockstep {

class Reel {
public:
    /// Of the `slots`, it keeps the scalars and the elements of arrays that the difference names, which may be null.
    Reel(Film film, const Fields& fields, std::span<const std::size_t> slots, const Difference* difference,
         Range frames);

    bool wants(std::size_t frame) const { return static_cast<Value>(frame) <= frames_.high; }
    /// A side that has no such frame is null.
    void add(std::size_t frame, const Input* input, const Result* original, const Result* port);

    /// Calls `shoot`, which adds the rows and returns whether there are more. A side that fails once the difference is
    /// in the film only ends it.
    Film run(const std::function<bool()>& shoot);

private:
    Take take_of(const Result* result, std::size_t side);
    bool shows_the_difference() const;

    Film film_;
    const Difference* difference_;
    Range frames_;
    std::vector<std::size_t> slots_;  ///< By column.
    std::array<std::optional<std::vector<std::size_t>>, 2> omitted_;
};

/// The frames of a film around a difference.
Range frames_around(const Difference& difference);

}  // namespace lockstep
