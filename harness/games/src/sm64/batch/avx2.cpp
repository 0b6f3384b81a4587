#ifdef __x86_64__
#include "vector_search.hpp"

namespace lockstep::batch {
namespace {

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

// NOLINTBEGIN(portability-simd-intrinsics): xsimd 8 cannot pack the lanes of a mask.
struct Selection {
    explicit Selection(xsimd::batch_bool<i32, xsimd::avx2> mask)
        : Selection(static_cast<u32>(_mm256_movemask_ps(_mm256_castsi256_ps(mask)))) {}
    explicit Selection(u32 bits)
        : order(_mm256_cvtepu8_epi32(_mm_loadu_si64(&orders.at[bits]))),
          count(static_cast<std::size_t>(__builtin_popcount(bits))) {}

    void store(xsimd::batch<i32, xsimd::avx2> words, i32* to) const {
        decltype(words)(_mm256_permutevar8x32_epi32(words, order)).store_unaligned(to);
    }

    __m256i order;
    std::size_t count;
};
// NOLINTEND(portability-simd-intrinsics)

}  // namespace

void search_with_avx2(const Chunk& chunk, Matches& matches) {
    search_with<xsimd::avx2, Selection>(chunk, matches);
}

}  // namespace lockstep::batch
#endif
