// Timing from a log that the user's emulator wrote, and the checks that it shares with a core.
#include "sonic1/whole_game/timing.hpp"

#include "formats/movies/lag_log.hpp"
#include "sonic1/whole_game/snapshot.hpp"

namespace lockstep::games::sonic1 {
namespace {

// A frame has 128,000 cycles, or 152,000 at 50 Hz. The game's quickest loop fills one with 18,000 instructions, and
// over a whole run no frame of fewer than 7,000 lagged.
constexpr u64 most_work_a_frame = 22'000;
constexpr u64 least_work_a_frame = 4'000;
/// The CPU also stands still between screens, while video memory is filled. At power-on it may run the console's own
/// program first.
constexpr u64 lag_without_work = 4;
constexpr u64 lag_before_the_cartridge = 600;

/// After the work that the game has just done.
u64 most_lag(const RunningGame& game, bool has_polled) {
    if (!has_polled) {
        return game.work() / least_work_a_frame + lag_before_the_cartridge;
    }
    // Our own program does next to nothing, and is given some lag only to try logs on.
    const bool may_stand_still = !game.is_in_play() || game.program().revision == nullptr;
    return game.work() / least_work_a_frame + (may_stand_still ? lag_without_work : 0);
}

class LogTiming final : public Timing {
public:
    LogTiming(std::string given, const movies::Movie& movie)
        : name_(std::move(given)), frames_(movies::read_lag_log(name_)), movie_length_(movie.pads.size()) {}

    void require(std::size_t frame) const override {
        if (frame >= frames_.size()) {
            throw Error(shortfall());
        }
    }

    Tick begin(std::size_t frame, u8 /*buttons*/, bool own, RunningGame& game) override {
        if (frame >= frames_.size()) {
            return {};
        }
        const auto [lag, count] = frames_[frame];
        // Other buttons give other work, so the log can no longer be held to it.
        if (const std::string fault = own ? check_.admit(lag, count, game) : ""; !fault.empty()) {
            fail_out_of_step(name_, frame, fault + ". The log may be of another movie or another ROM");
        }
        return {lag, count};
    }

    std::vector<std::string> warnings() const override {
        if (frames_.size() < movie_length_) {
            return {shortfall()};
        }
        return {};
    }

    std::string origin() const override { return "log"; }

    void add_input_bytes(std::size_t frame, std::string& bytes) const override {
        if (frame < frames_.size()) {
            put_plain(bytes, frames_[frame].lag, frames_[frame].vblank_count);
        }
    }

    void save(std::string& snapshot) const override { check_.save(snapshot); }
    void restore(std::string_view& snapshot) override { check_.restore(snapshot); }

private:
    std::string shortfall() const {
        return fmt::format("{}: the log ends at frame {} and the movie at {}, so the rest cannot be played in step",
                           name_, frames_.size(), movie_length_);
    }

    std::string name_;
    std::vector<movies::LoggedFrame> frames_;
    std::size_t movie_length_;
    TickCheck check_;
};

}  // namespace

std::string TickCheck::admit(bool lag, u32 vblank_count, const RunningGame& game) {
    const u64 work = game.work();
    // A log may have only the low word. Until the game has read the pad, RAM may hold anything.
    const auto gain = wrap<u16>(vblank_count - count_);
    if (polls_ != 0 || !lag) {
        polls_uncounted_ = gain == 0 && !lag ? polls_uncounted_ + 1 : 0;
        if (gain > 2 || polls_uncounted_ > 1) {
            return fmt::format("vblank_count goes from {} to {}, which the count at 0xFFFE0C would not", count_,
                               vblank_count);
        }
        count_ = vblank_count;
    }
    if (lag) {
        return ++lag_run_ <= most_lag(game, has_polled())
                   ? ""
                   : fmt::format("it has a run of {} lag frames, where the game has too little to do", lag_run_);
    }
    ++polls_;
    const u64 lagged = std::exchange(lag_run_, 0);
    return work <= (lagged + 1) * most_work_a_frame
               ? ""
               : fmt::format("it has {} lag frames, where the game needs at least {}", lagged,
                             (work - 1) / most_work_a_frame);
}

void TickCheck::save(std::string& snapshot) const {
    put_plain(snapshot, polls_, lag_run_, count_, polls_uncounted_);
}

void TickCheck::restore(std::string_view& snapshot) {
    take_plain(snapshot, polls_, lag_run_, count_, polls_uncounted_);
}

void fail_out_of_step(const std::string& source, std::size_t frame, std::string_view sign) {
    throw Error(fmt::format("{}: it is out of step with the game at frame {}: {}", source, frame + 1, sign));
}

std::unique_ptr<Timing> log_timing(const std::string& given, const movies::Movie& movie) {
    return std::make_unique<LogTiming>(given, movie);
}

}  // namespace lockstep::games::sonic1
