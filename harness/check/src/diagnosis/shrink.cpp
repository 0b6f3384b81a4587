#include "diagnosis/shrink.hpp"

#include <algorithm>
#include <cmath>

#include "sides/port_failure.hpp"

namespace lockstep {
namespace {

class Shrinker {
public:
    Shrinker(Values& state, const Values& plain, const StillFails& still_fails, std::size_t tries)
        : state_(state), plain_(plain), still_fails_(still_fails), tries_(tries) {}

    /// Whole stretches first, since most of a long array does not matter.
    void reset(const Field& field) {
        for (std::size_t length = field.count; length > 0; length /= 2) {
            for (std::size_t first = 0; first < field.count; first += length) {
                Values candidate = state_;
                const std::size_t slot = field.slot + first;
                std::copy_n(&plain_[slot], std::min(length, field.count - first), &candidate[slot]);
                accept(std::move(candidate));
            }
        }
    }

    /// Bisects, and so ends on the edge of a comparison if the fault has one.
    void approach(std::size_t slot) {
        for (Value passing = plain_[slot]; std::abs(state_[slot] - passing) > 1 && tries_ > 0;) {
            const Value middle = passing + (state_[slot] - passing) / 2;
            if (!set(slot, middle)) {
                passing = middle;
            } else if (state_[slot] != middle) {
                return;
            }
        }
    }

    /// Keeps as few of a float's digits as will do.
    void round(std::size_t slot) {
        const float number = to_float(state_[slot]);
        if (state_[slot] == plain_[slot] || set(slot, from_float(std::copysign(1.0F, number)))) {
            return;
        }
        for (const float unit : {1000.0F, 100.0F, 10.0F, 1.0F, 0.5F, 0.125F}) {
            const Value rounded = from_float(std::round(number / unit) * unit);
            if (rounded == state_[slot] || set(slot, rounded)) {
                return;
            }
        }
    }

private:
    bool set(std::size_t slot, Value value) {
        Values candidate = state_;
        candidate[slot] = value;
        return accept(std::move(candidate));
    }

    bool accept(Values candidate) {
        if (candidate == state_ || tries_ == 0) {
            return false;
        }
        --tries_;
        try {
            if (!still_fails_(candidate)) {
                return false;
            }
        } catch (const PortFailure& crash) {
            tries_ = crash.timed_out() ? 0 : tries_ / 2;  // Each costs a new process.
            return false;
        }
        state_ = std::move(candidate);
        return true;
    }

    Values& state_;
    const Values& plain_;
    const StillFails& still_fails_;
    std::size_t tries_;
};

}  // namespace

void investigate(Difference& difference, const std::function<void()>& shrink_and_explain) {
    const auto give_up = [&](std::string_view message) {
        difference.hints.push_back("the case could not be shrunk: " +
                                   std::string(message.substr(0, message.find('\n'))));
    };
    try {
        shrink_and_explain();
    } catch (const PortFailure& crash) {
        give_up(crash.what());
    } catch (const Unrepeatable& error) {
        give_up(error.what());
    } catch (const Skipped& skipped) {
        give_up(skipped.what());
    }
}

void shrink_state(const Fields& fields, Values& state, const Values& plain, const StillFails& still_fails,
                  std::size_t tries) {
    constexpr int most_passes = 4;
    Shrinker shrinker(state, plain, still_fails, tries);
    Values before;
    for (int pass = 0; pass < most_passes && state != before; ++pass) {
        before = state;
        for (const Field& field : fields) {
            shrinker.reset(field);
        }
        for (std::size_t slot = 0; slot < state.size(); ++slot) {
            if (const Field& field = fields.owner_of(slot); field.type == Type::f32) {
                shrinker.round(slot);
            } else if (field.names.empty()) {
                shrinker.approach(slot);
            }
        }
    }
}

}  // namespace lockstep
