// Several columns of a row at once.
#pragma once

#include <numeric>

#include <xsimd/xsimd.hpp>

#include "sm64/scan/area.hpp"

namespace lockstep::scan {

using Lanes = xsimd::batch<float>;
using Mask = Lanes::batch_bool_type;

inline constexpr int lane_count = static_cast<int>(Lanes::size);

inline Lanes in_all_lanes(int value) {
    return xsimd::broadcast(static_cast<float>(value));
}

/// `first`, `first` + 1, and so on.
inline Lanes counting_from(int first) {
    static constexpr auto offsets = [] {
        std::array<float, Lanes::size> numbers{};
        for (std::size_t lane = 0; lane < numbers.size(); ++lane) {
            numbers[lane] = static_cast<float>(lane);
        }
        return numbers;
    }();
    return in_all_lanes(first) + Lanes::load_unaligned(offsets.data());
}

inline Mask within(const Lanes& x, Span span) {
    return (x >= in_all_lanes(span.first)) & (x <= in_all_lanes(span.last));
}

inline std::array<float, Lanes::size> each_lane(const Lanes& values) {
    std::array<float, Lanes::size> lanes{};
    values.store_unaligned(lanes.data());
    return lanes;
}

/// 1 or 0.
inline std::array<float, Lanes::size> each_lane(const Mask& mask) {
    return each_lane(xsimd::select(mask, Lanes(1.0F), Lanes(0.0F)));
}

inline float sum_of(const Lanes& values) {
    const auto lanes = each_lane(values);
    return std::accumulate(lanes.begin(), lanes.end(), 0.0F);
}

/// These two are for values that fit 32 bits, as every height on the map does.
inline Lanes truncated(const Lanes& value) {
    return xsimd::to_float(xsimd::to_int(value));
}

inline Lanes rounded_up(const Lanes& value) {
    const Lanes whole = truncated(value);
    return xsimd::select(whole < value, whole + 1.0F, whole);
}

}  // namespace lockstep::scan
