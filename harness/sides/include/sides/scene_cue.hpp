// The scene of each frame that a port plays. A port is Mario or Sonic alone, so lockstep moves a world's objects for
// it.
#pragma once

#include "model/game.hpp"

namespace lockstep {

/// It follows the calls that a Player gets.
class SceneCue {
public:
    explicit SceneCue(const Game& game) : game_(&game) {}

    void enter(const World& world) { world_ = world; }
    void start(std::span<const Value> state, const Scene& scene = {}) {
        start_.assign(state.begin(), state.end());
        frames_ = 0;
        given_ = scene;
        moved_.reset();
    }
    /// An empty one changes nothing.
    void set_scene(const Scene& scene) { given_ = scene.data ? scene : given_; }
    void step() {
        ++frames_;
        moved_.reset();
    }

    const World& world() const { return world_; }

    /// Of the next frame. Empty for the world's own.
    const Scene& scene() {
        if (given_.data || !game_->moving_scene) {
            return given_;
        }
        if (!moved_) {
            moved_ = game_->moving_scene(world_, StateView(game_->fields, start_), frames_);
        }
        return *moved_;
    }

private:
    const Game* game_;
    World world_;
    Values start_;
    std::size_t frames_ = 0;
    Scene given_;
    std::optional<Scene> moved_;
};

}  // namespace lockstep
