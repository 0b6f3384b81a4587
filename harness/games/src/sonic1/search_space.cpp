// Sonic's moves, bins and measure of progress.
#include <cstdlib>

#include "core_space.hpp"
#include "sonic1/game.hpp"

namespace lockstep::games::sonic1 {
namespace {

class SonicSpace final : public CoreSpace<port::State> {
public:
    using CoreSpace::CoreSpace;

    search::Advice advice() const override {
        return {.moves = "left|right|down?+a?",
                .bins = "x/8,y/8,x_speed/128,y_speed/128,angle/32,in_air,rolling,low_plane,held/64",
                .kinds = "x/64,y/32,in_air,rolling",
                .forgotten = {"facing_left", "pushing", "ground_speed", "held", "pressed"},
                .patience = 10'000'000};
    }

    void forget(std::byte* state) const override {
        port::State& sonic = as_state(state);
        // Only his picture depends on these two.
        sonic.facing_left = false;
        sonic.pushing = false;
        // A new press matters only to a jump.
        sonic.held &= port::button::a | port::button::b | port::button::c;
        sonic.pressed = 0;
        if (sonic.in_air) {
            // Every landing sets both, and only the ground reads them.
            sonic.ground_speed = 0;
            sonic.held = 0;
        }
    }

    double measure(const std::byte* state) const override { return -std::abs(as_state(state).x_speed); }
};

}  // namespace

std::unique_ptr<search::Space> search_space(const Game& game, const World& world) {
    return std::make_unique<SonicSpace>(game, world);
}

}  // namespace lockstep::games::sonic1
