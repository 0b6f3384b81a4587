// What two sides did around a difference, for a page to show. No verdict rests on it.
#pragma once

#include <array>
#include <optional>
#include <string>
#include <vector>

#include "formats/cell.hpp"
#include "model/game.hpp"

namespace lockstep {

struct FilmColumn {
    std::string name;
    const Field* field = nullptr;  ///< Null if its type is not known.
};

/// One side's row, as it gave it: no tolerance or deviation is applied.
struct Cells {
    std::vector<std::optional<Number>> values;  ///< By column; nothing where it reports none. Empty without a row.
    std::string exit;                           ///< Unless it is the usual one.
};

struct FilmRow {
    Value frame = 0;
    std::optional<Input> input;
    Cells original;
    Cells port;
};

struct Film {
    static constexpr std::size_t frames_before = 600;  ///< A difference.
    static constexpr std::size_t frames_after = 300;

    const Game* game = nullptr;  ///< Null for traces of no known game.
    World world;
    bool is_call = false;  ///< Then row 0 is before it, and row 1 after.
    std::vector<FilmColumn> columns;
    std::vector<FilmRow> rows;
    std::uint64_t earlier_rows = 0;  ///< That are left out.
    bool goes_on = false;            ///< Later rows are left out.
    bool cut_short = false;          ///< A side failed, as a note says.
    std::vector<std::string> notes;
};

}  // namespace lockstep
