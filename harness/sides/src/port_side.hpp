// What all ports in another process have in common.
#pragma once

#include <map>
#include <span>
#include <string>
#include <vector>

#include "sides/reply_shape.hpp"

namespace lockstep {

/// A call costs a round trip, so `call_all` is the one to implement.
class BatchCaller : public Caller {
public:
    Outcome call(std::span<Value> state) final;
    void call_all(std::span<Result> cases) override = 0;
    std::size_t batch_size() const override { return 128; }
};

/// It has the routines that the port listed.
class PortSide : public Side {
public:
    std::vector<std::string> notes() const final { return notes_; }
    bool has(const Routine& routine) const final { return shapes_.contains(&routine); }
    World playable(World world) const final { return for_ports_ ? for_ports_(world) : world; }

protected:
    /// Throws Skipped if none is a routine of the game.
    void take_routines(const Game& game, std::span<const std::string> listed);
    ReplyShape& shape_of(const Routine& routine) const { return shapes_.at(&routine); }

private:
    mutable std::map<const Routine*, ReplyShape> shapes_;  ///< Each locks itself.
    std::vector<std::string> notes_;
    std::function<World(const World&)> for_ports_;
};

}  // namespace lockstep
