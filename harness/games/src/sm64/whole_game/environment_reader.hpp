// Gathers what surrounds Mario during one frame of the whole game. Each thing is read at the moment at which the game
// reads it, and nothing is taken from what the game makes of it.
#pragma once

#include "objects.hpp"

namespace lockstep::games::sm64 {

/// What is far from him is left out.
class EnvironmentReader {
public:
    EnvironmentReader(const cpu::Memory& ram, const Build& build) : ram_(ram, build), objects_(ram, build) {}

    // In the order of a frame. A build may lack the routines that the second and the third stand before.

    void begin_frame();
    void before_platform();
    void before_contacts();
    void before_update();
    /// At any time, by the object whose behaviour is running.
    void add_push(port::Float radius, port::Float reach);

    const port::Environment& environment() const { return found_; }

private:
    struct Candidate {
        cpu::Address object;
        port::PlacedHitbox placed;
    };

    bool is_near(const port::Vec3& centre, float radius, float below, float above) const;
    void add_actors();

    GameRam ram_;
    GameObjects objects_;
    port::Environment found_;
    port::Push::When now_{};
    std::vector<Candidate> candidates_;
};

}  // namespace lockstep::games::sm64
