// Counts a pair's columns with vectors, and asks the game only about those that could be a better witness.
#pragma once

#include <array>
#include <optional>
#include <vector>

#include "sm64/scan/pedro/pair.hpp"
#include "sm64/scan/queries.hpp"

namespace lockstep::scan {

class PairScanner {
public:
    explicit PairScanner(const Queries& queries) : queries_(queries) {}

    /// Nothing if the pair has no gap after all. `known` is its row from elsewhere, or null.
    std::optional<PedroSpot> scan(const Pair& pair, const PedroSpot* known);

    /// A rival's columns in one row.
    struct Rival {
        const sm64::Surface* surface;
        Span span;
        bool same_list;
    };

private:
    /// A mark for each column of a row, and for a margin on both sides. Outside `span` they are all `no_gap`.
    struct Row {
        std::vector<float> marks;
        int origin = 0;
        Span span;

        void reset(Span columns);
        float* at(int x) { return &marks[as_unsigned(x - origin)]; }
    };

    Row& row(int z) {
        return rows_[as_unsigned(z + sm64::World::cell_size * sm64::World::cells_across) % rows_.size()];
    }
    float mark_of(Column column) { return *row(column.z).at(column.x); }

    void mark_row(int z);
    void mark_with_vectors(int z);
    void look_for_witness(int z);
    bool may_be_better(Column column);

    const Queries& queries_;
    const Pair* pair_ = nullptr;
    std::array<Row, 4> rows_;
    std::vector<Rival> floor_rivals_;
    std::vector<Rival> ceil_rivals_;
    std::optional<PedroSpot> best_;
    std::uint64_t columns_ = 0;
};

}  // namespace lockstep::scan
