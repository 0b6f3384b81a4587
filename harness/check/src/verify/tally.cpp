#include <numeric>

#include "check/verify.hpp"

namespace lockstep {
namespace {

using Counts = std::map<std::string, std::uint64_t>;

std::uint64_t total_of(const Counts& counts) {
    return std::accumulate(counts.begin(), counts.end(), std::uint64_t{0},
                           [](std::uint64_t total, const auto& count) { return total + count.second; });
}

void add_counts(Counts& counts, const Counts& more) {
    for (const auto& [name, count] : more) {
        counts[name] += count;
    }
}

}  // namespace

std::uint64_t Progress::cases() const {
    return compared + total_of(apart);
}

std::uint64_t Tally::skipped_cases() const {
    return total_of(skipped);
}

void Crashes::add(Crashes other) {
    if (count == 0) {
        message = std::move(other.message);
        first = std::move(other.first);
    }
    count += other.count;
    timed_out = timed_out || other.timed_out;
}

void Tally::count(Verdict verdict, const Result& original) {
    ++(verdict == Verdict::apart ? apart[std::string(original.outcome.exit)] : compared);
}

void Tally::count(const PortFailure& crash, const std::function<Reproducer()>& reproduce) {
    Crashes one{1, crash.timed_out(), crash.what()};
    try {
        if (crashes.count == 0 && reproduce) {
            one.first = reproduce();
        }
    } catch (const Error&) {
        // It is the original that fails, so nothing says what the case should give.
    }
    crashes.add(std::move(one));
}

void Tally::add(Tally later) {
    compared += later.compared;
    add_counts(apart, later.apart);
    add_counts(skipped, later.skipped);
    allowances.add(later.allowances);
    reached.merge(later.reached);
    failure = std::move(later.failure);
    crashes.add(std::move(later.crashes));
}

}  // namespace lockstep
