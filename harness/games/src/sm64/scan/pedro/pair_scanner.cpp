#include "sm64/scan/definitions.hpp"
#include "sm64/scan/lanes.hpp"
#include "sm64/scan/pedro/scanners.hpp"

namespace lockstep::scan {
namespace {

/// The search starts from the floor + 80, truncated, and reaches 78 down: so a ceiling is more than 1 above its floor.
constexpr double least_gap = ceiling_search_rise - 1 - height_slack - height_rounding;
constexpr double greatest_gap = mario_height + height_rounding;

/// All the gaps that a height that wraps can give.
constexpr double least_wrapped_gap = -1e9;

Interval gaps_over(Interval floor) {
    return {floor.within({-plain_heights, plain_heights}) ? least_gap : least_wrapped_gap, greatest_gap};
}

bool may_have_gap(Interval floor, Interval ceil) {
    return gaps_over(floor).overlaps({ceil.low - floor.high, ceil.high - floor.low});
}

/// One floor and one ceiling, with all else that bears on the gap between them.
struct Pair {
    const Facet* floor;
    const Facet* ceil;
    Area bounds;
    std::array<Linear, 8> limits;  ///< They admit every column with a gap, and none outside either facet.
    /// The floors and ceilings that a query might return in place of these two, in the game's order.
    std::vector<const Piece*> floor_rivals;
    std::vector<const Piece*> ceil_rivals;
};

/// Lists the pairs that geometry does not show to be without a gap, and gives up as soon as they prove a poor way to
/// scan the region.
class Pairing {
public:
    explicit Pairing(const Region& region)
        : floors_(region.floors),
          ceilings_(region.ceilings),
          most_effort_(clip_effort * 128 + as_unsigned(region.area.columns()) / 2),
          most_tests_(as_unsigned(region.area.columns()) * (4 + region.floors.size())) {}

    std::optional<std::vector<Pair>> pairs() {
        constexpr std::size_t crowded = 16'384;  // Trying every pair would cost more than halving the area.
        const std::size_t combinations = floors_.size() * ceilings_.size();
        if (combinations > std::min(crowded, most_effort_)) {
            return std::nullopt;
        }
        effort_ = combinations;
        for (const Piece& floor : floors_) {
            for (const Piece& ceil : ceilings_) {
                add(floor, ceil);
                if (irregular_ || effort_ > most_effort_ || tests_ > most_tests_) {
                    return std::nullopt;
                }
            }
        }
        return std::move(pairs_);
    }

    std::size_t clips() const { return effort_ / clip_effort; }

private:
    /// Effort is in comparisons of two pieces' bounds.
    static constexpr std::size_t clip_effort = 32;

    void add(const Piece& floor, const Piece& ceil) {
        const Area shared = floor.bounds & ceil.bounds;
        if (shared.empty() || !may_have_gap(floor.heights, ceil.heights)) {
            return;
        }
        effort_ += 2 * clip_effort;
        Pair pair{.floor = floor.facet, .ceil = ceil.facet};
        const Linear gap = pair.ceil->height - pair.floor->height;
        const Interval band = gaps_over(floor.heights).widened(pair.floor->error + pair.ceil->error);
        pair.limits = {gap.at_least(band.low), gap.at_most(band.high), pair.floor->edges[0], pair.floor->edges[1],
                       pair.floor->edges[2],   pair.ceil->edges[0],    pair.ceil->edges[1],  pair.ceil->edges[2]};
        Outline outline(shared);
        outline.cut(pair.limits);
        pair.bounds = outline.bounds();
        if (pair.bounds.empty()) {
            return;
        }
        const Interval heights = outline.range_of(pair.floor->height);
        mario_heights_ = heights.widened(pair.floor->error + pair.floor->step_height());
        if (!may_be_solid(*pair.floor, pair) || !may_be_solid(*pair.ceil, pair)) {
            return;
        }
        irregular_ |= depends_on_intangible(pair) || !heights.within({-plain_heights, plain_heights});

        constexpr double far = 1e9;
        const double highest_rival = height_slack + pair.floor->step_height() + height_rounding;
        pair.floor_rivals = rivals_of(floor, floors_, pair, outline, {-far, highest_rival});
        pair.ceil_rivals = rivals_of(ceil, ceilings_, pair, outline, {least_gap, far});
        tests_ += as_unsigned(pair.bounds.columns()) * (1 + pair.floor_rivals.size() + pair.ceil_rivals.size());
        pairs_.push_back(std::move(pair));
    }

    /// For Mario on the pair's floor. A pair cannot be scanned alone if that varies.
    bool may_be_solid(const Facet& facet, const Pair& pair) {
        const Solid solid = solidity(facet.object, pair.bounds, mario_heights_);
        irregular_ |= solid == Solid::at_times;
        return solid != Solid::never;
    }

    /// Those that come before `own` in its list, or are in the other list, and may be `rise` above the floor.
    std::vector<const Piece*> rivals_of(const Piece& own, std::span<const Piece> pieces, const Pair& pair,
                                        const Outline& outline, Interval rise) {
        effort_ += pieces.size();
        std::vector<const Piece*> rivals;
        for (const Piece& piece : pieces) {
            const Facet& facet = *piece.facet;
            if ((facet.owner == own.facet->owner && &piece >= &own) || (piece.bounds & pair.bounds).empty()) {
                continue;
            }
            effort_ += clip_effort;
            Outline shared = outline;
            shared.cut(facet.edges);
            const Interval rises = shared.range_of(facet.height - pair.floor->height);
            if (rises.widened(facet.error + pair.floor->error).overlaps(rise) && may_be_solid(facet, pair)) {
                rivals.push_back(&piece);
            }
        }
        return rivals;
    }

    /// An intangible floor of the level sends a query to a lower height. That hides a floor behind it in the same list
    /// as any other floor would, but it is the only way to find an intangible one, and it changes what an object's
    /// must beat.
    bool depends_on_intangible(const Pair& pair) const {
        if (pair.floor->owner == sm64::Owner::level) {
            return pair.floor->redirects_queries();
        }
        return std::ranges::any_of(floors_, [&](const Piece& other) {
            return other.facet->redirects_queries() && !(other.bounds & pair.bounds).empty();
        });
    }

    std::span<const Piece> floors_;
    std::span<const Piece> ceilings_;
    std::size_t most_effort_;
    std::size_t most_tests_;  ///< Brute force tests every floor in every column, at least.
    std::size_t effort_ = 0;
    std::size_t tests_ = 0;  ///< Of a triangle in a column, in scanning the pairs.
    bool irregular_ = false;
    Interval mario_heights_{};
    std::vector<Pair> pairs_;
};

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
        const Span span = marked.span;
        if (span.empty()) {
            return;
        }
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
        float* marks = marked.at(span.first);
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

bool scan_pairs(const Queries& queries, const Region& region, const Method& method, Tally<PedroSpot>& spots) {
    const auto& [area, floors, ceilings] = region;
    if (floors.empty() || ceilings.empty() || !may_have_gap(heights_of(floors), heights_of(ceilings))) {
        return true;
    }
    Pairing pairing(region);
    const auto pairs = pairing.pairs();
    queries.add_work(pairing.clips());
    if (!pairs) {
        return false;
    }
    PairScanner scanner(queries);
    for (const Pair& pair : *pairs) {
        method.poll();
        if (const auto spot = scanner.scan(pair, spots.find({.floor = pair.floor->id, .ceil = pair.ceil->id}))) {
            spots.add(*spot);
        }
    }
    return true;
}

}  // namespace lockstep::scan
