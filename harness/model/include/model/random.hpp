// Seeded random numbers that are the same on every host, which the standard distributions are not.
#pragma once

#include <cstdint>
#include <initializer_list>
#include <iterator>

namespace lockstep {

/// SplitMix64.
class Random {
public:
    explicit constexpr Random(std::uint64_t seed) : state_(seed) {}

    /// A seed for one of many independent streams.
    static constexpr std::uint64_t derive(std::uint64_t seed, std::uint64_t stream) {
        return Random(Random(seed).next() ^ stream).next();
    }

    constexpr std::uint64_t next() {
        std::uint64_t mixed = state_ += 0x9E3779B97F4A7C15U;
        mixed = (mixed ^ (mixed >> 30U)) * 0xBF58476D1CE4E5B9U;
        mixed = (mixed ^ (mixed >> 27U)) * 0x94D049BB133111EBU;
        return mixed ^ (mixed >> 31U);
    }

    /// `count` is from 1 to 2^32.
    constexpr std::size_t below(std::size_t count) { return ((next() >> 32U) * count) >> 32U; }

    /// Both ends are included.
    template <class T = int>
    constexpr T between(std::int64_t low, std::int64_t high) {
        return static_cast<T>(low + static_cast<std::int64_t>(below(static_cast<std::size_t>(high - low) + 1)));
    }

    constexpr bool one_in(std::size_t count) { return below(count) == 0; }

    constexpr float real(float low, float high) {
        return low + (high - low) * (static_cast<float>(next() >> 40U) * 0x1p-24F);
    }

    template <class Items>
    constexpr const auto& pick(const Items& items) {
        return std::data(items)[below(std::size(items))];
    }

    template <class T>
    constexpr T pick(std::initializer_list<T> items) {
        return std::data(items)[below(items.size())];
    }

private:
    std::uint64_t state_;
};

}  // namespace lockstep
