// The world and the scene of the running game, which are made anew only when the RAM behind them has changed.
#pragma once

#include "objects.hpp"

namespace lockstep::games::sm64 {

class SceneReader {
public:
    explicit SceneReader(const GameConsole& console);

    /// Reads the surfaces and the water. `remembered` are the surfaces that Mario's state names.
    /// Throws Error if the RAM makes no sense.
    void refresh(const std::string& level, std::span<const Value> remembered);

    /// Whether the game has loaded more surfaces since.
    bool is_out_of_date() const { return ram_.object_surfaces().size() > object_surfaces_.size(); }

    /// Whether the level was loaded under another rounding than the game now has, as it can be in a savestate.
    bool has_other_rounding() const { return has_other_rounding_; }

    const World& world() const { return world_; }
    /// What was last read, with that. It has its own water, and is never empty.
    const Scene& scene(const port::Environment& environment);

private:
    void refresh_world(const std::string& level);
    std::vector<port::Object> objects_in_poses() const;

    GameRam ram_;
    GameObjects objects_;
    port::Rounding rounding_;

    World world_;
    bool has_other_rounding_ = false;
    std::optional<port::Scene> solid_;
    Scene scene_;  ///< Empty once it is out of date.
    // What those were made from.
    std::vector<std::uint8_t> level_surfaces_;
    std::vector<std::uint8_t> object_surfaces_;
    std::vector<std::size_t> unloaded_;
    std::vector<port::WaterBox> water_;
    port::Environment environment_;
};

}  // namespace lockstep::games::sm64
