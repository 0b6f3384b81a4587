// Watches one frame, to tell what Sonic was given and who else had a hand in what became of him.
#pragma once

#include "sonic1/whole_game/loaded_level.hpp"
#include "sonic1/whole_game/running_game.hpp"

namespace lockstep::games::sonic1 {

class PlayerWatch final : public FrameObserver {
public:
    /// Before the frame is played.
    PlayerWatch(const RunningGame& game, const Fields& fields, LoadedLevel& level);

    /// Once it has been. Nothing unless it was a frame of a level, and his routine ran.
    std::optional<PlayerUpdate> finish(const Outcome& outcome);

private:
    void player_begins() override;
    void touch_begins() override;
    void touch_ends() override;
    void player_ends() override;
    void object_ends(u8 type) override;

    void take_input();
    std::string_view cause_at_start() const;
    /// Whether his fields have changed since the last look.
    bool look();
    /// The first cause of a frame stands.
    void blame(std::string_view cause);

    const RunningGame& game_;
    const MegaDrive& console_;
    LoadedLevel& level_;
    std::size_t y_slot_;
    std::size_t held_slot_;  ///< It and `pressed` come last.
    bool updated_ = false;
    bool touching_ = false;
    PlayerUpdate update_;
    Values seen_;
    Values now_;
};

/// `object_spring`
std::string_view cause_of_object(u8 type);

}  // namespace lockstep::games::sonic1
