#include "pedro/pair.hpp"

#include <cmath>

#include "pedro/definition.hpp"

namespace lockstep::scan {
namespace {

/// More than the rounding of any sum or difference of plain heights.
constexpr double rounding = 0.01;

/// The search starts from the floor + 80, truncated, and reaches 78 down: so a ceiling is more than 1 above its floor.
constexpr double least_gap = ceiling_search_rise - 1 - height_slack - rounding;
constexpr double greatest_gap = mario_height + rounding;

/// All the gaps that a height that wraps can give.
constexpr double least_wrapped_gap = -1e9;

/// Those that come before `own` in its list, or are in the other list, and may be `rise` above the floor.
std::vector<const Piece*> rivals_of(const Piece& own, std::span<const Piece> pieces, const Pair& pair,
                                    const Outline& outline, Interval rise) {
    std::vector<const Piece*> rivals;
    for (const Piece& piece : pieces) {
        const Facet& facet = *piece.facet;
        if ((facet.owner == own.facet->owner && &piece >= &own) || (piece.bounds & pair.bounds).empty()) {
            continue;
        }
        Outline shared = outline;
        shared.cut(facet.edges);
        if (shared.range_of(facet.height - pair.floor->height)
                .widened(facet.error + pair.floor->error)
                .overlaps(rise)) {
            rivals.push_back(&piece);
        }
    }
    return rivals;
}

/// An intangible floor of the level sends a query to a lower height. That hides a floor behind it in the same list as
/// any other floor would, but it is the only way to find an intangible one, and it changes what an object's must beat.
bool depends_on_intangible(const Pair& pair, std::span<const Piece> floors) {
    if (pair.floor->owner == sm64::Owner::level) {
        return pair.floor->is_intangible();
    }
    return std::ranges::any_of(floors, [&](const Piece& other) {
        return other.facet->is_intangible() && !(other.bounds & pair.bounds).empty();
    });
}

}  // namespace

std::optional<Pair> pair_of(const Piece& floor, const Piece& ceil, std::span<const Piece> floors,
                            std::span<const Piece> ceilings) {
    const bool plain = floor.heights.within({-plain_heights, plain_heights});
    const Interval gaps{plain ? least_gap : least_wrapped_gap, greatest_gap};
    const Area shared = floor.bounds & ceil.bounds;
    if (shared.empty() ||
        !gaps.overlaps({ceil.heights.low - floor.heights.high, ceil.heights.high - floor.heights.low})) {
        return std::nullopt;
    }
    Pair pair{.floor = floor.facet, .ceil = ceil.facet};
    const Linear gap = pair.ceil->height - pair.floor->height;
    const Interval band = gaps.widened(pair.floor->error + pair.ceil->error);
    pair.limits = {gap.at_least(band.low), gap.at_most(band.high), pair.floor->edges[0], pair.floor->edges[1],
                   pair.floor->edges[2],   pair.ceil->edges[0],    pair.ceil->edges[1],  pair.ceil->edges[2]};
    Outline outline(shared);
    outline.cut(pair.limits);
    pair.bounds = outline.bounds();
    if (pair.bounds.empty()) {
        return std::nullopt;
    }
    const double slope = std::max(std::abs(pair.floor->height.per_x), std::abs(pair.floor->height.per_z));
    pair.step_height = static_cast<float>(slope + 2 * pair.floor->error + 1 + rounding);

    constexpr double far = 1e9;
    pair.floor_rivals = rivals_of(floor, floors, pair, outline, {-far, height_slack + pair.step_height + rounding});
    pair.ceil_rivals = rivals_of(ceil, ceilings, pair, outline, {least_gap, far});
    pair.irregular = depends_on_intangible(pair, floors) ||
                     !outline.range_of(pair.floor->height).within({-plain_heights, plain_heights});
    return pair;
}

}  // namespace lockstep::scan
