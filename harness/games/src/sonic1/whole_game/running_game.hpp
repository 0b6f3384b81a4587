// The program on the console, from one reading of the pad to the next. Between frames it rests in its wait loop.
#pragma once

#include "sonic1/whole_game/mega_drive.hpp"
#include "sonic1/whole_game/program.hpp"

namespace lockstep::games::sonic1 {

/// Hears of the moments of a frame at which Sonic passes from one hand to another.
class FrameObserver {
public:
    virtual void player_begins() = 0;
    /// Within his routine.
    virtual void touch_begins() = 0;
    virtual void touch_ends() = 0;
    virtual void player_ends() = 0;
    virtual void object_ends(u8 type) = 0;

protected:
    ~FrameObserver() = default;
};

class RunningGame {
public:
    RunningGame(const Program& program, bool fifty_hertz);

    const Program& program() const { return program_; }
    MegaDrive& console() { return console_; }
    const MegaDrive& console() const { return console_; }

    /// From power-on to its first wait.
    Outcome boot();
    /// From power-on to the wait before the first frame of play. Throws Error if it does not get there.
    void take_shortcut(const Shortcut& shortcut, u8 buttons);
    /// Interrupts the wait, and runs all that follows, however many frames a console would need.
    Outcome play(u8 buttons, FrameObserver* observer = nullptr);

    /// Whether it waits in the loop of a level or a special stage.
    bool is_in_play() const;
    /// The instructions of the latest boot or play.
    u64 work() const { return budget - left_; }

    /// By Game::fields.
    void read_player(std::span<Value> state) const;
    /// What his own sensors last found. Other objects use the same two bytes of RAM for theirs.
    const std::array<u8, 2>& sensor_angles() const { return sensor_angles_; }

    void save(std::string& snapshot) const;
    void restore(std::string_view& snapshot);

private:
    /// The longest stretch, in which the game sings its maker's name, has 2.4 million.
    static constexpr u64 budget = 20'000'000;

    struct PlacedField {
        const Field* field;
        cpu::Address at;
        std::optional<int> bit;
    };

    Outcome run_to_wait(FrameObserver* observer, const Shortcut* shortcut = nullptr);
    std::optional<cpu::Result> pass_wait();
    void pass_landmark(FrameObserver* observer);
    void set_up(const Shortcut& shortcut);

    const Program& program_;
    MegaDrive console_;
    std::vector<PlacedField> fields_;
    std::size_t a0_;
    std::array<u8, 2> sensor_angles_{};

    // The run in progress.
    u64 left_ = budget;
    bool in_vertical_interrupt_ = false;
    bool in_player_ = false;
    u8 object_type_ = 0;
};

}  // namespace lockstep::games::sonic1
