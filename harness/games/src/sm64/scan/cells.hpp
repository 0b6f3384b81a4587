// A scan works on each of the game's cells alone, and adds up the rows.
#pragma once

#include <map>
#include <utility>
#include <vector>

#include "model/in_order.hpp"
#include "sm64/scan/finders.hpp"

namespace lockstep::scan {

inline constexpr std::array owners{sm64::Owner::level, sm64::Owner::objects};

struct Cell {
    int x;
    int z;

    /// The column must be on the map.
    static constexpr Cell of(Column column) {
        using sm64::World;
        return {(column.x + World::boundary) / World::cell_size, (column.z + World::boundary) / World::cell_size};
    }

    constexpr Area area() const {
        constexpr auto span = [](int index) {
            const int first = index * sm64::World::cell_size - sm64::World::boundary;
            return Span{first, first + sm64::World::cell_size - 1};
        };
        return Area{span(x), span(z)} & whole_map;
    }

    bool has_any(const sm64::World& world, sm64::SurfaceKind kind) const {
        return std::ranges::any_of(owners, [&](auto owner) { return !world.cell_list(kind, x, z, owner).empty(); });
    }
};

inline std::vector<Cell> cells_touching(const Area& area) {
    const Area inside = area & whole_map;
    std::vector<Cell> cells;
    if (!inside.empty()) {
        const Cell first = Cell::of({inside.x.first, inside.z.first});
        const Cell last = Cell::of({inside.x.last, inside.z.last});
        for (int z = first.z; z <= last.z; ++z) {
            for (int x = first.x; x <= last.x; ++x) {
                cells.push_back({x, z});
            }
        }
    }
    return cells;
}

/// Rows with the same key become one, with the best witness and the sum of the counts, in whatever order they come.
template <class Row>
class Tally {
public:
    void add(Row row) {
        const auto [place, is_new] = rows_.try_emplace(key_of(row), row);
        if (is_new) {
            return;
        }
        Row& kept = place->second;
        if (rank_of(row) != rank_of(kept) ? rank_of(row) > rank_of(kept) : row.column.comes_before(kept.column)) {
            std::swap(row, kept);
        }
        kept.columns += row.columns;
        if constexpr (requires { row.blocking; }) {
            kept.blocking += row.blocking;
        }
    }

    /// The row so far with the same key, or null.
    Row* find(const Row& row) {
        const auto place = rows_.find(key_of(row));
        return place == rows_.end() ? nullptr : &place->second;
    }

    std::size_t size() const { return rows_.size(); }

    std::vector<Row> rows() const {
        std::vector<Row> rows;
        rows.reserve(rows_.size());
        for (const auto& entry : rows_) {
            rows.push_back(entry.second);
        }
        return rows;
    }

private:
    using Key = std::pair<int, int>;

    static Key key_of(const PedroSpot& spot) { return {spot.floor, spot.ceil}; }
    static Key key_of(const InvisibleWall& wall) { return {static_cast<int>(wall.kind), wall.triangle}; }
    static PedroKind rank_of(const PedroSpot& spot) { return spot.kind; }
    static bool rank_of(const InvisibleWall& wall) { return wall.blocking != 0; }

    std::map<Key, Row> rows_;
};

/// `scan_cell(cell, area, tally)` adds the rows of `area`, which lies within the cell.
template <class Row, class ScanCell>
std::vector<Row> scan_cells(const Method& method, const ScanCell& scan_cell) {
    const std::vector<Cell> cells = cells_touching(method.area);
    const auto area_of = [&](std::size_t job) { return cells[job].area() & method.area; };
    const auto worker = [&](std::size_t job) {
        Tally<Row> tally;
        scan_cell(cells[job], area_of(job), tally);
        return tally.rows();
    };
    Tally<Row> all;
    std::size_t done = 0;
    std::uint64_t columns = 0;
    run_in_order(
        cells.size(), method.threads, [&] { return worker; },
        [&](const std::vector<Row>& rows) {
            for (const Row& row : rows) {
                all.add(row);
            }
            columns += as_unsigned(area_of(done++).columns());
            if (method.progress) {
                method.progress(static_cast<double>(done) / static_cast<double>(cells.size()), columns, all.size());
            }
            return true;
        });
    return all.rows();
}

}  // namespace lockstep::scan
