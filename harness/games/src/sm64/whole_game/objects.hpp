// The game's objects, as the data that Mario's own code reads of them.
#pragma once

#include "ram.hpp"

namespace lockstep::games::sm64 {

/// An object is given by its address. It owns neither the RAM nor the build.
class GameObjects {
public:
    GameObjects(const cpu::Memory& ram, const Build& build);

    // These two throw Error if a list never ends.

    /// Those that Mario can touch, in the order in which the game tries them.
    std::vector<cpu::Address> touchable() const;
    /// Those that have a mesh, or are of the list whose members are meant to get one, in the order of their updates.
    std::vector<cpu::Address> maybe_solid() const;

    /// The one whose behaviour is running.
    cpu::Address current() const { return ram_.read<u32>(current_); }
    /// While it is, surfaces stay as they were loaded, and no platform carries him.
    bool is_time_stopped() const;

    /// Its script's segmented address.
    cpu::Address behaviour(cpu::Address at) const;
    port::Pose pose(cpu::Address at) const;
    /// With its own mesh in its pose, solid from anywhere, and with no name. Nothing if the mesh makes no sense.
    std::optional<port::Object> solid(cpu::Address at) const;
    port::Platform platform(cpu::Address at) const;

    /// Whether the game will try it when it next finds contacts.
    bool is_tangible(cpu::Address at) const;
    port::PlacedHitbox hitbox(cpu::Address at) const;
    port::Actor actor(cpu::Address at) const;
    /// Adds those that he holds or uses, as intangible, unless they are there.
    void add_his_own(std::vector<port::Actor>& actors) const;

private:
    std::vector<cpu::Address> in_list(u32 list) const;
    port::Lock lock_of(const port::Actor& door) const;

    GameRam ram_;
    cpu::Address lists_;
    cpu::Address current_;
    cpu::Address time_stop_;
    cpu::Address segments_;
    std::vector<std::pair<cpu::Address, port::Breed>> breeds_;
};

/// The push that keeps Mario out of a pole while he is between just under its foot and just over its top.
port::Push push_of_pole(const port::Actor& pole);

}  // namespace lockstep::games::sm64
