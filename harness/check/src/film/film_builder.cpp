#include "film/film_builder.hpp"

#include <algorithm>

#include <fmt/ranges.h>

namespace lockstep {
namespace {

constexpr std::size_t most_elements = 32;

}  // namespace

FilmBuilder::FilmBuilder(Film film, const Fields& fields, std::span<const std::size_t> slots,
                         const Difference* difference, Value first_frame)
    : film_(std::move(film)), difference_(difference), first_frame_(first_frame) {
    std::size_t elements = 0;
    std::vector<std::string_view> partial_arrays;
    for (const std::size_t slot : slots) {
        const Field& field = fields.owner_of(slot);
        std::string name = fields.slot_name(slot);
        const bool differs =
            difference != nullptr && std::ranges::count(difference->fields, name, &FieldDifference::name) != 0;
        if (field.count == 1 || ((differs || field.count <= most_elements / 4) && elements++ < most_elements)) {
            slots_.push_back(slot);
            film_.columns.push_back({std::move(name), &field});
        } else if (std::ranges::count(partial_arrays, field.name) == 0) {
            partial_arrays.emplace_back(field.name);
        }
    }
    if (!partial_arrays.empty()) {
        film_.notes.push_back(fmt::format("Left out of the table: {}{}.", fmt::join(partial_arrays, ", "),
                                          difference == nullptr ? "" : ", but for the first elements to differ"));
    }
}

void FilmBuilder::add(std::size_t frame, const std::optional<Input>& input, const Result* original,
                      const Result* port) {
    if (static_cast<Value>(frame) < first_frame_) {
        ++film_.earlier_rows;
        return;
    }
    film_.rows.push_back({static_cast<Value>(frame), input, cells_of(original, 0), cells_of(port, 1)});
}

Cells FilmBuilder::cells_of(const Result* result, std::size_t side) {
    Cells cells;
    if (result == nullptr) {
        return cells;
    }
    if (!result->outcome.goes_on()) {
        cells.exit = result->outcome.exit;
    }
    if (result->outcome.omitted != nullptr && !omitted_.at(side)) {
        omitted_.at(side) = *result->outcome.omitted;
    }
    if (result->outcome.completed()) {
        for (const std::size_t slot : slots_) {
            cells.values.emplace_back(Number{result->state[slot]});
        }
    }
    return cells;
}

bool FilmBuilder::shows_the_difference() const {
    if (difference_ == nullptr) {
        return true;
    }
    const auto frame = static_cast<Value>(difference_->frame.value_or(1));
    const auto row = std::ranges::find(film_.rows, frame, &FilmRow::frame);
    if (row == film_.rows.end()) {
        return false;
    }
    return std::ranges::all_of(difference_->fields, [&](const FieldDifference& field) {
        const auto column = static_cast<std::size_t>(std::ranges::find(film_.columns, field.name, &FilmColumn::name) -
                                                     film_.columns.begin());
        const auto has = [&](const Cells& cells, Value value) {
            return !cells.values.empty() && cells.values[column] == Number{value};
        };
        return column == film_.columns.size() || (has(row->original, field.original) && has(row->port, field.port));
    });
}

Film FilmBuilder::run(const std::function<bool()>& add_rows) {
    try {
        film_.goes_on = add_rows();
    } catch (const Error& error) {
        if (!shows_the_difference()) {
            throw;
        }
        film_.cut_short = true;
        film_.notes.push_back(fmt::format("Play past the difference ended with: {}", error.what()));
    }
    if (!shows_the_difference()) {
        throw Error("run once more, the sides did not give the same values");
    }
    // Only a port's first frame shows which fields it reports, so the start is put right here too.
    for (std::size_t side = 0; side < omitted_.size(); ++side) {
        const std::vector<std::size_t> omitted = omitted_.at(side).value_or(std::vector<std::size_t>());
        for (FilmRow& row : std::span(film_.rows).subspan(film_.is_call ? 1 : 0)) {
            auto& values = (side == 0 ? row.original : row.port).values;
            for (std::size_t column = 0; column < values.size(); ++column) {
                if (std::ranges::count(omitted, slots_[column]) != 0) {
                    values[column].reset();
                }
            }
        }
    }
    return std::move(film_);
}

}  // namespace lockstep
