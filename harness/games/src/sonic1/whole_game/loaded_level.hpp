// The act that the game has in RAM, as a world and a scene.
#pragma once

#include "sonic1/whole_game/mega_drive.hpp"
#include "sonic1/whole_game/program.hpp"

namespace lockstep::games::sonic1 {

class LoadedLevel {
public:
    explicit LoadedLevel(const Program& program) : program_(program) {}

    /// Sets the update's level, world and scene. The world is the act as it stood when it was first seen.
    void describe(const MegaDrive& console, PlayerUpdate& update);
    void forget() { world_ = {}; }

private:
    std::shared_ptr<const Terrain> read_terrain(const MegaDrive& console) const;

    const Program& program_;
    u16 zone_and_act_ = 0;
    std::string name_;
    World world_;
    Scene scene_;
    Surroundings surroundings_;
    std::vector<u8> terrain_bytes_;  ///< The chunks and the layout of `surroundings_`, as they lie in RAM.
};

}  // namespace lockstep::games::sonic1
