#include "games/sm64/batch.hpp"

#include <algorithm>
#include <stdexcept>

#include <fmt/format.h>

#include "chunk.hpp"

namespace lockstep::batch {
namespace {

using sm64::SurfaceHit;
using sm64::SurfaceKind;
using Search = void (*)(const Chunk&, Matches&);

#ifdef __x86_64__
constexpr Search avx2_search = search_with_avx2;
#else
constexpr Search avx2_search = nullptr;
#endif

template <SurfaceKind kind>
class Batch {
public:
    Batch(const sm64::World& world, Points points, std::span<SurfaceHit> hits)
        : world_(world), points_(points), hits_(hits) {}

    void run(Vectors vectors) {
        if (points_.x.size() != hits_.size() || points_.y.size() != hits_.size() || points_.z.size() != hits_.size()) {
            throw std::invalid_argument("a batch needs an x, a y and a z for each hit");
        }
        if (vectors > widest_vectors()) {
            throw std::invalid_argument("this CPU does not have those vectors");
        }
        // The vectors need indexes, and know nothing of objects that are too far from Mario.
        const bool indexed = world_.index() != nullptr && (!world_.has_objects() || objects().index);
        const Search search = indexed && !world_.mario() && vectors == Vectors::avx2 ? avx2_search : nullptr;
        const std::size_t in_vectors = search != nullptr ? hits_.size() / most_lanes * most_lanes : 0;
        for (std::size_t first = 0; first < in_vectors; first += most_points) {
            look_up_chunk(search, first, std::min(most_points, in_vectors - first));
        }
        for (std::size_t point = in_vectors; point < hits_.size(); ++point) {
            look_up(point);
        }
    }

private:
    using Rule = sm64::detail::Preference<kind>;

    const sm64::detail::Partition& objects() const { return world_.partition(sm64::Owner::objects); }

    void look_up(std::size_t point) {
        const sm64::Vec3 pos{points_.x[point], points_.y[point], points_.z[point]};
        hits_[point] = Rule::is_floor ? world_.find_floor(pos) : world_.find_ceil(pos);
    }

    void look_up_chunk(Search search, std::size_t first, std::size_t count) {
        const sm64::detail::Index& index = *world_.index();
        Matches matches;
        const auto for_each_match = [&](const sm64::detail::Index& searched, auto take) {
            const auto& grid = Rule::grid_of(searched);
            search({&points_.x[first], &points_.y[first], &points_.z[first], count, Rule::is_floor, grid.starts.data(),
                    grid.entries.data(), searched.planes.data()},
                   matches);
            for (std::size_t i = 0, found = matches.count; i < found; ++i) {
                take(first + as_unsigned(matches.points.at[i]),
                     SurfaceHit{matches.surfaces.at[i], matches.heights.at[i]});
            }
        };
        std::fill_n(&hits_[first], count, Rule::none);
        for_each_match(index, [&](std::size_t point, SurfaceHit hit) {
            hits_[point] = hit;
            if (!Rule::is_final(index, hit)) [[unlikely]] {
                look_up(point);
            }
        });
        if (world_.has_objects()) {
            for_each_match(*objects().index, [&](std::size_t point, SurfaceHit hit) {
                if (Rule::is_nearer(hit, hits_[point])) {
                    hits_[point] = {objects().first + hit.surface, hit.height};
                }
            });
        }
        for (const i32 point : std::span(matches.unusual_points.at, matches.unusual_count)) {
            look_up(first + as_unsigned(point));
        }
    }

    const sm64::World& world_;
    Points points_;
    std::span<SurfaceHit> hits_;
};

}  // namespace

Vectors widest_vectors() {
#ifdef __x86_64__
    // Unlike xsimd 8, this also asks whether the operating system saves the wide registers.
    if (__builtin_cpu_supports("avx2")) {
        return Vectors::avx2;
    }
#endif
    return Vectors::none;
}

void find_floors(const sm64::World& world, Points points, std::span<SurfaceHit> hits, Vectors vectors) {
    Batch<SurfaceKind::floor>(world, points, hits).run(vectors);
}

void find_ceilings(const sm64::World& world, Points points, std::span<SurfaceHit> hits, Vectors vectors) {
    Batch<SurfaceKind::ceiling>(world, points, hits).run(vectors);
}

std::optional<TrappedPoint> answer(const World& world, const PointQuery& query, const std::function<void()>& poll) {
    constexpr std::size_t points_between_polls = 2048;
    const auto& whole = world.as<sm64::World>();
    const sm64::World solid = query.mario ? whole.around(*query.mario) : whole;
    const auto find_all = query.kind == sm64::SurfaceKind::floor ? find_floors : find_ceilings;
    const auto& [x, y, z] = query.points;
    std::vector<sm64::SurfaceHit> found(std::min(x.size(), points_between_polls));
    for (std::size_t first = 0, most = found.size(); first < x.size(); poll()) {
        const std::size_t count = std::min(most, x.size() - first);
        try {
            find_all(solid, {x.subspan(first, count), y.subspan(first, count), z.subspan(first, count)},
                     std::span(found).first(count), widest_vectors());
        } catch (const sm64::Halt& halt) {
            if (count == 1) {
                return TrappedPoint{fmt::format("point {} ({}, {}, {})", first, x[first], y[first], z[first]),
                                    halt.what()};
            }
            most = 1;  // It does not say which point.
            continue;
        }
        for (std::size_t i = 0; i < count; ++i, ++first) {
            query.triangles[first] = found[i].surface;
            query.heights[first] = found[i].height.value();
        }
    }
    return std::nullopt;
}

}  // namespace lockstep::batch
