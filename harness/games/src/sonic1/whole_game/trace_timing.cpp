// Timing from an OpenGGF trace. That begins with an act and not at power-on, so the game is started in that act, and
// held to the trace's positions.
#include <algorithm>

#include "formats/json.hpp"
#include "games/games.hpp"
#include "model/scenario.hpp"
#include "sonic1/openggf.hpp"
#include "sonic1/whole_game/snapshot.hpp"
#include "sonic1/whole_game/timing.hpp"

namespace lockstep::games::sonic1 {
namespace {

class TraceTiming final : public Timing {
public:
    TraceTiming(const std::filesystem::path& folder, const movies::Movie& movie) {
        const openggf::Recording trace = openggf::read(folder, find_game("sonic1").fields);
        name_ = trace.table.string();
        const openggf::Row& first = trace.rows.front();
        if (!first.lag || !first.vblank_count || first.vblank_count == trace.rows.back().vblank_count) {
            throw Error(name_ +
                        ": this trace has no gameplay_frame_counter and vblank_counter that move, so it cannot "
                        "give the lag");
        }
        const JsonDocument metadata(folder / "metadata.json");
        const auto act = std::ranges::find(all_acts(), trace.level, &Act::name);
        if (act == all_acts().end() || first.level_frames != 1) {
            metadata.root().fail(
                "the trace does not begin on the first frame of an act, so the game cannot start there");
        }
        act_ = &*act;
        first_ = metadata.root()["bk2_frame_offset"].integer<std::size_t>(1, most_frames);
        if (first_ >= movie.pads.size()) {
            throw Error(fmt::format("{}: it begins at frame {}, but the movie ends at {}, so it is of another movie",
                                    name_, first_, movie.pads.size()));
        }
        u16 before = 0;
        for (const openggf::Row& row : trace.rows) {
            const u16 now = row.level_frames.value_or(0);
            rows_.push_back({.vblank_count = row.vblank_count.value_or(0),
                             .x = wrap<i16>(row.values[0]),
                             .y = wrap<i16>(row.values[2]),
                             .advanced = wrap<u16>(now - std::exchange(before, now) == 1 ? 1 : 0)});
        }
    }

    Tick begin(std::size_t frame, u8 buttons, bool /*own*/, RunningGame& game) override {
        if (frame + 1 == first_) {
            game.take_shortcut({mode::level, act_->zone, act_->number}, buttons);
        }
        const TracedFrame* row = row_of(frame);
        if (row == nullptr) {
            return {.lag = frame < first_};
        }
        // A pause or a load stops the act's count too, but reads the pad. Ours takes no time, so it waits at the end.
        const bool lag = row->advanced == 0 && game.is_in_play();
        if (lag && game.console().word(ram::level_frames) == 0) {
            game.console().memory().write(ram::pad_held, buttons);
        }
        return {lag, row->vblank_count};
    }

    void end(std::size_t frame, bool own, const RunningGame& game) override {
        const TracedFrame* row = row_of(frame);
        const TracedFrame* next = row_of(frame + 1);
        // Before a lag frame, the trace shows a frame that is only partly done.
        if (!own || row == nullptr || next == nullptr || row->advanced == 0 || next->advanced == 0) {
            return;
        }
        const i16 x = as_signed(game.console().word(ram::x));
        const i16 y = as_signed(game.console().word(ram::y));
        if (x != row->x || y != row->y) {
            fail_out_of_step(name_, frame,
                             fmt::format("it has Sonic at ({}, {}), and the game at ({}, {}). The trace may be of "
                                         "another movie, or depend on what was played before it",
                                         row->x, row->y, x, y));
        }
    }

    bool is_from_power_on() const override { return false; }
    std::size_t first_row() const override { return first_; }
    std::size_t length(std::size_t of_movie) const override { return std::min(of_movie, first_ + rows_.size()); }

    std::vector<std::string> warnings() const override {
        return {fmt::format("{} covers only frames {} to {}. The game starts there, in {} with 3 lives and no score",
                            name_, first_, first_ + rows_.size(), act_->name)};
    }

    std::string origin() const override { return fmt::format("trace of {} from {}", act_->name, first_); }

    void add_input_bytes(std::size_t frame, std::string& bytes) const override {
        if (const TracedFrame* row = row_of(frame)) {
            put_plain(bytes, *row);
        }
    }

private:
    struct TracedFrame {
        u16 vblank_count;
        i16 x;
        i16 y;
        u16 advanced;  ///< Whether the act's count of frames did.
    };

    const TracedFrame* row_of(std::size_t frame) const {
        return frame - first_ < rows_.size() ? &rows_[frame - first_] : nullptr;
    }

    std::string name_;
    const Act* act_ = nullptr;
    std::size_t first_ = 0;
    std::vector<TracedFrame> rows_;
};

}  // namespace

std::unique_ptr<Timing> trace_timing(const std::filesystem::path& folder, const movies::Movie& movie) {
    return std::make_unique<TraceTiming>(folder, movie);
}

}  // namespace lockstep::games::sonic1
