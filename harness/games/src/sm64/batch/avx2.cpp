// The index's search for a floor or ceiling, with a point in each lane. Points wait in two queues, one to read their
// next entry and one to be tested against a surface, so that lanes stay full and no branch depends on a point.
//
// This is compiled for CPUs that the program may not run on. It must call no inline function that other files share,
// such as the standard library's, or the linker might keep this file's copy for them all.
#ifdef __x86_64__
#include <cstddef>

#include <xsimd/xsimd.hpp>

#include "chunk.hpp"

namespace lockstep::batch {
namespace {

using Ints = xsimd::batch<i32, xsimd::avx2>;
using Floats = xsimd::batch<float, xsimd::avx2>;
using Mask = Ints::batch_bool_type;

/// For each mask, the lanes that it has set, a byte each.
constexpr auto orders = [] {
    Words<u64> table{};
    for (u64 mask = 0; mask < 256; ++mask) {
        for (u64 lane = 8; lane-- > 0;) {
            table.at[mask] = (mask >> lane & 1U) != 0 ? table.at[mask] << 8U | lane : table.at[mask];
        }
    }
    return table;
}();

// NOLINTBEGIN(portability-simd-intrinsics): xsimd 8 cannot pack lanes, and later ones have other names for casts.
Ints bits_of(Floats values) {
    return _mm256_castps_si256(values);
}

Floats floats_of(Ints bits) {
    return _mm256_castsi256_ps(bits);
}

Mask mask_of(Floats::batch_bool_type mask) {
    return _mm256_castps_si256(mask);
}

/// The lanes that a mask has set, which it can store side by side.
struct Selection {
    explicit Selection(Mask mask) : Selection(static_cast<u32>(_mm256_movemask_ps(_mm256_castsi256_ps(mask)))) {}
    explicit Selection(u32 bits)
        : order(_mm256_cvtepu8_epi32(_mm_loadu_si64(&orders.at[bits]))),
          count(static_cast<std::size_t>(__builtin_popcount(bits))) {}

    void store(Ints words, i32* to) const { Ints(_mm256_permutevar8x32_epi32(words, order)).store_unaligned(to); }

    __m256i order;
    std::size_t count;
};
// NOLINTEND(portability-simd-intrinsics)

template <bool floors>
class VectorSearch {
public:
    VectorSearch(const Chunk& chunk, Matches& matches) : chunk_(chunk), matches_(matches) {}

    void run() {
        matches_.count = matches_.unusual_count = 0;
        for (std::size_t i = 0; i < chunk_.count; i += lanes) {
            enter(i);
        }
        while (to_read_.count + to_test_.count != 0) {
            // Padding is at the end of the empty list, and so leaves at once.
            to_read_.drain([this](const Lanes& waiting, std::size_t /*left*/) { read(waiting); });
            to_test_.drain([this](const Lanes& waiting, std::size_t left) { test(waiting, left); });
        }
    }

private:
    using Plane = sm64::detail::Plane;

    static constexpr std::size_t lanes = Ints::size;
    static constexpr Words<i32> numbers = [] {
        Words<i32> words{};
        for (i32 number = 0; i32 & word : words.at) {
            word = number++;
        }
        return words;
    }();

    /// Two 16-bit numbers share a word, as a Plane's corner does.
    struct Lanes {
        Ints x_and_z;
        Ints y_and_point;
        Ints place;  ///< Among the grid's entries.
    };

    struct Queue {
        Words<i32> x_and_z;
        Words<i32> y_and_point;
        Words<i32> place;
        std::size_t count = 0;

        void add(const Lanes& all, const Selection& chosen) {
            const std::size_t end = count;
            chosen.store(all.x_and_z, x_and_z.at + end);
            chosen.store(all.y_and_point, y_and_point.at + end);
            chosen.store(all.place, place.at + end);
            count = end + chosen.count;
        }

        /// `take` may add to this queue no more than it is given.
        void drain(auto take) {
            const std::size_t waiting = count;
            add({Ints(0), Ints(0), Ints(0)}, Selection(Mask(true)));
            count = 0;
            for (std::size_t i = 0; i < waiting; i += lanes) {
                take({Ints::load_aligned(x_and_z.at + i), Ints::load_aligned(y_and_point.at + i),
                      Ints::load_aligned(place.at + i)},
                     waiting - i);
            }
        }
    };

    static Ints low_half(Ints words) { return (words << 16) >> 16; }
    static Ints high_half(Ints words) { return words >> 16; }
    static Ints pair_of(Ints low, Ints high) { return (low & Ints(0xFFFF)) | (high << 16); }

    /// Whether making it an integer would not trap.
    static Mask converts(Floats value) {
        const Ints size = bits_of(value) & Ints(0x7FFFFFFF);
        return ((size > Ints(0x007FFFFF)) & (size < Ints(0x4F000000))) | (size == Ints(0));
    }

    static Mask is_on_map(Ints coordinate) { return xsimd::abs(coordinate) < Ints(sm64::World::boundary); }

    [[gnu::always_inline]] void enter(std::size_t first) {
        using namespace sm64::detail;
        const Floats real_x = Floats::load_unaligned(chunk_.x + first);
        const Floats real_y = Floats::load_unaligned(chunk_.y + first);
        const Floats real_z = Floats::load_unaligned(chunk_.z + first);
        const Ints point = Ints::load_aligned(numbers.at + first);
        const Mask usual = converts(real_x) & converts(real_y) & converts(real_z);
        if (!xsimd::all(usual)) [[unlikely]] {
            const Selection unusual(~usual);
            unusual.store(point, matches_.unusual_points.at + matches_.unusual_count);
            matches_.unusual_count += unusual.count;
        }
        const Ints x = low_half(xsimd::to_int(real_x));
        const Ints z = low_half(xsimd::to_int(real_z));
        const auto tile_along = [](Ints at) {
            return ((at + Ints(sm64::World::boundary)) >> tile_shift) & Ints(tiles_across - 1);
        };
        const Ints start = Ints::gather(chunk_.starts, tile_along(z) * Ints(tiles_across) + tile_along(x));
        const Mask has_list = usual & is_on_map(x) & is_on_map(z) & (start > Ints(0));
        to_read_.add({pair_of(x, z), pair_of(xsimd::to_int(real_y), point), start}, Selection(has_list));
    }

    [[gnu::always_inline]] void read(const Lanes& waiting) {
        namespace candidate = sm64::detail::candidate;
        const Ints entry = Ints::gather(chunk_.entries, waiting.place);
        const Ints key = ((floors ? waiting.y_and_point : ~waiting.y_and_point) << 16) | Ints(candidate::id_mask);
        const Mask passed_over = entry > key;
        to_read_.add({waiting.x_and_z, waiting.y_and_point, waiting.place + Ints(1)}, Selection(passed_over));
        to_test_.add(waiting, Selection(~(passed_over | (entry == Ints(candidate::end)))));
    }

    [[gnu::always_inline]] void test(const Lanes& waiting, std::size_t left) {
        const Mask live = Ints::load_aligned(numbers.at) < Ints(static_cast<i32>(left));
        const Ints id = xsimd::select(
            live, Ints::gather(chunk_.entries, waiting.place) & Ints(sm64::detail::candidate::id_mask), Ints(0));
        const auto word = [&, row = id * Ints(i32{sizeof(Plane) / 4})](std::size_t offset) {
            return Ints::gather(reinterpret_cast<const i32*>(chunk_.planes) + offset / 4, row);
        };
        const auto real = [&](std::size_t offset) { return floats_of(word(offset)); };

        const Ints x = low_half(waiting.x_and_z);
        const Ints z = high_half(waiting.x_and_z);
        const auto outside = [&](Ints from, Ints to) {
            const Ints side = (high_half(from) - z) * (low_half(to) - x) - (low_half(from) - x) * (high_half(to) - z);
            return floors ? side < Ints(0) : side > Ints(0);
        };
        const Ints a = word(offsetof(Plane, corners));
        const Ints b = word(offsetof(Plane, corners) + 4);
        const Ints c = word(offsetof(Plane, corners) + 8);

        constexpr std::size_t normal = offsetof(Plane, normal);
        const Floats sum = xsimd::to_float(x) * real(normal) + real(normal + 8) * xsimd::to_float(z) +
                           real(offsetof(Plane, origin_offset));
        const Floats height = (sum ^ Floats(-0.0F)) / real(normal + 4);
        const Floats y = xsimd::to_float(low_half(waiting.y_and_point));
        const Floats slack(sm64::height_slack);
        const Mask in_reach = mask_of(floors ? y >= height - slack : y <= height + slack);
        const Mask matched = in_reach & ~(outside(a, b) | outside(b, c) | outside(c, a));

        to_read_.add({waiting.x_and_z, waiting.y_and_point, waiting.place + Ints(1)}, Selection(live & ~matched));
        const Selection found(live & matched);
        const std::size_t end = matches_.count;
        found.store(high_half(waiting.y_and_point), matches_.points.at + end);
        found.store(id, matches_.surfaces.at + end);
        found.store(bits_of(height), reinterpret_cast<i32*>(matches_.heights.at) + end);
        matches_.count = end + found.count;
    }

    const Chunk chunk_;
    Matches& matches_;
    Queue to_read_;
    Queue to_test_;
};

}  // namespace

void search_with_avx2(const Chunk& chunk, Matches& matches) {
    if (chunk.floors) {
        VectorSearch<true>(chunk, matches).run();
    } else {
        VectorSearch<false>(chunk, matches).run();
    }
}

}  // namespace lockstep::batch
#endif
