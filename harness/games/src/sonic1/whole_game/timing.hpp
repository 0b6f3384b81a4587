// Our console counts no cycles. So two things about each frame of a movie must come from an emulator that does: whether
// it lagged, and the game's count of vertical interrupts, by which objects keep time.
#pragma once

#include "sonic1/whole_game/running_game.hpp"

namespace lockstep::games::sonic1 {

struct Tick {
    bool lag = false;
    std::optional<u32> vblank_count;  ///< At the frame's end. Without one, the game's own count runs on.
};

/// This one is for play that never lags.
class Timing {
public:
    virtual ~Timing() = default;

    /// Throws Error if it does not reach this frame of the movie. Other buttons may go on from there, without lag.
    virtual void require(std::size_t /*frame*/) const {}
    /// Before each frame, which it may ready the game for. `own` says that all buttons so far were the movie's.
    /// Throws Error if the game is seen to be out of step.
    virtual Tick begin(std::size_t /*frame*/, u8 /*buttons*/, bool /*own*/, RunningGame& /*game*/) { return {}; }
    /// After each frame, and throws the same.
    virtual void end(std::size_t /*frame*/, bool /*own*/, const RunningGame& /*game*/) {}

    /// Otherwise `begin` starts the game itself.
    virtual bool is_from_power_on() const { return true; }
    virtual std::size_t first_row() const { return 0; }
    /// How many of a movie's frames it is meant for.
    virtual std::size_t length(std::size_t of_movie) const { return of_movie; }
    virtual std::vector<std::string> warnings() const { return {}; }

    // Its share of WholeGame's.
    virtual std::string origin() const { return "no lag"; }
    virtual void add_input_bytes(std::size_t /*frame*/, std::string& /*bytes*/) const {}
    virtual void save(std::string& /*snapshot*/) const {}
    virtual void restore(std::string_view& /*snapshot*/) {}
};

/// Holds an emulator's ticks, from power-on, to what our machine can see for itself: that lag follows much work, and
/// little else, and that the counter counts.
class TickCheck {
public:
    /// Returns what is wrong, if anything. The game has not yet played the frame.
    std::string admit(bool lag, u32 vblank_count, const RunningGame& game);
    bool has_polled() const { return polls_ != 0; }

    void save(std::string& snapshot) const;
    void restore(std::string_view& snapshot);

private:
    u64 polls_ = 0;
    u64 lag_run_ = 0;
    u32 count_ = 0;
    u32 polls_uncounted_ = 0;
};

[[noreturn]] void fail_out_of_step(const std::string& source, std::size_t frame, std::string_view sign);

/// These throw Error for a source that cannot serve the movie.
std::unique_ptr<Timing> log_timing(const std::string& given, const movies::Movie& movie);
std::unique_ptr<Timing> trace_timing(const std::filesystem::path& folder, const movies::Movie& movie);
std::unique_ptr<Timing> core_timing(const std::string& file, const Program& program);

}  // namespace lockstep::games::sonic1
