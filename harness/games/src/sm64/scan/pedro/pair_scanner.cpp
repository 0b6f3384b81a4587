#include "sm64/scan/lanes.hpp"
#include "sm64/scan/pedro/definition.hpp"
#include "sm64/scan/pedro/scanners.hpp"

namespace lockstep::scan {
namespace {

using sm64::SurfaceKind;

/// A rival's columns in one row.
struct Rival {
    const sm64::Surface* surface;
    Span span;
    bool same_list;
};
using Rivals = std::vector<Rival>;

// What a column is to the pair.
constexpr float no_gap = 0;
constexpr float hidden = 1;  ///< A gap, but from the floor's own height another floor is found.
constexpr float open = 2;    ///< A gap that may be of any kind.
constexpr float closed = 3;  ///< As `open`, and Mario at the floor's height in the next column has no room in this one.

void gather(Rivals& rivals, const std::vector<const Piece*>& pieces, const Facet& own, Span span, int z) {
    rivals.clear();
    for (const Piece* piece : pieces) {
        if (const Span shared = piece->row(z) & span; !shared.empty()) {
            rivals.push_back({piece->facet->surface, shared, piece->facet->owner == own.owner});
        }
    }
}

/// The columns that the vectors are at.
struct Place {
    Span span;
    Lanes x;
    Lanes z;
};

/// Whether find_floor or find_ceil from `y` returns the surface at `height`, given that it is within reach.
template <SurfaceKind kind>
[[gnu::always_inline]] inline Mask is_found(const Facet& own, const Lanes& height, const Rivals& rivals,
                                            const Place& place, const Lanes& y) {
    constexpr bool is_floor = kind == SurfaceKind::floor;
    Mask first_in_list(true);
    Mask other_list_open(true);
    Lanes in_other_list(is_floor ? sm64::no_floor_height : sm64::no_ceil_height);
    for (const Rival& rival : rivals) {
        if ((rival.span & place.span).empty()) {
            continue;
        }
        const Lanes rival_height = height_on(*rival.surface, place.x, place.z);
        const Mask matches = within(place.x, rival.span) &
                             (is_floor ? y >= rival_height - height_slack : y <= rival_height + height_slack);
        if (rival.same_list) {
            first_in_list = first_in_list & ~matches;
        } else {
            in_other_list = xsimd::select(matches & other_list_open, rival_height, in_other_list);
            other_list_open = other_list_open & ~matches;
        }
    }
    // The nearer of the two lists' answers wins, and the level's wins a tie.
    const Lanes& lower = is_floor ? in_other_list : height;
    const Lanes& upper = is_floor ? height : in_other_list;
    return first_in_list & (own.owner == sm64::Owner::level ? lower <= upper : lower < upper);
}

/// A mark for each column of a row, and for a margin on both sides. Outside `span` they are all `no_gap`.
struct MarkedRow {
    std::vector<float> marks;
    int origin = 0;
    Span span;

    void reset(Span columns) {
        origin = columns.first - 1;
        marks.assign(as_unsigned(columns.size() + 2 + lane_count), no_gap);
        span = {};
    }

    float* at(int x) { return &marks[as_unsigned(x - origin)]; }
};

class PairScanner {
public:
    explicit PairScanner(const Queries& queries) : queries_(queries) {}

    /// Nothing if the pair has no gap after all. `known` is its row from elsewhere, or null.
    std::optional<PedroSpot> scan(const Pair& pair, const PedroSpot* known) {
        pair_ = &pair;
        // A witness that comes before all these columns leaves only the higher kinds to look for.
        const bool is_earlier =
            known != nullptr && known->column.comes_before({pair.bounds.x.first, pair.bounds.z.first});
        best_ = is_earlier ? std::optional(*known) : std::nullopt;
        columns_ = 0;
        for (MarkedRow& each : rows_) {
            each.reset(pair.bounds.x);
        }
        mark_row(pair.bounds.z.first);
        for (int z = pair.bounds.z.first; z <= pair.bounds.z.last; ++z) {
            mark_row(z + 1);
            look_for_witness(z);
        }
        if (best_) {
            best_->columns = columns_;
        }
        return best_;
    }

private:
    MarkedRow& row(int z) {
        return rows_[as_unsigned(z + sm64::World::cell_size * sm64::World::cells_across) % rows_.size()];
    }
    float mark_of(Column column) { return *row(column.z).at(column.x); }

    void mark_row(int z) {
        MarkedRow& marked = row(z);
        if (!marked.span.empty()) {
            std::fill_n(marked.at(marked.span.first), marked.span.size(), no_gap);
        }
        marked.span = pair_->bounds.z.contains(z) ? admitted_in_row(pair_->limits, pair_->bounds.x, z) : Span{};
        if (!marked.span.empty()) {
            mark_with_vectors(z);
        }
    }

    void mark_with_vectors(int z) {
        const Span span = row(z).span;
        const Facet& floor = *pair_->floor;
        const Facet& ceil = *pair_->ceil;
        gather(floor_rivals_, pair_->floor_rivals, floor, span, z);
        gather(ceil_rivals_, pair_->ceil_rivals, ceil, span, z);
        // Copies, which the compiler can keep in registers.
        const sm64::Surface floor_plane = *floor.surface;
        const sm64::Surface ceil_plane = *ceil.surface;
        const Lanes step_height(floor.step_height());
        // From the next column, a floor too steep may be out of reach.
        const Lanes best_mark(floor.step_height() < height_slack ? closed : open);

        Lanes count(0.0F);
        float* marks = row(z).at(span.first);
        for (int x = span.first; x <= span.last; x += lane_count, marks += lane_count) {
            const Place place{{x, x + lane_count - 1}, counting_from(x), in_all_lanes(z)};
            const Lanes height = height_on(floor_plane, place.x, place.z);
            const Lanes ceil_height = height_on(ceil_plane, place.x, place.z);
            const Lanes search_from = truncated(height + ceiling_search_rise);
            const auto floor_found_from = [&](const Lanes& y) {
                return is_found<SurfaceKind::floor>(floor, height, floor_rivals_, place, y);
            };
            // Going up only brings more rivals within reach, so the lowest height that reaches the floor is the best.
            const Mask gap = within(place.x, span) & (ceil_height - height <= Lanes(mario_height)) &
                             (search_from <= ceil_height + height_slack) &
                             is_found<SurfaceKind::ceiling>(ceil, ceil_height, ceil_rivals_, place, search_from) &
                             floor_found_from(rounded_up(height - height_slack));
            Lanes mark = best_mark;
            if (!floor_rivals_.empty()) {
                mark = xsimd::select(floor_found_from(height + step_height), mark, Lanes(open));
                mark = xsimd::select(floor_found_from(truncated(height)), mark, Lanes(hidden));
            }
            xsimd::select(gap, mark, Lanes(no_gap)).store_unaligned(marks);
            count += xsimd::select(gap, Lanes(1.0F), Lanes(0.0F));
        }
        columns_ += static_cast<std::uint64_t>(sum_of(count));
        queries_.add_work(as_unsigned(span.size() / lane_count + 1) *
                          (2 + 3 * floor_rivals_.size() + ceil_rivals_.size()));
    }

    void look_for_witness(int z) {
        const Span span = row(z).span;
        for (int first = span.first; first <= span.last && !(best_ && best_->kind == PedroKind::hover);
             first += lane_count) {
            const auto marks = [&](int right, int down) {
                return Lanes::load_unaligned(row(z + down).at(first + right));
            };
            Mask worth_asking = marks(0, 0) >= Lanes(best_ ? open : hidden);
            if (best_ && best_->kind >= PedroKind::step) {
                const Lanes least =
                    xsimd::min(xsimd::min(marks(-1, 0), marks(1, 0)), xsimd::min(marks(0, -1), marks(0, 1)));
                worth_asking = worth_asking & (least < Lanes(closed));
            }
            if (!xsimd::any(worth_asking)) {
                continue;
            }
            for (int x = first; x < first + lane_count; ++x) {
                if (!may_be_better({x, z})) {
                    continue;
                }
                const PedroSpot spot = expected_spot(queries_, {x, z}, pair_->floor->id, pair_->ceil->id);
                if (!best_ || spot.kind > best_->kind) {
                    best_ = spot;
                }
            }
        }
    }

    bool may_be_better(Column column) {
        if (!best_) {
            return mark_of(column) != no_gap;
        }
        if (mark_of(column) < open) {
            return false;
        }
        PedroSpot spot = *best_;
        spot.column = column;
        spot.floor_height = height_on(*pair_->floor->surface, column);
        const auto is_better_entry = [&](Column neighbour) {
            return mark_of(neighbour) != closed && kind_from(queries_, spot, neighbour) > spot.kind;
        };
        const Frame inside{queries_, column.at(spot.floor_height)};
        return (spot.kind == PedroKind::gap || std::ranges::any_of(column.neighbours(), is_better_entry)) &&
               step_can_reach(inside, inside.mario);
    }

    const Queries& queries_;
    const Pair* pair_ = nullptr;
    std::array<MarkedRow, 4> rows_;
    Rivals floor_rivals_;
    Rivals ceil_rivals_;
    std::optional<PedroSpot> best_;
    std::uint64_t columns_ = 0;
};

}  // namespace

void scan_pairs(const Queries& queries, std::span<const Pair> pairs, const Method& method, Tally<PedroSpot>& spots) {
    PairScanner scanner(queries);
    for (const Pair& pair : pairs) {
        method.poll();
        if (const auto spot = scanner.scan(pair, spots.find({.floor = pair.floor->id, .ceil = pair.ceil->id}))) {
            spots.add(*spot);
        }
    }
}

}  // namespace lockstep::scan
