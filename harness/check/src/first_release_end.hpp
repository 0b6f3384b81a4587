// The first release's model stopped at the first frame that needs a later action, and so do the traces that it wrote.
#pragma once

#include <algorithm>

#include "check/rows.hpp"
#include "model/features.hpp"

namespace lockstep {

class FirstReleaseEnd {
public:
    explicit FirstReleaseEnd(const Scenario& scenario) : world_(scenario.world) {
        // That release had no scenes, settings or marks.
        if (std::ranges::none_of(scenario.inputs, [](const InputRun& run) { return run.around != nullptr; })) {
            features_ = scenario.game->features.get();
        }
        if (features_ != nullptr) {
            later_ = features_->where([](const Feature& feature) { return !feature.assumed; });
        }
    }

    /// For each frame in turn.
    void watch(const Row& row, std::span<const Value> before) {
        if (features_ == nullptr || !row.input) {
            return;
        }
        const FeatureSet needed = features_->of_frame(world_, {}, before, row.input, later_);
        if (needed.none()) {
            return;
        }
        // Its worlds held none of the later kinds.
        if ((needed & features_->of_sort(Feature::Sort::action)).any() &&
            (needed & features_->in_scene(world_, {})).none()) {
            frame_ = row.frame;
        }
        features_ = nullptr;
    }

    /// The one that it could not play, once that has been watched.
    std::optional<std::size_t> frame() const { return frame_; }

private:
    const World& world_;
    const Features* features_ = nullptr;  ///< Null once there is no more to find.
    FeatureSet later_;
    std::optional<std::size_t> frame_;
};

}  // namespace lockstep
