// The cavern that a running game is in, and its state.
#pragma once

#include "manic_miner/machine/memory_map.hpp"

namespace lockstep::games::manic_miner {

/// Reads a cavern again only when its bytes have changed.
class LiveCavern {
public:
    /// Takes the one that the game has entered in this memory.
    void follow(ConstRam ram);

    /// A blank one unless it `is_modelled`.
    const World& world() const { return world_; }
    bool is_modelled() const { return is_modelled_; }

    /// Slots that the cavern leaves empty read 0, whatever the game has after the end of its lists.
    port::State state_in(ConstRam ram) const;

private:
    std::vector<u8> source_;
    World world_;
    bool is_modelled_ = false;
    std::vector<cpu::Address> items_;  ///< The record of each item. A world leaves out those that start collected.
};

/// Whether Willy is where the model can hold him.
bool willy_is_in_scope(ConstRam ram);

}  // namespace lockstep::games::manic_miner
