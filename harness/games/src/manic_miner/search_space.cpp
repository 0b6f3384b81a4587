// Willy's moves, bins and measure of progress.
#include <cstdlib>

#include "core_space.hpp"
#include "manic_miner/game.hpp"

namespace lockstep::games::manic_miner {
namespace {

class WillySpace final : public CoreSpace<port::State> {
public:
    using CoreSpace::CoreSpace;

    search::Advice advice() const override {
        return {.moves = "left|right?+jump?",
                .bins = "cell_x,cell_y,y,anim,facing,moving,airborne,items_mask,switches",
                .kinds = "items_mask,switches,cell_y",
                .forgotten = {"jump_counter"},
                .best_first_share = 12,
                .scattershot_share = 3};
    }

    /// The buttons are read only when he stands or lands.
    bool ignores_input(const std::byte* state) const override {
        const port::Willy& willy = as_state(state).willy;
        if (willy.airborne == port::airborne::jumping) {
            return willy.jump_counter != 12 && willy.jump_counter != 15;
        }
        return willy.y % port::cell_height != 0;
    }

    void forget(std::byte* state) const override {
        if (port::Willy& willy = as_state(state).willy; willy.airborne != port::airborne::jumping) {
            willy.jump_counter = 0;
        }
    }

    /// The items that are left, and then the way to the nearest one or to the portal, as if nothing stood between.
    double measure(const std::byte* bytes) const override {
        constexpr int an_item = 1000;
        const port::State& state = as_state(bytes);
        const auto& cavern = world().as<Cavern>();
        const auto way_to = [&](const port::Placed& place) {
            return std::abs(4 * (place.x - state.willy.cell_x) - state.willy.anim) +
                   std::abs(8 * place.y - state.willy.y);
        };
        int items = 0;
        int nearest = an_item;
        for (std::size_t slot = 0; slot < port::item_slots; ++slot) {
            if (const auto& item = cavern.items[slot]; item && state.item_attributes[slot] != 0) {
                ++items;
                nearest = std::min(nearest, way_to(*item));
            }
        }
        return state.portal_open ? way_to(cavern.portal) : items * an_item + nearest;
    }

    /// How far through a jump he is, or else how far the floor under him has crumbled.
    std::uint64_t bin_detail(const std::byte* bytes) const override {
        const port::State& state = as_state(bytes);
        const port::Willy& willy = state.willy;
        if (willy.airborne == port::airborne::jumping) {
            return willy.jump_counter;
        }
        const auto& cavern = world().as<Cavern>();
        std::uint64_t detail = 0;
        for (const std::size_t foot : {0U, 1U}) {
            const std::size_t cell = cell_at(willy.cell_x + foot, willy.cell_y + 2U) % port::cell_count;
            if (cavern.attributes[cell] == cavern.tiles.crumbling.attribute) {
                detail = 16 * detail + lines_sunk(state.lasting, cell);
            }
        }
        return detail;
    }
};

}  // namespace

std::unique_ptr<search::Space> search_space(const Game& game, const World& world) {
    return std::make_unique<WillySpace>(game, world);
}

}  // namespace lockstep::games::manic_miner
