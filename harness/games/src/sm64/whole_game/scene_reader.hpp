// The world and the scene of the running game, which are made anew only when the RAM behind them has changed.
#pragma once

#include "ram.hpp"

namespace lockstep::games::sm64 {

class SceneReader {
public:
    /// Throws Error if the RAM makes no sense. `remembered` are the surfaces that Mario's state names.
    void refresh(const GameRam& ram, const std::string& level, std::span<const Value> remembered);

    const World& world() const { return world_; }
    /// It has its own water, and is never empty.
    const Scene& scene() const { return scene_; }

private:
    void refresh_world(const GameRam& ram, const std::string& level);

    World world_;
    Scene scene_;
    // What those were made from.
    std::vector<std::uint8_t> level_surfaces_;
    std::vector<std::uint8_t> object_surfaces_;
    std::vector<std::size_t> unloaded_;
    std::vector<port::WaterBox> water_;
};

}  // namespace lockstep::games::sm64
