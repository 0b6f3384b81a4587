// Plays the scenarios, and keeps what a plot needs of them.
#include <algorithm>
#include <cmath>
#include <utility>

#include <fmt/format.h>

#include "check/playback.hpp"
#include "formats/scenario_file.hpp"
#include "games/games.hpp"
#include "plot/svg.hpp"

namespace lockstep::report {
namespace {

constexpr std::size_t most_curves = 64;
constexpr std::size_t most_plotted_fields = 16;
constexpr std::size_t most_samples = 4096;

std::size_t slot_named(const Game& game, const std::string& name) {
    const Field* field = game.fields.find(name.substr(0, name.find('[')));
    if (field == nullptr) {
        throw Error(fmt::format("--fields: {}: {}", game.name, unknown_name("field", name, names_of(game.fields))));
    }
    if (const auto slot = game.fields.slot_named(name)) {
        return *slot;
    }
    throw Error(fmt::format("--fields: expected {}{}; found {}", game.fields.slot_name(field->slot),
                            field->count == 1 ? "" : " to " + game.fields.slot_name(field->slot + field->count - 1),
                            in_quotes(name)));
}

class JumpMeter {
public:
    void see(const art::Figure& figure, const Artist::Traits& traits) {
        const double feet = (traits.has_depth ? figure.y : -figure.y) - figure.below;
        const double rise = feet - std::exchange(feet_, feet);
        if (spoilt_ || (jump_ && jump_->landed)) {
            return;
        }
        if (!figure.airborne) {
            ground_ = feet;
            if (jump_) {
                jump_->landed = true;
            }
        } else if (!ground_ || std::abs(rise) > 4 * traits.stature) {
            // The flight began before the first frame, or his height has wrapped round.
            spoilt_ = true;
            jump_.reset();
        } else {
            const Jump before = jump_.value_or(Jump());
            jump_ = {std::max(before.apex, feet - *ground_), before.airtime + 1};
        }
    }

    const std::optional<Jump>& jump() const { return jump_; }

private:
    double feet_ = 0;
    bool spoilt_ = false;
    std::optional<double> ground_;
    std::optional<Jump> jump_;
};

class Tracer {
public:
    Tracer(Curve curve, std::span<const std::string> fields) : curve_(std::move(curve)), game_(*curve_.game) {
        for (const std::string& field : fields) {
            slots_.push_back(slot_named(game_, field));
        }
    }

    void see(std::size_t frame, const Result& now) {
        last_ = {frame, slots_.empty() ? locate(now) : std::nullopt};
        for (const std::size_t slot : slots_) {
            if (!now.outcome.reports(slot)) {
                throw Error(fmt::format("{}: the port does not report {}", curve_.name, game_.fields.slot_name(slot)));
            }
            const double value = number_of(game_.fields.owner_of(slot).type, now.state[slot]);
            last_.values.push_back(std::isfinite(value) ? art::Box::at({static_cast<double>(frame), value})
                                                        : art::Box());
        }
        if (seen_++ % curve_.frames_a_sample != 0) {
            absorb(curve_.samples.back(), last_);
            return;
        }
        if (curve_.samples.size() == most_samples) {
            halve();
        }
        curve_.samples.push_back(last_);
    }

    Curve finish() {
        if (!curve_.samples.empty() && curve_.samples.back().frame != last_.frame) {
            curve_.samples.push_back(last_);
        }
        curve_.jump = measurable_ ? meter_.jump() : std::nullopt;
        return std::move(curve_);
    }

private:
    std::optional<art::Figure> locate(const Result& now) {
        const art::Reading read = [&](std::string_view name) -> std::optional<double> {
            const Field* field = game_.fields.find(name);
            if (field == nullptr) {
                return std::nullopt;
            }
            if (!now.outcome.reports(field->slot)) {
                measurable_ = false;
                return std::nullopt;
            }
            return number_of(field->type, now.state[field->slot]);
        };
        const auto figure = art::find_figure(*game_.artist, read);
        if (figure) {
            meter_.see(*figure, game_.artist->traits());
        } else if (!game_.artist->locate(read)) {
            throw Error(curve_.name + ": the port does not report the player's position; --fields draws what it has");
        }
        return figure;
    }

    static void absorb(Sample& sample, const Sample& later) {
        std::ranges::transform(sample.values, later.values, sample.values.begin(), std::bit_or());
    }

    void halve() {
        std::vector<Sample> fewer;
        for (std::size_t i = 0; i < curve_.samples.size(); i += 2) {
            absorb(fewer.emplace_back(curve_.samples[i]), curve_.samples[i + 1]);
        }
        curve_.samples = std::move(fewer);
        curve_.frames_a_sample *= 2;
    }

    Curve curve_;
    const Game& game_;
    std::vector<std::size_t> slots_;
    std::size_t seen_ = 0;
    Sample last_;
    JumpMeter meter_;
    bool measurable_ = true;  ///< The side reports all that the artist asks for.
};

/// With no fields, it follows the player. Throws Error if that leaves nothing to draw.
Curve trace_curve(std::string name, const Scenario& scenario, const Side& side, std::span<const std::string> fields,
                  Range frames) {
    Tracer tracer({std::move(name), scenario.about, scenario.game, scenario.world}, fields);
    const auto player = entered(side.player(), scenario.world);
    Playback play(scenario, *player);
    while (true) {
        const auto frame = static_cast<Value>(play.frame());
        if (frames.contains(frame) && play.now().outcome.completed()) {
            tracer.see(play.frame(), play.now());
        }
        if (play.over() || frame == frames.high) {
            break;
        }
        play.step();
    }
    Curve curve = tracer.finish();
    if (curve.samples.empty()) {
        throw Error(
            fmt::format("--frames: {} ends on frame {}, so none of them is there to draw", curve.name, play.frame()));
    }
    if (const Outcome& last = play.now().outcome; !last.goes_on()) {
        curve.ending = fmt::format("{} on frame {}", last.exit, play.frame());
    }
    return curve;
}

/// The file's bare name, if that tells it from the others.
std::string label_of(const std::string& scenario, const std::vector<std::string>& all) {
    const std::filesystem::path stem = std::filesystem::path(scenario).stem();
    const auto is_namesake = [&](const std::string& other) { return std::filesystem::path(other).stem() == stem; };
    return std::ranges::count_if(all, is_namesake) == 1 ? stem.string() : scenario;
}

}  // namespace

std::string plot_svg(const PlotOptions& options, std::span<const std::unique_ptr<SideChoice>> sides) {
    if (options.view != ViewChoice::best && !options.fields.empty()) {
        throw Error("--view: it is for paths, and --fields draws none");
    }
    if (options.scenarios.size() * sides.size() > most_curves || options.fields.size() > most_plotted_fields) {
        throw Error(
            fmt::format("past the limit of a plot: {} curves, one for each scenario on each side, and {} fields",
                        most_curves, most_plotted_fields));
    }
    CaseReader reader(all_games());
    std::vector<Curve> curves;
    for (const std::string& path : options.scenarios) {
        const Scenario scenario = reader.scenario(path);
        const Game& game = *scenario.game;
        if (options.view == ViewChoice::top && !game.artist->traits().has_depth) {
            throw Error(fmt::format("--view: {} is of {}, which can be seen only from the side", path, game.name));
        }
        for (const auto& side : sides) {
            const std::string name =
                label_of(path, options.scenarios) + (options.names_sides ? " on " + side->name() : "");
            try {
                curves.push_back(
                    trace_curve(name, scenario, side->require(game, game.frame()), options.fields, options.frames));
            } catch (const Skipped& skipped) {
                throw Error(fmt::format("{}: {} skipped it: {}", path, side->name(), skipped.what()));
            }
        }
    }
    return options.fields.empty() ? paths_svg(curves, options.view) : fields_svg(curves, options.fields);
}

}  // namespace lockstep::report
