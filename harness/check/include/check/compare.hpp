// Compares two traces on the columns that they share, reading each once and keeping only a few rows.
#pragma once

#include <filesystem>
#include <limits>
#include <optional>

#include "check/film.hpp"
#include "check/leniency.hpp"
#include "formats/cell.hpp"
#include "model/game.hpp"

namespace lockstep {

/// Reads a column, or one bit of it, under another name.
struct ColumnMap {
    std::string column;
    std::optional<unsigned> bit;
    std::string field;
};

/// Which files hold bare hex. `whichever` is each that looks it, or both if neither does.
enum class HexFiles { unstated, whichever, original, port, both, none };

struct CompareOptions {
    const Game* game = nullptr;
    std::vector<ColumnMap> maps;
    Range frames{0, std::numeric_limits<Value>::max()};
    Value offset = 0;
    HexFiles hex = HexFiles::unstated;
    Leniency leniency;
    bool film = false;  ///< Keeps the rows around the first difference, or else the last rows.
};

struct ComparedColumn {
    std::string name;
    const Field* field = nullptr;  ///< Null if its type is not known.
    std::uint64_t differing = 0;   ///< Frames.
    Value first_differing = 0;
    bool other_sign = false;  ///< An angle that a file wrote with another sign than the field has.
};

/// Frames are numbered as in the original, here and below. A row is empty if its file lacks that frame.
struct RowPair {
    Value frame = 0;
    std::vector<Number> original;
    std::vector<Number> port;

    bool whole() const { return !original.empty() && !port.empty(); }
};

struct TraceDifference {
    RowPair at;
    std::vector<std::size_t> columns;  ///< Those that differ there; none if a row is missing.
    std::vector<RowPair> leading;
    std::vector<RowPair> following;
    std::vector<std::string> hints;
};

struct ComparedFile {
    std::string name;
    bool hex = false;
    std::optional<Range> frames;  ///< The first and last that were read, by its own numbers.
    std::uint64_t rows = 0;
    std::uint64_t left_by_offset = 0;  ///< Rows that the offset leaves without a partner.
    std::uint64_t unpaired = 0;        ///< Any other such rows.
    std::vector<std::string> own_columns;
};

struct TraceComparison {
    const Game* game = nullptr;  ///< That gave the types.
    bool paired_by_frame = false;
    ComparedFile original;
    ComparedFile port;
    std::vector<ComparedColumn> columns;
    std::uint64_t frames = 0;  ///< Pairs of rows compared.
    std::uint64_t differing = 0;
    Allowances allowances;
    std::optional<TraceDifference> difference;  ///< The first.
    std::optional<Film> film;
};

/// Throws Error for a damaged file, even past the first difference, and if nothing could be compared.
TraceComparison compare_traces(const std::filesystem::path& original, const std::filesystem::path& port,
                               std::span<const Game> games, const CompareOptions& options);

}  // namespace lockstep
