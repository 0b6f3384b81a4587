// Both models have so few states that breadth-first usually sees them all.
#include "core_space.hpp"
#include "lockstep/tutorials/stos_miner.hpp"
#include "lockstep/tutorials/tonypa.hpp"
#include "tutorials/game.hpp"

namespace lockstep::games::tutorials {
namespace {

constexpr std::string_view moves = "left|right?+jump?";

class StosSpace final : public CoreSpace<stos_miner::State> {
public:
    using CoreSpace::CoreSpace;

    search::Advice advice() const override {
        return {.moves = moves, .bins = "x,y,angle,facing,speed", .kinds = "y", .breadth_first_share = 8};
    }

    bool ignores_input(const std::byte* state) const override { return as_state(state).jumping; }
};

class TonypaSpace final : public CoreSpace<tonypa::State> {
public:
    using CoreSpace::CoreSpace;

    search::Advice advice() const override {
        return {.moves = moves, .bins = "x/4,y/4,y_speed,airborne", .kinds = "y/30", .breadth_first_share = 8};
    }
};

}  // namespace

std::unique_ptr<search::Space> stos_miner_space(const Game& game, const World& world) {
    return std::make_unique<StosSpace>(game, world);
}

std::unique_ptr<search::Space> tonypa_space(const Game& game, const World& world) {
    return std::make_unique<TonypaSpace>(game, world);
}

}  // namespace lockstep::games::tutorials
