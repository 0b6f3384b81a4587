#include "sm64/scan/pedro/definition.hpp"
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

/// Lists the pairs of an area, and gives up as soon as they prove a poor way to scan it.
class Pairing {
public:
    Pairing(const Area& area, std::span<const Piece> floors, std::span<const Piece> ceilings)
        : floors_(floors),
          ceilings_(ceilings),
          most_effort_(clip_effort * 128 + as_unsigned(area.columns()) / 2),
          most_tests_(as_unsigned(area.columns()) * (4 + floors.size())) {}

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

}  // namespace

std::optional<std::vector<Pair>> few_pairs(const Queries& queries, const Area& area, std::span<const Piece> floors,
                                           std::span<const Piece> ceilings) {
    if (floors.empty() || ceilings.empty() || !may_have_gap(heights_of(floors), heights_of(ceilings))) {
        return std::vector<Pair>();
    }
    Pairing pairing(area, floors, ceilings);
    auto pairs = pairing.pairs();
    queries.add_work(pairing.clips());
    return pairs;
}

}  // namespace lockstep::scan
