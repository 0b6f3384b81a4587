// Collects a film's rows from the results of sides.
#pragma once

#include "check/difference.hpp"
#include "check/film.hpp"

namespace lockstep {

class FilmBuilder {
public:
    /// Of the `slots`, it keeps the scalars and the elements of arrays that the difference names, which may be null.
    FilmBuilder(Film film, const Fields& fields, std::span<const std::size_t> slots, const Difference* difference,
                Value first_frame);

    /// A side that has no such frame is null.
    void add(std::size_t frame, const std::optional<Input>& input, const Result* original, const Result* port);

    /// Calls `add_rows`, which adds the rows and returns whether there are more. A side that fails once the difference
    /// is in the film only ends it.
    Film run(const std::function<bool()>& add_rows);

private:
    Cells cells_of(const Result* result, std::size_t side);
    bool shows_the_difference() const;

    Film film_;
    const Difference* difference_;
    Value first_frame_;
    std::vector<std::size_t> slots_;  ///< By column.
    std::array<std::optional<std::vector<std::size_t>>, 2> omitted_;
};

}  // namespace lockstep
