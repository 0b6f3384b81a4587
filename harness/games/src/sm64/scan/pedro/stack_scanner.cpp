// The vectors make the same searches as brute force, and stop where it does, so no mesh can make them do more.
#include <map>

#include "sm64/scan/definitions.hpp"
#include "sm64/scan/lanes.hpp"
#include "sm64/scan/pedro/scanners.hpp"

namespace lockstep::scan {
namespace {

using sm64::SurfaceKind;

/// Surfaces of one group are solid together. Each object that is solid only at times has a group of its own after
/// these.
constexpr std::size_t of_level = 0;
constexpr std::size_t of_steady_objects = 1;
constexpr std::size_t steady_groups = 2;

struct Layer {
    const Piece* piece;
    std::size_t group;
    int row = std::numeric_limits<int>::min();  ///< The one that `span` is of.
    Span span;
    PedroSpot* latest = nullptr;  ///< Of a floor: the row that it was last counted in.

    const Facet& facet() const { return *piece->facet; }
};

/// By owner, in the game's order.
using Lists = std::array<std::vector<Layer*>, 2>;

/// A gap in a column. `closed` says that Mario, at the floor's height in the next column, has no room in this one.
struct Gap {
    Layer* floor;
    sm64::SurfaceId ceil;
    bool hidden;  ///< From the floor's own height another floor is found.
    bool closed;
};

struct Hits {
    Lanes surface;  ///< Ids are small enough for a float.
    Lanes height;
};

/// Object::is_solid_for.
Mask is_solid(const sm64::Object& object, const Lanes& x, const Lanes& y, const Lanes& z) {
    const sm64::Vec3& at = object.pose.position;
    const Lanes dx = Lanes(at.x.value()) - x;
    const Lanes dy = Lanes(at.y.value()) - y;
    const Lanes dz = Lanes(at.z.value()) - z;
    return xsimd::sqrt(dx * dx + dy * dy + dz * dz) < Lanes(object.collision_distance.value());
}

class StackScanner {
public:
    StackScanner(const Queries& queries, const Region& region, Tally<PedroSpot>& spots)
        : queries_(queries), area_(region.area), spots_(spots) {
        const Interval heights = heights_of(region.floors).widened(height_slack);
        floors_ = layers_of(region.floors, heights);
        ceilings_ = layers_of(region.ceilings, heights);
        for (Layer& ceil : ceilings_) {
            ceiling_lists_[std::min(ceil.group, of_steady_objects)].push_back(&ceil);
        }
        for (Row& row : rows_) {
            row.resize(as_unsigned(area_.x.size() + 2));
        }
    }

    /// A row's witnesses are chosen once the rows on both sides of it are known.
    void scan(const Method& method) {
        find_gaps(area_.z.first);
        for (int z = area_.z.first; z <= area_.z.last; ++z) {
            method.poll();
            find_gaps(z + 1);
            for (int x = area_.x.first; x <= area_.x.last; ++x) {
                for (const Gap& gap : gaps_in({x, z})) {
                    add({x, z}, gap);
                }
            }
        }
        queries_.add_work(tests_);
    }

private:
    using Row = std::vector<std::vector<Gap>>;

    std::vector<Layer> layers_of(std::span<const Piece> pieces, Interval heights) {
        std::vector<Layer> layers;
        for (const Piece& piece : pieces) {
            const sm64::Object* object = piece.facet->object;
            const Solid solid = solidity(object, area_, heights);
            if (solid == Solid::always) {
                layers.push_back({&piece, object == nullptr ? of_level : of_steady_objects});
            } else if (solid == Solid::at_times) {
                layers.push_back({&piece, groups_.try_emplace(object, steady_groups + groups_.size()).first->second});
            }
        }
        return layers;
    }

    /// In the order of their floors.
    std::vector<Gap>& gaps_in(Column column) {
        return rows_[as_unsigned(column.z - area_.z.first + 1) % rows_.size()]
                    [as_unsigned(column.x - area_.x.first + 1)];
    }

    void find_gaps(int z) {
        for (int x = area_.x.first; x <= area_.x.last; ++x) {
            gaps_in({x, z}).clear();
        }
        for (int x = area_.x.first; x <= area_.x.last && z <= area_.z.last; x += lane_count) {
            first_ = {x, z};
            x_ = counting_from(x);
            z_ = in_all_lanes(z);
            choose_floors();
            for (const auto& list : floor_lists_) {
                for (Layer* floor : list) {
                    if (!floor->facet().redirects_queries()) {
                        find_gaps_over(*floor);
                    }
                }
            }
        }
    }

    /// Whether it has any of the columns that the vectors are at.
    bool is_here(Layer& layer) {
        ++tests_;
        if (layer.row != first_.z) {
            layer.row = first_.z;
            layer.span = layer.piece->row(first_.z);
        }
        return !(layer.span & Span{first_.x, first_.x + lane_count - 1}).empty();
    }

    /// Leaves out each floor that is never in reach without an earlier one of its list.
    void choose_floors() {
        lowest_reach_.assign(steady_groups + groups_.size(), Lanes(std::numeric_limits<float>::infinity()));
        for (auto& list : floor_lists_) {
            list.clear();
        }
        for (Layer& floor : floors_) {
            if (!is_here(floor)) {
                continue;
            }
            const std::size_t owner = std::min(floor.group, of_steady_objects);
            const Lanes reach = rounded_up(height_on(*floor.facet().surface, x_, z_) - height_slack);
            Lanes& lowest = lowest_reach_[floor.group];
            const Mask shows = within(x_, floor.span) & (reach < xsimd::min(lowest, lowest_reach_[owner]));
            if (xsimd::any(shows)) {
                lowest = xsimd::select(shows, reach, lowest);
                floor_lists_[owner].push_back(&floor);
            }
        }
    }

    template <SurfaceKind kind>
    Hits first_in(const std::vector<Layer*>& list, const Lanes& y, const Lanes& mario_y, Mask sought) {
        constexpr bool is_floor = kind == SurfaceKind::floor;
        Hits hits{in_all_lanes(sm64::no_surface), Lanes(is_floor ? sm64::no_floor_height : sm64::no_ceil_height)};
        for (auto next = list.begin(); next != list.end() && xsimd::any(sought); ++next) {
            Layer& layer = **next;
            if (!is_here(layer)) {
                continue;
            }
            const Lanes height = height_on(*layer.facet().surface, x_, z_);
            Mask found =
                sought & within(x_, layer.span) & (is_floor ? y >= height - height_slack : y <= height + height_slack);
            if (layer.group >= steady_groups) {
                found = found & is_solid(*layer.facet().object, x_, mario_y, z_);
            }
            hits = {xsimd::select(found, in_all_lanes(layer.facet().id), hits.surface),
                    xsimd::select(found, height, hits.height)};
            sought = sought & ~found;
        }
        return hits;
    }

    /// find_floor or find_ceil from `y`, in the lanes that are sought, with Mario in the same column.
    template <SurfaceKind kind>
    Hits find(const Lanes& y, const Lanes& mario_y, const Mask& sought) {
        const Lists& lists = kind == SurfaceKind::floor ? floor_lists_ : ceiling_lists_;
        const Hits level = first_in<kind>(lists[0], y, mario_y, sought);
        const Hits objects = first_in<kind>(lists[1], y, mario_y, sought);
        const Mask nearer = kind == SurfaceKind::floor ? objects.height > level.height : objects.height < level.height;
        return {xsimd::select(nearer, objects.surface, level.surface),
                xsimd::select(nearer, objects.height, level.height)};
    }

    /// Where the same objects are solid at every height from `low` to `high`.
    Mask is_steady(const Lanes& low, const Lanes& high) {
        Mask steady(true);
        tests_ += groups_.size();
        for (const auto& [object, group] : groups_) {
            const Lanes nearest = xsimd::min(xsimd::max(Lanes(object->pose.position.y.value()), low), high);
            const Mask always = is_solid(*object, x_, low, z_) & is_solid(*object, x_, high, z_);
            steady = steady & (always | ~is_solid(*object, x_, nearest, z_));
        }
        return steady;
    }

    void find_gaps_over(Layer& floor) {
        const Facet& facet = floor.facet();
        const Lanes height = height_on(*facet.surface, x_, z_);
        const auto is_found_from = [&](const Lanes& y, const Mask& sought) {
            return sought & (find<SurfaceKind::floor>(y, height, sought).surface == in_all_lanes(facet.id));
        };
        Mask gap = within(x_, floor.span);
        if (floor.group >= steady_groups) {
            gap = gap & is_solid(*facet.object, x_, height, z_);
        }
        // Going up only brings more floors within reach, so the lowest height that reaches this one is the best.
        gap = is_found_from(rounded_up(height - height_slack), gap);
        const Hits ceil = find<SurfaceKind::ceiling>(truncated(height + ceiling_search_rise), height, gap);
        gap = gap & (ceil.surface >= Lanes(0.0F)) & (ceil.height - height <= Lanes(mario_height));
        if (!xsimd::any(gap)) {
            return;
        }
        const Mask open = is_found_from(truncated(height), gap);
        const float step = facet.step_height();
        // From the next column, a floor too steep may be out of reach.
        Mask closed = is_found_from(height + step, open & Mask(step < height_slack));
        if (xsimd::any(closed)) {
            closed = closed & is_steady(height - step, height + step);
        }
        const auto ceilings = each_lane(xsimd::select(gap, ceil.surface, in_all_lanes(sm64::no_surface)));
        const auto opens = each_lane(open);
        const auto closeds = each_lane(closed);
        for (std::size_t lane = 0; lane < ceilings.size(); ++lane) {
            if (ceilings[lane] >= 0) {
                gaps_in({first_.x + static_cast<int>(lane), first_.z})
                    .push_back(
                        {&floor, static_cast<sm64::SurfaceId>(ceilings[lane]), opens[lane] == 0, closeds[lane] != 0});
            }
        }
    }

    /// The highest that the column may turn out to have.
    PedroKind best_kind(Column column, const Gap& gap) {
        const auto is_closed = [&](Column neighbour) {
            const std::vector<Gap>& gaps = gaps_in(neighbour);
            const auto same = std::ranges::lower_bound(gaps, gap.floor, {}, &Gap::floor);
            return same != gaps.end() && same->floor == gap.floor && same->closed;
        };
        if (gap.hidden) {
            return PedroKind::gap;
        }
        return std::ranges::all_of(column.neighbours(), is_closed) ? PedroKind::step : PedroKind::hover;
    }

    void add(Column column, const Gap& gap) {
        const Facet& floor = gap.floor->facet();
        PedroSpot*& known = gap.floor->latest;
        if (known == nullptr || known->ceil != gap.ceil) {
            known = spots_.find({.floor = floor.id, .ceil = gap.ceil});
        }
        if (known != nullptr && !(would_replace(*known, column, PedroKind::hover) &&
                                  would_replace(*known, column, best_kind(column, gap)))) {
            ++known->columns;
        } else if (gap.hidden) {
            spots_.add(expected_spot(queries_, column, floor.id, gap.ceil));
        } else {
            const float height = height_on(*floor.surface, column);
            spots_.add(graded(queries_, {.floor = floor.id,
                                         .ceil = gap.ceil,
                                         .column = column,
                                         .floor_height = height,
                                         .ceil_height = height_on(queries_.world().surface(gap.ceil), column),
                                         .from = column,
                                         .columns = 1}));
        }
    }

    Lanes x_ = in_all_lanes(0);
    Lanes z_ = in_all_lanes(0);
    Column first_;  ///< Of the columns that the vectors are at.
    const Queries& queries_;
    Area area_;
    Tally<PedroSpot>& spots_;
    std::map<const sm64::Object*, std::size_t> groups_;  ///< Of those that are solid only at times.
    std::vector<Layer> floors_;
    std::vector<Layer> ceilings_;
    Lists floor_lists_;  ///< Only those that can be found where the vectors are.
    Lists ceiling_lists_;
    std::vector<Lanes> lowest_reach_;  ///< By group.
    std::array<Row, 3> rows_;          ///< With an empty column at each end.
    std::size_t tests_ = 0;
};

}  // namespace

// An intangible floor sends the query 200 lower. That is the only way to find another, which must be within reach from
// there, and it changes what an object's floor must beat.
bool can_scan_stack(std::span<const Piece> floors) {
    std::vector<Piece> intangible;
    std::ranges::copy_if(floors, std::back_inserter(intangible),
                         [](const Piece& floor) { return floor.facet->redirects_queries(); });
    const Interval heights = heights_of(intangible);
    return heights_of(floors).within({-plain_heights, plain_heights}) &&
           (intangible.empty() ||
            (heights.high - heights.low < 200 - height_slack - 2 && floors.back().facet->object == nullptr));
}

void scan_stack(const Queries& queries, const Region& region, const Method& method, Tally<PedroSpot>& spots) {
    StackScanner(queries, region, spots).scan(method);
}

}  // namespace lockstep::scan
