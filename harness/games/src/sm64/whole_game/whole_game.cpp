#include "whole_game.hpp"

#include <algorithm>

#include <fmt/format.h>

#include "formats/movies/lag_log.hpp"
#include "games/games.hpp"
#include "movie_fit.hpp"
#include "savestate.hpp"
#include "update_watcher.hpp"
#include "variables.hpp"

namespace lockstep::games::sm64 {
namespace {

Fields extras_of_a_row() {
    Fields extras;
    extras.add({.name = "level", .about = "the game's number for it", .type = Type::i16});
    extras.add({.name = "area", .about = "of the level, from 1", .type = Type::i16});
    extras.add({.name = "stars", .about = "collected so far", .type = Type::i16});
    extras.add({.name = "random_seed", .about = "the state of the game's random numbers", .type = Type::u16});
    extras.add({.name = "camera_yaw", .about = "for the next frame", .type = Type::i16, .angle = true});
    return extras;
}

class MarioMovie final : public WholeGame {
public:
    MarioMovie(const std::shared_ptr<const Build>& build, const MovieSource& source, const movies::Movie& movie,
               std::vector<std::string> warnings)
        : path_(source.path),
          warnings_(std::move(warnings)),
          pads_(movie.pads),
          kinds_(pads_.size()),
          console_(build),
          ram_(console_.memory(), *build),
          random_seed_(random_seed_address(console_.memory(), *build)) {
        if (movie.has_lag()) {
            std::ranges::transform(movies::lag_of_frames(source.lag, pads_.size()), kinds_.begin(),
                                   [](bool lagged) { return lagged ? Kind::lag : Kind::pass; });
        }
        for (const std::size_t frame : movie.resets) {
            kinds_.at(frame) = movie.format == movies::Format::m64 ? Kind::reset : Kind::timed_reset;
        }
        if (movie.wii_vc_rounding) {
            console_.round_as_wii_vc();
            origin_ = "wii_vc";
        }
        if (movie.from_savestate) {
            origin_ += resume(console_, source, &warnings_);
        }
    }

    std::size_t length() const override { return pads_.size(); }
    std::vector<std::string> warnings() const override { return warnings_; }

    Outcome step(std::size_t frame, const movies::Pad* pad, std::optional<PlayerUpdate>* update) override {
        if (update != nullptr) {
            update->reset();
        }
        // Another pad takes the place of a reset, but cannot make the game read it on a frame that lags.
        const Kind kind = frame < length() ? kinds_[frame] : Kind::pass;
        if (kind == Kind::lag) {
            return {};
        }
        if (pad == nullptr && kind != Kind::pass) {
            reset(frame);
            return {};
        }
        const movies::Pad& played = pad != nullptr ? *pad : pads_.at(frame);
        if (update == nullptr) {
            return console_.play(played);
        }
        if (!watcher_) {
            watcher_.emplace(console_);
        }
        try {
            return watcher_->play(played, *update);
        } catch (const Error& error) {
            throw Error(fmt::format("{}: frame {}: {}", path_, frame, error.what()));
        }
    }

    std::vector<std::size_t> columns() const override { return find_game("sm64").columns({}); }
    const Fields& extras() const override { return extras_; }

    void read(std::span<Value> state, std::span<Value> extras) const override {
        ram_.read_mario(state);
        const StateView row(extras_, extras);
        row["level"] = ram_.level_number();
        row["area"] = ram_.area_number();
        row["stars"] = ram_.stars();
        row["random_seed"] = ram_.read<u16>(random_seed_);
        row["camera_yaw"] = ram_.camera_yaw();
    }

    const cpu::Memory& memory() const override { return console_.memory(); }
    std::optional<Variable> variable(std::string_view symbol) const override {
        return symbol == "gRandomSeed16" ? Variable{random_seed_, Type::u16} : find_variable(console_.build(), symbol);
    }

    std::string save() const override { return console_.save(); }
    void restore(std::string_view snapshot) override { console_.restore(snapshot); }
    std::string origin() const override { return origin_; }

    std::string input_bytes(std::size_t frame) const override {
        const movies::Pad& pad = pads_.at(frame);
        return {static_cast<char>(kinds_[frame]), wrap<char>(pad.buttons >> 8U), wrap<char>(pad.buttons),
                wrap<char>(pad.x), wrap<char>(pad.y)};
    }

    std::size_t snapshot_interval() const override { return 1000; }

private:
    /// What a frame of the movie is to the game.
    enum class Kind : char { pass, lag, reset, timed_reset };

    void reset(std::size_t frame) {
        if (kinds_[frame] == Kind::timed_reset) {
            throw Error(
                fmt::format("{}: frame {} resets the console, which lockstep follows only in a .m64", path_, frame));
        }
        console_.reset();
    }

    std::string path_;
    std::vector<std::string> warnings_;
    std::vector<movies::Pad> pads_;
    std::vector<Kind> kinds_;
    std::string origin_;
    Fields extras_ = extras_of_a_row();
    GameConsole console_;
    GameRam ram_;
    cpu::Address random_seed_;
    std::optional<UpdateWatcher> watcher_;  ///< Its stops cost time, so it is made when it is first needed.
};

class MarioProgram final : public WholeProgram {
public:
    explicit MarioProgram(std::shared_ptr<const Build> build) : build_(std::move(build)) {}

    std::unique_ptr<WholeGame> open(const MovieSource& source) const override {
        std::vector<std::string> warnings = require_playable(source, *build_);
        return std::make_unique<MarioMovie>(build_, source, source.movie.value(), std::move(warnings));
    }

    std::span<const std::uint8_t> image() const override { return build_->rom; }

private:
    std::shared_ptr<const Build> build_;
};

}  // namespace

std::shared_ptr<const WholeProgram> whole_program(std::shared_ptr<const Build> build) {
    return std::make_shared<const MarioProgram>(std::move(build));
}

}  // namespace lockstep::games::sm64
