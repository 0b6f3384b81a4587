// A movie or a demo, played frame by frame.
#include <algorithm>

#include "games/games.hpp"
#include "sonic1/openggf.hpp"
#include "sonic1/whole_game/player_watch.hpp"
#include "sonic1/whole_game/snapshot.hpp"
#include "sonic1/whole_game/timing.hpp"

namespace lockstep::games::sonic1 {
namespace {

bool is_fifty_hertz(const MovieSource& source) {
    return source.movie && std::ranges::any_of(source.movie->facts, [](const Fact& fact) {
               return fact.name == "video" && fact.value == "50 Hz";
           });
}

std::unique_ptr<Timing> timing_for(const Program& program, const MovieSource& source) {
    if (!source.core.empty()) {
        return core_timing(source.core, program);
    }
    if (source.lag.empty() || !source.movie) {
        return std::make_unique<Timing>();
    }
    const auto folder = openggf::find_folder(source.lag);
    return folder ? trace_timing(*folder, *source.movie) : log_timing(source.lag, *source.movie);
}

Fields extra_fields() {
    Fields fields;
    fields.add({.name = "game_mode", .about = "4 title, 8 demo, 12 level, 16 special stage; 128 more during a load"});
    fields.add(
        {.name = "zone", .about = "from 0: Green Hill, Labyrinth, Marble, Star Light, Spring Yard, Scrap Brain"});
    fields.add({.name = "act", .about = "from 0"});
    fields.add({.name = "rings", .type = Type::u16});
    return fields;
}

class WholeSonic final : public WholeGame {
public:
    WholeSonic(std::shared_ptr<const Program> program, const MovieSource& source)
        : program_(std::move(program)),
          name_(source.path),
          origin_(fmt::format("{} Hz", is_fifty_hertz(source) ? 50 : 60)),
          game_(*program_, is_fifty_hertz(source)),
          timing_(timing_for(*program_, source)) {
        if (source.movie) {
            take_movie(*source.movie);
        } else {
            take_demo(*std::ranges::find(program_->demos, source.demo, &Demo::name));
        }
    }

    std::size_t length() const override { return timing_->length(buttons_.size()); }
    std::size_t first_row() const override { return timing_->first_row(); }
    std::vector<std::string> warnings() const override { return warnings_; }

    Outcome step(std::size_t frame, const movies::Pad* pad, std::optional<PlayerUpdate>* update) override {
        const u8 buttons = pad != nullptr ? wrap<u8>(pad->buttons) : buttons_.at(frame);
        own_buttons_ = own_buttons_ && frame < buttons_.size() && buttons == buttons_[frame];
        if (update != nullptr) {
            update->reset();
        }
        if (own_buttons_ && frame == first_reset_) {
            throw Error(
                fmt::format("{}: it resets the console at frame {}, which lockstep cannot follow", name_, frame));
        }
        if (frame == 0 && boots_) {
            if (Outcome outcome = game_.boot(); !outcome.goes_on()) {
                return outcome;
            }
        }
        if (pad == nullptr) {
            timing_->require(frame);
        }
        const Tick tick = timing_->begin(frame, buttons, own_buttons_, game_);
        Outcome outcome = tick.lag ? Outcome{} : play(buttons, tick, update);
        if (tick.vblank_count) {
            game_.console().memory().write(ram::vblank_count, *tick.vblank_count);
        }
        if (outcome.goes_on()) {
            timing_->end(frame, own_buttons_, game_);
        }
        return outcome;
    }

    std::vector<std::size_t> columns() const override {
        return fields_.slots_where([&](std::size_t slot) { return fields_.owner_of(slot).role != Role::hidden; });
    }

    const Fields& extras() const override { return extras_; }

    void read(std::span<Value> state, std::span<Value> extras) const override {
        const MegaDrive& console = game_.console();
        game_.read_player(state);
        std::ranges::copy(std::array<Value, 4>{console.byte(ram::game_mode), console.byte(ram::zone),
                                               console.byte(ram::act), console.word(ram::rings)},
                          extras.begin());
    }

    const cpu::Memory& memory() const override { return game_.console().memory(); }
    std::optional<Variable> variable(std::string_view symbol) const override { return find_variable(symbol); }

    std::string save() const override {
        std::string snapshot;
        put_plain(snapshot, own_buttons_);
        game_.save(snapshot);
        timing_->save(snapshot);
        return snapshot;
    }

    void restore(std::string_view snapshot) override {
        take_plain(snapshot, own_buttons_);
        game_.restore(snapshot);
        timing_->restore(snapshot);
        level_.forget();
    }

    std::string origin() const override { return origin_ + ", " + timing_->origin(); }

    std::string input_bytes(std::size_t frame) const override {
        std::string bytes;
        put_plain(bytes, buttons_.at(frame), frame == first_reset_);
        timing_->add_input_bytes(frame, bytes);
        return bytes;
    }

    std::size_t snapshot_interval() const override { return 2000; }

private:
    void take_movie(const movies::Movie& movie) {
        for (const movies::Pad& pad : movie.pads) {
            buttons_.push_back(wrap<u8>(pad.buttons));
        }
        // One before the first frame changes nothing.
        if (const auto reset = std::ranges::upper_bound(movie.resets, 0U); reset != movie.resets.end()) {
            first_reset_ = *reset;
        }
        boots_ = timing_->is_from_power_on();
        warnings_ = timing_->warnings();
        if (movie.title.empty() && program_->revision != nullptr) {
            warnings_.push_back(
                fmt::format("{} does not name its game, so it is taken to be of {}", name_, program_->title));
        }
    }

    /// The game has the buttons, so the pad is at rest. The demo is over when the game leaves its mode.
    void take_demo(const Demo& demo) {
        constexpr std::size_t longest_demo = 10'000;
        origin_ = demo.name;
        game_.take_shortcut(demo.start, 0);
        const std::string start = WholeSonic::save();
        const u8 own_mode = game_.console().byte(ram::game_mode);
        do {
            buttons_.push_back(0);
        } while (game_.play(0).goes_on() && game_.console().byte(ram::game_mode) == own_mode &&
                 buttons_.size() < longest_demo);
        WholeSonic::restore(start);
    }

    Outcome play(u8 buttons, const Tick& tick, std::optional<PlayerUpdate>* update) {
        cpu::Memory& memory = game_.console().memory();
        // The interrupt adds 1. If the frame ended before it had, the count from the frame before is the right one.
        if (tick.vblank_count && *tick.vblank_count != memory.read<u32>(ram::vblank_count)) {
            memory.write(ram::vblank_count, *tick.vblank_count - 1);
        }
        if ((game_.console().byte(ram::game_mode) & mode::loading) != 0) {
            level_.forget();
        }
        if (update == nullptr) {
            return game_.play(buttons);
        }
        PlayerWatch watch(game_, fields_, level_);
        Outcome outcome = game_.play(buttons, &watch);
        *update = watch.finish(outcome);
        return outcome;
    }

    std::shared_ptr<const Program> program_;
    const Fields& fields_ = find_game("sonic1").fields;
    Fields extras_ = extra_fields();
    std::string name_;
    std::string origin_;
    std::vector<std::string> warnings_;
    std::vector<u8> buttons_;
    std::optional<std::size_t> first_reset_;
    bool boots_ = false;

    RunningGame game_;
    std::unique_ptr<Timing> timing_;
    LoadedLevel level_{*program_};
    bool own_buttons_ = true;  ///< No other pad has yet taken the place of the movie's.
};

}  // namespace

std::unique_ptr<WholeGame> open_game(std::shared_ptr<const Program> program, const MovieSource& source) {
    return std::make_unique<WholeSonic>(std::move(program), source);
}

}  // namespace lockstep::games::sonic1
