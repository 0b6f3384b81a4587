// Quarters each of the game's cells down to tiles, and at each step drops from its list what cannot match.
#include <algorithm>
#include <bit>
#include <type_traits>

#include "lockstep/sm64/detail/index.hpp"
#include "sm64/index/squares.hpp"

namespace lockstep::sm64::detail {
namespace {

/// A cell's lists together may have this many entries, and twice its own. That bounds time and memory on any mesh.
constexpr std::size_t spare_entries = 4096;

SurfaceId id_of(i32 entry) {
    return entry & candidate::id_mask;
}

/// Until a list is written, its walls go by their ids.
SurfaceId id_of(WallEntry entry) {
    return entry.wall;
}

u64 bands_of(std::span<const WallEntry> list) {
    u64 bands = 0;
    for (const WallEntry wall : list) {
        const i32 count = shift_right(i32{wall.upper_y}, band_shift) - shift_right(i32{wall.lower_y}, band_shift) + 1;
        bands |= std::rotl(~u64{0} >> std::max(64 - count, 0), std::countr_zero(band_of(wall.lower_y)));
    }
    return bands;
}

template <class Entry>
class GridBuilder {
public:
    GridBuilder(const Partition& partition, SurfaceKind kind, std::span<const i32> wall_numbers = {})
        : surfaces_(partition.surfaces), wall_numbers_(wall_numbers) {
        grid_.starts.resize(std::size_t{tiles_across} * tiles_across);
        append({});
        for (int z = 0; z < World::cells_across; ++z) {
            for (int x = 0; x < World::cells_across; ++x) {
                add_cell(
                    partition.list(kind, x, z), partition.first,
                    {x * World::cell_size - World::boundary, z * World::cell_size - World::boundary, World::cell_size});
            }
        }
    }

    Grid<Entry> finish() && { return std::move(grid_); }

private:
    struct Pending {
        Entry entry;
        Overlap overlap = Overlap::part;
    };

    /// A square whose list is a range of `pending_`.
    struct Part {
        Square square;
        std::size_t first = 0;
        std::size_t count = 0;
        bool can_shrink = false;
        std::size_t allowance = 0;
    };

    void add_cell(std::span<const SurfaceId> list, SurfaceId first, Square cell) {
        pending_.clear();
        for (const SurfaceId listed : list) {
            const SurfaceId id = listed - first;
            const Surface& surface = surfaces_[as_unsigned(id)];
            if constexpr (std::is_same_v<Entry, WallEntry>) {
                pending_.push_back({{surface.lower_y, surface.upper_y, id}});
            } else {
                pending_.push_back({candidate::key_of(least_depth(surface, cell)) - candidate::id_mask + id});
            }
        }
        parts_.push_back(narrowed({cell, 0, list.size()}, cell));
        parts_.back().allowance = 2 * list.size() + spare_entries;
        while (!parts_.empty()) {
            const Part part = parts_.back();
            parts_.pop_back();
            pending_.resize(part.first + part.count);
            if (!part.can_shrink || part.square.size == tile_size || !quarter(part)) {
                write(part);
            }
        }
    }

    Part narrowed(const Part& whole, Square square) {
        Part part{square, pending_.size()};
        for (std::size_t i = whole.first; i < whole.first + whole.count; ++i) {
            auto [entry, overlap] = pending_[i];
            if (overlap == Overlap::part) {
                overlap = overlap_of(surfaces_[as_unsigned(id_of(entry))], square);
            }
            if (overlap != Overlap::none) {
                pending_.push_back({entry, overlap});
                part.can_shrink |= overlap == Overlap::part;
                ++part.count;
            }
        }
        return part;
    }

    /// False if the quarters' lists are past the allowance. If not, they share it by their lengths.
    bool quarter(const Part& whole) {
        const auto [x, z, size] = whole.square;
        const i32 half = size / 2;
        const std::array quarters{narrowed(whole, {x, z, half}), narrowed(whole, {x + half, z, half}),
                                  narrowed(whole, {x, z + half, half}), narrowed(whole, {x + half, z + half, half})};
        const std::size_t total = pending_.size() - quarters.front().first;
        if (total > whole.allowance) {
            return false;
        }
        for (Part part : quarters) {
            if (part.count != 0) {
                part.allowance = whole.allowance * part.count / total;
                parts_.push_back(part);
            }
        }
        return true;
    }

    void write(const Part& part) {
        if (part.count == 0) {
            return;
        }
        list_.clear();
        for (const Pending& each : std::span(pending_).subspan(part.first, part.count)) {
            list_.push_back(each.entry);
        }
        const i32 start = start_of(list_);
        const auto [x, z, size] = part.square;
        for (i32 row = z; row < z + size; row += tile_size) {
            std::fill_n(&grid_.starts[tile_of(x, row)], size / tile_size, start);
        }
    }

    void append(std::span<const Entry> list) {
        auto& entries = grid_.entries;
        if constexpr (std::is_same_v<Entry, WallEntry>) {
            entries.push_back(std::bit_cast<WallEntry>(bands_of(list)));
            for (const WallEntry entry : list) {
                entries.push_back({entry.lower_y, entry.upper_y, wall_numbers_[as_unsigned(id_of(entry))]});
            }
            entries.push_back({-0x8000, 0x7FFF, -1});
        } else {
            entries.insert(entries.end(), list.begin(), list.end());
            entries.push_back(candidate::end);
        }
    }

    /// Shares a recent list that is the same, so that more of the index stays in the cache.
    i32 start_of(std::span<const Entry> list) {
        u32 hash = 0;
        for (const Entry entry : list) {
            hash = (hash + as_unsigned(id_of(entry)) + 1) * 0x9E3779B1U;
        }
        auto& entries = grid_.entries;
        const auto end = std::ssize(entries);
        append(list);
        i32& recent = recent_[hash >> 22U];
        if (std::equal(entries.begin() + end, entries.end(), entries.begin() + recent)) {
            entries.erase(entries.begin() + end, entries.end());
        } else {
            recent = wrap<i32>(end);
        }
        return recent;
    }

    std::span<const Surface> surfaces_;
    std::span<const i32> wall_numbers_;
    Grid<Entry> grid_;
    std::vector<Pending> pending_;
    std::vector<Entry> list_;
    std::vector<Part> parts_;
    std::array<i32, 1024> recent_{};
};

Plane plane_of(const Surface& surface) {
    const auto& [a, b, c] = surface.vertices;
    const bool intangible = surface.kind == SurfaceKind::floor && surface.type == SurfaceType::intangible;
    return {{{{a.x, a.z}, {b.x, b.z}, {c.x, c.z}}}, intangible ? 1 : 0, surface.normal, surface.origin_offset};
}

/// Mirroring only changes signs, so it rounds as WallPoint::is_outside does.
Wall wall_of(const Surface& surface, SurfaceId id) {
    const Vec3& normal = surface.normal;
    const float sign = (surface.faces_x ? normal.x : normal.z).value() > 0 ? 1 : -1;
    Wall wall{.normal_x = normal.x.value(),
              .normal_y = normal.y.value(),
              .normal_z = normal.z.value(),
              .origin_offset = surface.origin_offset.value(),
              .lower_y = static_cast<float>(surface.lower_y),
              .upper_y = static_cast<float>(surface.upper_y),
              .across_x = surface.faces_x ? 0 : sign,
              .across_z = surface.faces_x ? -sign : 0,
              .id = id,
              .lets_vanish_cap_through = surface.type == SurfaceType::vanish_cap_wall};
    const auto across = [&](Vertex at) {
        return static_cast<float>(at.x) * wall.across_x + static_cast<float>(at.z) * wall.across_z;
    };
    for (std::size_t edge = 0; edge < 3; ++edge) {
        const Vertex from = surface.vertices[edge];
        const Vertex to = surface.vertices[(edge + 1) % 3];
        wall.from_across[edge] = across(from);
        wall.from_y[edge] = from.y;
        wall.run[edge] = across(to) - across(from);
        wall.rise[edge] = static_cast<float>(to.y - from.y);
    }
    return wall;
}

}  // namespace

Index::Index(const Partition& partition) {
    std::vector<i32> wall_numbers;
    planes.reserve(partition.surfaces.size());
    for (const Surface& surface : partition.surfaces) {
        wall_numbers.push_back(wrap<i32>(walls.size()));
        if (surface.kind == SurfaceKind::wall) {
            walls.push_back(wall_of(surface, partition.first + wrap<SurfaceId>(planes.size())));
        }
        planes.push_back(plane_of(surface));
    }
    floor_grid = GridBuilder<i32>(partition, SurfaceKind::floor).finish();
    ceiling_grid = GridBuilder<i32>(partition, SurfaceKind::ceiling).finish();
    wall_grid = GridBuilder<WallEntry>(partition, SurfaceKind::wall, wall_numbers).finish();
}

}  // namespace lockstep::sm64::detail
